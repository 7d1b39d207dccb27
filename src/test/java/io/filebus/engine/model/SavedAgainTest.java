package io.filebus.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.format.xlsx.Books;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.RejectedRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that comes again under its name with the loaded rows does not double them in a table that appends. */
class SavedAgainTest {
    private static final String HEADER = "id,kind,qty\n";
    private static final String IN_PLACE = ", 'afterRead': {'action': 'none'}";

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private World world;
    private String tableKeys = "";

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        world = new World(1, folder.resolve("world"), threads, new Tally());
    }

    @AfterEach
    void stop() throws IOException, SQLException {
        world.close();
        threads.shutdownNow();
    }

    /** Saves a project with an input for each text of keys. The first fills the table out0. */
    private void project(String... keys) {
        List<Design.Input> inputs = new ArrayList<>();
        List<String> operators = new ArrayList<>();
        List<String> triggers = new ArrayList<>();
        for (int at = 0; at < keys.length; at++) {
            inputs.add(new Design.Input("in" + at, false, 0, List.of()));
            triggers.add("{'type': 'file', 'operator': 'in" + at + "'}");
            operators.add("{'name': 'in%d', 'type': 'inputFile', 'connection': 'inbox', 'settleSeconds': 0%s}"
                    .formatted(at, keys[at]));
            operators.add(
                    "{'name': 'out%d', 'from': 'in%d', 'type': 'outputTable', 'connection': 'erp', 'table': 'out%d'%s}"
                            .formatted(at, at, at, tableKeys));
            operators.add("{'name': 'bus%d', 'from': 'in%d', 'type': 'outputBus'}".formatted(at, at));
        }
        world.versions.save(
                new Design(inputs, new Design.Settings(false, false, "hold", "move", 0)),
                "{'enabled': true, 'triggers': %s, 'operators': %s}"
                        .formatted(triggers, operators)
                        .replace('\'', '"'));
    }

    private LedgerFile drop(String text) throws IOException {
        return drop(text.getBytes(UTF_8));
    }

    /** Returns the newest record. */
    private LedgerFile drop(byte[] bytes) throws IOException {
        world.clock.advance(Duration.ofMinutes(1));
        Path path = Files.write(world.inbox.resolve("report"), bytes);
        Files.setLastModifiedTime(path, FileTime.from(world.clock.instant()));
        world.archiveChanged = true;
        assertThat(world.settle()).isTrue();
        return world.disk.all(LedgerFile.class).stream()
                .max(Comparator.comparingLong(LedgerFile::id))
                .orElseThrow();
    }

    private void loads(String text) throws IOException {
        LedgerFile file = drop(text);
        assertThat(file.state()).as(file.reason()).isEqualTo(State.LOADED);
    }

    private static void isHeld(LedgerFile file, String reason) {
        assertThat(file.state()).as(file.reason()).isEqualTo(State.HELD);
        assertThat(file.reason()).contains(reason);
    }

    private List<Row> table() throws SQLException {
        return world.databases.rows("erp", "out0");
    }

    /** Each has the quantity 5. */
    private static String rows(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> id + ",hat,5\n")
                .collect(Collectors.joining());
    }

    private static String total(int rows) {
        return "Total,," + 5 * rows + "\n";
    }

    private static String subtotal(int rows) {
        return "Subtotal,," + 5 * rows + "\n";
    }

    private static byte[] book(String csv) throws IOException {
        return Books.book(
                csv.lines().map(line -> Books.row(line.split(",", -1))).collect(Collectors.joining()));
    }

    private void addsOnlyNewRows(IntFunction<String> export) throws IOException, SQLException {
        for (int rows : List.of(6, 8, 300, 301)) {
            loads(export.apply(rows));
            assertThat(table()).hasSize(rows).doesNotHaveDuplicates();
        }
    }

    @Test
    void aChosenTableGrowsAboveAnother() throws Exception {
        project(", 'format': {'table': '1'}");
        addsOnlyNewRows(rows -> HEADER + rows(1, rows) + "\nzone,shops\nN,4\n");
        isHeld(drop(HEADER + rows(1, 301) + "\nzone,shops\nN,5\n"), "same rows");
        assertThat(table()).hasSize(301);
    }

    @Test
    void theTitleChanges() throws Exception {
        project("");
        addsOnlyNewRows(rows -> "Report of 2026-03-14 10:" + (10 + rows % 50) + "\n\n" + HEADER + rows(1, rows));
    }

    @Test
    void theTitleAndATotalComeLater() throws Exception {
        project("");
        addsOnlyNewRows(rows -> rows == 6 ? HEADER + rows(1, 6) : "Report\n" + HEADER + rows(1, rows) + total(rows));
    }

    @Test
    void pageTitlesChange() throws Exception {
        project("");
        addsOnlyNewRows(rows ->
                "Page 1 of " + rows + "\n" + HEADER + rows(1, 4) + "Page 2 of " + rows + "\n" + HEADER + rows(5, rows));
    }

    @Test
    void subtotalsChange() throws Exception {
        project("");
        addsOnlyNewRows(rows -> HEADER + rows(1, 3) + subtotal(3) + rows(4, rows) + subtotal(rows - 3));
    }

    @Test
    void theLineEndsChange() throws Exception {
        project("");
        addsOnlyNewRows(rows -> (HEADER + rows(1, rows)).replace("\n", rows == 8 ? "\r\n" : "\n"));
    }

    @ParameterizedTest
    @CsvSource({"hold, HELD", "skip, SKIPPED", "load, LOADED"})
    void theSameRowsComeUnderAnotherTitle(String duplicates, State state) throws Exception {
        project(", 'duplicates': '" + duplicates + "'");
        loads("Report of 10:05\n" + HEADER + rows(1, 6));
        assertThat(drop("Report of 10:10\n" + HEADER + rows(1, 6)).state()).isEqualTo(state);
        assertThat(table()).hasSize(duplicates.equals("load") ? 12 : 6);
    }

    @Test
    void aLongerFileLoadsWholeWhereDuplicatesLoad() throws Exception {
        project(", 'duplicates': 'load'");
        loads("Report of 10:05\n" + HEADER + rows(1, 6));
        loads("Report of 10:10\n" + HEADER + rows(1, 7));
        assertThat(table()).hasSize(13);
    }

    @ParameterizedTest
    @CsvSource({"'7,hat,', '7,hat,0'", "'7,hat,0', '7,hat,-1'", "'7,Aa,5', '7,BB,5'"})
    void aChangedValueIsNotTheSameRow(String before, String after) throws Exception {
        project(", 'duplicates': 'skip'");
        loads(HEADER + rows(1, 6) + before + "\n");
        loads(HEADER + rows(1, 6) + after + "\n");
        assertThat(table()).hasSize(14);
    }

    @Test
    void aSpreadsheetDropsTrailingZeros() throws Exception {
        project("");
        loads(HEADER + rows(1, 6).replace(",5", ",5.50"));
        loads(HEADER + rows(1, 8).replace(",5", ",5.5"));
        assertThat(table()).hasSize(8);
    }

    @Test
    void theFirstRowWasCorrected() throws Exception {
        project(", 'maxRejects': 5, 'columns': [{'name': 'id'}, {'name': 'kind'}, {'name': 'qty', 'type': 'Integer'}]");
        IntFunction<String> export = rows -> "Report " + rows + "\n" + HEADER + "1,hat,five\n" + rows(2, rows);
        loads(export.apply(6));
        RejectedRow bad = world.disk.all(RejectedRow.class).getFirst();
        world.engine().replays().request(bad.run(), Map.of(bad.id(), Map.of("qty", "5")), Person.NAME, any -> {});
        assertThat(world.settle()).isTrue();
        for (int rows : List.of(7, 8, 9)) {
            loads(export.apply(rows));
            assertThat(table()).hasSize(rows).doesNotHaveDuplicates();
        }
    }

    @Test
    void aTableWithoutRowsGetsSomeBesideOneThatStaysTheSame() throws Exception {
        project(", 'format': {'table': 'kind'}", ", 'format': {'table': 'zone'}");
        String page =
                "<p>%s</p><table><tr><th>id<th>kind<th>qty<tr><td>1<td>hat<td>5</table><table><tr><th>zone<th>shops%s</table>";
        loads(page.formatted("Monday", ""));
        loads(page.formatted("Tuesday", "<tr><td>N<td>4"));
        assertThat(table()).hasSize(1);
        assertThat(world.disk.all(LedgerFile.class).stream()
                        .mapToLong(LedgerFile::rows)
                        .sum())
                .isEqualTo(2);
    }

    @Test
    void newRowsAboveOrAmongTheLoadedOnesAreHeld() throws Exception {
        project("");
        loads(HEADER + rows(1, 3) + subtotal(3) + rows(4, 6) + subtotal(3));
        isHeld(drop(HEADER + rows(1, 3) + rows(7, 7) + subtotal(4) + rows(4, 6) + subtotal(3)), "doubled");
        isHeld(drop(HEADER + rows(7, 5000) + rows(1, 6)), "doubled");
        assertThat(table()).hasSize(6);
    }

    @Test
    void aWholeListForAKeyedTableLoadsWithNewRowsAnywhere() throws Exception {
        tableKeys = ", 'mode': 'upsert', 'key': ['id']";
        project("");
        loads(HEADER + rows(1, 3) + rows(5, 6));
        loads(HEADER + rows(1, 6));
        loads("Report of 10:10\n" + HEADER + rows(1, 6));
        assertThat(table()).hasSize(6);
    }

    @Test
    void aTotalThatWasLoadedAsARowChanges() throws Exception {
        project(", 'format': {'allRows': true, 'footerRows': 0}");
        loads(HEADER + rows(1, 6) + total(6));
        isHeld(drop(HEADER + rows(1, 8) + total(8)), "doubled");
        assertThat(table()).hasSize(7);
    }

    @Test
    void onlyTheProjectsNewVersionReadsIt() throws Exception {
        project(", 'strict': true");
        loads(HEADER + rows(1, 6));
        project(", 'format': {'header': true}");
        isHeld(drop((HEADER + rows(1, 8)).replace(',', ';')), "doubled");
        assertThat(table()).hasSize(6);
    }

    @Test
    void theLoadedFileWasOverwritten() throws Exception {
        project(IN_PLACE);
        loads("Report of 10:05\n" + HEADER + rows(1, 300));
        isHeld(drop("Report of 10:10\n" + HEADER + rows(1, 302)), "is gone");
        isHeld(drop("Report of 10:15\n" + HEADER + rows(1, 300)), "doubled");
        assertThat(table()).hasSize(300);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", IN_PLACE})
    void otherFilesUnderOneNameLoad(String keys) throws Exception {
        project(keys);
        loads(HEADER + rows(1, 6));
        loads(HEADER + rows(7, 20));
        loads(HEADER + rows(7, 7) + rows(21, 40));
        loads(HEADER);
        loads(HEADER + rows(41, 41));
        loads(HEADER + rows(42, 43));
        assertThat(table()).hasSize(44);
    }

    @Test
    void oneOfTwoTablesStaysTheSame() throws Exception {
        project(", 'format': {'table': '1'}", ", 'format': {'table': '2'}");
        String zones = "\nzone,shops\nN,4\n";
        addsOnlyNewRows(rows -> HEADER + rows(1, rows) + zones);
        loads(HEADER + rows(401, 410) + zones);
        assertThat(table()).hasSize(311);
    }

    /** Leaves the records as 0.1.0 did, which had no digest of the rows and took a subtotal for a row. */
    private void asFirstRelease(long rows) {
        for (LedgerFile file : world.disk.all(LedgerFile.class)) {
            Stream.of("rowDigest", "keptAsText").forEach(field -> Entities.set(file, field, null));
            Entities.set(file, "rows", rows);
        }
    }

    @Test
    void aWorkbookOfTheFirstReleaseGetsItsNewRows() throws Exception {
        project("");
        drop(book(HEADER + rows(1, 6)));
        asFirstRelease(6);
        drop(book(HEADER + rows(1, 8)));
        assertThat(table()).hasSize(8).doesNotHaveDuplicates();
    }

    @Test
    void aWorkbookWhoseSubtotalTheFirstReleaseLoadedIsHeld() throws Exception {
        project("");
        drop(book(HEADER + rows(1, 3) + subtotal(3) + rows(4, 6)));
        asFirstRelease(7);
        isHeld(drop(book(HEADER + rows(1, 3) + subtotal(3) + rows(4, 8))), "gave 7 rows when it was loaded");
        assertThat(table()).hasSize(6);
        assertThat(drop(book(HEADER + rows(11, 20))).state()).isEqualTo(State.LOADED);
    }
}
