package io.filebus.engine;

import static io.filebus.testing.Feed.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Cable;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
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

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitOfUnknownOutcomeIsAskedAboutBeforeItsRowsLoadAgain(boolean commits) throws IOException, SQLException {
        try (var cable = new Cable(Postgres.shared().port());
                var holder = erp.connect();
                var sql = holder.createStatement()) {
            String connection =
                    rest.connect(new Database(erp.name(), cable.onto(erp.url()), erp.user(), erp.password()));
            feed.manual(Feed.COLUMNS, Feed.table(connection, "stock", "")).drop("a.csv", "id,qty\n1,1\n");
            feed.runWell();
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
            sql.execute("select pg_advisory_lock(1)");
            feed.drop("b.csv", "id,qty\n2,2\n");
            int id = feed.start();
            soon().until(erp::hasBlockedSession);
            cable.cut();
            sql.execute("select pg_advisory_unlock(1)");
            erp.execute("drop trigger defer on filebus_load");

            assertThat(rest.post("/runs/" + id + "/abandon", "").ok().json().getString("error"))
                    .contains("The database " + connection + " may or may not have committed the rows of b.csv.");
            assertThat(feed.file("b.csv").getString("state")).isEqualTo("held");

            cable.mend();
            feed.act("b.csv", "retry").ok();
            feed.drop("copy.csv", "id,qty\n2,2\n");
            feed.run();

            assertThat(stock()).containsExactly("1", "2");
            assertThat(feed.file("b.csv").getString("state")).isEqualTo(commits ? "held" : "loaded");
            assertThat(feed.file("copy.csv").getString("reason"))
                    .contains(commits ? "has rows of this file from run " + id : "The same bytes as b.csv");
        }
    }
}
