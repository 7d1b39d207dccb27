package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Cable;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A node whose PostgreSQL store refuses writes, or does not answer. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StoreOutageIT {
    private final Postgres postgres = Postgres.shared();
    private final Database store = postgres.database();
    private final Database erp = postgres.database();
    private Cable cable;
    private Server server;
    private Rest rest;

    @BeforeAll
    void start() throws IOException {
        cable = new Cable(postgres.port());
        server = new Server()
                .withStore(store)
                .set("DB_URL", cable.onto(store.url()))
                .withOpenBroker()
                .withProperty("filebus.brokenSeconds", "20")
                .start();
        rest = server.rest();
    }

    @AfterEach
    void endOutage() {
        cable.mend();
        refuseWrites(false);
        awaitReady(200);
        Feed.soon().until(() -> rest.get("/projects").status() == 200);
    }

    @AfterAll
    void stop() throws IOException {
        server.close();
        cable.close();
    }

    private void refuseWrites(boolean refuse) {
        erp.execute(
                "alter database " + store.name() + " set default_transaction_read_only = " + refuse,
                "select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = '" + store.name() + "'");
    }

    private void awaitReady(int status) {
        Feed.soon().until(() -> new Session(server).status("/health/ready") == status);
    }

    private Feed triggeredBy(String trigger) {
        return new Feed(server)
                .save("{'enabled':true,'parameters':[{'name':'id','type':'Integer','default':0}],"
                        + "'operators':[{'name':'in','type':'inputParameters'}," + Feed.BUS + "],'triggers':[" + trigger
                        + "]}");
    }

    @Test
    void aStoreThatRefusesWritesIsDown() {
        refuseWrites(true);

        awaitReady(503);
        Feed.soon().until(() -> rest.get("/projects").status() == 200);
        Feed.soon().during(Duration.ofSeconds(6)).until(() -> new Session(server).status("/health/ready") == 503);
        assertThat(new Session(server).status("/health/live")).isEqualTo(200);
        assertThat(server.log()).contains("The health check store fails");
    }

    @Test
    void aFailedCommitIsAProblemAnswer() {
        refuseWrites(true);
        Feed.soon().until(() -> rest.get("/projects").status() == 200);

        for (Rest.Answer answer : List.of(
                rest.put("/connections/new", "{'type':'folder','path':'new'}"),
                rest.post("/users", "{'name':'ann','role':'viewer','password':'long enough'}"))) {
            assertThat(answer.type()).startsWith("application/problem+json");
            assertThat(answer.status()).isEqualTo(503);
            assertThat(answer.json().getString("detail")).contains("cannot use its store");
        }
    }

    @Test
    void aDuplicateKeyAtTheCommitIsAConflict() {
        store.execute("create unique index one_twin on account (left(name, 4))");
        rest.post("/users", "{'name':'twin1','role':'viewer','password':'long enough'}")
                .ok();

        Rest.Answer answer = rest.post("/users", "{'name':'twin2','role':'viewer','password':'long enough'}");

        assertThat(answer.type()).startsWith("application/problem+json");
        assertThat(answer.status()).isEqualTo(409);
    }

    @Test
    void aStoreThatDoesNotAnswerIsDownAndTheNodeOutlivesIt() {
        cable.cut();

        awaitReady(503);
        Feed.soon().during(Duration.ofSeconds(22)).until(() -> new Session(server).status("/health/live") == 200);
    }

    @Test
    void noFiringOfATriggerIsLost() {
        Feed byMessage = triggeredBy("{'type':'queue'}");
        Feed byNotice = triggeredBy("{'type':'postgres','connection':'" + rest.connect(erp) + "','channel':'orders'}");
        Feed bySchedule = triggeredBy("{'type':'cron','expression':'*/3 * * * * *'}");
        Feed.soon()
                .until(() -> !bySchedule.ids().isEmpty()
                        && !erp.rows("select 1 from pg_stat_activity where query like 'listen \"orders%'")
                                .isEmpty());

        refuseWrites(true);
        server.send(byMessage.name(), "{\"id\": 1}", "not JSON", "{\"id\": 2}");
        // The length of the outage is the input: a broker gives up on a message after ten tries.
        for (int id = 1; id <= 30; id++) {
            erp.execute("select pg_notify('orders', '{\"id\": " + id + "}')", "select pg_sleep(1)");
        }
        endOutage();

        Feed.soon().untilAsserted(() -> assertThat(byMessage.ids()).containsExactly(1, 2));
        assertThat(server.receiveAll("DLQ")).containsExactly("not JSON");
        assertThat(server.log()).contains("A message went to the queue DLQ", "waits, because no run can be recorded");
        Feed.soon()
                .untilAsserted(
                        () -> assertThat(byNotice.ids()).hasSize(30).isSorted().doesNotHaveDuplicates());
        Feed.soon()
                .untilAsserted(
                        () -> assertThat(rest.get(bySchedule.path("/state")).body())
                                .contains("One run now stands for all firings"));
        List.of(byMessage, byNotice, bySchedule).forEach(feed -> rest.delete(feed.path("")));
    }
}
