package io.filebus.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.home.Environment;
import io.filebus.testing.Keystore;
import io.filebus.testing.MailServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MailTest {
    private static final String PASSWORD = "a secret";

    private static void send(String host, int port, String security, String password) throws IOException {
        var environment = new Environment(Map.of(
                "FILEBUS_SMTP_HOST", host,
                "FILEBUS_SMTP_PORT", "" + port,
                "FILEBUS_SMTP_SECURITY", security,
                "FILEBUS_SMTP_USER", password.isEmpty() ? "" : "alerts",
                "FILEBUS_SMTP_PASSWORD", password));
        var notice = new Notice(
                "id", Notice.Event.TEST, null, null, null, 1, ("by " + security).strip(), "", "", "", Instant.EPOCH);
        Mail.send(environment, "ops@example.com", notice);
    }

    @Test
    void aLoginGoesOnlyOverEncryptionToTheServerOfThatName(@TempDir Path folder) throws Exception {
        SSLContext usual = SSLContext.getDefault();
        SSLContext trusting =
                Keystore.create(folder.resolve("mail.p12"), PASSWORD).context();
        try (var server = new MailServer(trusting, PASSWORD)) {
            assertThatThrownBy(() -> send("127.0.0.1", server.tlsPort(), "tls", PASSWORD))
                    .hasMessageContaining("did not take it");
            SSLContext.setDefault(trusting);

            send("127.0.0.1", server.tlsPort(), "tls", PASSWORD);
            send("127.0.0.1", server.starttlsPort(), "starttls", PASSWORD);

            assertThatThrownBy(() -> send("127.0.0.1", server.starttlsPort(), "", "wrong"))
                    .hasMessageContaining("535");
            assertThatThrownBy(() -> send("127.0.0.1", server.untrustedPort(), "", PASSWORD))
                    .hasMessageContaining("certification path");
            assertThatThrownBy(() -> send("localhost", server.starttlsPort(), "", PASSWORD))
                    .hasMessageContaining("localhost found");
            server.stopOfferingStarttls();
            assertThatThrownBy(() -> send("127.0.0.1", server.starttlsPort(), "", PASSWORD))
                    .hasMessageContaining("STARTTLS is required");

            assertThatThrownBy(() -> send("127.0.0.1", server.untrustedPort(), "starttls", ""))
                    .hasMessageContaining("FILEBUS_SMTP_SECURITY=none");
            send("127.0.0.1", server.untrustedPort(), "", "");
            send("127.0.0.1", server.untrustedPort(), "none", "");
            assertThat(server.subjects()).containsExactly("by tls", "by starttls", "by", "by none");
        } finally {
            SSLContext.setDefault(usual);
        }
    }
}
