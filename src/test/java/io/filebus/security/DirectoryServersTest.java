package io.filebus.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.home.Environment;
import io.filebus.testing.Keystore;
import io.filebus.testing.LdapServer;
import io.filebus.testing.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.naming.AuthenticationException;
import javax.naming.NamingException;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class DirectoryServersTest {
    private static SSLContext usual;
    private static SSLContext trusted;

    @BeforeAll
    static void trustOneKey(@TempDir Path folder) throws Exception {
        usual = SSLContext.getDefault();
        trusted = Keystore.create(folder.resolve("ldap.p12"), "secret").context();
        SSLContext.setDefault(trusted);
    }

    @AfterAll
    static void trustTheUsual() {
        SSLContext.setDefault(usual);
    }

    private static void logIn(String urls, String security, String password) throws NamingException {
        new DirectoryServers(urls, new Environment(Map.of("FILEBUS_LDAP_SECURITY", security)))
                .connect(LdapServer.ANN, password)
                .close();
    }

    @Test
    void aPasswordGoesInTheClearOnlyToThisMachineOrWhenAskedFor() throws Exception {
        try (var other = new LdapServer("127.0.0.2", null);
                var local = new LdapServer("127.0.0.1", null)) {
            assertThatThrownBy(() -> logIn(other.url(), "", LdapServer.PASSWORD))
                    .hasMessageContaining("FILEBUS_LDAP_SECURITY=none");
            assertThatThrownBy(() -> logIn(local.url(), "starttls", LdapServer.PASSWORD))
                    .hasMessageContaining("StartTLS");
            assertThat(other.passwords()).isEmpty();
            assertThat(local.passwords()).isEmpty();

            logIn(other.url(), "none", LdapServer.PASSWORD);
            logIn(local.url(), "", LdapServer.PASSWORD);
            assertThat(other.passwords()).containsExactly(LdapServer.PASSWORD);
            assertThat(local.passwords()).containsExactly(LdapServer.PASSWORD);
        }
    }

    @Test
    void aServerWithAnUntrustedKeyOrAnotherNameIsPassedOver(@TempDir Path folder) throws Exception {
        SSLContext unknown =
                Keystore.create(folder.resolve("other.p12"), "secret").context();
        try (var untrusted = new LdapServer("127.0.0.2", unknown);
                var misnamed = new LdapServer("127.0.0.3", trusted);
                var good = new LdapServer("127.0.0.2", trusted)) {
            logIn(untrusted.url() + " " + misnamed.url() + " " + good.url(), "", LdapServer.PASSWORD);
            assertThatThrownBy(() -> logIn(good.url(), "", "wrong")).isInstanceOf(AuthenticationException.class);

            assertThat(untrusted.passwords()).isEmpty();
            assertThat(misnamed.passwords()).isEmpty();
            assertThat(good.passwords()).containsExactly(LdapServer.PASSWORD, "wrong");
        }
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aHandshakeThatIsNeverAnsweredEnds() throws IOException {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var agreed = CompletableFuture.supplyAsync(() -> Server.unchecked(() -> {
                Socket client = server.accept();
                assertThat(client.getInputStream().read()).isNotNegative();
                // An extended response of success to the first request.
                client.getOutputStream().write(HexFormat.of().parseHex("300c02010178070a010004000400"));
                return client;
            }));
            assertThatThrownBy(() -> logIn("ldap://127.0.0.1:" + server.getLocalPort(), "starttls", "secret"))
                    .hasRootCauseInstanceOf(IOException.class);
            agreed.join().close();
        }
    }
}
