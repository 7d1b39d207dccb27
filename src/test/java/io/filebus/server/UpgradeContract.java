package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Work goes on from the {@link KilledStore}. Each test has projects of its own. Rows are written as {@code id:qty}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class UpgradeContract {
    private final Server server = new Server();
    private final Rest rest = server.rest();
    private final Database target = Postgres.shared().database();

    /** Gives the server its empty store. */
    abstract Database storeOf(Server server);

    @BeforeAll
    void upgrade(@TempDir Path folder) throws Exception {
        Database store = storeOf(server);
        Path backup = KilledStore.backup(folder, server.files(), target.url());
        assertThat(server.command("restore", backup.toString())).startsWith("0 ");
        KilledStore.fillTarget(target);
        KilledStore.layOutFiles(server.files(), store);
        server.start();
        Feed.soon()
                .until(() -> rest.get("/runs").array().stream()
                        .map(run -> run.getString("status"))
                        .noneMatch(List.of("queued", "running")::contains));
    }

    @AfterAll
    void stop() {
        server.close();
    }

    /** Behind the load wait a replay, good rows, a retry, a copy to load anyway, a withdrawal and a superseding upload. */
    @Test
    void aLoadKilledWhileStagingEndsAndSoDoTheRunsBehindIt() {
        for (int run = 74; run <= 81; run++) {
            succeeded(rest.get("/runs/" + run + "?wait=true"));
        }

        assertTableAndBus("staging", "1:1 2:2 3:3 4:4 7:7 8:8 9:9 10:10");
        assertThat(file("staging", "w.csv").getString("state")).isEqualTo("withdrawn");
    }

    @Test
    void loadsThatOnlyTheFirstDatabaseHadCommittedReachEveryOutputOnce() {
        assertTableAndBus("committed", "1:1 2:2 3:3");
        assertTable("committed2", "1:1 2:2 3:3");
        assertThat(folder("committed/out").toFile().list()).containsExactlyInAnyOrder("a.csv", "k.csv", "l.csv");
        assertThat(folder("committed/processed").toFile().list()).containsExactlyInAnyOrder("a.csv", "k.csv", "l.csv");
    }

    @Test
    void aSupersedingLoadWhoseCommitWasLostLoadsAgain() {
        assertTableAndBus("uncommitted", "1:2");
    }

    /** The retried file is older than the one that gave 1:2. */
    @Test
    void aLoadKilledBeforeItsMoveIsArchivedAndAQueuedRetryTakesItsPlaceInTheOrder() {
        succeeded(rest.get("/runs/95?wait=true"));

        assertTable("queued", "1:2 2:1 3:3");
        assertThat(folder("queued/processed").toFile().list()).containsExactlyInAnyOrder("b.csv", "c.csv", "old.csv");
    }

    @Test
    void newRowsThatWereKilledAfterTheirCommitArePartOfTheirFile() {
        assertTableAndBus("growing", "1:1 2:2");
        act("growing", "a.csv", "withdraw");
        assertTableAndBus("growing", "");
    }

    @Test
    void aPartialWithdrawalThatWasKilledAfterItsCommitEnds() {
        assertTableAndBus("withdrawing", "2:2");
        assertThat(file("withdrawing", "a.csv").getString("state")).isEqualTo("withdrawn");
    }

    @Test
    void filesLeftInPlaceDoNotLoadAgainAndTheTriggerStillWatches() throws IOException {
        drop("watched/b.csv", "2,2");

        Feed.soon().untilAsserted(() -> assertTableAndBus("watched", "1:1 2:2"));
    }

    @Test
    void refusedHeldAndWithdrawnFilesAreMended() throws IOException {
        assertTableAndBus("marked", "1:1 2:2 4:4 9:9");
        assertThat(files("marked", "fixed.csv"))
                .extracting(file -> file.getString("state"))
                .containsExactly("loaded", "skipped");
        assertThat(rest.post(path("marked", "copy.csv", "retry"), "").status()).isEqualTo(409);

        replay("marked", "a.csv", 1, "'qty':'3'");
        act("marked", "copy.csv", "load-anyway");
        act("marked", "bad.csv", "load-good-rows");
        act("marked", "gone.csv", "retry");
        drop("marked/failed/edit.csv", "8,8");
        act("marked", "edit.csv", "retry");
        drop("marked/b.csv", "4,4");
        run("marked");
        assertTableAndBus("marked", "1:1 2:2 3:3 4:4 4:4 5:5 7:7 8:8 9:9");

        act("marked", "a.csv", "withdraw");
        assertTableAndBus("marked", "4:4 4:4 5:5 7:7 8:8 9:9");
    }

    /** The row 5:5 is left from a partial withdrawal. */
    @Test
    void aTableWithoutTheLoadColumnGetsOnlyWhatIsNew() {
        run("plain");
        replay("plain", "a.csv", 0, "'qty':'2'");
        act("plain", "b.csv", "load-new-rows");

        assertTable("plain", "1:1 2:2 3:3 4:4 5:5");
    }

    /** In each, an earlier reject has been replayed. They are a zip, rows that a table refused, and a detected layout. */
    @Test
    void aSecondReplayAddsOnlyItsOwnRow() {
        replay("zipped", "a.zip", 1, "'qty':'4'");
        replay("narrow", "a.csv", 1, "'qty':'3'");
        replay("detected", "b.csv", 1, "'qty':'5'");

        assertTableAndBus("zipped", "1:1 2:2 3:3 4:4");
        assertTableAndBus("narrow", "1:1 2:2 3:3");
        assertTableAndBus("detected", "1:1 2:2 3:3 4:4 5:5");
    }

    @Test
    void rejectsThatShareALineOrHaveLostTheirFileAreReplayed() {
        replay("one_line", "a.json", 0, "'qty':'2'");
        replay("deleted", "a.csv", 0, "'qty':'2'");

        assertTableAndBus("one_line", "1:1 2:2");
        assertTableAndBus("deleted", "1:1 2:2");
    }

    /** The line is {@code x,y}, and the replay that failed had made it {@code 2,z}. */
    @Test
    void aCorrectionOfAFailedReplayStillCounts() {
        replay("failed_replay", "a.csv", 0, "'id':'2','qty':'2'");

        assertTableAndBus("failed_replay", "1:1 2:2");
    }

    /** 0.1.0 left only the replayed row in the table. */
    @Test
    void aReplayMakesAReplacedTableWholeAgain() {
        assertTable("damaged", "2:2");
        replay("damaged", "a.csv", 1, "'qty':'3'");
        assertTable("damaged", "1:1 2:2 3:3");
    }

    /** The file that was loaded last has an earlier time than the one before it. */
    @Test
    void aReplacedTableBelongsToTheFileThatWasLoadedLast() {
        replay("replaced", "late.csv", 0, "'qty':'3'");
        act("replaced", "old.csv", "load-good-rows");

        assertTable("replaced", "2:2 3:3");
    }

    @Test
    void aFeedThatIsOrderedByCreationStaysSo() {
        act("created", "old.csv", "load-good-rows");

        assertTable("created", "1:1");
    }

    @Test
    void aLoadedFileFromTheFutureHoldsNoOtherBack() throws IOException {
        drop("future/c.csv", "3,3");
        run("future");

        assertTable("future", "3:3");
    }

    @Test
    void keyedTablesKeepTheFeedsOrder() {
        replay("upserted", "a.csv", 0, "'qty':'2'");
        act("upserted", "bad.csv", "load-good-rows");
        act("skipping", "a.csv", "withdraw");

        assertTable("upserted", "1:9 2:2 3:5");
        assertTable("skipping", "2:2 3:2");
    }

    /** a.csv has superseded a file, a second b.csv was refused, and up.csv was uploaded. */
    @Test
    void namesakesSupersede() throws IOException {
        drop("superseded/a.csv", "1,3");
        drop("superseded/b.csv", "2,3");
        drop("superseded/up.csv", "3,3");
        run("superseded");

        assertTableAndBus("superseded", "1:3 2:3 3:3");
    }

    /** Retention has removed the run of the earlier a.csv. */
    @Test
    void aFileThatCannotSupersedeIsLoadedAnyway() {
        act("aged", "a.csv", "load-anyway");

        assertTable("aged", "1:1 1:2 2:1");
    }

    /** Both have grown. Of tail.csv the new rows were loaded, and it has grown again. whole.csv was loaded anyway. */
    @Test
    void aGrownFileIsOneFileUnlessItWasLoadedWholeAgain() {
        act("grown", "tail.csv", "load-new-rows");
        replay("grown", "whole.csv", 0, "'qty':'2'");
        assertTableAndBus("grown", "1:1 3:3 4:4 11:1 11:1 12:2 13:3");

        act("grown", "tail.csv", "withdraw");
        act("grown", "whole.csv", "withdraw");
        assertTableAndBus("grown", "11:1");
    }

    @Test
    void filesThatGrewInTheArchiveOrWereCancelledLoad() {
        act("archived", "a.csv", "load-new-rows");
        act("cancelled", "b.csv", "retry");

        assertTableAndBus("archived", "1:1 2:2");
        assertTableAndBus("cancelled", "1:1 2:2");
    }

    @Test
    void aFileWaitsBehindARefusedOneUntilThatIsMended() {
        run("strict");
        assertThat(file("strict", "b.csv").getString("state")).isEqualTo("waiting");

        act("strict", "a.csv", "load-good-rows");
        run("strict");
        assertTable("strict", "1:2");
    }

    @Test
    void aFileThatABookmarkPassedOverLoadsWhenThatIsSetBack() {
        rest.put("/projects/bookmarked/state/bookmarks/in", "{'time':'2026-03-01T12:00:00Z'}")
                .ok();
        run("bookmarked");

        assertTableAndBus("bookmarked", "1:1 2:2");
    }

    /** One input fills the table, and the other the stored bus. */
    @Test
    void aFileIsWithdrawnFromBothInputsThatReadIt() {
        act("twice", "a.csv", "withdraw");

        assertTableAndBus("twice", "2:2");
    }

    /** Newest first. */
    private List<JsonObject> files(String project, String name) {
        return rest.get("/projects/" + project + "/files").array().stream()
                .filter(file -> file.getString("name").equals(name))
                .toList();
    }

    private JsonObject file(String project, String name) {
        return files(project, name).getFirst();
    }

    private String path(String project, String name, String action) {
        return "/files/" + file(project, name).getInt("id") + "/" + action + "?wait=true";
    }

    private Path folder(String path) {
        return server.files().resolve(path);
    }

    private void drop(String path, String row) throws IOException {
        Path draft = Files.writeString(folder(".draft"), "id,qty\n" + row + "\n");
        Files.deleteIfExists(folder(path));
        Files.move(draft, folder(path));
    }

    private void run(String project) {
        succeeded(rest.post("/projects/" + project + "/runs?wait=true", ""));
    }

    private void act(String project, String name, String action) {
        succeeded(rest.post(path(project, name, action), ""));
    }

    /** {@code reject} counts the file's rejects from 0. */
    private void replay(String project, String name, int reject, String cells) {
        String run = "/runs/" + file(project, name).getInt("run");
        int id = rest.get(run + "/rejects").objects().get(reject).getInt("id");
        succeeded(rest.post(run + "/replay?wait=true", "{'rejects':[{'id':" + id + ",'row':{" + cells + "}}]}"));
    }

    private static void succeeded(Rest.Answer run) {
        assertThat(run.ok().json().getString("status")).as(run.body()).isEqualTo("succeeded");
    }

    private void assertTable(String table, String rows) {
        assertThat(String.join(" ", target.rows("select id || ':' || qty from " + table + " order by id, qty")))
                .as("the table %s", table)
                .isEqualTo(rows);
    }

    private void assertTableAndBus(String project, String rows) {
        assertTable(project, rows);
        assertThat(rest.get("/projects/" + project + "/rows").objects().stream()
                        .sorted(Comparator.comparingInt(row -> row.getInt("id")))
                        .map(row -> row.getInt("id") + ":" + row.getInt("qty"))
                        .collect(Collectors.joining(" ")))
                .as("the stored bus of %s", project)
                .isEqualTo(rows);
    }
}
