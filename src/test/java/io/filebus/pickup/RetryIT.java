package io.filebus.pickup;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.fault.Backoff;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Files that met a fault that was not their own. The fault here is a table that is not there yet. */
class RetryIT {
    private final Server server = Server.shared();
    private final Database erp = Postgres.shared().database();
    private final String connection = server.rest().connect(erp);
    private final Feed feed = new Feed(server);

    @AfterEach
    void deleteProject() {
        server.rest().delete(feed.path("")).ok();
    }

    @Test
    void aNewerFileWaitsOutTheLongerBackOffOfAnOlderOneWhereOrderMatters() {
        feed.save("{'enabled':true,'operators':[" + feed.input(Feed.COLUMNS) + ","
                + Feed.table(connection, "stock", "'create':false,'mode':'replace'")
                + "],'triggers':[{'type':'cron','expression':'0 0 29 2 *'}]}");
        feed.drop("old.csv", "id,qty\n1,1\n", "2026-01-01T00:00:00Z");
        feed.run();
        feed.run();
        feed.drop("new.csv", "id,qty\n2,2\n");
        feed.run();

        erp.execute("create table stock (id bigint, qty bigint)");

        feed.awaitTree("processed/new.csv", "processed/old.csv");
        assertThat(erp.rows("select id from stock")).containsExactly("2");
    }

    @Test
    void aNamedFileOutsideTheSweptFolderIsTriedAgain() {
        feed.watched(Feed.COLUMNS, Feed.table(connection, "stock", "'create':false"));
        feed.drop("aside/a.csv", "id,qty\n1,1\n");
        assertThat(feed.run("{'in.path':'aside/a.csv'}").getString("status")).isEqualTo("failed");

        erp.execute("create table stock (id bigint, qty bigint)");

        feed.awaitFile("aside/a.csv", "loaded");
    }

    @Test
    void aProjectThatFailsBeforeItComesToItsFileBacksOff() {
        feed.save("{'enabled':true,'operators':[{'name':'ask','type':'inputFolder','connection':'" + feed.name() + "'},"
                + Feed.table(connection, "seen", "'create':false").replace("'in'", "'ask'") + ","
                + feed.input(Feed.COLUMNS) + "," + Feed.BUS + "],'triggers':[{'type':'file'}]}");
        feed.drop("a.csv", "id,qty\n1,1\n");

        List<JsonObject> runs =
                Feed.soon().until(feed::runs, found -> found.size() >= 2).reversed();

        assertThat(feed.rows()).isEmpty();
        assertThat(Instant.parse(runs.get(1).getString("createdAt")))
                .isAfterOrEqualTo(
                        Instant.parse(runs.get(0).getString("endedAt")).plus(Backoff.after(1)));
    }

    @Test
    void aTriggersOwnErrorRefusesItsFileAlone() {
        erp.execute(
                "create table stock (id bigint, qty bigint)",
                "create function judge() returns trigger language plpgsql as $$ begin"
                        + " if new.id = 3 then raise 'unlucky' using errcode = 'U0001'; end if; return new; end $$",
                "create trigger judge before insert on stock for each row execute function judge()");
        feed.manual(Feed.COLUMNS, Feed.table(connection, "stock", ""));
        IntStream.rangeClosed(1, 5).forEach(id -> feed.drop(id + ".csv", "id,qty\n" + id + ",1\n"));

        feed.run();

        assertThat(erp.rows("select id from stock order by id")).containsExactly("1", "2", "4", "5");
        assertThat(feed.file("3.csv").getString("reason")).contains("unlucky");
    }
}
