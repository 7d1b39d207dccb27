package io.filebus.web.designer;

import io.filebus.layout.Column;
import io.filebus.operator.Graph;
import io.filebus.project.Operator;
import io.filebus.project.Project;
import io.filebus.project.Switch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A project while it is edited, and the edits that touch more than one of its parts. */
final class Draft {
    private static final String OPERATORS = "operators";

    private final Node root;

    Draft(Project project) {
        root = Node.of(project);
    }

    Node root() {
        return root;
    }

    List<Node> operators() {
        return root.list(OPERATORS);
    }

    static boolean isInput(Class<?> type) {
        return !Operator.Step.class.isAssignableFrom(type);
    }

    static boolean isOutput(Class<?> type) {
        return Operator.Output.class.isAssignableFrom(type);
    }

    static List<String> buses(Node operator) {
        // An input has one bus, and reading all its columns to learn that would be slow.
        return isInput(operator.type())
                ? List.of(operator.text("name"))
                : Graph.buses(operator.read(Operator.class, new ArrayList<>()));
    }

    /** The operator that a step reads from. */
    Optional<Node> feeder(Node operator) {
        return isInput(operator.type())
                ? Optional.empty()
                : operators().stream()
                        .filter(other -> buses(other).contains(operator.text("from")))
                        .findFirst();
    }

    /** The operator, its feeder and so on, each once. */
    List<Node> lineage(Node operator) {
        List<Node> way = new ArrayList<>();
        for (Node next = operator;
                next != null && !way.contains(next);
                next = feeder(next).orElse(null)) {
            way.add(next);
        }
        return way;
    }

    /** Adds an operator on the first free bus of another, or on the bus into an output. A step goes in before what read there. */
    Node add(String type, @Nullable Node at) {
        Node added = root.add(OPERATORS, type);
        String stem = Wording.of("name." + type).label().toLowerCase(Locale.ROOT);
        added.setText(
                "name",
                Stream.iterate(1, number -> number + 1)
                        .map(number -> number == 1 ? stem : stem + number)
                        .filter(name -> !isTaken(name, added))
                        .findFirst()
                        .orElseThrow());
        added.keys().stream()
                .filter(key -> key.required() && key.shape() == Key.Shape.RECORDS && key.type() != Column.class)
                .forEach(key -> added.add(key.name(), ""));
        if (added.type() == Switch.class) {
            added.list("cases").getFirst().setText("name", "case1");
        }
        if (at == null || isInput(added.type())) {
            return added;
        }
        List<String> buses = isOutput(at.type()) ? List.of(at.text("from")) : buses(at);
        String bus = buses.stream()
                .filter(each -> readers(each).isEmpty())
                .findFirst()
                .orElse(buses.getFirst());
        if (!isOutput(added.type())) {
            (isOutput(at.type()) ? List.of(at) : readers(bus))
                    .forEach(reader -> reader.setText("from", buses(added).getFirst()));
        }
        added.setText("from", bus);
        return added;
    }

    /** Those that read from a removed step then read from its feeder. */
    void remove(Node operator) {
        List<Node> readers =
                buses(operator).stream().flatMap(bus -> readers(bus).stream()).toList();
        operators().remove(operator);
        readers.forEach(reader -> reader.setText("from", operator.text("from")));
    }

    /** Carries a new name of an operator or of a switch's case to all that use it. Returns false if it is empty or taken. */
    boolean followRename(Node node, String before) {
        String name = node.text("name");
        Node parent = Objects.requireNonNull(node.parent());
        if (node.type() == Switch.Case.class) {
            boolean free =
                    !name.isEmpty() && Collections.frequency(buses(parent), parent.text("name") + "." + name) == 1;
            if (free) {
                readers(parent.text("name") + "." + before)
                        .forEach(reader -> reader.setText("from", parent.text("name") + "." + name));
            }
            return free;
        }
        if (name.isEmpty() || isTaken(name, node)) {
            return false;
        }
        for (String bus : buses(node)) {
            readers(before + bus.substring(name.length())).forEach(reader -> reader.setText("from", bus));
        }
        root.nodes()
                .filter(part -> part.text("operator").equals(before))
                .forEach(part -> part.setText("operator", name));
        root.rewrite(text -> text.replace("${" + before + ".", "${" + name + "."));
        return true;
    }

    private boolean isTaken(String name, Node asker) {
        return operators().stream()
                .anyMatch(other -> other != asker && other.text("name").equals(name));
    }

    private List<Node> readers(String bus) {
        return operators().stream()
                .filter(operator -> operator.text("from").equals(bus))
                .toList();
    }
}
