package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Keystore;
import io.filebus.testing.LdapServer;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import io.filebus.testing.TlsListener;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import java.util.zip.ZipFile;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Filebus shows and trusts when it is the client. */
class OutgoingTlsIT {
    private static final String PASSWORD = "the user's own";

    private static void tryDatabase(Rest rest, TlsListener at) {
        String url = "jdbc:postgresql://127.0.0.1:" + at.port() + "/erp?sslmode=require&sslNegotiation=direct"
                + "&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory";
        rest.post("/connections/" + rest.connect(new Database("", url, "me", "")) + "/test", "")
                .ok();
    }

    private static void tryBroker(Rest rest, TlsListener at) {
        String path = "/connections/" + Server.unique("queue");
        rest.put(path, "{'type':'queue','url':'tcp://127.0.0.1:" + at.port() + "?sslEnabled=true&verifyHost=false'}")
                .ok();
        rest.post(path + "/test", "").ok();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyAKeyThatTheUserNamesIsOffered(boolean named, @TempDir Path folder) throws Exception {
        Keystore key = Keystore.create(folder.resolve("key.p12"), PASSWORD);
        KeyStore keys = KeyStore.getInstance(key.file().toFile(), PASSWORD.toCharArray());
        try (var webhook = new TlsListener(keys, PASSWORD);
                var mail = new TlsListener(keys, PASSWORD);
                var ldaps = new TlsListener(keys, PASSWORD);
                var database = new TlsListener(keys, PASSWORD);
                var broker = new TlsListener(keys, PASSWORD);
                var unencrypted = new LdapServer("127.0.0.2", null);
                var directory = new LdapServer("127.0.0.2", key.context());
                var server = new Server()) {
            server.withProperty("javax.net.ssl.trustStore", key.file().toString())
                    .withProperty("javax.net.ssl.trustStorePassword", PASSWORD)
                    .set("ALERT_WEBHOOK", "https://127.0.0.1:" + webhook.port() + "/hook")
                    .set("ALERT_TO", "ops@example.com")
                    .set("SMTP_HOST", "127.0.0.1")
                    .set("SMTP_PORT", "" + mail.port())
                    .set("SMTP_SECURITY", "tls")
                    .set(
                            "LDAP_URL",
                            "ldaps://127.0.0.1:" + ldaps.port() + " " + unencrypted.url() + " " + directory.url())
                    .set("LDAP_BIND_DN", LdapServer.ANN)
                    .set("LDAP_BIND_PASSWORD", LdapServer.PASSWORD)
                    .set("LDAP_BASE", LdapServer.BASE)
                    .set("LDAP_VIEWERS", LdapServer.STAFF);
            if (named) {
                server.withProperty("javax.net.ssl.keyStore", key.file().toString())
                        .withProperty("javax.net.ssl.keyStorePassword", PASSWORD);
            }
            Rest rest = server.start().rest();
            rest.post("/alerts/test", "").ok();
            tryDatabase(rest, database);
            tryBroker(rest, broker);
            int login = new Session(server).logIn("ann", LdapServer.PASSWORD).statusCode();

            var softly = new SoftAssertions();
            Map.of("webhook", webhook, "mail", mail, "ldaps", ldaps, "database", database, "broker", broker)
                    .forEach((name, listener) -> softly.assertThat(listener.firstClient())
                            .as(name)
                            .isEqualTo(named ? "CN=test" : TlsListener.NO_CERTIFICATE));
            softly.assertThat(unencrypted.passwords())
                    .as("sent without StartTLS")
                    .isEmpty();
            softly.assertThat(login).as("the login over StartTLS").isEqualTo(302);
            softly.assertAll();
        }
    }

    @Test
    void payarasKeyIsNotTrusted() throws Exception {
        KeyStore payaras = KeyStore.getInstance("PKCS12");
        try (var jar = new ZipFile(Server.JAR.toFile())) {
            payaras.load(jar.getInputStream(jar.getEntry("MICRO-INF/domain/keystore.p12")), "changeit".toCharArray());
        }
        try (var database = new TlsListener(payaras, "changeit");
                var broker = new TlsListener(payaras, "changeit")) {
            tryDatabase(Server.shared().rest(), database);
            tryBroker(Server.shared().rest(), broker);
            assertThat(database.firstClient()).isEqualTo(TlsListener.REFUSED);
            assertThat(broker.firstClient()).isEqualTo(TlsListener.REFUSED);
        }
    }
}
