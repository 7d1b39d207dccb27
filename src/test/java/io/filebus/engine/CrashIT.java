package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.fault.Failpoint;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The server dies at each step between a commit and the move, and mends itself when it is started again. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CrashIT {
    private Server server;
    private Rest rest;

    @BeforeAll
    void start() {
        server = new Server().withOpenBroker().start();
        rest = server.rest();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    private void dieAt(Failpoint point, String path, String body) {
        server.haltAt(point);
        try {
            rest.post(path, body);
        } catch (IllegalStateException e) {
            assertThat(e).as("it died before it answered").hasRootCauseInstanceOf(IOException.class);
        }
        assertThat(server.awaitExit()).isEqualTo(137);
    }

    private void awaitQuiet(Feed feed) {
        Feed.soon().until(() -> feed.runs().stream().noneMatch(run -> run.isNull("endedAt")));
    }

    /** One load meets every point in turn, since each start of the server takes it one step further. */
    @Test
    void everyOutputGetsEachRowOnce() throws IOException {
        Database first = Postgres.shared().database();
        Database second = Postgres.shared().database();
        var feed = new Feed(server);
        feed.manual(
                Feed.COLUMNS + ",'mask':'*.csv'",
                Feed.BUS,
                Feed.table(rest.connect(first), "a", ""),
                Feed.table(rest.connect(second), "b", ""),
                "{'name':'file','type':'outputFile','from':'in','connection':'" + feed.name()
                        + "','folder':'out','fileName':'${name}.jsonl'}",
                "{'name':'send','type':'outputQueue','from':'in','queue':'" + feed.name() + "'}");
        feed.drop("a.csv", "id,qty\n1,1\n2,2\n");

        dieAt(Failpoint.BEFORE_COMMIT, feed.path("/runs"), "");
        assertThat(first.rows("select count(*) from filebus_load")).containsExactly("0");
        for (Failpoint point : List.of(
                Failpoint.AFTER_COMMIT,
                Failpoint.AFTER_PUBLISH,
                Failpoint.AFTER_PUBLISH,
                Failpoint.BEFORE_MOVE,
                Failpoint.AFTER_MOVE)) {
            server.haltAt(point);
            assertThat(server.launch().awaitExit()).as("%s", point).isEqualTo(137);
        }
        server.start();

        awaitQuiet(feed);
        assertThat(feed.runs())
                .singleElement()
                .satisfies(run -> assertThat(run.getString("status") + run.getInt("rowsRead"))
                        .isEqualTo("succeeded2"));
        assertThat(feed.ids()).containsExactly(1, 2);
        assertThat(first.rows("select id from a")).containsExactly("1", "2");
        assertThat(second.rows("select id from b")).containsExactly("1", "2");
        assertThat(feed.tree()).containsExactly("out/a.jsonl", "processed/a.csv");
        assertThat(Files.readAllLines(feed.folder().resolve("out/a.jsonl"))).hasSize(2);
        assertThat(feed.file("a.csv").getString("location")).isEqualTo("processed/a.csv");
        assertThat(server.receiveAll(feed.name())).hasSize(2);
    }

    @Test
    void aLongLoadResumesAtItsCheckpointUnlessItsFileWasOverwritten() {
        int rows = 1_500_000;
        var random = new Random(1);
        String content = IntStream.range(0, rows)
                .mapToObj(id -> id + "," + random.nextInt() + "\n")
                .collect(Collectors.joining("", "id,qty\n", ""));
        var kept = new Feed(server).manual(Feed.COLUMNS);
        var overwritten = new Feed(server).manual(Feed.COLUMNS);

        kept.drop("a.csv", content);
        dieAt(Failpoint.AFTER_CHUNK, kept.path("/runs"), "");
        Instant death = Instant.now();
        server.start();
        awaitQuiet(kept);

        JsonObject load = rest.get("/runs/" + kept.runs().getFirst().getInt("id") + "/loads")
                .array()
                .getFirst();
        assertThat(Instant.parse(load.getString("startedAt"))).isBefore(death);
        assertThat(rest.get(kept.path("/rows?origin=true&offset=" + (rows - 1))).objects())
                .singleElement()
                .satisfies(row -> assertThat(List.of(row.getInt("id"), row.getInt("_line")))
                        .containsExactly(rows - 1, rows + 1));

        overwritten.drop("a.csv", content);
        dieAt(Failpoint.AFTER_CHUNK, overwritten.path("/runs"), "");
        overwritten.drop("a.csv", "id,qty\n2,2\n");
        server.start();
        awaitQuiet(overwritten);
        overwritten.runWell();

        assertThat(overwritten.ids()).containsExactly(2);
    }

    @Test
    void aReplayAndAWithdrawalAreSeenThrough() {
        Database erp = Postgres.shared().database();
        var feed = new Feed(server)
                .manual(Feed.COLUMNS + ",'maxRejects':1", Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
        feed.drop("a.csv", "id,qty\n1,1\n2,x\n");
        int run = feed.runWell().getInt("id");
        int reject = rest.get("/runs/" + run + "/rejects").objects().getFirst().getInt("id");

        dieAt(
                Failpoint.AFTER_COMMIT,
                "/runs/" + run + "/replay",
                "{'rejects':[{'id':" + reject + ",'row':{'qty':'2'}}]}");
        server.start();
        awaitQuiet(feed);
        assertThat(feed.ids()).containsExactly(1, 2);
        assertThat(erp.rows("select id from stock")).containsExactly("1", "2");

        dieAt(Failpoint.AFTER_COMMIT, "/files/" + feed.file("a.csv").getInt("id") + "/withdraw", "");
        server.start();
        feed.awaitFile("a.csv", "withdrawn");
        assertThat(feed.ids()).isEmpty();
        assertThat(erp.rows("select id from stock")).isEmpty();
    }
}
