package io.filebus.format.tree;

import io.filebus.layout.Column;
import io.filebus.layout.FormatType;
import io.filebus.layout.Limits;
import io.filebus.layout.NodePath;
import io.filebus.layout.NodePath.Condition;
import io.filebus.layout.NodePath.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a layout asks for. A column's value belongs to the level at which its path leaves the row path, and
 * goes on every row under that level.
 */
final class Plan {
    /** How a column takes a node that occurs once. */
    enum Form {
        SINGLE,
        LIST
    }

    /** A node that is on the row path, or that a column takes, or that leads to one. */
    static final class Node {
        final NodePath path;
        final Map<String, Node> children = new HashMap<>();
        final Level level;

        /** The node's step on the row path, where the top is 0; -1 off it. */
        final int step;

        Level.@Nullable Slot slot;
        boolean seen;

        /** On the row path, whether its predicates have let a node through. */
        boolean matched;

        /** The predicates on the nodes of this name. */
        @Nullable
        PredicateMatcher matcher;

        /** The children that predicates choose. */
        final List<Node> chosen = new ArrayList<>();

        /** Whether a path without a predicate goes through the node. */
        boolean wanted;

        /** Whether a predicate asks for the node's value. */
        boolean decides;

        /** The latest child that no column takes, in this occurrence of the node. */
        @Nullable
        String lastStray;

        /** Whether the slot takes all that is under the node, and not only its own text. */
        boolean takesAll;

        /** Whether the node has become JSON text. */
        boolean tookAll;

        /** The parser's own string for the name, which is the quickest to compare. */
        String name = "";

        private @Nullable Node lastChild;
        private @Nullable Node follower;

        Node(NodePath path, Level level, int step) {
            this.path = path;
            this.level = level;
            this.step = step;
        }

        private PredicateMatcher matcher() {
            matcher = matcher == null ? new PredicateMatcher() : matcher;
            return matcher;
        }

        /** The child of that name. Children mostly come in one order, so the follower of the last is tried first. */
        @Nullable
        Node child(String childName) {
            Node child = lastChild == null ? null : lastChild.follower;
            if (child == null || !childName.equals(child.name)) {
                child = children.get(childName);
                if (child == null) {
                    return null;
                }
                child.name = childName;
                if (lastChild != null) {
                    lastChild.follower = child;
                }
            }
            lastChild = child;
            return child;
        }

        /** Whether a node of that shape goes into the slot as JSON text. */
        boolean takesAsJson(Cursor.Shape shape) {
            return slot != null
                    && takesAll
                    && shape != Cursor.Shape.VALUE
                    && (shape != Cursor.Shape.TAGGED || slot.isList());
        }
    }

    /** The nodes from the top down to the row. */
    final List<Node> rowPath = new ArrayList<>();

    final List<Column> columns;

    /** The node of each column. */
    final List<Node> sources = new ArrayList<>();

    /** The path of each column, which may have predicates on the row path that its node's lacks. */
    final List<NodePath> paths = new ArrayList<>();

    final Level.Slot[] slots;

    /** For each column, the flags that its row must have for it to hold a value. Null if no column has any. */
    final Level.Slot @Nullable [][] guards;

    private final Map<List<Object>, Node> chosen = new HashMap<>();
    private final Map<List<Object>, Level.Slot> flags = new HashMap<>();
    private final Map<Node, List<Condition>> deciders = new HashMap<>();

    Plan(FormatType type, String rowPathText, List<Column> columns, Limits limits) {
        this.columns = columns;
        this.slots = new Level.Slot[columns.size()];
        for (Step step : NodePath.TOP.resolve(rowPathText, type).steps()) {
            addRowStep(step, limits);
        }
        columns.forEach(column -> paths.add(row().path.resolve(column.heading(), type)));
        List<NodePath> choosing = paths.stream().filter(NodePath::hasPredicate).toList();
        var flagged = new Level.Slot[columns.size()][];
        for (int column = 0; column < columns.size(); column++) {
            NodePath path = paths.get(column);
            List<Level.Slot> needed = new ArrayList<>();
            Node node = node(path, choosing.stream().anyMatch(other -> choosesUnder(other, path)), needed);
            if (node.slot == null) {
                boolean marked = NodePath.asksForList(columns.get(column).heading(), type);
                node.slot = node.level.newSlot(marked ? Form.LIST : Form.SINGLE);
            }
            slots[column] = node.slot;
            flagged[column] = needed.toArray(Level.Slot[]::new);
            sources.add(node);
        }
        this.guards = flags.isEmpty() ? null : flagged;
        for (Node node : sources) {
            node.takesAll = node.step < 0 || node.children.isEmpty();
        }
        deciders.forEach(Plan::addDeciders);
    }

