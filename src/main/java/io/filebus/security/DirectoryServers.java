package io.filebus.security;

import io.filebus.home.Environment;
import java.io.IOException;
import java.util.Hashtable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.naming.AuthenticationException;
import javax.naming.CommunicationException;
import javax.naming.Context;
import javax.naming.NamingException;
import javax.naming.directory.DirContext;
import javax.naming.ldap.InitialLdapContext;
import javax.naming.ldap.LdapContext;
import javax.naming.ldap.StartTlsRequest;
import javax.naming.ldap.StartTlsResponse;

/** The servers of {@code FILEBUS_LDAP_URL}. No password leaves this machine in the clear unless that was asked for. */
final class DirectoryServers {
    private static final int TIMEOUT_MILLIS = 5000;

    /** By name only, since what another name resolves to can change. */
    private static final Pattern THIS_MACHINE =
            Pattern.compile("(?i)ldap://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?/?");

    private final List<String> urls;
    private final Optional<String> security;

    /** @throws IllegalArgumentException if a variable is wrong */
    DirectoryServers(String urls, Environment environment) {
        if (!urls.matches("( *ldaps?://[^/@ ]+/?)+")) {
            throw new IllegalArgumentException("FILEBUS_LDAP_URL must be ldaps://host:port or ldap://host:port");
        }
        this.urls = List.of(urls.strip().split(" +"));
        security = environment.get("LDAP_SECURITY").map(word -> word.toLowerCase(Locale.ROOT));
        if (security.filter(word -> !word.matches("starttls|none")).isPresent()) {
            throw new IllegalArgumentException(
                    "FILEBUS_LDAP_SECURITY: expected starttls or none, found " + security.get());
        }
    }

    /** Logs in at the first server that can be used; anonymously if {@code dn} is empty. */
    DirContext connect(String dn, String password) throws NamingException {
        for (String url : urls.subList(0, urls.size() - 1)) {
            try {
                return connect(url, dn, password);
            } catch (AuthenticationException e) {
                throw e;
            } catch (NamingException e) {
                // The next one is tried.
            }
        }
        return connect(urls.getLast(), dn, password);
    }

    @SuppressWarnings("JdkObsolete") // JNDI takes a Hashtable.
    private DirContext connect(String url, String dn, String password) throws NamingException {
        var context = new InitialLdapContext(
                new Hashtable<>(Map.of(
                        Context.INITIAL_CONTEXT_FACTORY,
                        "com.sun.jndi.ldap.LdapCtxFactory",
                        Context.PROVIDER_URL,
                        url,
                        Context.SECURITY_AUTHENTICATION,
                        "none",
                        Context.REFERRAL,
                        "ignore",
                        "com.sun.jndi.ldap.connect.timeout",
                        Integer.toString(TIMEOUT_MILLIS),
                        "com.sun.jndi.ldap.read.timeout",
                        Integer.toString(TIMEOUT_MILLIS))),
                null);
        try {
            if (needsStartTls(url)) {
                startTls(context, url);
            }
            if (!dn.isEmpty()) {
                context.addToEnvironment(Context.SECURITY_AUTHENTICATION, "simple");
                context.addToEnvironment(Context.SECURITY_PRINCIPAL, dn);
                context.addToEnvironment(Context.SECURITY_CREDENTIALS, password);
                // After StartTLS, JNDI sends the password only on that encrypted connection.
                context.reconnect(null);
            }
            return context;
        } catch (NamingException e) {
            context.close();
            throw e;
        }
    }

    private boolean needsStartTls(String url) {
        return url.startsWith("ldap:")
                && security.map("starttls"::equals)
                        .orElse(!THIS_MACHINE.matcher(url).matches());
    }

    /** JNDI checks the certificate and its host name. Its time limits do not cover the handshake. */
    private static void startTls(LdapContext context, String url) throws NamingException {
        var limit = CompletableFuture.runAsync(
                () -> close(context), CompletableFuture.delayedExecutor(2L * TIMEOUT_MILLIS, TimeUnit.MILLISECONDS));
        try {
            ((StartTlsResponse) context.extendedOperation(new StartTlsRequest())).negotiate();
        } catch (IOException | NamingException e) {
            var fault = new CommunicationException("StartTLS with " + url + " failed, so no password was sent. Have"
                    + " Java trust the server's certificate, or set FILEBUS_LDAP_SECURITY=none to send passwords in"
                    + " the clear.");
            fault.setRootCause(e);
            throw fault;
        } finally {
            limit.cancel(false);
        }
    }

    private static void close(LdapContext context) {
        try {
            context.close();
        } catch (NamingException e) {
            // The handshake reports the failure.
        }
    }
}
