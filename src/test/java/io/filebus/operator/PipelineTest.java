package io.filebus.operator;

import static io.filebus.operator.Rig.block;
import static io.filebus.operator.Rig.delivered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.Block;
import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.database.LoadId;
import io.filebus.project.Documents;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PipelineTest {
    /** A row whose n is 0 is bad, but only on the way to the second output. */
    private static final String HEADS_AND_LINES = """
            {'name': 'once', 'type': 'distinct', 'from': 'in', 'key': ['id']},
            {'name': 'share', 'type': 'computing', 'from': 'once', 'columns': [{'name': 'part', 'expression': '1 / n'}], 'drop': ['part']},
            {'name': 'lines', 'type': 'outputBus', 'from': 'in'}, {'name': 'heads', 'type': 'outputBus', 'from': 'share'}""";

    @Test
    void sendsABadRowToNoOutput() {
        Block block = block("id Integer, n Integer", "1|0", "1|5", "1|0", "2|7");
        var unreadable = new Reject("a.csv", 9, null, "x", "unreadable", Map.of());
        try (Pipeline pipeline = Rig.apart(Rig.of(HEADS_AND_LINES), block)) {
            Processed processed = pipeline.process(new Portion(block, List.of(unreadable)));

            assertThat(delivered(processed, "lines")).containsExactly("1|5", "1|0", "2|7");
            assertThat(delivered(processed, "heads")).containsExactly("1|5", "2|7");
            assertThat(processed.accepted()).isEqualTo(3);
            assertThat(processed.rejects())
                    .containsExactly(
                            new Reject(
                                    "a.csv",
                                    2,
                                    "part",
                                    "1,0",
                                    "share: division by zero",
                                    Map.of("id", "1", "n", "0"),
                                    0,
                                    true),
                            unreadable);
            assertThat(pipeline.counts())
                    .isEqualTo(Map.of("in", 3L, "once", 2L, "share", 2L, "lines", 3L, "heads", 2L));
        }
    }

    @Property(tries = 60, seed = "1")
    void givesWhatTakingRowsOneByOneWould(
            @ForAll @Size(max = 80) List<@IntRange(max = 39) Integer> seeds,
            @ForAll @IntRange(min = 1, max = 50) int blockSize) {
        List<String> rows = seeds.stream()
                .map(seed -> seed / 8 + "|" + (seed % 8 == 7 ? 1 : 0))
                .toList();
        Set<Character> seen = new HashSet<>();
        List<String> expected = rows.stream()
                .filter(row -> seen.contains(row.charAt(0)) || (row.endsWith("1") && seen.add(row.charAt(0))))
                .toList();
        Block all = block("id Integer, n Integer", rows.toArray(String[]::new));
        List<String> lines = new ArrayList<>();
        List<String> heads = new ArrayList<>();
        int accounted = 0;

        try (Pipeline pipeline = Rig.apart(Rig.of(HEADS_AND_LINES), all)) {
            for (int from = 0; from < all.size(); from += blockSize) {
                Processed processed = pipeline.process(
                        new Portion(all.slice(from, Math.min(all.size(), from + blockSize)), List.of()));
                lines.addAll(delivered(processed, "lines"));
                heads.addAll(delivered(processed, "heads"));
                accounted += processed.accepted() + processed.rejects().size();
            }
        }

        assertThat(lines).isEqualTo(expected);
        assertThat(heads)
                .isEqualTo(expected.stream()
                        .filter(row -> row.endsWith("1"))
                        .distinct()
                        .toList());
        assertThat(accounted).isEqualTo(rows.size());
    }

    @Test
    void tellsKeysApartByValue() {
        Project project = Rig.of(
                "{'name': 'd', 'type': 'distinct', 'from': 'in'}, {'name': 'out', 'type': 'outputBus', 'from': 'd'}");

        Processed processed = Rig.process(
                project, block("a String, b String, n Decimal", "ab|c|1.0", "a|bc|1", "ab|c|1.00", "||", "-||", "||"));

        assertThat(delivered(processed, "out")).containsExactly("ab|c|1.0", "a|bc|1", "||", "-||");
    }

    @Test
    void sendsEachRowDownTheFirstCaseThatFits() {
        Project project = Rig.of("""
                {'name': 'known', 'type': 'filter', 'from': 'in', 'condition': 'n != 4'},
                {'name': 's', 'type': 'switch', 'from': 'known', 'cases': [{'name': 'big', 'condition': 'n > 9'}, {'name': 'some', 'condition': 'n > 0'}]},
                {'name': 'a', 'type': 'outputBus', 'from': 's.big'}, {'name': 'b', 'type': 'outputBus', 'from': 's.some'},
                {'name': 'c', 'type': 'outputBus', 'from': 's.default'}""");

        Processed processed = Rig.process(project, block("n Integer", "10", "4", "", "1", "0"));

        assertThat(Stream.of("a", "b", "c").map(output -> delivered(processed, output)))
                .containsExactly(List.of("10"), List.of("1"), List.of("", "0"));
        assertThat(processed.deliveries().get(1).block().line(0)).isEqualTo(5);
        assertThat(processed.accepted()).isEqualTo(5);
    }

    @Test
    void refusesAFileThatLacksAColumnOnlyKnownAtRunTime() {
        Project project = Rig.of(
                "{'name': 'f', 'type': 'filter', 'from': 'in', 'condition': 'n > 1'}, {'name': 'out', 'type': 'outputBus', 'from': 'f'}");

        assertThatThrownBy(() -> Rig.apart(project, block("m Integer")))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("\"n\"");
    }

    @Test
    void setsParametersFromAcceptedRowsAlone() {
        Project project = Rig.project("""
                {'parameters': [{'name': 'rows', 'type': 'Integer'}, {'name': 'total', 'type': 'Decimal'}, {'name': 'first', 'type': 'DateTime'},
                                {'name': 'n', 'type': 'String'}],
                 'operators': [{'name': 'in', 'type': 'inputFile', 'connection': 'c'},
                  {'name': 'set', 'type': 'outputParameters', 'from': 'in', 'parameters': [{'name': 'rows', 'measure': 'count'},
                   {'name': 'total', 'measure': 'sum', 'column': 'n'}, {'name': 'first', 'measure': 'min', 'column': 'day'}, {'name': 'n'}]},
                  {'name': 'f', 'type': 'filter', 'from': 'in', 'condition': '1 / line() > 0 && 1 / (line() - 3) != 0'},
                  {'name': 'out', 'type': 'outputBus', 'from': 'f'}]}""");
        Block block = block("n Decimal, day Date", "0.1|2026-02-01", "50|2020-01-01", "0.2|2026-01-05", "|");
        try (Pipeline pipeline = Rig.apart(project, block)) {
            assertThat(pipeline.finish()).hasToString("{rows=0, total=0}");

            pipeline.process(new Portion(block, List.of()));

            assertThat(pipeline.finish()).hasToString("{rows=3, total=0.3, first=\"2026-01-05T00:00:00\", n=\"0.2\"}");
            JsonObject next = Documents.parse("{\"rows\": 2, \"total\": 1.5, \"first\": \"2026-06-01\", \"n\": \"1\"}")
                    .asJsonObject();
            assertThat(Graph.of(project).flows().getFirst().together(List.of(pipeline.finish(), next)))
                    .hasToString("{rows=5, total=1.8, first=\"2026-01-05T00:00:00\", n=\"1\"}");
        }
    }

    @Test
    void givesParametersAsARow() throws Exception {
        Project project = Rig.project("""
                {'parameters': [{'name': 'id', 'type': 'Integer', 'default': 23}, {'name': 'tags', 'type': 'ArrayString', 'default': ['a']}],
                 'operators': [{'name': 'in', 'type': 'inputParameters'}, {'name': 'out', 'type': 'outputBus', 'from': 'in'}]}""");

        try (InputRows input = Inputs.open(project.operators().getFirst(), Parameters.bind(project, Map.of()), null)) {
            assertThat(input.columns()).isEqualTo(Graph.columns(project).get("in"));
            assertThat(Rig.rows(input.next().block())).containsExactly("23|[\"a\"]");
            assertThat(input.next()).isNull();
        }
    }

    @Test
    void makesAMessageOfEachRow() {
        Block block = block("n Decimal, data Blob", "1.50|AAE=", "|");
        LoadId load = Rig.newLoad();

        var rows = QueueOutput.messages(new OutputQueue("q", "in", "orders", null, null), block, load, 7);
        var blobs = QueueOutput.messages(new OutputQueue("b", "in", "orders", null, "data"), block, load, 7);

        assertThat(rows)
                .extracting(QueueOutput.Message::body)
                .containsExactly(
                        new QueueOutput.Text("{\"n\":1.50,\"data\":\"AAE=\"}"),
                        new QueueOutput.Text("{\"n\":null,\"data\":null}"));
        assertThat(rows.getLast().id()).isEqualTo(load.id() + ":q:8");
        assertThat(rows.getLast().properties())
                .containsEntry("filebusFile", "a.csv")
                .containsEntry("filebusLine", 3L);
        assertThat(((QueueOutput.Bytes) blobs.getFirst().body()).bytes()).containsExactly(0, 1);
    }
}
