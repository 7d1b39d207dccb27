package io.filebus.format.tree;

import io.filebus.bus.RefusedException;
import io.filebus.bus.Vector;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.NodePath;
import io.filebus.layout.NodePath.Step;
import io.filebus.layout.Trait;
import io.filebus.layout.XmlNames;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes that a layout's paths ask to be written, such that the same paths read the values back. Immutable. */
public final class Outline {
    /**
     * A node to be written.
     *
     * @param level its step on the row path, where the top is 0; -1 off it
     * @param decides whether it is, or leads to, what the predicate of a node above it asks about
     * @param column the column whose value it holds, or -1
     * @param constant the value that a predicate gives it
     * @param columns those in and under it, but not further down the row path
     * @param children in the order of the columns
     */
    public record Node(
            NodePath path,
            String name,
            int level,
            boolean hasPredicate,
            boolean decides,
            int column,
            @Nullable String constant,
            List<Integer> columns,
            List<Node> children) {
        /** Whether any of its columns has a value. */
        public boolean hasValues(Vector[] vectors, int row) {
            for (int at = 0; at < columns.size(); at++) {
                if (!vectors[columns.get(at)].isNull(row)) {
                    return true;
                }
            }
            return false;
        }

        /** Itself, and the steps of the row path under it. */
        private Stream<Node> rowPath() {
            return Stream.concat(
                    Stream.of(this),
                    children.stream().filter(child -> child.level >= 0).flatMap(Node::rowPath));
        }
    }

    private final List<Node> levels;
    private final boolean ofElements;

    /** Paths that cannot be written together are a {@link RefusedException}. */
    public Outline(Format format, List<Column> columns) {
        this.levels = new OutlineBuilder(format, columns).top().rowPath().toList();
        this.ofElements = format.has(Trait.ELEMENTS);
    }

    /** The source that writes a column under its own name, whatever a path would make of that. */
    public static String sourceOfName(String name, Format format) {
        return Step.of(format.has(Trait.ELEMENTS) ? XmlNames.legal(name.replaceFirst("^[@#]", "_")) : name)
                .toString();
    }

    /** The nodes from the top down to the row. */
    public List<Node> levels() {
        return levels;
    }

    /** Whether a step of the row path can occur several times in its parent. */
    public boolean repeats(int level) {
        Node node = levels.get(level);
        boolean hasColumns = !node.columns().isEmpty();
        return level == levels.size() - 1 || (ofElements ? level > 1 && hasColumns : hasColumns || node.hasPredicate());
    }
}
