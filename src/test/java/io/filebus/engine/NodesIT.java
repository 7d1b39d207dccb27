package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.filebus.testing.Cable;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes on one store, one broker and one folder. The broker is the first node's, so it goes when that node does. */
class NodesIT {
    @Test
    void everyRowArrivesOnceWhateverBefallsANodeTheBrokerOrTheStore(@TempDir Path shared)
            throws SQLException, IOException {
        try (Postgres storeServer = Postgres.own();
                Server first = new Server();
                Server second = new Server();
                var toStore = new Cable(storeServer.port());
                var toBroker = new Cable(URI.create(first.brokerUrl()).getPort())) {
            Database store = storeServer.database();
            for (Server node : List.of(first, second)) {
                node.withStore(store).set("FILE_ROOTS", shared.toString()).set("SECRET_KEY", "the same on both");
            }
            second.set("DB_URL", toStore.onto(store.url()))
                    .set("BROKER_URL", toBroker.onto(first.brokerUrl()))
                    .set("BROKER_USER", "broker")
                    .set("BROKER_PASSWORD", Server.PASSWORD);
            first.withOpenBroker().launch();
            second.launch().awaitReady();
            first.awaitReady();
            Database target = Postgres.shared().database();
            var traffic = new Traffic(first, target, new Random(2));

            aSaveIsSeenAtOnceOnTheOtherNode(first, second);
            eachFiringStartsOneRun(first, store);
            missedFiringsAreCaughtUpOnce(first, store);
            aFileThatKeepsKillingItsRunIsSetAside(first, store);
            aNameThatAnotherNodeIsTakingIsNotWrittenOver(first, store);

            interrupt(traffic, target, store, () -> holder(store).equals(second.nodeId()), () -> second.signal("STOP"));
            traffic.assertAllOnce(first.rest());
            second.signal("CONT");
            Feed.soon().until(() -> takeovers(second) >= 1);

            // Cut off, it works on and still reaches the folder and the target. Its lease is not waited out again.
            interrupt(
                    traffic,
                    target,
                    store,
                    () -> holder(store).equals(second.nodeId()),
                    () -> List.of(toStore, toBroker).forEach(Cable::cut));
            store.execute("update run set due_at = 0 where status = 'RUNNING'");
            traffic.assertAllOnce(first.rest());
            List.of(toStore, toBroker).forEach(Cable::mend);
            Feed.soon().until(() -> takeovers(second) >= 2);
            traffic.assertAllOnce(second.rest());

            traffic.drop(25);
            storeServer.stop();
            storeServer.start();
            traffic.assertAllOnce(second.rest());

            interrupt(traffic, target, store, () -> holder(store).equals(first.nodeId()), first::kill);
            first.start();
            traffic.assertAllOnce(first.rest());

            Feed.soon().until(() -> {
                int run = traffic.feed().runWell().getInt("id");
                return store.rows("select node from run where id = " + run).contains(second.nodeId());
            });
        }
    }

    private static void aSaveIsSeenAtOnceOnTheOtherNode(Server one, Server other) {
        var feed = new Feed(one);
        for (int settle = 101; settle < 106; settle++) {
            feed.manual("'settleSeconds':" + settle);
            assertThat(other.rest().get(feed.path("")).ok().body()).containsPattern("settleSeconds\": ?" + settle);
        }
        one.rest().delete(feed.path("")).ok();
        assertThat(other.rest().get(feed.path("")).status()).isEqualTo(404);
        one.rest().delete("/connections/" + feed.name()).ok();
        assertThat(other.rest().get("/connections/" + feed.name()).status()).isEqualTo(404);
    }

    private static void aNameThatAnotherNodeIsTakingIsNotWrittenOver(Server node, Database store) throws SQLException {
        var feed = new Feed(node);
        feed.manual(
                Feed.COLUMNS,
                "{'name':'out','type':'outputFile','from':'in','connection':'" + feed.name()
                        + "','folder':'out','fileName':'all.csv'}");
        feed.drop("a.csv", "id,qty\n1,1\n");
        Path theirs;
        try (var otherNode = store.connect();
                var sql = otherNode.createStatement()) {
            sql.execute("select pg_advisory_lock(hashtextextended('file name all.csv', 0))");
            node.rest().post(feed.path("/runs"), "").ok();
            Feed.soon()
                    .until(() -> !store.rows("select 1 from pg_locks where locktype = 'advisory' and not granted")
                            .isEmpty());
            theirs = feed.drop("out/all.csv", "theirs");
        }
        feed.awaitTree("processed/a.csv", "out/all.csv", "out/all-1.csv");
        assertThat(theirs).hasContent("theirs");
    }

    private static void eachFiringStartsOneRun(Server node, Database store) {
        var feed = new Feed(node)
                .save(
                        "{'enabled':true,'parameters':[{'name':'n','type':'Integer'}],'operators':[{'name':'in','type':'inputParameters'},"
                                + Feed.BUS + "],'triggers':[{'type':'cron','expression':'*/2 * * * * *'}]}");
        Feed.soon().until(() -> feed.runs().size() >= 5);
        node.rest().delete(feed.path("")).ok();

        assertThat(store.rows("select created_at / 2000 from run where project = '" + feed.name() + "'"))
                .doesNotHaveDuplicates();
    }

    /** The store is told that the last firing was long ago, as it would be after downtime. */
    private static void missedFiringsAreCaughtUpOnce(Server node, Database store) {
        var feed = new Feed(node);
        String yearly = "{'enabled':true,'operators':[" + feed.input("") + "," + Feed.BUS
                + "],'triggers':[{'type':'cron','expression':'0 0 29 2 *'}]}";
        String state = " where project = '" + feed.name() + "' and name like 'fired:%'";
        feed.save(yearly);
        Feed.soon()
                .until(() -> !store.rows("select 1 from project_state" + state).isEmpty());
        assertThat(feed.runs()).isEmpty();

        store.execute("update project_state set content = '2001-01-01T00:00:00Z'" + state);
        feed.save(yearly);

        Feed.soon().until(() -> !feed.runs("status=succeeded").isEmpty());
        await().during(Duration.ofSeconds(3)).until(() -> feed.runs().size() == 1);
    }

    private static void aFileThatKeepsKillingItsRunIsSetAside(Server node, Database store) {
        var feed = new Feed(node).manual("'marker':'.ok'");
        feed.drop("a.csv", "id,qty\n1,1\n");
        feed.runWell();
        store.execute("update ledger_file set crashes = 8 where project = '" + feed.name() + "'");
        feed.drop("a.ok", "");

        assertThat(feed.run().getString("error")).contains("Set aside");
        assertThat(feed.file("a.csv").getString("state")).isEqualTo("held");
    }

    private static int takeovers(Server loser) {
        return StringUtils.countMatches(loser.log(), "the run is no longer its own");
    }

    private static String holder(Database store) {
        return store.rows("select node from run where status = 'RUNNING'").getFirst();
    }

    /** Holds a run in the middle of its load by locking its table, again and again until it is the one wanted, and strikes. */
    private static void interrupt(
            Traffic traffic, Database target, Database store, BooleanSupplier wanted, Runnable strike)
            throws SQLException {
        while (true) {
            Feed.soon()
                    .until(() -> store.rows("select 1 from run where ended_at is null")
                            .isEmpty());
            try (var blocker = target.connect();
                    var sql = blocker.createStatement()) {
                blocker.setAutoCommit(false);
                sql.execute("lock table stock");
                traffic.drop(5);
                Feed.soon().until(target::hasBlockedSession);
                if (wanted.getAsBoolean()) {
                    strike.run();
                    return;
                }
            }
        }
    }
}
