package io.filebus.operator;

import static io.filebus.operator.Rig.block;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.filebus.bus.Block;
import io.filebus.bus.Reject;
import io.filebus.database.LoadId;
import io.filebus.layout.Layout;
import io.filebus.project.Documents;
import io.filebus.project.OutputFile;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.read.ReadSettings;
import io.filebus.read.Reading;
import io.filebus.read.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileOutputTest {
    private static final Block ROWS = block("id Integer, note String, due Date", "1|żółw, mały|2026-01-31", "2||");
    private static final String PER_ROW =
            "'fileName': '${name}.out', 'format': {'type': 'text'}, 'column': 'body', 'nameColumn': 'key'";

    @TempDir
    Path folder;

    private final LoadId load = Rig.newLoad();

    /** Stands for the store, and for a kill just before or after its note is kept. */
    private static class Note implements Journal {
        String note;

        @Override
        public String read() {
            return note;
        }

        @Override
        public void write(String written) throws IOException {
            note = written;
        }
    }

    private static Project project(String settings) {
        return Rig.of("{'name': 'out', 'type': 'outputFile', 'from': 'in', 'connection': 'c', " + settings + "}");
    }

    private void publish(String settings, Block block, Journal journal) throws IOException {
        Project project = project(settings);
        FileOutput.publish(
                project.operatorsOf(OutputFile.class).getFirst(),
                block.columns(),
                List.of(block),
                load,
                Parameters.bind(project, Map.of()),
                Map.of("name", "a"),
                new Rig(null, folder),
                journal);
    }

    @Test
    void aKeyWithoutEffectIsRefusedOnSaveButAStoredProjectRuns() {
        Project project = project(
                "'fileName': 'a.xlsx', 'format': {'sheet': 'a/b', 'decimalSeparator': ',', 'skipRows': 1},"
                        + " 'columns': [{'name': 'id', 'required': true}, {'name': 'due', 'type': 'Date', 'locale': 'pl'}]");
        assertThat(Graph.problems(project))
                .extracting(problem -> problem.field().replace("operators[1].", ""))
                .containsExactlyInAnyOrder(
                        "format.sheet",
                        "format.decimalSeparator",
                        "format.skipRows",
                        "columns[0].required",
                        "columns[1].locale");
        assertThat(Graph.of(project).flow("in").outputs()).hasSize(1);
    }

    @Test
    void aPatternThatWouldNotReadBackIsRefusedOnSave() {
        assertThat(Graph.problems(project(
                        "'fileName': 'a.csv', 'columns': [{'name': 'id', 'type': 'Integer', 'pattern': '0.000'}]")))
                .singleElement()
                .asString()
                .contains("columns[0].pattern", "1234567.000");
    }

    @Test
    void writesAnAttributeUnderItsRowPath() throws IOException {
        publish(
                "'fileName': 'a.xml', 'format': {'rowPath': '/pets/pet'}, 'columns': [{'name': 'id', 'source': '@no'}]",
                ROWS,
                new Note());
        assertThat(files().get("a.xml")).endsWith("<pets>\n<pet no=\"1\"/>\n<pet no=\"2\"/>\n</pets>\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"item", "/rows", "/", "/rows/@row"})
    void aStoredRowPathThatCannotBeWrittenIsIgnored(String rowPath) throws IOException {
        String settings = "'fileName': 'a.xml', 'format': {'rowPath': '" + rowPath + "'}";
        publish(settings, block("id Integer", "1"), new Note());
        assertThat(files().get("a.xml")).endsWith("<rows>\n<row><id>1</id></row>\n</rows>\n");
        assertThat(Graph.problems(project(settings))).singleElement().asString().contains("must name the root");
    }

    @Test
    void storedPathsThatCannotBeWrittenAreNames() throws IOException {
        publish(
                "'fileName': 'a.jsonl', 'columns': [{'name': 'a'}, {'name': 'a/b'}]",
                block("a Integer, a/b Integer", "1|2"),
                new Note());
        assertThat(files().get("a.jsonl")).isEqualTo("{\"a\":1,\"a/b\":2}\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'fileName': 'a.xml', 'columns': [{'name': 'a'}, {'name': 'a/b'}]",
                "'fileName': 'a.json', 'columns': [{'name': 'a'}, {'name': 'a/b'}]",
                "'fileName': 'a.xml', 'columns': [{'name': '@xmlns'}]",
                "'fileName': 'a.csv', 'columns': [{'name': 'a', 'type': 'Integer', 'pattern': 'abc'}]",
                "'fileName': 'a.csv', 'columns': [{'name': 'a', 'pattern': 'abc'}]",
                "'fileName': 'a.html', 'format': {'type': 'html'}",
                "'fileName': 'a.txt', 'format': {'type': 'fixed'}, 'columns': [{'name': 'a'}]"
            })
    void anOutputThatCannotWorkIsRefusedOnSave(String settings) {
        String typed = ", 'columns': [{'name': 'a', 'type': 'Integer'}, {'name': 'a/b', 'type': 'Integer'},"
                + " {'name': '@xmlns', 'type': 'Integer'}]";
        for (String columns : List.of("", typed)) {
            String json = "{'operators': [{'name': 'in', 'type': 'inputFile', 'connection': 'c'" + columns + "},"
                    + " {'name': 'out', 'type': 'outputFile', 'from': 'in', 'connection': 'c', " + settings + "}]}";
            assertThat(Graph.problems(Documents.read(json.replace('\'', '"'), Project.class)))
                    .as(json)
                    .isNotEmpty()
                    .allMatch(problem -> problem.field().startsWith("operators[1]."));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "xlsx", "json", "jsonl", "xml"})
    void anOutputIsSavedBeforeItsColumnsAreKnown(String type) {
        assertThat(Graph.problems(project("'fileName': 'a." + type + "'"))).isEmpty();
    }

    @Test
    void aPatternMayWaitForItsColumnsType() {
        assertThat(Graph.problems(project("'fileName': 'a.xml', 'columns': [{'name': 'id', 'pattern': '0.00'},"
                        + " {'name': 'due', 'pattern': 'dd.MM.yyyy'}]")))
                .isEmpty();
    }

    private Map<String, String> files() throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(folder.relativize(file).toString(), Files.readString(file));
            }
        }
        return files;
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "xlsx", "json", "jsonl", "xml"})
    void writesWhatReadsBackTheSame(String extension) throws IOException {
        publish("'folder': 'sub', 'fileName': '${name}." + extension + "'", ROWS, new Note());

        try (Reading reading =
                Readings.open(folder.resolve("sub/a." + extension), ReadSettings.of(Layout.UNKNOWN, Instant.EPOCH))) {
            assertThat(Rig.rows(reading.next().block())).isEqualTo(Rig.rows(ROWS));
        }
    }

    @Test
    void writesChosenColumnsAtFixedWidthsAndRejectsWhatIsTooWide() throws IOException {
        String settings = """
                'fileName': 'a.txt', 'format': {'type': 'fixed'},
                'columns': [{'name': 'due', 'pattern': 'yyyyMMdd', 'width': 8}, {'name': 'id', 'width': 3, 'pad': '0'}]""";

        Processed processed =
                Rig.process(project(settings), block("id Integer, due Date", "7|2026-01-31", "1000|2026-01-31"));
        publish(settings, processed.deliveries().getFirst().block(), new Note());

        assertThat(files().get("a.txt").lines()).containsExactly("20260131007");
        assertThat(processed.rejects()).extracting(Reject::column, Reject::raw).containsExactly(tuple("id", "1000"));
    }

    @Test
    void neverWritesOverAFile() throws IOException {
        Files.writeString(folder.resolve("x.out"), "old");

        publish(PER_ROW, block("key String, body String", "x.txt|one", "x|two", "y|"), new Note());

        assertThat(files()).isEqualTo(Map.of("x.out", "old", "x-1.out", "one", "x-2.out", "two", "y.out", ""));
    }

    @Test
    void takesNoFolderFromARow() {
        Processed processed =
                Rig.process(project(PER_ROW), block("key String, body String", "../x|", "..|", "a\\b|", "|", "fine|"));

        assertThat(Rig.delivered(processed, "out")).containsExactly("fine|");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void publishesOnceWhenKilledAroundTheNote(boolean noteKept) throws IOException {
        Block block = block("key String, body String", "x|one", "y|two");
        var store = new Note();
        var dying = new Note() {
            @Override
            public void write(String written) throws IOException {
                store.note = noteKept ? written : null;
                throw new IOException("killed");
            }
        };
        assertThatThrownBy(() -> publish(PER_ROW, block, dying)).hasMessage("killed");
        assertThat(files().keySet()).hasSize(2).allMatch(name -> name.startsWith("."));

        publish(PER_ROW, block, store);
        Files.delete(folder.resolve("x.out"));
        publish(PER_ROW, block, store);

        assertThat(files()).isEqualTo(Map.of("y.out", "two"));
    }
}
