package io.filebus.pickup;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.folder.Digests;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ledger tells a re-send from a correction, and never lets rows double unasked. */
class LedgerIT {
    private static final String A = "id,qty\n1,1\n";
    private static final String B = "id,qty\n2,2\n";
    private static final String STAY = Feed.COLUMNS + ",'afterRead':{'action':'none'}";

    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    private void load(String file, String content) {
        feed.drop(file, content);
        feed.run();
    }

    @Test
    void aResendIsSkippedAndArchivedUntilSomeoneAsksForIt() {
        feed.manual(Feed.COLUMNS);
        load("stock.csv", A);
        int first = feed.file("stock.csv").getInt("run");
        load("stock.csv", A);

        assertThat(feed.file("stock.csv").getString("reason")).contains("re-send", "run " + first);
        assertThat(feed.ids()).containsExactly(1);
        assertThat(feed.tree()).containsExactly("processed/stock-1.csv", "processed/stock.csv");

        feed.act("stock.csv", "load-anyway").ok();

        assertThat(feed.ids()).containsExactly(1, 1);
        assertThat(feed.tree()).containsExactly("processed/stock-1.csv", "processed/stock.csv");
    }

    @Test
    void aLargeFileIsHashedWhileItLoadsAndStillKnownAgain() {
        Database erp = Postgres.shared().database();
        feed.manual(
                "'columns':[{'name':'id','type':'Integer'},{'name':'note','type':'String'}]",
                Feed.table(rest.connect(erp), "notes", ""));
        String large = "id,note\n" + ("1," + "x".repeat(1_000) + "\n").repeat(17_000);
        load("a.csv", large);
        assertThat(feed.file("a.csv").getString("sha256")).isEqualTo(Digests.of(large));

        load("a.csv", large);
        load("b.csv", large);

        assertThat(feed.ledger())
                .extracting(file -> file.getString("state"))
                .containsExactly("held", "skipped", "loaded");
        assertThat(erp.rows("select count(*) from notes")).containsExactly("17000");
    }

    @Test
    void aCorrectionLoadsAndBothCopiesAreKept() {
        feed.manual(Feed.COLUMNS);
        load("stock.csv", A);
        load("stock.csv", B);

        assertThat(feed.ids()).containsExactly(1, 2);
        assertThat(feed.folder().resolve("processed/stock.csv")).hasContent(A);
        assertThat(feed.folder().resolve("processed/stock-1.csv")).hasContent(B);
    }

    @Test
    void aReplacedTableEndsAsTheLastFile() {
        Database erp = Postgres.shared().database();
        feed.manual(Feed.COLUMNS, Feed.table(rest.connect(erp), "stock", "'mode':'replace'"));
        load("stock.csv", A);
        load("stock.csv", B);
        load("stock.csv", A);
        load("stock.csv", "id,qty\n");

        assertThat(erp.rows("select id from stock")).containsExactly("1");
        assertThat(feed.file("stock.csv").getString("reason")).contains("allowEmpty");
    }

    @Test
    void theSameBytesUnderAnotherNameAreHeldAlsoWithinOneRun() {
        feed.manual(Feed.COLUMNS);
        load("first.csv", B);
        feed.drop("a.csv", A, "2026-01-01T00:00:00Z");
        load("copy.csv", A);

        assertThat(feed.ids()).containsExactly(2, 1);
        assertThat(feed.file("copy.csv").getString("state")).isEqualTo("held");
        assertThat(feed.tree()).contains("copy.csv");

        feed.manual(Feed.COLUMNS + ",'duplicates':'load'");
        load("again.csv", A);
        assertThat(feed.ids()).containsExactly(2, 1, 1);
    }

    @Test
    void filesLeftInPlaceDoNotLoadAgainAfterTheShareWasAway() throws IOException {
        feed.manual(STAY);
        load("a.csv", A);
        Path away = Files.move(feed.folder(), feed.folder().resolveSibling(feed.name() + "-away"));
        assertThat(feed.run().getString("error")).contains("does not exist");
        Files.createDirectory(feed.folder());
        feed.runWell();

        Files.move(away.resolve("a.csv"), feed.folder().resolve("a.csv"));
        Files.setPosixFilePermissions(feed.folder().resolve("a.csv"), PosixFilePermissions.fromString("rw-r-----"));
        feed.runWell();

        assertThat(feed.ids()).containsExactly(1);
        assertThat(feed.ledger()).hasSize(1);
    }

