package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A laptop's Filebus is stopped in mid-load, loses its password, and moves to PostgreSQL in another home. */
class MovingIT {
    private static final int ROWS = 100_000;

    @TempDir
    Path folder;

    @Test
    void nothingIsLostOrDoubledOnTheWay() throws Exception {
        Database target = Postgres.shared().database();
        Path roots = Files.createDirectories(folder.resolve("files")).toRealPath();
        String archive = folder.resolve("backup.zip").toString();
        try (var laptop = new Server().set("FILE_ROOTS", roots.toString()).start();
                var moved = new Server()
                        .set("FILE_ROOTS", roots.toString())
                        .withStore(Postgres.shared().database())) {
            var feed = new Feed(laptop);
            feed.manual(
                    Feed.COLUMNS + ",'afterRead':{'action':'none'}",
                    Feed.BUS,
                    Feed.table(laptop.rest().connect(target), "t", ""));
            feed.drop("a.csv", "id,qty\n0,0\n");
            feed.runWell();
            assertThat(laptop.command("backup", archive)).startsWith("1 ").contains("/api/backup");

            stopInMidLoad(laptop, feed, target);
            assertThat(laptop.log())
                    .contains("Run 2 of " + feed.name() + ": handed back")
                    .doesNotContain("not handed back", "Timed out", "not clean", "No Pool", "jbatch");
            String password = laptop.command("reset-password").replaceFirst("^0 .*: ", "");
            assertThat(laptop.command("backup", archive)).startsWith("0 Wrote").contains("keys/secret");
            assertThat(moved.command("restore", archive)).startsWith("1 ").contains("a key that is not here");
            moved.set("SECRET_KEY", Files.readString(laptop.home().resolve("keys/secret")));
            assertThat(moved.command("restore", archive)).startsWith("0 Restored");

            Rest rest = moved.start().rest();
            assertThat(rest.get("/runs/2?wait=true").json().getString("status")).isEqualTo("succeeded");
            assertThat(rest.post(feed.path("/runs?wait=true"), "").json().getInt("rowsRead"))
                    .isZero();
            assertThat(target.rows("select count(*), count(distinct id) from t"))
                    .containsExactly((ROWS + 1) + "|" + (ROWS + 1));
            assertThat(rest.get(feed.path("/rows?offset=" + ROWS)).lines())
                    .containsExactly("{'id':" + ROWS + ",'qty':1}");
            assertThat(new Session(moved).logIn("admin", Server.PASSWORD).body())
                    .contains("is wrong");
            Session.of(moved, "admin", password);
            assertThat(rest.get("/nodes").array())
                    .extracting(node -> node.getString("state"))
                    .containsExactlyInAnyOrder("stopped", "up");
            assertThat(Session.withToken(moved).get("/metrics").body())
                    .contains(
                            "filebus_files{project=\"" + feed.name() + "\",state=\"loaded\"} 2.0",
                            "filebus_rows_accepted{project=\"" + feed.name() + "\",state=\"succeeded\"} "
                                    + (ROWS + 1.0),
                            "filebus_queue_depth 0.0",
                            "jvm_memory_used_bytes");
            assertThat(moved.log()).contains("Run 2 of " + feed.name() + ": succeeded");
        }
    }

    /** The table takes a millisecond a row until then, so the load cannot have ended by itself. */
    private static void stopInMidLoad(Server server, Feed feed, Database target) {
        target.execute(
                "create sequence arrived",
                "create function slow() returns trigger language plpgsql as"
                        + " $$ begin perform nextval('arrived'), pg_sleep(0.001); return new; end $$",
                "create trigger slow before insert on t for each row execute function slow()");
        feed.drop(
                "b.csv",
                IntStream.rangeClosed(1, ROWS)
                        .mapToObj(id -> id + ",1\n")
                        .collect(Collectors.joining("", "id,qty\n", "")));
        server.rest().post(feed.path("/runs"), "").ok();
        Feed.soon()
                .until(() -> target.rows("select last_value > 100 from arrived").contains("t"));
        assertThat(server.rest().get("/nodes").array().getFirst().getJsonArray("runs"))
                .hasSize(1);

        server.process().destroy();
        await().atMost(Duration.ofSeconds(60)).until(() -> !server.process().isAlive());
        assertThat(target.rows("select count(*) from t")).containsExactly("1");
        target.execute(
                "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()",
                "drop trigger slow on t");
    }
}
