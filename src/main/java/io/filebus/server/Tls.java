package io.filebus.server;

import io.filebus.home.Environment;
import io.filebus.home.Home;
import io.filebus.home.Node;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.UnrecoverableKeyException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/**
 * The key of {@code FILEBUS_TLS_KEYSTORE}. Payara writes the password that it is given to a file, so it gets a copy
 * of the key under a random one, and the copy is deleted as soon as it has been read.
 */
record Tls(Path copy, String password) {
    private static final String ALIAS = "filebus";

    static Optional<Tls> prepare(Home home, Environment environment) throws StartException {
        Optional<String> keystore = environment.get("TLS_KEYSTORE");
        if (keystore.isEmpty()) {
            if (environment.get("TLS_KEYSTORE_PASSWORD").isPresent()) {
                throw new StartException("FILEBUS_TLS_KEYSTORE_PASSWORD is set, but not FILEBUS_TLS_KEYSTORE.");
            }
            return Optional.empty();
        }
        char[] given = environment.get("TLS_KEYSTORE_PASSWORD").orElse("").toCharArray();
        var tls = new Tls(home.work().resolve("tls.p12"), Home.randomWord(24));
        try (OutputStream out = Files.newOutputStream(tls.copy())) {
            KeyStore original = KeyStore.getInstance(Path.of(keystore.get()).toFile(), given);
            String alias = onlyKey(original);
            KeyStore copy = KeyStore.getInstance("PKCS12");
            copy.load(null, null);
            copy.setKeyEntry(
                    ALIAS,
                    original.getKey(alias, given),
                    tls.password().toCharArray(),
                    original.getCertificateChain(alias));
            copy.store(out, tls.password().toCharArray());
            return Optional.of(tls);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            String start = "Cannot use the keystore " + keystore.get();
            throw e.getCause() instanceof UnrecoverableKeyException || e instanceof UnrecoverableKeyException
                    ? new StartException(start + ": FILEBUS_TLS_KEYSTORE_PASSWORD does not open it.")
                    : new StartException(start, e);
        }
    }

    private static String onlyKey(KeyStore keystore) throws KeyStoreException {
        List<String> keys = new ArrayList<>();
        for (String alias : Collections.list(keystore.aliases())) {
            if (keystore.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
                keys.add(alias);
            }
        }
        if (keys.size() != 1) {
            throw new KeyStoreException("expected one private key in it, found " + keys.size());
        }
        return keys.getFirst();
    }

    /** Payara reads the key at the first handshake, so this makes one, which succeeds only if it shows that key. */
    void prove(Node.Options options) throws StartException {
        try {
            var trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(KeyStore.getInstance(copy.toFile(), password.toCharArray()));
            var context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            InetAddress host = InetAddress.getByName(options.host());
            try (var socket = (SSLSocket) context.getSocketFactory()
                    .createSocket(host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host, options.port())) {
                socket.setSoTimeout(60_000);
                socket.startHandshake();
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new StartException("HTTPS does not work with the key of FILEBUS_TLS_KEYSTORE", e);
        }
    }
}
