package io.filebus.engine;

import static io.filebus.testing.Feed.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.format.Samples;
import io.filebus.project.Documents;
import io.filebus.testing.Cable;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No run stays open for ever: it finishes, fails, or can be ended by a person who is told what is not known. */
class AbandonIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Database erp = Postgres.shared().database();
    private final Feed feed = new Feed(server);

    private JsonObject run(int id) {
        return rest.get("/runs/" + id).ok().json();
    }

    private List<String> stock() {
        return erp.rows("select id from stock order by id");
    }

    private JsonObject awaitEnd(int id) {
        return soon().until(() -> run(id), run -> run.containsKey("endedAt") && !run.isNull("endedAt"));
    }

    @Test
    void aFileLoadsThoughItsDatabaseCannotSpellItsName() {
        Database western = Postgres.shared().database(Server.unique("western"), "WIN1252");
        feed.manual(Feed.COLUMNS, Feed.table(rest.connect(western), "stock", ""))
                .drop("Łódź.csv", "id,qty\n1,1\n");

        assertThat(awaitEnd(feed.start()).getString("status")).isEqualTo("succeeded");

        assertThat(western.rows("select id from stock")).containsExactly("1");
        assertThat(western.rows("select file_name from filebus_load")).containsExactly("<U+0141><U+00F3>d<U+017A>.csv");
    }

    @Test
    void aLoadThatCannotBeRecordedFailsAndIsTriedAgain() {
        feed.manual(Feed.COLUMNS, Feed.table(rest.connect(erp), "stock", "")).drop("a.csv", "id,qty\n1,1\n");
        feed.runWell();
        erp.execute("alter table filebus_load add constraint closed check (false) not valid");
        feed.drop("b.csv", "id,qty\n2,2\n");

        assertThat(awaitEnd(feed.start()).getString("status")).isEqualTo("failed");
        assertThat(feed.file("b.csv").getString("state")).isEqualTo("waiting");

        erp.execute("alter table filebus_load drop constraint closed");
        feed.runWell();
        assertThat(stock()).containsExactly("1", "2");
    }

    @Test
    void aRunThatCannotPublishIsAbandonedWithWhatItHasCommitted() {
        String broker = Server.unique("broker");
        rest.put("/connections/" + broker, "{'type':'queue','url':'tcp://127.0.0.1:" + Server.freePort() + "'}")
                .ok();
        String table = Feed.table(rest.connect(erp), "stock", "");
        String settings = Feed.COLUMNS + ",'afterRead':{'action':'delete'}";
        feed.manual(
                settings,
                table,
                Feed.BUS,
                "{'name':'tell','type':'outputQueue','from':'in','queue':'q','connection':'" + broker + "'}");
        feed.drop("a.csv", "id,qty\n1,1\n");
        int id = feed.start();
        soon().until(() -> run(id).getString("error", "").startsWith("Waiting to finish"));

        String missing = "Some or all rows of a.csv may be missing from tell.";
        assertThat(rest.get("/runs/" + id + "/abandon").ok().json().getString("effect"))
                .startsWith(missing);
        JsonObject ended = rest.post("/runs/" + id + "/abandon", "").ok().json();

        assertThat(ended.getString("status")).isEqualTo("cancelled");
        assertThat(ended.getString("error")).contains("Abandoned by api-token", missing);
        assertThat(feed.file("a.csv").getString("state")).isEqualTo("loaded");
        assertThat(feed.file("a.csv").getString("reason")).contains("may be missing from tell");
        assertThat(rest.post("/runs/" + id + "/abandon", "").status()).isEqualTo(409);

        feed.manual(settings, table, Feed.BUS).drop("b.csv", "id,qty\n2,2\n");
        feed.runWell();
        assertThat(stock()).containsExactly("1", "2");
        assertThat(feed.ids()).containsExactlyInAnyOrder(1, 2);
        assertThat(feed.tree()).contains("a.csv").doesNotContain("b.csv");
    }

    /** The project's first database is behind a cable, and its other outputs are a table, the stored bus, a file and a queue. */
    private final class Outputs implements AutoCloseable {
        final Cable cable = new Cable(Postgres.shared().port());
        final Database second = Postgres.shared().database();
        final String queue = Server.unique("told");
        final String first = rest.connect(new Database(erp.name(), cable.onto(erp.url()), erp.user(), erp.password()));

        Outputs(String settings) throws IOException {
            feed.manual(
                    Feed.COLUMNS + settings,
                    Feed.table(first, "stock", ""),
                    Feed.table(rest.connect(second), "copy", ""),
                    Feed.BUS,
                    "{'name':'out','type':'outputFile','from':'in','connection':'%s','folder':'out','fileName':'rows.csv'}"
                            .formatted(feed.name()),
                    "{'name':'tell','type':'outputQueue','from':'in','queue':'" + queue + "'}");
        }

        /** Abandons the run that is started, after the cable was cut in its commit. Returns the run's error. */
        String abandonInCommit(boolean commits, IntSupplier start) throws SQLException {
            // A deferred trigger runs within the commit, unless it is deferred again after Filebus has checked all.
            erp.execute(
                    "create table late (id int)",
                    "create function defer() returns trigger language plpgsql as"
                            + " 'begin set constraints all deferred; insert into late values (1); return null; end'",
                    "create function pause() returns trigger language plpgsql as"
                            + " 'begin perform pg_advisory_xact_lock(1); perform 1 / %d; return null; end'"
                                    .formatted(commits ? 1 : 0),
                    "create trigger defer after insert on filebus_load execute function defer()",
                    "create constraint trigger pause after insert on late initially deferred for each row execute function pause()");
            try (var holder = erp.connect();
                    var sql = holder.createStatement()) {
                sql.execute("select pg_advisory_lock(1)");
                int id = start.getAsInt();
                soon().until(erp::hasBlockedSession);
                cable.cut();
                sql.execute("select pg_advisory_unlock(1)");
                erp.execute("drop trigger defer on filebus_load");
                return rest.post("/runs/" + id + "/abandon", "").ok().json().getString("error");
            }
        }

        void assertEachHas(String... ids) throws IOException {
            assertThat(stock()).containsExactly(ids);
            assertThat(second.rows("select id from copy order by id")).containsExactly(ids);
            assertThat(feed.ids()).map(String::valueOf).containsExactlyInAnyOrder(ids);
            assertThat(server.receiveAll(queue))
                    .map(body -> "" + Documents.parse(body).asJsonObject().getInt("id"))
                    .containsExactlyInAnyOrder(ids);
            List<String> written = new ArrayList<>();
            for (String name : feed.tree()) {
                if (name.startsWith("out/")) {
                    Files.readAllLines(feed.folder().resolve(name)).stream()
                            .skip(1)
                            .forEach(line -> written.add(line.split(",", -1)[0]));
                }
            }
            assertThat(written).containsExactlyInAnyOrder(ids);
        }

        @Override
        public void close() throws IOException {
            cable.close();
        }
    }

    private List<String> incidents(String kind) {
        return rest.get("/incidents/open").array().stream()
                .filter(each -> each.getString("project").equals(feed.name())
                        && each.getString("kind").equals(kind))
                .map(each -> each.getString("message"))
                .toList();
    }

    private void retryWell(String file) {
        JsonObject run = feed.act(file, "retry").ok().json();
        assertThat(run.getString("status")).as("%s", run).isEqualTo("succeeded");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRetryAfterACommitOfUnknownOutcomeGivesEveryOutputTheRowsOnce(boolean commits)
            throws IOException, SQLException {
        try (var outputs = new Outputs("")) {
            feed.drop("a.csv", "id,qty\n1,1\n");
            feed.runWell();
            byte[] zip = Samples.zip(Map.of("x.csv", "id,qty\n2,2\n", "y.csv", "id,qty\n3,3\n"));
            feed.drop("b.zip", zip, Instant.now());
            assertThat(outputs.abandonInCommit(commits, feed::start))
                    .contains("The database " + outputs.first + " may or may not have committed the rows of b.zip.");
            assertThat(feed.file("b.zip").getString("state")).isEqualTo("held");
            assertThat(feed.ids()).containsExactly(1);

            outputs.cable.mend();
            retryWell("b.zip");
            assertThat(feed.file("b.zip").getString("state")).isEqualTo("loaded");
            soon().until(() -> feed.tree().contains("processed/b.zip"));
            feed.drop("copy.zip", zip, Instant.now());
            feed.run();
            assertThat(feed.file("copy.zip").getString("reason")).contains("The same bytes as b.zip");
            outputs.assertEachHas("1", "2", "3");

            feed.act("b.zip", "withdraw?partial=true").ok();
            assertThat(stock()).containsExactly("1");
        }
    }

    @Test
    void aLaterRunLearnsThatAnAbandonedReplayHasCommitted() throws IOException, SQLException {
        try (var outputs = new Outputs(",'maxRejects':1")) {
            feed.drop("a.csv", "id,qty\n1,1\n2,x\n");
            String run = "/runs/" + feed.runWell().getInt("id");
            String correction = "{'rejects':[{'id':%d,'row':{'qty':'2'}}]}"
                    .formatted(rest.get(run + "/rejects").objects().getFirst().getInt("id"));
            outputs.abandonInCommit(
                    true,
                    () -> rest.post(run + "/replay", correction).ok().json().getInt("id"));

            outputs.cable.mend();
            assertThat(rest.post(run + "/replay", correction).body()).contains("Retry the file first");
            feed.drop("b.csv", "id,qty\n3,3\n");
            feed.runWell();
            assertThat(rest.post(run + "/replay", correction).body()).contains("already been replayed");
            soon().untilAsserted(() -> assertThat(incidents("incomplete"))
                    .singleElement()
                    .asString()
                    .contains("may be missing from copy, out, tell"));
            retryWell("a.csv");
            outputs.assertEachHas("1", "2", "3");
        }
    }

    @Test
    void anAbandonedWithdrawalIsAnIncidentUntilItIsRepeated() throws IOException, SQLException {
        try (var outputs = new Outputs("")) {
            feed.drop("a.csv", "id,qty\n1,1\n");
            feed.runWell();
            String withdraw = "/files/" + feed.file("a.csv").getInt("id") + "/withdraw?partial=true";
            outputs.abandonInCommit(
                    true,
                    () -> rest.post(withdraw + "&wait=false", "").ok().json().getInt("id"));
            soon().untilAsserted(() -> assertThat(incidents("incomplete"))
                    .singleElement()
                    .asString()
                    .contains("withdraw it again"));

            outputs.cable.mend();
            feed.act("a.csv", "withdraw?partial=true").ok();
            assertThat(stock()).isEmpty();
            assertThat(outputs.second.rows("select id from copy")).isEmpty();
            assertThat(feed.ids()).isEmpty();
            soon().until(() -> incidents("incomplete").isEmpty());
        }
    }

    @Test
    void anAbandonAtTheSecondDatabaseIsAnIncidentUntilARetryAddsTheRowsThoughRetentionHasPassed() throws IOException {
        try (var outputs = new Outputs(",'supersede':true")) {
            feed.drop("a.csv", "id,qty\n1,1\n");
            feed.runWell();
            outputs.second.execute("alter table filebus_load add constraint closed check (false) not valid");
            feed.drop("a.csv", "id,qty\n2,2\n");
            int id = feed.start();
            soon().until(() -> run(id).getString("error", "").startsWith("Waiting to finish"));
            rest.post("/runs/" + id + "/abandon", "").ok();
            soon().untilAsserted(() -> assertThat(incidents("incomplete"))
                    .singleElement()
                    .asString()
                    .contains("may be missing from copy"));
            assertThat(feed.act("a.csv", "retry").json().getString("status")).isEqualTo("failed");
            feed.save(Documents.JSON
                    .createObjectBuilder(rest.get(feed.path("")).json())
                    .add("retention", Documents.JSON.createObjectBuilder().add("rowDays", 0.000_001))
                    .build()
                    .toString());
            soon().until(() -> feed.ids().isEmpty());

            outputs.second.execute("alter table filebus_load drop constraint closed");
            retryWell("a.csv");
            assertThat(stock()).containsExactly("2");
            assertThat(outputs.second.rows("select id from copy")).containsExactly("2");
            assertThat(server.receiveAll(outputs.queue)).hasSize(2);
            soon().until(() -> incidents("incomplete").isEmpty());
        }
    }

    @Test
    void anAbandonedQueryIsAnIncident() {
        String broker = Server.unique("broker");
        rest.put("/connections/" + broker, "{'type':'queue','url':'tcp://127.0.0.1:" + Server.freePort() + "'}")
                .ok();
        feed.save("{'operators':[{'name':'in','type':'inputSql','connection':'" + rest.connect(erp)
                + "','sql':'select 1 as id'},"
                + "{'name':'tell','type':'outputQueue','from':'in','queue':'q','connection':'" + broker + "'}]}");
        int id = feed.start();
        soon().until(() -> run(id).getString("error", "").startsWith("Waiting to finish"));
        rest.post("/runs/" + id + "/abandon", "").ok();
        soon().untilAsserted(() ->
                assertThat(incidents("failed")).singleElement().asString().contains("may be missing from tell"));
    }

    @Test
    void aRetryWhoseFileIsHeldAgainHasFailed() {
        feed.manual(Feed.COLUMNS).drop("a.csv", "id,qty\n1,1\n");
        feed.runWell();
        feed.drop("copy.csv", "id,qty\n1,1\n");
        feed.runWell();
        feed.manual(Feed.COLUMNS + ",'maxRejects':1");

        JsonObject retry = feed.act("copy.csv", "retry").json();
        assertThat(retry.getString("status")).isEqualTo("failed");
        assertThat(retry.getString("error")).startsWith("copy.csv is held. The same bytes as a.csv");
    }
}
