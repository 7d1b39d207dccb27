package io.filebus.security;

import io.filebus.folder.Digests;
import io.filebus.project.Documents;
import io.filebus.store.Account;
import io.filebus.store.AccountStore;
import io.filebus.store.AuditStore;
import io.filebus.store.Role;
import io.filebus.store.StoreFault;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.AuthenticationException;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStoreHandler;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import jakarta.ws.rs.core.Response.Status;
import java.io.IOException;
import java.io.Serializable;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Lets nobody in unless a path is listed as open: programs show a bearer token, and people log in to a session. */
@ApplicationScoped
public class Gate implements HttpAuthenticationMechanism {
    /** The request attribute that says, in a sentence, why a login failed. */
    public static final String REFUSAL = "filebus.refusal";

    private static final String LOGIN_PAGE = "/login.xhtml";
    private static final String BEARER = "Bearer ";
    private static final String VISITOR = Visitor.class.getName();
    private static final Pattern OPEN =
            Pattern.compile("/login\\.xhtml|/health/(ready|live)|/jakarta\\.faces\\.resource/.*");
    private static final Pattern FOR_PROGRAMS = Pattern.compile("/(api|health|metrics|openapi)(/.*)?");

    /** The role is looked up at each request. {@code stamp} changes with the password, which ends the session. */
    private record Visitor(String name, String stamp) implements Serializable {
        static Visitor of(Account account) {
            return new Visitor(account.name(), Digests.of(Objects.toString(account.passwordHash(), "")));
        }
    }

    @Inject
    private Logins logins;

    @Inject
    private Accounts accounts;

    @Inject
    private AccountStore stored;

    @Inject
    private AuditStore audit;

    @Inject
    private IdentityStoreHandler identities;

    @Override
    public AuthenticationStatus validateRequest(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context)
            throws AuthenticationException {
        if (context.getAuthParameters().getCredential() instanceof UsernamePasswordCredential login) {
            return logIn(login, request, context);
        }
        // The container's own decoded, normalised path: the one that it will serve.
        String path = request.getServletPath() + Objects.toString(request.getPathInfo(), "");
        try {
            if (OPEN.matcher(path).matches()) {
                return context.doNothing();
            }
            return FOR_PROGRAMS.matcher(path).matches()
                    ? program(request, response, context)
                    : person(request, response, context);
        } catch (IOException e) {
            throw new AuthenticationException(e);
        }
    }

    private AuthenticationStatus logIn(
            UsernamePasswordCredential login, HttpServletRequest request, HttpMessageContext context) {
        String address = logins.address(request);
        return switch (logins.check(login.getCaller(), login.getPasswordAsString(), address)) {
            case Logins.Refused(String why) -> {
                request.setAttribute(REFUSAL, why);
                yield AuthenticationStatus.SEND_FAILURE;
            }
            case Logins.Admitted(Account account) -> {
                audit.add(account.name(), "logged in", "from " + address);
                HttpSession session = request.getSession();
                request.changeSessionId();
                session.setAttribute(VISITOR, Visitor.of(account));
                yield context.notifyContainerAboutLogin(Accounts.valid(account.name(), account.role()));
            }
        };
    }

    private AuthenticationStatus program(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) throws IOException {
        String header = Objects.toString(request.getHeader("Authorization"), "");
        if (header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            CredentialValidationResult result;
            try {
                result = identities.validate(
                        new Tokens.Bearer(header.substring(BEARER.length()).strip()));
            } catch (RuntimeException e) {
                StoreFault fault = StoreFault.of(e).orElseThrow(() -> e);
                return problem(response, Status.fromStatusCode(fault.status()), fault.message());
            }
            if (result.getStatus() == CredentialValidationResult.Status.VALID) {
                return context.notifyContainerAboutLogin(result);
            }
        }
        response.setHeader("WWW-Authenticate", "Bearer");
        return problem(response, Status.UNAUTHORIZED, "Send a valid token as Authorization: Bearer TOKEN.");
    }

    private static AuthenticationStatus problem(HttpServletResponse response, Status status, String detail)
            throws IOException {
        response.setStatus(status.getStatusCode());
        return answer(
                response,
                "application/problem+json",
                Documents.JSON
                        .createObjectBuilder()
                        .add("status", status.getStatusCode())
                        .add("title", status.getReasonPhrase())
                        .add("detail", detail)
                        .build()
                        .toString());
    }

    private AuthenticationStatus person(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) throws IOException {
        HttpSession session = request.getSession(false);
        if (session != null && session.getAttribute(VISITOR) instanceof Visitor visitor) {
            Optional<Role> role = stored.find(visitor.name())
                    .filter(account -> Visitor.of(account).equals(visitor))
                    .flatMap(accounts::roleNow);
            if (role.isPresent()) {
                return context.notifyContainerAboutLogin(Accounts.valid(visitor.name(), role.get()));
            }
            session.invalidate();
        }
        if ("partial/ajax".equals(request.getHeader("Faces-Request"))) {
            // An empty address loads the page again, which then leads to the login and back to it.
            return answer(
                    response,
                    "text/xml",
                    "<partial-response><changes><eval>location.reload()</eval></changes></partial-response>");
        }
        String wanted =
                request.getRequestURI() + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
        response.setStatus(HttpServletResponse.SC_FOUND);
        response.setHeader("Location", LOGIN_PAGE + "?next=" + URLEncoder.encode(wanted, StandardCharsets.UTF_8));
        return AuthenticationStatus.SEND_CONTINUE;
    }

    private static AuthenticationStatus answer(HttpServletResponse response, String type, String body)
            throws IOException {
        response.setContentType(type);
        response.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));
        response.flushBuffer();
        return AuthenticationStatus.SEND_CONTINUE;
    }
}
