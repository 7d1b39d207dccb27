package io.filebus.engine;

import static io.filebus.testing.Feed.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Cable;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.H2Server;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.TableLock;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.postgresql.PGConnection;

/** One system's trouble has a time limit, is told, and stops no other feed. */
class OutageIT {
    private static Database store;
    private static Server server;
    private static Rest rest;

    /** The system accepts its connections, and nobody answers them. */
    private static ServerSocket mail;

    @BeforeAll
    static void start() throws IOException {
        mail = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        store = Postgres.shared().database();
        server = new Server()
                .withStore(store)
                .set("SMTP_HOST", "127.0.0.1")
                .set("SMTP_PORT", "" + mail.getLocalPort())
                .start();
        rest = server.rest();
        // Later, this would wait behind another test's lock on a run, and all other statements behind it.
        store.execute(
                "create table no_retry (project text)",
                "create function may_retry(text) returns boolean language sql"
                        + " as 'select not exists (select from no_retry where project = $1)'",
                "alter table run add check (cause <> 'RETRY' or may_retry(project))");
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
        mail.close();
    }

    private static JsonObject run(int id) {
        return rest.get("/runs/" + id).ok().json();
    }

    private static void awaitIncident(Rest on, Feed feed, String kind, String words) {
        soon().untilAsserted(() -> assertThat(
                        on.get("/incidents?project=" + feed.name()).array())
                .anySatisfy(incident -> {
                    assertThat(incident.getString("kind")).isEqualTo(kind);
                    assertThat(incident.getString("message")).contains(words);
                }));
    }

    private static Feed feed(String connection, String table, String content) {
        Feed feed = new Feed(server).manual(Feed.COLUMNS, Feed.table(connection, table, ""));
        feed.drop("a.csv", content);
        return feed;
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aFrozenDatabaseStopsOnlyItsOwnRunsAndThoseEnd() throws SQLException {
        int rows = 600_000;
        try (Postgres postgres = Postgres.own().withTls()) {
            Database erp = postgres.database();
            erp.execute(
                    "create function pause() returns boolean language sql as 'select pg_sleep(1) is not null'",
                    "create table slow (id bigint check (id > 200 or pause()), qty bigint, filebus_load_id uuid)",
                    "create table stock (id bigint, qty bigint)");
            String connection = rest.connect(erp);
            // More than the sockets' buffers take, so that this one waits in a write.
            Feed large = feed(
                    connection,
                    "slow",
                    IntStream.rangeClosed(1, rows)
                            .mapToObj(id -> id + ",1\n")
                            .collect(Collectors.joining("", "id,qty\n", "")));
            List<Feed> small = IntStream.range(0, 20)
                    .mapToObj(id -> feed(connection, "stock", "id,qty\n" + id + ",1\n"))
                    .toList();
            Feed healthy = new Feed(server).watched(Feed.COLUMNS);
            List<Integer> runs = new ArrayList<>();

            var lock = new TableLock(erp, "stock");
            int writing = large.start();
            small.subList(0, 5).forEach(feed -> runs.add(feed.start()));
            soon().until(() -> erp.rows("select 1 from pg_stat_activity where wait_event in ('relation', 'PgSleep')")
                            .size()
                    == 6);
            postgres.signal("STOP");
            try {
                small.subList(5, 20).forEach(feed -> runs.add(feed.start()));
                healthy.drop("a.csv", "id,qty\n1,1\n");
                healthy.awaitFile("a.csv", "loaded");

                assertThat(rest.post("/runs/" + runs.getFirst() + "/cancel", "")
                                .json()
                                .getString("status"))
                        .isEqualTo("cancelled");
                for (int id : List.of(writing, runs.get(1))) {
                    soon().until(() -> run(id).getString("status").equals("failed"));
                    assertThat(run(id).getString("error")).contains("The database " + connection + " has not answered");
                }
                awaitIncident(rest, large, "failed", connection);
            } finally {
                postgres.signal("CONT");
                lock.close();
            }

            erp.execute("create or replace function pause() returns boolean language sql as 'select true'");
            runs.forEach(large::outcome);
            Stream.concat(Stream.of(large), small.stream()).forEach(Feed::runWell);
            assertThat(erp.rows("select count(*), count(distinct id) from slow"))
                    .containsExactly(rows + "|" + rows);
            assertThat(erp.rows("select count(*), count(distinct id) from stock"))
                    .containsExactly("20|20");
        }
    }

    /** The store would end a transaction that is idle for 20 s, and a lock may take longer. */
    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aLoadThatWaitsForItsTableKeepsNoTransactionOpenInTheStore() throws SQLException {
        Database erp = Postgres.shared().database();
        erp.execute("create table stock (id bigint, qty bigint)");
        List<Feed> feeds = IntStream.range(0, 4)
                .mapToObj(id -> feed(rest.connect(erp), "stock", "id,qty\n" + id + ",1\n"))
                .toList();
        String waiting = "select 1 from pg_stat_activity where datname = current_database() and wait_event = 'relation'"
                + " and query_start < now() - interval '%d s'";
        List<Integer> runs = new ArrayList<>();
        var lock = new TableLock(erp, "stock");
        try {
            for (Feed feed : feeds) {
                runs.add(feed.start());
                // After each save, the next use of a connection reads the store.
                soon().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> {
                    rest.connect(erp);
                    return erp.rows(waiting.formatted(0)).size() == runs.size();
                });
            }
            soon().until(() -> erp.rows(waiting.formatted(4)).size() == feeds.size());
            assertThat(store.rows("select query from pg_stat_activity where datname = current_database()"
                            + " and application_name = 'filebus' and state = 'idle in transaction'"
                            + " and state_change < now() - interval '4 s'"))
                    .isEmpty();
        } finally {
            lock.close();
        }
        runs.forEach(id -> assertThat(feeds.getFirst().outcome(id)).isEqualTo("succeeded"));
    }

