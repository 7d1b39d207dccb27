package io.filebus.operator;

import static io.filebus.operator.Rig.block;
import static io.filebus.operator.Rig.delivered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.filebus.bus.Block;
import io.filebus.bus.Portion;
import io.filebus.bus.Reject;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformerTest {
    private static final String ENVELOPE = "line Integer, content String";

    private static Project project(String settings, String condition) {
        return Rig.of("{'name': 'split', 'type': 'transformer', 'from': 'in', " + settings + "},"
                + "{'name': 'f', 'type': 'filter', 'from': 'split', 'condition': '" + condition + "'},"
                + "{'name': 'out', 'type': 'outputBus', 'from': 'f'}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            'format': {'delimiter': ';'}, 'columns': [{'name': 'id', 'type': 'Integer'}, {'name': 't'}] => 7;"a;b" => x;c
            'format': {'type': 'fixed'}, 'columns': [{'name': 'id', 'type': 'Integer', 'width': 2}, {'name': 't', 'width': 3}] => 07a;b => xxccc
            'format': {'type': 'json'}, 'columns': [{'name': 'id', 'type': 'Integer'}, {'name': 't'}] => {"t": "a;b", "id": 7} => {"id": "x"}
            'format': {'type': 'xml', 'rowPath': '/r'}, 'columns': [{'name': 'id', 'type': 'Integer', 'source': '/r/@id'}, {'name': 't', 'source': '/r/t'}] => <r id="7"><t>a;b</t></r> => <r id="x"/>
            """)
    void splitsWithAnyTextLayout(String settings, String good, String bad) {
        Processed processed = Rig.process(project(settings, "true"), block(ENVELOPE, "1|" + bad, "2|" + good, "3|"));

        assertThat(delivered(processed, "out")).containsExactly("2|7|a;b", "3||");
        assertThat(processed.rejects()).extracting(Reject::line, Reject::column).containsExactly(tuple(2L, "id"));
    }

    @Test
    void matchesColumnsWithTheHeaderOfTheFile() {
        Project project =
                project("'keep': [], 'columns': [{'name': 'id', 'type': 'Integer'}, {'name': 'name'}]", "true");
        Block block = block(ENVELOPE, "2|Ann,7");
        Flow flow = Graph.of(project).flows().getFirst();

        try (var pipeline =
                Pipeline.open(flow, block.columns(), List.of("NAME,Id"), Parameters.bind(project, Map.of()))) {
            assertThat(delivered(pipeline.process(new Portion(block, List.of())), "out"))
                    .containsExactly("7|Ann");
        }
    }

    @Test
    void seesEachRowOnceWhenABadOneForcesASecondPass() {
        Project project =
                project("'keep': [], 'columns': [{'name': 'id', 'type': 'Integer', 'unique': true}]", "1 / id > 0");

        Processed processed = Rig.process(project, block(ENVELOPE, "1|1", "2|0", "3|2", "4|1"));

        assertThat(delivered(processed, "out")).containsExactly("1", "2");
        assertThat(processed.rejects()).extracting(Reject::line).containsExactly(3L, 5L);
    }

    @Test
    void knowsTheColumnsOfAnEnvelopeOnSave() {
        Project project = Rig.project("""
                {'operators': [{'name': 'in', 'type': 'inputFile', 'connection': 'c', 'emission': 'line'},
                  {'name': 'split', 'type': 'transformer', 'from': 'in', 'columns': [{'name': 'id', 'type': 'Integer'}]},
                  {'name': 'out', 'type': 'outputQueue', 'from': 'split', 'queue': 'q'}]}""");

        assertThat(Graph.columns(project).get("out"))
                .isEqualTo(block("file String, path String, line Integer, id Integer")
                        .columns());
    }
}
