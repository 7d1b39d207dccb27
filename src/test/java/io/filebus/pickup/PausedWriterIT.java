package io.filebus.pickup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.filebus.fault.Failpoint;
import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sender that stops writing for a while, and then goes on. */
class PausedWriterIT {
    private static final String CUT = "id,qty\n1,100\n2,1";
    private static final String REST = "00\n3,100\n";
    private static final List<String> WHOLE = List.of("{'id':1,'qty':100}", "{'id':2,'qty':100}", "{'id':3,'qty':100}");

    private static Feed feed() {
        return new Feed(Server.shared());
    }

    /** A writer that keeps its file open, and so follows it when it is moved. */
    private static RandomAccessFile begin(Feed feed, String name, String start) throws IOException {
        var writer = new RandomAccessFile(feed.folder().resolve(name).toFile(), "rw");
        writer.write(start.getBytes(UTF_8));
        return writer;
    }

    private static void awaitRows(Feed feed, List<String> rows) {
        Feed.soon().untilAsserted(() -> assertThat(feed.rows()).isEqualTo(rows));
    }

    private static void awaitIncidents(Feed feed, String... kinds) {
        Feed.soon()
                .untilAsserted(() -> assertThat(
                                Server.shared().rest().get("/incidents/open").array())
                        .filteredOn(incident -> incident.getString("project").equals(feed.name()))
                        .extracting(incident -> incident.getString("kind"))
                        .containsExactly(kinds));
    }

    @Test
    void aValueThatIsCutOffIsNeverCommitted() throws IOException {
        Feed feed = feed().watched(Feed.COLUMNS + ",'settleSeconds':5");
        try (var writer = begin(feed, "a.csv", CUT)) {
            Feed.soon()
                    .until(() -> !feed.rows().isEmpty()
                            || feed.file("a.csv").toString().contains("unfinished"));
            assertThat(feed.rows()).isEmpty();
            assertThat(feed.file("a.csv").getString("reason")).contains("no line end", "60 s");
            writer.write(REST.getBytes(UTF_8));
        }

        awaitRows(feed, WHOLE);
        assertThat(feed.ledger()).hasSize(1);
    }

    @Test
    void aFeedLearnsThatItsFilesHaveNoLastLineEnd() {
        Feed feed = feed().manual(Feed.COLUMNS + ",'settleSeconds':1");
        feed.drop("a.csv", "id,qty\n1,1");
        assertThat(feed.runWell().getInt("rowsRead"))
                .as("a run by hand waits for it")
                .isEqualTo(1);

        feed.watched(Feed.COLUMNS + ",'settleSeconds':1").drop("b.csv", "id,qty\n2,2");
        Set<String> reasons = new HashSet<>();
        Feed.soon().until(() -> {
            reasons.add(feed.file("b.csv").toString());
            return feed.ids().contains(2);
        });
        assertThat(reasons).noneMatch(reason -> reason.contains("unfinished"));
    }

    @ParameterizedTest
    @CsvSource({"move, processed/a.csv", "rename, a.csv.done", "delete, .deleting/a.csv", "none, a.csv"})
    void aLoadedFileThatIsCompletedIsAmended(String action, String location) throws IOException {
        Feed feed = feed();
        try (var writer = begin(feed, "a.csv", CUT)) {
            feed.watched(Feed.COLUMNS + ",'mask':'*.csv','afterRead':{'action':'" + action + "'}");
            feed.awaitFile("a.csv", "loaded");
            feed.awaitTree(location);
            writer.write(REST.getBytes(UTF_8));
        }

        awaitRows(feed, WHOLE);
        feed.awaitTree(location);
        awaitIncidents(feed);
    }