    @Test
    void newContentWithTheOldSizeAndTimeIsNoticed() {
        feed.manual(STAY);
        feed.drop("a.csv", A, "2026-01-01T00:00:00Z");
        feed.runWell();
        feed.drop("a.csv", B, "2026-01-01T00:00:00Z");
        feed.runWell();

        assertThat(feed.ids()).containsExactly(1, 2);
    }

    @Test
    void renamingTheInputKeepsItsLedger() {
        feed.manual(STAY);
        load("a.csv", A);

        feed.save(("{'operators':[" + feed.input(STAY) + "," + Feed.BUS + "]}").replace("'in'", "'orders'"))
                .runWell();

        assertThat(feed.ids()).containsExactly(1);
    }

    @Test
    void onlyTheNewRowsOfAFileThatGrewInPlaceLoad() {
        feed.manual(STAY);
        load("a.csv", A);
        for (String more : List.of("2,2\n", "3,3\n")) {
            feed.append("a.csv", more);
            assertThat(feed.runWell().getInt("rowsRead")).isEqualTo(1);
        }

        assertThat(feed.ids()).containsExactly(1, 2, 3);
    }

    @Test
    void aFileThatGrewByNoRowIsStillKnownWhenItGrowsAgain() {
        feed.manual(STAY);
        load("a.csv", "id,qty\n1,1");
        for (String more : List.of("\n", "2,2", "5\n")) {
            feed.append("a.csv", more);
            feed.runWell();
        }

        assertThat(feed.rows()).containsExactly("{'id':1,'qty':1}", "{'id':2,'qty':25}");
    }

    @Test
    void noRowsAreLeftOutOfAGrownFileThatWasOverwrittenWhileItWasRefused() {
        feed.manual(STAY + "," + Feed.COLUMNS);
        load("a.csv", A);
        feed.append("a.csv", "2,x\n");
        feed.run();
        feed.drop("a.csv", "id,qty\n7,7\n8,8\n9,9\n");

        feed.act("a.csv", "retry").ok();
        assertThat(feed.file("a.csv").getString("reason")).contains("no longer starts with");
        feed.act("a.csv", "load-anyway").ok();

        assertThat(feed.ids()).containsExactly(1, 7, 8, 9);
    }

    @Test
    void aRefusedFileIsRetriedFromWhereItIsWithTheProjectAsItIsNow() {
        feed.manual(Feed.COLUMNS);
        load("a.csv", "id,qty\n1,2.5\n");
        assertThat(feed.act("a.csv", "retry").json().getString("status")).isEqualTo("failed");
        assertThat(feed.tree()).containsExactly("failed/a.csv", "failed/a.csv.reason.txt");

        feed.manual("'columns':[{'name':'id','type':'Integer'},{'name':'qty','type':'Decimal'}]");
        feed.act("a.csv", "retry").ok();

        assertThat(feed.rows()).containsExactly("{'id':1,'qty':2.5}");
        assertThat(feed.tree()).containsExactly("processed/a.csv");
        assertThat(feed.act("a.csv", "retry").status()).isEqualTo(409);
    }

    @Test
    void aCancelledRunLeavesNothingVisible() throws SQLException {
        Database erp = Postgres.shared().database();
        erp.execute("create table stock (id bigint, qty bigint)");
        feed.manual(Feed.COLUMNS, Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
        feed.drop("a.csv", A);
        try (var blocker = erp.connect();
                var sql = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            sql.execute("lock table stock");
            int run = rest.post(feed.path("/runs"), "").ok().json().getInt("id");
            Feed.soon().until(erp::hasBlockedSession);

            assertThat(rest.post("/runs/" + run + "/cancel?wait=true", "")
                            .json()
                            .getString("status"))
                    .isEqualTo("cancelled");
        }

        assertThat(feed.rows()).isEmpty();
        assertThat(erp.rows("select id from stock")).isEmpty();
        feed.runWell();
        assertThat(erp.rows("select id from stock")).containsExactly("1");
    }

    @Test
    void aFileThatChangesWhileItIsReadIsNotCommitted() throws SQLException {
        Database erp = Postgres.shared().database();
        erp.execute("create table stock (id bigint, qty bigint)");
        feed.watched(Feed.COLUMNS, Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
        try (var blocker = erp.connect();
                var sql = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            sql.execute("lock table stock");
            feed.drop("a.csv", "id,qty\n1,1");
            Feed.soon().until(erp::hasBlockedSession);
            feed.append("a.csv", "00\n");
        }

        feed.awaitTree("processed/a.csv");
        assertThat(erp.rows("select qty from stock")).containsExactly("100");
        assertThat(feed.rows()).containsExactly("{'id':1,'qty':100}");
    }
}
