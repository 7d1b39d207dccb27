package io.filebus.web.designer;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.ledger.Saved;
import io.filebus.operator.Graph;
import io.filebus.project.Connection;
import io.filebus.project.Documents;
import io.filebus.project.Operator;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import io.filebus.project.Trigger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DraftTest {
    private static final String BRANCHED = """
            {"parameters": [{"name": "ids", "type": "ArrayInteger", "default": [1, 2]}],
             "operators": [
               {"name": "in", "type": "inputFile", "connection": "inbox", "format": {"quote": ""},
                "columns": [{"name": "qty", "type": "Integer", "min": 1, "allowed": [1, 2]}]},
               {"name": "size", "type": "switch", "from": "in", "cases": [{"name": "big", "condition": "qty > 1"}]},
               {"name": "keep", "type": "outputBus", "from": "size.big"},
               {"name": "send", "type": "outputQueue", "from": "size.default", "queue": "${in.path}"}],
             "triggers": [{"type": "file", "operator": "in", "parameters": {"ids": [3]}}]}""";

    private final Project branched = Documents.read(BRANCHED, Project.class);
    private final Draft draft = new Draft(branched);
    private final List<Problem> problems = new ArrayList<>();

    private Project project() {
        return draft.root().read(Project.class, problems);
    }

    private Node operator(int index) {
        return draft.operators().get(index);
    }

    private boolean rename(Node node, String name) {
        String before = node.text("name");
        node.setText("name", name);
        return draft.followRename(node, before);
    }

    private List<String> wiring() {
        return project().operatorsOf(Operator.Step.class).stream()
                .map(step -> step.from() + ">" + step.name())
                .toList();
    }

    @Test
    void givesBackWhatItWasGiven() {
        assertThat(project()).isEqualTo(branched);
        assertThat(problems).isEmpty();
    }

    @Test
    void givesBackEveryExample() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("examples"))) {
            List<Path> examples = files.filter(
                            file -> file.getParent() != null && file.getParent().endsWith("projects"))
                    .toList();
            assertThat(examples).isNotEmpty();
            for (Path file : examples) {
                Project example = Documents.read(Files.readString(file), Project.class);
                assertThat(new Draft(example).root().read(Project.class, problems))
                        .isEqualTo(example);
            }
        }
        assertThat(problems).isEmpty();
    }

    @Test
    void carriesANewNameToAllThatUseIt() {
        assertThat(rename(operator(0), "orders")).isTrue();
        assertThat(rename(operator(1), "by size")).isTrue();
        assertThat(rename(operator(1).list("cases").getFirst(), "large")).isTrue();
        assertThat(wiring()).containsExactly("orders>by size", "by size.large>keep", "by size.default>send");
        assertThat(Graph.problems(project())).isEmpty();
        assertThat(rename(operator(1).list("cases").getFirst(), "default")).isFalse();
        assertThat(rename(operator(2), "send")).isFalse();
    }

    @Test
    void putsAStepInTheWayAndClosesTheGapThatItLeaves() {
        Node filter = draft.add("filter", operator(2));
        assertThat(wiring()).contains("size.big>filter", "filter>keep");
        draft.remove(filter);
        Node first = draft.add("distinct", operator(0));
        assertThat(wiring()).contains("in>distinct", "distinct>size");
        draft.remove(first);
        assertThat(project()).isEqualTo(branched);
    }

    @Test
    void namesWhatIsMissingOrNoNumberAndStillGivesAProject() {
        operator(0).setText("settleSeconds", "soon");
        operator(0).setText("parallel", "99999999999");
        Key.members(Operator.class).keySet().forEach(type -> draft.add(type, operator(0)));
        Key.members(Trigger.class).keySet().forEach(type -> draft.root().add("triggers", type));
        Project project = project();
        assertThat(problems)
                .extracting(Problem::field)
                .contains(
                        "operators[0].settleSeconds",
                        "operators[0].parallel",
                        "operators[8].columns[0].expression",
                        "triggers[2].expression");
        assertThat(Graph.problems(project)).isNotEmpty();
        assertThat(Graph.columns(project)).containsKey("in");
    }

    @Test
    void offersAnInputsPathToBeSetAndTheOnlyConnectionToBeUsed() {
        operator(0).setText("recognition", "parameter");
        Node site = draft.root().add("parameters", "");
        site.setText("name", "site");
        Node setting =
                draft.add("outputParameters", operator(0)).list("parameters").getFirst();
        Node listing = draft.add("inputFolder", null);
        var choices = new Choices(
                draft,
                project(),
                List.of(new Saved<>("inbox", 1, new Connection.Folder("in", null, null))),
                bus -> List.of());
        assertThat(choices.of(setting, setting.key("name"))).containsExactly("ids", "site", "in.path");
        assertThat(choices.of(listing, listing.key("connection"))).containsExactly("inbox", "${site}");
        choices.suggestConnection(listing);
        assertThat(listing.text("connection")).isEqualTo("inbox");
    }

    @Test
    void drawsEachOperatorOnceAndApartEvenOnACycle() {
        draft.add("filter", null).setText("from", "filter2");
        draft.add("filter", null).setText("from", "filter");
        var diagram = new Diagram(project(), List.of(new Problem("operators[1].name", "")), Map.of());
        assertThat(diagram.boxes())
                .hasSize(6)
                .extracting(box -> box.left() + "," + box.top())
                .doesNotHaveDuplicates();
        assertThat(diagram.boxes())
                .filteredOn(box -> box.problems() > 0)
                .extracting(Diagram.Box::name)
                .containsExactly("size");
    }
}
