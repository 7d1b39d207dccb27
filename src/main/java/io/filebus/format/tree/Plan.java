package io.filebus.format.tree;

import io.filebus.layout.Column;
import io.filebus.layout.FormatType;
import io.filebus.layout.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

        /** The latest child that no column takes, in this occurrence of the node. */
        @Nullable
        String lastStray;

        /** Whether the slot takes all that is under the node, and not only its own text. */
        boolean takesAll;

        /** The parser's own string for the name, which is the quickest to compare. */
        private String name = "";

        private @Nullable Node lastChild;
        private @Nullable Node follower;

        Node(NodePath path, Level level, int step) {
            this.path = path;
            this.level = level;
            this.step = step;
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

    final Level.Slot[] slots;

    Plan(FormatType type, String rowPathText, List<Column> columns, Limits limits) {
        this.columns = columns;
        this.slots = new Level.Slot[columns.size()];
        rowPath.add(new Node(NodePath.TOP, new Level(limits), 0));
        for (String name : NodePath.TOP.resolve(rowPathText, type).names()) {
            var node = new Node(row().path.child(name), new Level(limits), rowPath.size());
            row().children.put(name, node);
            rowPath.add(node);
        }
        for (Column column : columns) {
            String source = column.heading();
            Node node = node(row().path.resolve(source, type));
            if (node.slot == null) {
                boolean marked = type == FormatType.XML && source.endsWith(NodePath.LIST_MARK);
                node.slot = node.level.newSlot(marked ? Form.LIST : Form.SINGLE);
            }
            slots[sources.size()] = node.slot;
            sources.add(node);
        }
        for (Node node : sources) {
            node.takesAll = node.step < 0 || node.children.isEmpty();
        }
    }

    Node row() {
        return rowPath.getLast();
    }

    private Node node(NodePath path) {
        Node node = rowPath.getFirst();
        for (String name : path.names()) {
            Node parent = node;
            node = parent.children.computeIfAbsent(name, key -> new Node(parent.path.child(key), parent.level, -1));
        }
        return node;
    }
}
