package io.filebus.pickup;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files a run takes, and in which order. */
class RecognitionIT {
    private static final String TEN = "2026-01-01T10:00:00Z";

    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    private static String row(int id) {
        return "id,qty\n" + id + ",1\n";
    }

    @ParameterizedTest
    @ValueSource(strings = {"oldest", "bookmark"})
    void filesOfEqualOrOlderTimeEachLoadOnce(String recognition) {
        feed.manual(Feed.COLUMNS + ",'recognition':'" + recognition + "','afterRead':{'action':'none'}");
        feed.drop("b.csv", row(2), TEN);
        feed.drop("a.csv", row(1), TEN);

        feed.runWell();
        assertThat(feed.ids()).containsExactly(1);
        feed.runWell();
        feed.drop("early.csv", row(3), "2026-01-01T09:00:00Z");
        feed.runWell();

        assertThat(feed.runWell().getInt("rowsRead")).isZero();
        assertThat(feed.ids()).containsExactly(1, 2, 3);
    }

    @Test
    void aBookmarkCanBeSeenSetAndReset() {
        feed.manual(Feed.COLUMNS + ",'recognition':'bookmark','afterRead':{'action':'none'}");
        feed.drop("a.csv", row(1), "2026-01-01T09:00:00Z");
        feed.drop("b.csv", row(2), TEN);

        rest.put(feed.path("/state/bookmarks/in"), "{'time':'2026-01-01T09:30:00Z'}")
                .ok();
        feed.runWell();
        assertThat(feed.ids()).containsExactly(2);
        assertThat(rest.get(feed.path("/state"))
                        .json()
                        .getValue("/bookmarks/in/time")
                        .toString())
                .contains(TEN);

        rest.delete(feed.path("/state/bookmarks/in")).ok();
        feed.runWell();
        feed.runWell();
        assertThat(feed.ids()).containsExactly(2, 1, 2);
    }

    @Test
    void aTemplateIsReadOnEveryRunAndStays() {
        feed.manual("'recognition':'template','templateFile':'a.csv'");
        feed.drop("a.csv", row(1));
        feed.drop("b.csv", row(2));

        feed.runWell();
        feed.runWell();

        assertThat(feed.ids()).containsExactly(1, 1);
        assertThat(feed.tree()).containsExactly("a.csv", "b.csv");
    }

    @Test
    void aParameterNamesTheFileByAFullOrARelativePath() {
        feed.manual("'recognition':'parameter'");
        Path first = feed.drop("a.csv", row(1));
        feed.drop("sub/b.csv", row(2));

        feed.run("{'in.path':'" + first + "'}");
        feed.run("{'in.path':'sub/b.csv'}");

        assertThat(feed.ids()).containsExactly(1, 2);
        assertThat(feed.tree()).containsExactly("processed/a.csv", "processed/b.csv");
        assertThat(rest.post(feed.path("/runs?wait=true"), "").json().getString("field"))
                .isEqualTo("parameters.in.path");
    }

    @Test
    void aParameterCannotLeadOutsideTheRoots(@TempDir Path outside) throws IOException {
        Path secret = Files.writeString(outside.resolve("secret.csv"), row(1));
        Files.createSymbolicLink(feed.folder().resolve("link.csv"), secret);
        feed.manual("'recognition':'parameter'");

        for (String path : List.of(secret.toString(), "link.csv", "../../keys/secret")) {
            assertThat(feed.run("{'in.path':'" + path + "'}").getString("error"))
                    .contains("outside the file roots");
        }
        feed.manual("").runWell();

        assertThat(feed.rows()).isEmpty();
        assertThat(feed.file("link.csv").getString("state")).isEqualTo("waiting");
        assertThat(feed.file("link.csv").getString("reason")).contains("outside the file roots");

        Files.copy(secret, feed.folder().resolve("link.csv"), StandardCopyOption.REPLACE_EXISTING);
        feed.runWell();

        assertThat(feed.ids()).containsExactly(1);
        assertThat(feed.ledger()).hasSize(1);
    }

    @Test
    void aFileTriggerFillsTheParameterForEachFile() {
        feed.drop("a.csv", row(1), TEN);
        feed.drop("b.csv", row(2));
        feed.watched("'recognition':'parameter'");

        feed.awaitTree("processed/a.csv", "processed/b.csv");

        assertThat(feed.runs())
                .extracting(run -> run.getJsonObject("parameters").getString("in.path"))
                .containsExactly(feed.folder() + "/b.csv", feed.folder() + "/a.csv");
    }