    @Test
    void aFileThatWasEmptyWhenItWasReadLoadsOnceItIsWritten() throws IOException {
        Feed feed = feed().manual(Feed.COLUMNS);
        try (var writer = begin(feed, "a.csv", "")) {
            feed.run();
            writer.write((CUT + REST).getBytes(UTF_8));
        }

        awaitRows(feed, WHOLE);
        feed.awaitTree("processed/a.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "id,qty\n1,100\n", CUT})
    void aTableThatIsGivenItsSizeFirstLoadsWhenItIsFilled(String start) throws IOException {
        Feed feed = feed().manual("");
        try (var writer = begin(feed, "a.csv", start)) {
            writer.setLength((CUT + REST).length());
            feed.run();
            writer.write((CUT + REST).substring(start.length()).getBytes(UTF_8));
        }

        awaitRows(feed, WHOLE);
        feed.awaitTree("processed/a.csv");
        awaitIncidents(feed);
    }

    @Test
    void aDocumentThatIsGivenItsSizeFirstLoadsWhole() throws IOException {
        Feed feed = feed().manual("'format':{'type':'binary'}");
        String document = "%PDF-1.4\n" + "text ".repeat(20) + "\n%%EOF\n";
        try (var writer = begin(feed, "a.pdf", document.substring(0, 20))) {
            writer.setLength(document.length());
            feed.runWell();
            writer.write(document.substring(20).getBytes(UTF_8));
        }

        Feed.soon()
                .untilAsserted(() -> assertThat(feed.rows())
                        .singleElement()
                        .asString()
                        .contains(Base64.getEncoder().encodeToString(document.getBytes(UTF_8))));
    }

    @Test
    void aRefusedFileThatIsCompletedLoadsAndNeedsNobody() throws IOException {
        Feed feed = feed().manual(Feed.COLUMNS);
        try (var writer = begin(feed, "a.json", "[{\"id\":1,\"qty\":100},{\"id\":2,\"qty\":1")) {
            feed.run();
            feed.awaitTree("failed/a.json", "failed/a.json.reason.txt");
            awaitIncidents(feed, "refused");
            writer.write("00},{\"id\":3,\"qty\":100}]".getBytes(UTF_8));
        }

        awaitRows(feed, WHOLE);
        feed.awaitTree("processed/a.json");
        awaitIncidents(feed);
    }

    @Test
    void aFileIsHeldIfAnOutputCannotFollow() throws IOException {
        Feed feed = feed();
        feed.manual(
                Feed.COLUMNS,
                Feed.BUS,
                "{'name':'send','type':'outputQueue','from':'in','queue':'" + feed.name() + "'}");
        try (var writer = begin(feed, "a.csv", CUT)) {
            feed.runWell();
            writer.write(REST.getBytes(UTF_8));
        }

        assertThat(feed.awaitFile("a.csv", "held").getString("reason")).contains("send", "cannot be taken back");
        assertThat(feed.ids()).containsExactly(1, 2);
        assertThat(Server.shared().receiveAll(feed.name())).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"move, processed/a.csv", "rename, a.csv.done"})
    void anotherChangeToAnArchivedFileIsHeld(String action, String location) throws IOException {
        Feed feed = feed().watched(Feed.COLUMNS + ",'mask':'*.csv','afterRead':{'action':'" + action + "'}");
        feed.drop("a.csv", "id,qty\n01,100\n");
        feed.awaitTree(location);
        Feed.soon().until(() -> feed.file("a.csv").getString("location").equals(location));
        feed.drop(location, "id,qty\n1,100\n");

        assertThat(feed.awaitFile("a.csv", "held").getString("reason")).contains("It changed");
        assertThat(feed.ids()).containsExactly(1);
    }

    @Test
    void aFileThatAProgramHasOpenOutlastsItsHoldingPeriod() throws IOException {
        assumeThat(Path.of("/proc/self/fd")).as("a list of open files").isDirectory();
        Feed feed = feed().manual(Feed.COLUMNS + ",'afterRead':{'action':'delete','holdSeconds':0}");
        try (var writer = begin(feed, "a.csv", CUT)) {
            feed.runWell();
            Feed.soon()
                    .until(() -> feed.tree().isEmpty()
                            || feed.file("a.csv").toString().contains("has it open"));
            assertThat(feed.tree()).containsExactly(".deleting/a.csv");
            writer.write(REST.getBytes(UTF_8));
        }

        awaitRows(feed, WHOLE);
        feed.awaitTree();
    }

    @Test
    void nothingIsLostWhereTheArchiveIsOnAnotherFileSystem(@TempDir Path root) throws IOException {
        assumeThat(Path.of("/dev/shm")).as("a second file system").isDirectory();
        Path archive = Files.createTempDirectory(Path.of("/dev/shm"), "filebus");
        String input = Feed.COLUMNS + ",'afterRead':{'to':'" + archive + "','failedTo':'" + archive + "/failed'%s}";
        try (var server = new Server()
                .set("FILE_ROOTS", root.toRealPath() + ":" + archive)
                .start()) {
            Feed loaded = new Feed(server).manual(input.formatted(""));
            Feed refused = new Feed(server).manual(input.formatted(",'holdSeconds':0"));
            try (var first = begin(loaded, "a.csv", CUT);
                    var second = begin(refused, "b.csv", "id,qty\n1,-")) {
                refused.run();
                server.haltAt(Failpoint.AFTER_MOVE);
                loaded.start();
                server.awaitExit();
                assertThat(archive.resolve("a.csv")).hasContent(CUT);
                first.write(REST.getBytes(UTF_8));
                second.write("5\n".getBytes(UTF_8));
            }
            server.start();

            awaitRows(loaded, WHOLE);
            awaitRows(refused, List.of("{'id':1,'qty':-5}"));
            refused.awaitTree();
            Feed.soon()
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(archive.resolve("a.csv")).hasContent(CUT + REST));
            assertThat(archive.toFile().list()).containsExactlyInAnyOrder("a.csv", "b.csv", "failed");
            assertThat(archive.resolve("failed")).isEmptyDirectory();
        } finally {
            PathUtils.deleteDirectory(archive);
        }
    }
}
