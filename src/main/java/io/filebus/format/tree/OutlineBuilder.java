package io.filebus.format.tree;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.RefusedException;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.NodePath;
import io.filebus.layout.NodePath.Condition;
import io.filebus.layout.NodePath.Step;
import io.filebus.layout.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Merges a layout's paths into the tree of an {@link Outline}, and refuses those that cannot be written together. */
final class OutlineBuilder {
    private static final String USUAL_XML_ROWS = "/rows/row";

    /** An {@link Outline.Node} while paths are being added. */
    private static final class Node {
        final NodePath path;
        final List<Node> children = new ArrayList<>();
        final Map<String, List<Node>> byName = new HashMap<>();
        final List<Integer> columns = new ArrayList<>();
        int column = -1;
        int level = -1;
        boolean decides;

        @Nullable
        String constant;

        Node(NodePath path) {
            this.path = path;
        }

        Step step() {
            return path.steps().getLast();
        }

        String name() {
            return step().name();
        }

        boolean hasPredicate() {
            return !step().conditions().isEmpty();
        }

        boolean holdsValue() {
            return column >= 0 || constant != null;
        }

        Outline.Node build() {
            return new Outline.Node(
                    path,
                    name(),
                    level,
                    hasPredicate(),
                    decides,
                    column,
                    constant,
                    List.copyOf(columns),
                    children.stream().map(Node::build).toList());
        }
    }

    private final List<Node> levels = new ArrayList<>();
    private final List<Column> columns;
    private final boolean ofElements;

    OutlineBuilder(Format format, List<Column> columns) {
        FormatType type = requireNonNull(format.type());
        this.columns = columns;
        this.ofElements = type.has(Trait.ELEMENTS);
        NodePath rowPath =
                NodePath.TOP.resolve(requireNonNullElse(format.rowPath(), ofElements ? USUAL_XML_ROWS : "/"), type);
        for (int at = 0; at < rowPath.steps().size(); at++) {
            var node = new Node(new NodePath(rowPath.steps().subList(0, at + 1)));
            node.level = at;
            levels.add(node);
            addConstants(node);
        }
        if (ofElements && (levels.size() < 3 || rowPath.names().stream().anyMatch(name -> name.startsWith("@")))) {
            throw new RefusedException("The row path " + rowPath + " must name the root element and an element for each"
                    + " row, as " + USUAL_XML_ROWS + " does.");
        }
        for (int column = 0; column < columns.size(); column++) {
            String heading = columns.get(column).heading();
            if (NodePath.asksForList(heading, type)) {
                throw refusal(column, "a list cannot be written from one value. Remove the [] from its path");
            }
            place(column, rowPath.resolve(heading, type));
        }
        for (int at = 1; at < levels.size(); at++) {
            link(levels.get(at));
        }
        check(levels.getFirst());
    }

    Outline.Node top() {
        return levels.getFirst().build();
    }

    private void place(int column, NodePath path) {
        List<Step> steps = path.steps();
        int at = 0;
        for (;
                at < Math.min(steps.size(), levels.size())
                        && !steps.get(at).excludes(levels.get(at).step());
                at++) {
            if (!levels.get(at).step().conditions().containsAll(steps.get(at).conditions())) {
                throw refusal(column, "its predicate on " + levels.get(at).path + " must be in rowPath too");
            }
            link(levels.get(at));
        }
        if (at == 0 || (ofElements && at == 1)) {
            throw refusal(
                    column,
                    "its path is outside " + levels.get(at).path + ". Set rowPath to the node that makes a row");
        }
        Node node = levels.get(at - 1);
        node.columns.add(column);
        for (; at < steps.size(); at++) {
            node = child(node, at == steps.size() - 1 ? distinct(node, steps.get(at), column) : steps.get(at));
            node.columns.add(column);
        }
        if (node.holdsValue()) {
            throw refusal(column, node.path + " has another value already");
        }
        node.column = column;
    }

    /** Two headings may come to one name of an element, as "net price" and "net/price" do. */
    private Step distinct(Node parent, Step step, int column) {
        Step free = step;
        for (int number = 2; ofElements && step.conditions().isEmpty() && isTaken(parent, free, column); number++) {
            free = Step.of(step.name() + "_" + number);
        }
        return free;
    }

    private boolean isTaken(Node parent, Step step, int column) {
        return parent.byName.getOrDefault(step.name(), List.of()).stream()
                .anyMatch(node -> node.column >= 0
                        && !node.hasPredicate()
                        && (step.name().contains("_")
                                || columns.get(node.column)
                                        .heading()
                                        .equals(columns.get(column).heading())));
    }

    /** A step of the row path stands among its parent's children where its first column does. */
    private void link(Node step) {
        Node parent = step.level == 0 ? null : levels.get(step.level - 1);
        if (parent != null
                && !parent.byName.getOrDefault(step.name(), List.of()).contains(step)) {
            add(parent, step);
        }
    }

    private Node child(Node parent, Step step) {
        for (Node known : parent.byName.getOrDefault(step.name(), List.of())) {
            if (known.level < 0 && known.step().conditions().equals(step.conditions())) {
                return known;
            }
        }
        var node = new Node(parent.path.child(step));
        add(parent, node);
        addConstants(node);
        return node;
    }

    private void add(Node parent, Node node) {
        List<Node> sameName = parent.byName.computeIfAbsent(node.name(), unused -> new ArrayList<>());
        for (Node other : sameName) {
            if (!other.step().excludes(node.step()) || (!ofElements && (other.level >= 0 || node.level >= 0))) {
                throw new RefusedException("The paths " + other.path + " and " + node.path
                        + " cannot both be written, as they could not be told apart.");
            }
        }
        // The items of one JSON list stand together.
        int at = ofElements || sameName.isEmpty()
                ? parent.children.size()
                : parent.children.indexOf(sameName.getLast()) + 1;
        parent.children.add(at, node);
        sameName.add(node);
    }

    private void addConstants(Node chosen) {
        for (Condition condition : chosen.step().conditions()) {
            Node node = chosen;
            for (String name : condition.names()) {
                node = child(node, Step.of(name));
                node.decides = true;
            }
            if (node.constant != null && !node.constant.equals(condition.value())) {
                throw new RefusedException("The path " + chosen.path + " asks for two values in one place.");
            }
            node.constant = condition.value();
        }
    }

    private void check(Node node) {
        boolean isAttribute = ofElements && node.name().startsWith("@");
        for (Node child : node.children) {
            if (isAttribute
                    || (node.holdsValue() && !(ofElements && child.name().startsWith("@")))) {
                throw new RefusedException(
                        node.path + " cannot hold both a value and " + child.path + ". Change one of the two paths.");
            }
            check(child);
        }
        if (ofElements
                && (node.name().equals("@xmlns")
                        || node.name().equals(Cursor.TEXT)
                        || (isAttribute && node.hasPredicate()))) {
            throw new RefusedException(node.path + " cannot be written. Change that path.");
        }
    }

    private RefusedException refusal(int column, String reason) {
        return new RefusedException(
                "The column \"" + columns.get(column).name() + "\" cannot be written: " + reason + ".");
    }
}
