package io.filebus.server;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;

/**
 * Gives outgoing connections the key store and trust store that they would have in any Java program. Where none is
 * named, Payara names its own, whose private key is in every download of it.
 */
final class OutgoingTls {
    private static final String KEY_STORE = "javax.net.ssl.keyStore";
    private static final String TRUST_STORE = "javax.net.ssl.trustStore";

    /** What Payara opens a key store with. */
    private static final String PAYARAS_PASSWORD = "changeit";

    private final SSLContext context;

    /** To be made before Payara boots. */
    OutgoingTls(WorkFiles work) throws IOException, StartException {
        Path cacerts = Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");
        System.getProperties().putIfAbsent(TRUST_STORE, cacerts.toString());
        if (System.getProperty(KEY_STORE) == null) {
            System.setProperty(
                    KEY_STORE, empty(work.folder("tls").resolve("none.p12")).toString());
            System.setProperty(KEY_STORE + "Password", PAYARAS_PASSWORD);
        }
        try {
            context = SSLContext.getDefault();
        } catch (GeneralSecurityException e) {
            throw new StartException("Cannot use the stores that -Djavax.net.ssl names in JAVA_OPTS", e);
        }
    }

    /**
     * When its TLS service starts, Payara sets a default context that offers only a key named s1as. That may be at any
     * later time, so the service is started here, and then Java's context is put back.
     */
    void restore(ClassLoader payara) throws ReflectiveOperationException {
        payara.loadClass("org.glassfish.internal.api.Globals")
                .getMethod("get", Class.class)
                .invoke(null, payara.loadClass("com.sun.enterprise.security.ssl.SSLUtils"));
        SSLContext.setDefault(context);
        HttpsURLConnection.setDefaultSSLSocketFactory(context.getSocketFactory());
    }

    private static Path empty(Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            KeyStore keys = KeyStore.getInstance("PKCS12");
            keys.load(null, null);
            keys.store(out, PAYARAS_PASSWORD.toCharArray());
            return file;
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }
}
