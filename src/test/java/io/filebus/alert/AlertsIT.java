package io.filebus.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.sun.net.httpserver.HttpServer;
import io.filebus.project.Documents;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Alerts reach a real mail server and a webhook once each, from two nodes and across a kill. */
class AlertsIT {
    private static final String SECRET_PATH = "/hooks/s3cret-path";

    private final int mailPort = Server.freePort();
    private final GreenMail mail = new GreenMail(new ServerSetup(mailPort, "127.0.0.1", ServerSetup.PROTOCOL_SMTP));
    private final List<JsonObject> calls = new CopyOnWriteArrayList<>();
    private final List<String> paths = new CopyOnWriteArrayList<>();
    private HttpServer hook;
    private volatile int answer = 307;

    @BeforeEach
    void listen() throws IOException {
        hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        hook.createContext("/", exchange -> {
            int status = answer;
            paths.add(exchange.getRequestURI().getPath());
            if (status == 204) {
                calls.add(Documents.parse(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8))
                        .asJsonObject());
            }
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        hook.start();
    }

    @AfterEach
    void stop() {
        hook.stop(0);
        mail.stop();
    }

    private Server node(Database store) {
        return new Server()
                .withStore(store)
                .set("SECRET_KEY", "shared")
                .set("SMTP_HOST", "127.0.0.1")
                .set("SMTP_PORT", "" + mailPort)
                .set("ALERT_TO", "ops@example.com")
                .set("ALERT_WEBHOOK", "http://127.0.0.1:" + hook.getAddress().getPort() + SECRET_PATH)
                .set("PUBLIC_URL", "https://filebus.example.com/");
    }

    private List<String> letters() {
        return Stream.of(mail.getReceivedMessages())
                .map(letter -> Server.unchecked(() -> letter.getAllRecipients()[0] + " " + letter.getSubject()))
                .toList();
    }

    @Test
    void eachIncidentAndItsRecoveryAreToldOnce() throws Exception {
        Database store = Postgres.shared().database();
        try (Server first = node(store).withOpenBroker().launch();
                Server second = node(store)
                        .set("FILE_ROOTS", first.files().toString())
                        .set("BROKER_URL", first.brokerUrl())
                        .set("BROKER_USER", "broker")
                        .set("BROKER_PASSWORD", Server.PASSWORD)) {
            second.launch();
            first.awaitReady();
            second.awaitReady();
            Rest rest = first.rest();
            var files = new Feed(first);
            files.save("{'enabled':true,'operators':[" + files.input(Feed.COLUMNS) + "," + Feed.BUS
                    + "],'triggers':[{'type':'file'}],'alertTo':['owner@example.com']}");
            Database erp = Postgres.shared().database();
            var query = new Feed(first);
            query.save("{'enabled':true,'operators':[{'name':'in','type':'inputSql','connection':'" + rest.connect(erp)
                    + "','sql':'select id from sales'}," + Feed.BUS
                    + "],'triggers':[{'type':'cron','expression':'*/2 * * * * *'}]}");

            // Neither channel takes anything, which holds up no load.
            String name = "Żółw\r\nBcc: other@example.com.csv";
            files.drop(name, "id,qty\n1,x\n");
            files.drop("good.csv", "id,qty\n2,2\n");
            files.awaitFile("good.csv", "loaded");
            Feed.soon()
                    .until(() -> rest.get("/alerts").array().stream()
                                    .filter(alert -> !alert.isNull("error"))
                                    .count()
                            == 5);
            assertThat(rest.get("/alerts").body())
                    .contains("redirects are not followed", "did not take it")
                    .doesNotContain("s3cret");

            answer = 204;
            Feed.soon()
                    .until(() -> rest.get("/alerts").array().stream()
                                    .filter(alert -> !alert.isNull("sentAt"))
                                    .count()
                            == 2);
            second.stop();
            first.kill();
            // The kill may have met an alert that was claimed, and the test does not wait that out.
            store.execute("update alert set due_at = 0 where sent_at is null");
            mail.start();
            first.start();
            Feed.soon().until(() -> letters().size() == 3);

            files.act(name, "dismiss").ok();
            erp.execute("create table sales (id bigint)");
            Feed.soon().until(() -> letters().size() >= 6 && calls.size() >= 4);
            rest.post("/alerts/test", "").ok();
            Feed.soon().until(() -> letters().size() >= 7 && calls.size() >= 5);

            String refused = files.name() + ": a file was refused";
            String failed = query.name() + ": a run failed";
            assertThat(query.runs())
                    .filteredOn(run -> run.getString("status").equals("failed"))
                    .hasSizeGreaterThan(2);
            assertThat(letters())
                    .containsExactlyInAnyOrder(
                            "ops@example.com [Filebus] " + refused,
                            "owner@example.com [Filebus] " + refused,
                            "ops@example.com [Filebus] " + failed,
                            "ops@example.com [Filebus] Recovered: " + refused,
                            "owner@example.com [Filebus] Recovered: " + refused,
                            "ops@example.com [Filebus] Recovered: " + failed,
                            "ops@example.com [Filebus] Test");
            MimeMessage letter =
                    mail.getReceivedMessages()[letters().indexOf("owner@example.com [Filebus] " + refused)];
            assertThat(letter.getHeader("Bcc")).isNull();
            assertThat((String) letter.getContent())
                    .contains(
                            name + " was refused. 1 bad row",
                            "https://filebus.example.com/file.xhtml?id="
                                    + files.file(name).getInt("id"));
            assertThat(calls)
                    .extracting(call -> call.getString("event") + " " + call.getString("kind", ""))
                    .containsExactlyInAnyOrder(
                            "opened refused", "opened failed", "recovered refused", "recovered failed", "test ");
            assertThat(paths).containsOnly(SECRET_PATH);
            assertThat(first.log() + second.log())
                    .contains("The webhook answered 307")
                    .doesNotContain("s3cret");
        }
    }
}