    /** H2's driver cannot abort a call, so the worker's thread stays where it is. */
    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aWorkerThatCannotBeFreedLosesItsRunToAnother() throws SQLException, IOException {
        Database erp = Database.h2();
        erp.execute("create table stock (id bigint primary key, qty bigint)");
        try (var h2 = new H2Server();
                var cable = new Cable(h2.port());
                var holder = erp.connect();
                var sql = holder.createStatement()) {
            holder.setAutoCommit(false);
            sql.execute("insert into stock values (1, 0)");
            String connection =
                    rest.connect(new Database(erp.name(), cable.onto(h2.url(erp)), erp.user(), erp.password()));
            Feed feed = feed(connection, "stock", "id,qty\n1,1\n");
            int id = feed.start();
            soon().until(() -> run(id).getString("waitsFor", "").equals("the database " + connection));
            cable.cut();
            holder.rollback();

            soon().until(() -> run(id).getString("status").equals("failed"));
            assertThat(server.log()).contains("Run " + id + " of " + feed.name() + ": Its worker made no progress");

            cable.mend();
            soon().until(() -> feed.run().getString("status").equals("succeeded"));
            assertThat(erp.rows("select id, qty from stock")).containsExactly("1|1");
        }
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aFrozenBrokerIsToldOfAndStopsNoOtherFeed() throws IOException {
        Server outside = Server.shared();
        try (var cable = new Cable(URI.create(outside.brokerUrl()).getPort())) {
            String broker = Server.unique("broker");
            rest.put(
                            "/connections/" + broker,
                            "{'type':'queue','url':'%s','user':'broker','password':'%s'}"
                                    .formatted(cable.onto(outside.brokerUrl()), Server.PASSWORD))
                    .ok();
            String queue =
                    "{'name':'tell','type':'outputQueue','from':'in','queue':'%s','connection':'" + broker + "'}";
            // More than the sockets' buffers and the broker's credits take, so that this one freezes in a send.
            String ofLarge = Server.unique("large");
            Feed large = new Feed(server).manual(Feed.COLUMNS, queue.formatted(ofLarge));
            large.drop("a.csv", "id,qty\n" + "1,1\n".repeat(500_000));
            String ofSmall = Server.unique("small");
            List<Feed> small = Stream.generate(() -> new Feed(server).manual(Feed.COLUMNS, queue.formatted(ofSmall)))
                    .limit(20)
                    .toList();
            small.forEach(feed -> feed.drop("a.csv", "id,qty\n1,1\n"));
            Feed healthy = new Feed(server).watched(Feed.COLUMNS);
            int sending = large.start();
            soon().until(() -> cable.carried() > 200_000);
            cable.cut();
            List<Integer> runs = small.stream().map(Feed::start).toList();
            healthy.drop("a.csv", "id,qty\n1,1\n");
            healthy.awaitFile("a.csv", "loaded");
            awaitIncident(rest, small.getFirst(), "failed", "The broker " + broker + " does not answer.");
            awaitIncident(rest, large, "failed", "The broker " + broker);
            rest.post("/runs/" + sending + "/abandon", "").ok();
            cable.mend();
            runs.forEach(id -> soon().until(() -> run(id).getString("status").equals("succeeded")));
            assertThat(outside.receiveAll(ofSmall)).hasSize(small.size());
        }
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aFrozenMailServerIsAnIncidentAndStopsNoLoad() {
        Feed feed = new Feed(server);
        feed.save("{'operators':[%s,%s],'alertTo':['ops@example.com']}".formatted(feed.input(Feed.COLUMNS), Feed.BUS));
        feed.drop("bad.csv", "id,qty\n1,x\n");
        feed.run();
        feed.drop("good.csv", "id,qty\n2,2\n");
        feed.runWell();
        awaitIncident(rest, feed, "unsent", "The mail server 127.0.0.1 did not take it: Read timed out");
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aRunThatIsLockedInTheStoreDelaysNoOtherLease() throws SQLException {
        String connection = rest.connect(Postgres.shared().database());
        List<Integer> runs = Stream.generate(() ->
                        query(connection, "select 7 as id from pg_sleep(3600)").start())
                .limit(2)
                .toList();
        runs.forEach(id -> soon().until(() -> run(id).getString("status").equals("running")));
        try (var holder = store.connect();
                var sql = holder.createStatement()) {
            holder.setAutoCommit(false);
            sql.execute("select 1 from run where id = " + runs.getFirst() + " for update");
            String waiting = "select pid, xact_start from pg_stat_activity where "
                    + holder.unwrap(PGConnection.class).getBackendPID() + " = any (pg_blocking_pids(pid))";
            List<String> blocked = soon().until(() -> store.rows(waiting), found -> !found.isEmpty());
            Set<List<String>> leases = new HashSet<>();
            soon().until(() ->
                    leases.add(store.rows("select due_at from run where id = " + runs.getLast())) && leases.size() > 2);
            assertThat(store.rows(waiting)).as("the renewal that still waits").containsAll(blocked);
        } finally {
            runs.forEach(id -> rest.post("/runs/" + id + "/cancel", ""));
        }
    }

    private static Feed query(String connection, String sql) {
        return new Feed(server)
                .save("{'operators':[{'name':'in','type':'inputSql','connection':'%s','sql':'%s'},%s]}"
                        .formatted(connection, sql, Feed.BUS));
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aLongQueryIsToldOfAndNotCutOff() {
        String connection = rest.connect(Postgres.shared().database());
        Feed feed = query(connection, "select 7 as id from pg_sleep(35)");

        int id = feed.start();

        awaitIncident(rest, feed, "stalled", "Run " + id + " is waiting for the database " + connection + ".");
        assertThat(feed.outcome(id)).isEqualTo("succeeded");
        assertThat(feed.ids()).containsExactly(7);
        assertThat(run(id).getString("waitsFor", "")).isEmpty();
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aCancelStopsTheQueryInItsDatabase() {
        Database erp = Postgres.shared().database();
        Feed feed = query(rest.connect(erp), "select 7 as id from pg_sleep(3600)");
        String sleeping =
                "select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()";
        int id = feed.start();
        soon().until(() -> !erp.rows(sleeping).isEmpty());

        rest.post("/runs/" + id + "/cancel", "").ok();

        soon().until(() -> erp.rows(sleeping).isEmpty());
        assertThat(feed.outcome(id)).isEqualTo("cancelled");
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aProjectWhoseRetryFailsStopsNoOtherRetry() {
        Database erp = Postgres.shared().database();
        String table = Feed.table(rest.connect(erp), "stock", "'create':false");
        List<Feed> feeds = Stream.generate(() -> new Feed(server)).limit(3).toList();
        for (Feed feed : feeds) {
            feed.save("{'enabled':true,'operators':[%s,%s],'triggers':[{'type':'cron','expression':'0 0 29 2 *'}]}"
                            .formatted(feed.input(Feed.COLUMNS), table))
                    .drop("a.csv", "id,qty\n1,1\n");
        }
        store.execute("insert into no_retry values ('%s'), ('%s')"
                .formatted(feeds.getFirst().name(), feeds.getLast().name()));
        List.of(feeds.getFirst(), feeds.getLast(), feeds.get(1))
                .forEach(feed -> assertThat(feed.run().getString("status")).isEqualTo("failed"));

        erp.execute("create table stock (id bigint, qty bigint)");

        feeds.get(1).awaitFile("a.csv", "loaded");
        assertThat(erp.rows("select id from stock")).containsExactly("1");
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aRunThatNoWorkerHearsOfIsAnIncident() {
        try (var alone = new Server()
                .set("BROKER_URL", "tcp://127.0.0.1:" + Server.freePort())
                .launch()) {
            soon().ignoreExceptions().until(() -> alone.rest().get("/projects").status() == 200);
            Feed feed = new Feed(alone).manual("");

            int id = feed.start();

            awaitIncident(alone.rest(), feed, "stalled", "Run " + id + " is waiting for the broker.");
        }
    }
}
