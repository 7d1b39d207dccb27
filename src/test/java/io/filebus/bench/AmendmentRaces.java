package io.filebus.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.bench.Race.Contender;
import io.filebus.bench.Race.Timed;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Changes to a loaded file against loading it, and a late file against one that is in order. */
final class AmendmentRaces {
    private static final String HEADER = "id,qty\n";
    private static final String UPSERT = "'mode':'upsert','key':['id']";

    private final Server server;
    private final Database target = Postgres.shared().database();
    private final String connection;

    AmendmentRaces(Server server) {
        this.server = server;
        this.connection = server.rest().connect(target);
    }

    void amendments(int rows) throws Exception {
        String content = HEADER + "0,x\n" + rows(1, rows);
        double[] seconds = Race.seconds(
                () -> feedWith(content)::runWell,
                afterLoad(content, feed -> {
                    String run = "/runs/" + feed.runs().getFirst().getInt("id");
                    int reject = server.rest()
                            .get(run + "/rejects")
                            .objects()
                            .getFirst()
                            .getInt("id");
                    return () -> expectRun(server.rest()
                            .post(run + "/replay?wait=true", "{'rejects':[{'id':" + reject + ",'row':{'qty':'0'}}]}"));
                }),
                afterLoad(content, feed -> {
                    feed.append("a.csv", rows(rows + 1, rows / 100));
                    return feed::runWell;
                }),
                afterLoad(content, feed -> () -> expectRun(feed.act("a.csv", "withdraw"))));
        Race.report("A replay of one row of " + rows, seconds[1], "loading the file", seconds[0]);
        Race.report("New rows, 1% of that file", seconds[2], "loading the file", seconds[0]);
        Race.report("Its withdrawal", seconds[3], "loading the file", seconds[0]);
    }

    /** By time, the late file has one newer file. By name, it comes before all the others. */
    void lateFiles(String orderBy, int standing) throws Exception {
        var feed = new Feed(server)
                .manual(
                        Feed.COLUMNS + ",'orderBy':'" + orderBy + "'",
                        Feed.table(connection, Server.unique("t"), UPSERT));
        var ids = new AtomicInteger();
        Function<String, Timed> drop = branch -> {
            int id = ids.incrementAndGet();
            Instant time = Instant.parse("2026-01-01T00:00:00Z").plusSeconds(branch.equals("a") ? id - 2 : id);
            feed.drop(branch + id + ".csv", HEADER + rows(id, 1), time.toString());
            return () -> assertThat(feed.runWell().getInt("rowsAccepted")).isEqualTo(1);
        };
        for (int file = 0; file < standing; file++) {
            Timed unused = drop.apply("b");
        }
        feed.runWell();
        double[] seconds = Race.seconds(() -> drop.apply("b"), () -> drop.apply("a"));
        Race.report(
                "A late file under `upsert`, by `" + orderBy + "`, after " + standing + " others",
                seconds[1],
                "one that is in order",
                seconds[0]);
    }

    private Feed feedWith(String content) {
        var feed = new Feed(server)
                .manual(
                        Feed.COLUMNS + ",'maxRejects':1,'afterRead':{'action':'none'}",
                        Feed.table(connection, Server.unique("t"), ""));
        feed.drop("a.csv", content);
        return feed;
    }

    private Contender afterLoad(String content, Function<Feed, Timed> change) {
        return () -> {
            Feed feed = feedWith(content);
            feed.runWell();
            return change.apply(feed);
        };
    }

    private static String rows(int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj(id -> id + "," + id + "\n")
                .collect(Collectors.joining());
    }

    private static void expectRun(Rest.Answer answer) {
        assertThat(answer.ok().json().getString("status")).as(answer.body()).isEqualTo("succeeded");
    }
}
