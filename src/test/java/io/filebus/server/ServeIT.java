package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;

/** Starting and stopping, as a newcomer meets them. */
class ServeIT {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static int status(String url) throws InterruptedException {
        try {
            return HTTP.send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.discarding())
                    .statusCode();
        } catch (IOException e) {
            return 0;
        }
    }

    private static void assertOneLine(Server server, String part) {
        assertThat(server.awaitExit()).isEqualTo(1);
        assertThat(server.console().lines()).singleElement().asString().contains(part);
    }

    @Test
    void theDemoLoadsItsSampleAndEverythingIsThereAtTheNextStart() {
        try (Server server =
                new Server().with("--demo").set("ADMIN_PASSWORD", null).launch()) {
            await().atMost(Duration.ofMinutes(4)).until(() -> status(server.url() + "/health/ready") == 200);
            assertThat(server.rest().get("/projects/orders").status())
                    .as("ready means that it works")
                    .isEqualTo(200);
            server.awaitReady();
            Feed.soon()
                    .until(() ->
                            server.rest().get("/projects/orders/rows").lines().size() == 5);
            assertThat(server.console())
                    .contains(
                            server.url(),
                            "password: ",
                            server.files().resolve("orders").toString())
                    .doesNotContainIgnoringCase("warning");
            assertThat(server.console().lines()).hasSizeLessThan(7);

            server.stop();
            assertThat(server.log()).doesNotContain("SEVERE", "EJB Timer Service", "INFO jakarta");

            server.withLocale("C").start();
            assertThat(server.console()).doesNotContain("password");
            assertThat(server.rest().get("/projects/orders/rows").lines())
                    .hasSize(5)
                    .first()
                    .asString()
                    .contains("'order':'000417'", "'price':0.12");
            assertThat(server.rest().get("/projects/orders/versions").array()).hasSize(1);

            // On macOS, Java names files in UTF-8 whatever the locale is.
            if (OS.LINUX.isCurrentOs()) {
                assertThat(server.console()).contains("LC_ALL=C.UTF-8");
                var feed = new Feed(server).manual("");
                feed.drop("a.csv", "id,qty\n1,1\n");
                feed.drop("żółw.csv", "id,qty\n2,2\n");
                feed.runWell();
                assertThat(feed.ledger().toString()).contains("It cannot be read", "LC_ALL=C.UTF-8");
                assertThat(feed.tree()).containsExactly("processed/a.csv", "żółw.csv");
            }

            server.kill();
            assertThat(server.systemTemp()).isEmptyDirectory();
        }
    }

    @Test
    void theJarKnowsItsVersion() throws IOException {
        Process process = new ProcessBuilder(Server.JAVA, "-jar", Server.JAR.toString(), "--version").start();

        assertThat(process.inputReader(StandardCharsets.UTF_8).readLine()).matches("filebus \\d+\\.\\d+\\.\\d+");
    }

    @Test
    void aPortInUseEndsWithOneLine() throws IOException {
        try (var server = new Server();
                var taken = new ServerSocket(server.port(), 1, InetAddress.getLoopbackAddress())) {
            assertOneLine(server.launch(), "port " + taken.getLocalPort());
        }
    }

    @Test
    void aHomeInUseEndsWithOneLine() throws IOException {
        try (var second = new Server()) {
            Files.createSymbolicLink(second.home(), Server.shared().home());
            assertOneLine(second.launch(), "already in use");
        }
    }

    @Test
    void aStoreThatIsAwayEndsWithOneLine() {
        try (var server = new Server()
                .set("DB_URL", "jdbc:postgresql://127.0.0.1:" + Server.freePort() + "/x?password=tell-nobody")) {
            assertOneLine(server.launch(), "Cannot open the store");
            assertThat(server.console()).doesNotContain("tell-nobody");
        }
    }

    @Test
    void aFailedDeploymentEndsWithItsCause() throws IOException {
        try (var server = new Server().with("--demo")) {
            Files.writeString(
                    Files.createDirectories(server.files()).resolve("orders"), "in the way of the demo's folder");

            assertThat(server.launch().awaitExit()).isEqualTo(1);
            assertThat(server.console()).contains("did not start", "orders").doesNotContain("is ready");
        }
    }
}
