package io.filebus.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphTest {
    private static final String TYPED = """
            {'name': 'in', 'type': 'inputFile', 'connection': 'inbox',
             'columns': [{'name': 'id', 'type': 'Integer'}, {'name': 'note', 'type': 'String'}]}""";
    private static final String PARAMETERS =
            "'parameters': [{'name': 'n', 'type': 'Integer'}, {'name': 'm', 'type': 'Integer'}]";

    private static Project project(String... operators) {
        return Rig.project("{" + PARAMETERS + ", 'operators': [" + String.join(", ", operators) + "]}");
    }

    private static String step(String type, String name, String from, String settings) {
        return "{'type': '%s', 'name': '%s', 'from': '%s'%s}"
                .formatted(type, name, from, settings.isEmpty() ? "" : ", " + settings);
    }

    private static String out(String from) {
        return step("outputBus", "out-" + from.replace('.', '-'), from, "");
    }

    private static String filter(String name, String from, String condition) {
        return step("filter", name, from, "'condition': '" + condition + "'");
    }

    private static String setter(String parameter, String from, String more) {
        return step(
                "outputParameters",
                "set-" + parameter,
                from,
                "'parameters': [{'name': '" + parameter + "', 'measure': 'max', 'column': 'id'" + more + "}]");
    }

    private static String sql(String name, String sql) {
        return "{'type': 'inputSql', 'name': '" + name + "', 'connection': 'db', 'sql': '" + sql + "'}";
    }

    private static List<String> problems(String... operators) {
        return Graph.problems(project(operators)).stream()
                .map(Problem::toString)
                .toList();
    }

    @Test
    void derivesEachBusFromTheOneBefore() {
        Project project = project(
                out("route.big"),
                step("switch", "route", "more", "'cases': [{'name': 'big', 'condition': 'half > n'}]"),
                step(
                        "computing",
                        "more",
                        "in",
                        "'columns': [{'name': 'half', 'expression': 'id / 2'}, {'name': 'id', 'expression': 'half', 'type': 'String'}], 'drop': ['note']"),
                TYPED);

        assertThat(Graph.of(project).flows().getFirst().steps())
                .extracting(Operator::name)
                .containsExactly("more", "route", "out-route-big");
        assertThat(Graph.columns(project).get("route.default"))
                .isEqualTo(Rig.block("id String, half Decimal").columns());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '§', textBlock = """
            outputTable;      'connection': '${db}', 'table': 't';                   connection: there is no parameter "db"
            outputTable;      'connection': 'db', 'table': 't_${n';                  table: has a ${ that is never closed
            outputTable;      'connection': 'db', 'table': 't_${n:yyyy}';            table: n is not a date
            outputTable;      'connection': 'db', 'table': 't', 'mode': 'upsert';    key: is required for upsert
            outputTable;      'connection': 'db', 'table': 't', 'key': ['ID'];       key[0]: there is no column "ID"
            outputTable;      'connection': 'db', 'table': 't', 'zone': 'Mars';      zone: expected a time zone
            outputQueue;      'queue': 'q', 'column': 'body';                        column: there is no column "body"
            outputParameters; 'parameters': [{'name': 'x', 'column': 'id'}];         parameters[0].name: there is no parameter "x"
            outputParameters; 'parameters': [{'name': 'n', 'measure': 'sum', 'column': 'note'}]; parameters[0].column: expected a column of numbers
            outputFile;       'connection': 'out', 'fileName': 'a.dat';              format.type: is required
            outputFile;       'connection': 'out', 'fileName': '${day}.csv';         fileName: there is no parameter "day"
            outputFile;       'connection': 'out', 'fileName': 'a', 'format': {'type': 'fixed'}; columns:
            """)
    void namesTheFieldAtFault(String type, String settings, String problem) {
        assertThat(problems(TYPED, step(type, "x", "in", settings)))
                .singleElement()
                .asString()
                .startsWith("operators[1]." + problem);
    }

    @Test
    void findsWhatIsNotJoinedUp() {
        assertThat(problems(
                        TYPED,
                        out("nowhere"),
                        filter("a", "b", "true"),
                        filter("b", "a", "true"),
                        filter("a", "in", "true")))
                .extracting(problem -> problem.substring(0, problem.indexOf(':') + 12))
                .containsExactlyInAnyOrder(
                        "operators[0]: every path",
                        "operators[1].from: there is n",
                        "operators[2].from: makes a cy",
                        "operators[3].from: makes a cy",
                        "operators[4].name: another op");
        assertThatThrownBy(() -> Graph.of(project()))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("needs an input");
    }

    @Test
    void showsWhatAChangedColumnBreaks() {
        Project project = project(TYPED.replace("Integer", "Date"), filter("f", "in", "id > 3"), out("f"));

        assertThat(Graph.problems(project)).extracting(Problem::field).containsExactly("operators[1].condition");
        assertThat(Graph.columns(project)).containsOnlyKeys("in");
    }

    @Test
    void checksNamesWhereOnlyTypesAreLeftToDetection() {
        String untyped = TYPED.replace(", 'type': 'Integer'", "");

        assertThat(problems(untyped, filter("f", "in", "id > n"), out("f"))).isEmpty();
        assertThat(problems(untyped, filter("f", "in", "di > n"), out("f")))
                .singleElement()
                .asString()
                .contains("\"di\"");
    }

    @Test
    void checksParametersTriggersAndInputs() {
        Project project = Rig.project("""
                {'parameters': [{'name': 'a b', 'type': 'String'}, {'name': 'n', 'type': 'Integer', 'default': 1.5}],
                 'operators': [{'name': 'in', 'type': 'inputFile', 'connection': 'c', 'format': {'encoding': 'no-such'},
                                'checks': [{'measure': 'sum', 'footerField': 1}]},
                               {'name': 'out', 'type': 'outputBus', 'from': 'in'}],
                 'triggers': [{'type': 'file', 'operator': 'out', 'parameters': {'n': 'x'}}]}""");

        assertThat(Graph.problems(project))
                .extracting(Problem::field)
                .containsExactlyInAnyOrder(
                        "parameters[0].name",
                        "parameters[1].default",
                        "operators[0].format.encoding",
                        "operators[0].checks[0].column",
                        "triggers[0].operator",
                        "triggers[0].parameters.n");
    }

    @Test
    void runsAnInputAfterTheOneThatSetsItsParameter() {
        Graph graph = Graph.of(project(sql("late", "SELECT :n, :in.files"), out("late"), TYPED, setter("n", "in", "")));

        assertThat(graph.flows()).extracting(flow -> flow.input().name()).containsExactly("in", "late");
        assertThat(problems(sql("a", "SELECT :n"), setter("m", "a", ""), sql("b", "SELECT :m"), setter("n", "b", "")))
                .singleElement()
                .asString()
                .contains("cycle");
    }

    @Test
    void readsAWatermarkBeforeItIsSet() {
        Flow flow = Graph.of(project(
                        sql("q", "SELECT id FROM t WHERE id > :n"), out("q"), setter("n", "q", ", 'keep': true")))
                .flows()
                .getFirst();

        assertThat(flow.preliminaries()).isEmpty();
        assertThat(flow.keptParameters()).containsExactly("n");
        assertThat(problems(TYPED, filter("new", "in", "id > n"), out("new"), setter("n", "in", ", 'keep': true")))
                .singleElement()
                .asString()
                .contains("one value before");
    }

    @Test
    void passesOverAnInputOnceForEachParameterThatItsOwnRowsSet() {
        Flow flow = Graph.of(project(
                        TYPED,
                        filter("top", "in", "id == m"),
                        out("top"),
                        setter("m", "rest", ""),
                        filter("rest", "in", "id < n"),
                        setter("n", "in", "")))
                .flows()
                .getFirst();

        assertThat(flow.preliminaries())
                .extracting(early -> early.steps().stream().map(Operator::name).toList())
                .containsExactly(List.of("set-n"), List.of("rest", "set-m"));
    }

    @Test
    void knowsWhichColumnsAreRead() {
        String narrow =
                step("outputTable", "t", "f", "'connection': 'db', 'table': 't', 'columns': ['id'], 'mode': 'replace'");
        Flow flow = Graph.of(project(TYPED, filter("f", "in", "true"), narrow))
                .flows()
                .getFirst();

        assertThat(flow.usedColumns()).containsExactly("id");

        assertThat(Graph.of(project(TYPED, filter("f", "in", "true"), narrow, out("f")))
                        .flows()
                        .getFirst()
                        .usedColumns())
                .isNull();
    }

    @Test
    void aLargestShrinkIsAShareAndOnlyForReplace() {
        String table = "'connection': 'db', 'table': 't', 'mode': '%s', 'maxShrink': %s";
        for (String share : List.of("0", "0.5", "1.0")) {
            assertThat(problems(TYPED, step("outputTable", "t", "in", table.formatted("replace", share))))
                    .isEmpty();
        }
        for (String share : List.of("-0.1", "1.01")) {
            assertThat(problems(TYPED, step("outputTable", "t", "in", table.formatted("replace", share))))
                    .containsExactly(
                            "operators[1].maxShrink: expected a share from 0 to 1, such as 0.5, found " + share);
        }
        assertThat(problems(TYPED, step("outputTable", "t", "in", table.formatted("append", "1"))))
                .containsExactly("operators[1].maxShrink: is only for the mode replace");
    }
}