    @Test
    void theLedgerSaysWhyEachFileWasNotTaken() {
        feed.manual("'mask':'*.csv;*.xlsx','exclude':'draft*','subfolders':true");
        for (String name :
                List.of("~$plan.xlsx", "notes.txt", "draft.csv", "a.csv.part", ".hidden.csv", "processed/old.csv")) {
            feed.drop(name, row(9));
        }
        feed.drop("A.CSV", row(1), TEN);
        feed.drop("zażółć/表.csv", row(2));

        feed.runWell();
        feed.runWell();

        assertThat(feed.ids()).containsExactly(1, 2);
        assertThat(feed.tree()).contains("processed/zażółć/表.csv");
        assertThat(feed.ledger())
                .filteredOn(file -> file.getString("state").equals("skipped"))
                .extracting(file -> file.getString("name") + ": " + file.getString("reason"))
                .containsExactlyInAnyOrder(
                        "~$plan.xlsx: The lock file of a document that is open in Office.",
                        "notes.txt: Not in the mask *.csv;*.xlsx.",
                        "draft.csv: Excluded by name.",
                        "a.csv.part: A temporary file, by its extension.",
                        ".hidden.csv: A hidden file.");

        feed.manual("'regex':'notes\\\\..*'").runWell();
        assertThat(feed.ids()).containsExactly(1, 2, 9);
    }

    @Test
    void aFileThatIsStillBeingWrittenWaits() {
        feed.watched(Feed.COLUMNS + ",'settleSeconds':6");
        feed.drop("a.csv", "id,qty\n1,1");

        assertThat(feed.awaitFile("a.csv", "waiting").getString("reason")).contains("still be growing");
        feed.append("a.csv", "00\n");

        feed.awaitFile("a.csv", "loaded");
        assertThat(feed.rows()).containsExactly("{'id':1,'qty':100}");
    }

    @Test
    void aRunByHandWaitsForItsFilesToSettle() {
        feed.manual("'settleSeconds':1");
        feed.drop("a.csv", row(1));

        assertThat(feed.runWell().getInt("rowsRead")).isEqualTo(1);
    }

    @Test
    void aMarkerLetsItsFileInAndFollowsIt() {
        feed.watched("'marker':'.ok'");
        feed.drop("a.csv", row(1));
        assertThat(feed.awaitFile("a.csv", "waiting").getString("reason")).contains("No marker file a.csv.ok");

        feed.drop("a.ok", "");

        feed.awaitTree("processed/a.csv", "processed/a.ok");
        assertThat(feed.ids()).containsExactly(1);
    }

    @Test
    void aFolderMarkerFollowsTheLastFile() {
        feed.manual("'marker':'READY'");
        feed.drop("a.csv", row(1));
        feed.drop("b.csv", row(2));
        assertThat(feed.runWell().getInt("rowsRead")).isZero();

        feed.drop("READY", "");
        feed.runWell();

        assertThat(feed.tree()).containsExactly("processed/READY", "processed/a.csv", "processed/b.csv");
    }

    @Test
    void pollingFindsAFileWithoutNotifications() {
        feed.save("{'enabled':true,'operators':[" + feed.input("") + "," + Feed.BUS
                + "],'triggers':[{'type':'file','notifications':false}]}");
        feed.drop("a.csv", row(1));
        feed.awaitFile("a.csv", "loaded");
        feed.drop("b.csv", row(2));

        feed.awaitFile("b.csv", "loaded");
        assertThat(feed.runs()).hasSize(2);
    }

    @Test
    void aRefusedFileHoldsBackOthersOnlyUnderStrictOrder() {
        var strict = new Feed(server).manual(Feed.COLUMNS + ",'afterRead':{'action':'none'},'strictOrder':true");
        feed.manual(Feed.COLUMNS + ",'afterRead':{'action':'none'}");
        for (Feed each : List.of(feed, strict)) {
            each.drop("a.csv", "id,qty\nx,1\n", TEN);
            each.drop("b.csv", row(2));
            each.run();
            each.run();
        }
        assertThat(feed.ids()).containsExactly(2);
        assertThat(strict.ids()).isEmpty();
        assertThat(strict.file("b.csv").getString("reason")).contains("a.csv");

        strict.drop("a.csv", row(1));
        strict.runWell();
        strict.runWell();

        assertThat(strict.ids()).containsExactly(1, 2);
    }

    @Test
    void inputFolderListsByTime() {
        feed.save("{'operators':[{'name':'in','type':'inputFolder','connection':'" + feed.name()
                + "','after':'2026-01-01T09:30:00Z'}," + Feed.BUS + "]}");
        feed.drop("old.csv", "x", "2026-01-01T09:00:00Z");
        feed.drop("new.csv", "xyz", TEN);
        feed.drop("sub/deep.csv", "x");

        feed.runWell();

        assertThat(rest.get(feed.path("/rows")).objects())
                .extracting(row -> row.getString("name") + " " + row.getString("type") + " " + row.getInt("size"))
                .containsExactly("new.csv File 3", "sub Directory 0");
    }

    @Test
    void aListingThatNamesNoFileLeavesNothingToRead() {
        feed.save("{'operators':[{'name':'list','type':'inputFolder','connection':'" + feed.name() + "'},"
                + "{'name':'files','type':'filter','from':'list','condition':'size > 0'},"
                + "{'name':'pick','type':'outputParameters','from':'files','parameters':[{'name':'in.path','column':'name'}]},"
                + feed.input("'recognition':'parameter'") + "," + Feed.BUS + "]}");
        feed.drop("a.csv", row(1));

        assertThat(feed.runWell().getJsonArray("files")).hasSize(1);
        assertThat(feed.runWell().getJsonArray("files")).isEmpty();
        assertThat(feed.ids()).containsExactly(1);
    }
}
