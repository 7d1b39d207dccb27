package io.filebus.detect;

import io.filebus.format.Source;
import io.filebus.format.json.JsonCursor;
import io.filebus.format.tree.Cursor;
import io.filebus.format.tree.Cursor.Shape;
import io.filebus.format.tree.NodePath;
import io.filebus.format.xml.XmlCursor;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of an XML or JSON file, standing for all that have its path. The top node is the structure of the file. */
public final class Structure {
    private static final long SAMPLE_NODES = 2_000_000;
    private static final int MOST_PATHS = 100_000;
    private static final int EXAMPLE_LENGTH = 60;

    private final @Nullable Structure parent;
    private final String name;
    private final Map<String, Structure> children = new LinkedHashMap<>();
    private @Nullable String example;
    private long count;
    private long values;
    private long size;
    private long lastParent;
    private boolean repeats;
    private boolean isTuple;
    private boolean overflows;
    private boolean isPartial;

    private Structure(@Nullable Structure parent, String name) {
        this.parent = parent;
        this.name = name;
    }

    /** The structure of the file's start. The format must have its type and encoding. */
    public static Structure ofSample(Source source, Format format) throws IOException {
        return scan(source, format, SAMPLE_NODES);
    }

    static Structure ofWhole(Source source, Format format) throws IOException {
        return scan(source, format, Long.MAX_VALUE);
    }

    private static Structure scan(Source source, Format format, long nodes) throws IOException {
        var top = new Structure(null, "");
        try (Cursor cursor =
                format.type() == FormatType.XML ? XmlCursor.open(source, format) : JsonCursor.open(source, format)) {
            var scan = new Scan(cursor, format.type() == FormatType.XML, nodes);
            for (boolean more = true; more && scan.left > 0; ) {
                try {
                    more = cursor.nextDocument();
                    if (more) {
                        scan.visit(top);
                    }
                } catch (Cursor.BadLine bad) {
                    // Reading reports the line as a bad row.
                }
            }
            top.isPartial = scan.left <= 0;
        }
        top.repeats |= top.count > 1;
        top.sum();
        return top;
    }

    /** On the top node, whether the file goes on beyond the sample. */
    public boolean isPartial() {
        return isPartial;
    }

    /** The element's or key's name; {@code @} and the name for an attribute; "" for the top. */
    public String name() {
        return name;
    }

    /** The path, whose text is what {@code rowPath} and a column's {@code source} take. */
    public NodePath path() {
        List<String> names = new ArrayList<>();
        for (Structure node = this; node.parent != null; node = node.parent) {
            names.add(node.name);
        }
        return new NodePath(List.copyOf(names.reversed()));
    }

    /** In the order of their first appearance. */
    public List<Structure> children() {
        return List.copyOf(children.values());
    }

    /** How often the node occurred, counting each item of a list. */
    public long count() {
        return count;
    }

    /** Whether the node is a list, or occurs more than once in one parent. */
    public boolean repeats() {
        return repeats;
    }

    /** The start of the node's first value, or null if it never has one of its own. */
    public @Nullable String example() {
        return example;
    }

    @Nullable
    Structure parent() {
        return parent;
    }

    @Nullable
    Structure find(NodePath path) {
        Structure node = this;
        for (String step : path.names()) {
            node = node == null ? null : node.children.get(step);
        }
        return node;
    }

    /** The children that are not attributes. */
    List<Structure> elements() {
        return children.values().stream()
                .filter(child -> !child.name.startsWith("@"))
                .toList();
    }

    /** This node and all under it. */
    Stream<Structure> all() {
        List<Structure> all = new ArrayList<>(List.of(this));
        for (int next = 0; next < all.size(); next++) {
            all.addAll(all.get(next).children.values());
        }
        return all.stream();
    }

    /** The number of values in and under the node, over all its occurrences. */
    long values() {
        return values;
    }

    /** Roughly the characters of those values as JSON text. */
    long size() {
        return size;
    }

    boolean isTuple() {
        return isTuple;
    }

    /** Whether the node has more kinds of children than were kept, as where keys are ids. */
    boolean overflows() {
        return overflows;
    }

    private void sum() {
        size += count * (name.length() + 4);
        for (Structure child : children.values()) {
            child.sum();
            values += child.values;
            size += child.size;
        }
    }

    private static final class Scan {
        private final Cursor cursor;
        private final boolean isXml;
        private long left;
        private int paths;

        Scan(Cursor cursor, boolean isXml, long nodes) {
            this.cursor = cursor;
            this.isXml = isXml;
            this.left = nodes;
        }

        void visit(Structure node) throws IOException {
            left--;
            Shape shape = cursor.shape();
            if (shape == Shape.LIST) {
                node.repeats = true;
                while (left > 0 && cursor.nextItem()) {
                    visit(node);
                }
                return;
            }
            node.count++;
            node.isTuple |= shape == Shape.TUPLE;
            if (shape == Shape.VALUE) {
                value(node);
                return;
            }
            for (String name; left > 0 && (name = cursor.nextChild()) != null; ) {
                visitChild(node, name);
            }
        }

        private void visitChild(Structure node, String name) throws IOException {
            if (isXml && name.equals(Cursor.TEXT)) {
                value(node);
                return;
            }
            Structure child = node.children.get(name);
            if (child == null) {
                if (paths > MOST_PATHS) {
                    node.overflows = true;
                    cursor.skip();
                    return;
                }
                paths++;
                child = new Structure(node, name);
                node.children.put(name, child);
            }
            child.repeats |= child.lastParent == node.count;
            child.lastParent = node.count;
            visit(child);
        }

        private void value(Structure node) throws IOException {
            char[] chars = cursor.chars();
            node.values++;
            node.size += cursor.length();
            if (node.example == null && cursor.scalar() != Cursor.Scalar.NULL) {
                node.example = new String(chars, cursor.offset(), Math.min(cursor.length(), EXAMPLE_LENGTH));
            }
        }
    }
}