    Node row() {
        return rowPath.getLast();
    }

    private void addRowStep(Step step, Limits limits) {
        NodePath path =
                rowPath.isEmpty() ? new NodePath(List.of(step)) : row().path.child(step);
        var node = new Node(path, new Level(limits), rowPath.size());
        if (!rowPath.isEmpty()) {
            row().children.put(step.name(), node);
        }
        if (!step.conditions().isEmpty()) {
            node.matcher().filter = addCase(rowPath.isEmpty() ? null : row(), node, step, node);
        }
        rowPath.add(node);
    }

    /** A node that becomes JSON text is walked without predicates, so those under it need a walk of their own. */
    private static boolean choosesUnder(NodePath inner, NodePath outer) {
        return outer.mayLeadTo(inner)
                && inner.steps().stream()
                        .skip(outer.steps().size())
                        .anyMatch(step -> !step.conditions().isEmpty());
    }

    /** A step stays on the row path unless its predicate excludes the row path's. One that asks for more needs a flag. */
    private Node node(NodePath path, boolean ownWalk, List<Level.Slot> needed) {
        Node node = rowPath.getFirst();
        guard(node, path.steps().getFirst(), needed);
        for (int at = 1; at < path.steps().size(); at++) {
            Step step = path.steps().get(at);
            Node named = child(node, step.name());
            boolean apart = ownWalk && at == path.steps().size() - 1;
            if (named.step >= 0 && !step.excludes(named.path.steps().getLast())) {
                guard(named, step, needed);
                node = named;
            } else if (step.conditions().isEmpty() && !apart) {
                named.wanted = true;
                node = named;
            } else {
                Node parent = node;
                node = chosen.computeIfAbsent(
                        List.of(named, Set.copyOf(step.conditions()), apart), key -> choose(parent, named, step));
            }
        }
        return node;
    }

    private static Node child(Node parent, String name) {
        return parent.children.computeIfAbsent(name, key -> new Node(parent.path.child(key), parent.level, -1));
    }

    private Node choose(Node parent, Node named, Step step) {
        var node = new Node(parent.path.child(step), parent.level, -1);
        parent.chosen.add(node);
        if (step.conditions().isEmpty()) {
            named.matcher().wholes.add(node);
        } else {
            addCase(parent, named, step, node).node = node;
        }
        return node;
    }

    private void guard(Node node, Step step, List<Level.Slot> needed) {
        if (!node.path.steps().getLast().conditions().containsAll(step.conditions())) {
            needed.add(flags.computeIfAbsent(List.of(node, step.conditions()), key -> {
                Level.Slot flag = node.level.newSlot(Form.SINGLE);
                addCase(null, node, step, node).flag = flag;
                return flag;
            }));
        }
    }

    private PredicateMatcher.Case addCase(@Nullable Node parent, Node named, Step step, Node taker) {
        if (parent != null && step.key() != null) {
            parent.children.putIfAbsent(step.key(), named);
        }
        deciders.computeIfAbsent(taker, key -> new ArrayList<>()).addAll(step.conditions());
        return named.matcher().add(step.conditions(), step.key());
    }

    /** What a predicate asks about is not left out, though no column takes it. */
    private static void addDeciders(Node taker, List<Condition> conditions) {
        for (Condition condition : conditions) {
            Node node = taker;
            for (String name : condition.names()) {
                node = child(node, name);
                node.wanted = true;
            }
            node.decides = true;
        }
    }
}
