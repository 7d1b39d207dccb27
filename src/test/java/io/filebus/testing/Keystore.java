package io.filebus.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A new key with a certificate for 127.0.0.1 and 127.0.0.2. Its context both shows and trusts that one. */
public record Keystore(Path file, SSLContext context) {
    public static Keystore create(Path file, String password) throws Exception {
        var keytool = new ProcessBuilder(
                Path.of(Server.JAVA).resolveSibling("keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "cn=test",
                "-ext",
                "san=ip:127.0.0.1,ip:127.0.0.2",
                "-keystore",
                file.toString(),
                "-storepass",
                password);
        assertThat(keytool.start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(file.toFile(), password.toCharArray());
        var own = KeyManagerFactory.getInstance("PKIX");
        own.init(keys, password.toCharArray());
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(keys);
        var context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trust.getTrustManagers(), null);
        return new Keystore(file, context);
    }
}
