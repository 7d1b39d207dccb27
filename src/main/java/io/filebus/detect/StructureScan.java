package io.filebus.detect;

import io.filebus.format.Source;
import io.filebus.format.json.JsonCursor;
import io.filebus.format.tree.Cursor;
import io.filebus.format.tree.Cursor.Shape;
import io.filebus.format.tree.NodeBuffer;
import io.filebus.format.xml.XmlCursor;
import io.filebus.layout.Format;
import io.filebus.layout.NodePath.Condition;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Walks a file for its {@link Structure}. */
final class StructureScan {
    /** Enough to find most lists of named values, so that the whole file is walked only once. */
    private static final long GLANCE = 20_000;

    private static final int MOST_PATHS = 100_000;
    private static final int LONGEST_NAME = 100;

    private final Cursor source;
    private final NodeBuffer buffer;
    private final boolean isXml;
    private final Map<List<String>, String> keys;
    private Cursor cursor;
    private long left;
    private int paths;

    private StructureScan(Cursor source, NodeBuffer buffer, boolean isXml, Map<List<String>, String> keys, long nodes) {
        this.source = source;
        this.cursor = source;
        this.buffer = buffer;
        this.isXml = isXml;
        this.keys = keys;
        this.left = nodes;
    }

    /** The structure of so many nodes from the start. */
    static Structure of(Source source, Format format, long nodes) throws IOException {
        Structure top = walk(source, format, Map.of(), GLANCE);
        Map<List<String>, String> keys = NamedValues.candidates(top);
        if (top.isPartial() || !keys.isEmpty()) {
            top = walk(source, format, keys, nodes);
            Map<List<String>, String> later = NamedValues.candidates(top);
            if (!keys.entrySet().containsAll(later.entrySet())) {
                top = walk(source, format, later, nodes);
            }
        }
        return top;
    }

    private static Structure walk(Source source, Format format, Map<List<String>, String> keys, long nodes)
            throws IOException {
        var top = new Structure(null, "", List.of());
        boolean isXml = format.has(Trait.ELEMENTS);
        try (Cursor cursor = isXml ? XmlCursor.open(source, format) : JsonCursor.open(source, format);
                var buffer = new NodeBuffer()) {
            var scan = new StructureScan(cursor, buffer, isXml, keys, nodes);
            for (boolean more = true; more && scan.left > 0; ) {
                try {
                    more = cursor.nextDocument();
                    if (more) {
                        scan.visit(top);
                        if (scan.left > 0) {
                            cursor.endDocument();
                        }
                    }
                } catch (Cursor.BadLine bad) {
                    // Reading reports the line as a bad row.
                }
            }
            top.finish(scan.left <= 0);
        }
        return top;
    }

    private boolean goesOn() {
        return left > 0 || cursor.equals(buffer);
    }

    private void visit(Structure node) throws IOException {
        left--;
        Shape shape = cursor.shape();
        if (shape == Shape.LIST) {
            node.markList();
            while (goesOn() && cursor.nextItem()) {
                visit(node);
            }
            return;
        }
        String key = node.key();
        if (key != null && cursor.equals(source)) {
            visitNamed(node, key);
            return;
        }
        node.occur(shape == Shape.TUPLE);
        if (shape == Shape.VALUE) {
            node.addValue(cursor);
            return;
        }
        for (String name; goesOn() && (name = cursor.nextChild()) != null; ) {
            visitChild(node, name);
        }
    }

    /** An item counts for its list, and again for those of its name. */
    private void visitNamed(Structure list, String key) throws IOException {
        if (!buffer.record(source, false, Math.max(left, GLANCE))) {
            left = 0;
        }
        cursor = buffer;
        long place = buffer.place();
        visit(list);
        buffer.moveTo(place);
        Condition name = buffer.shape() == Shape.VALUE ? null : nameIn(key);
        Structure kind = name == null || paths > MOST_PATHS ? null : list.kind(name);
        if (kind == null) {
            list.nameItemsBy(null);
        } else {
            long before = left;
            buffer.moveTo(place);
            visit(kind);
            left = before;
        }
        cursor = source;
    }

    /** The first value in or under the item's key. */
    private @Nullable Condition nameIn(String key) throws IOException {
        String name = buffer.nextChild();
        for (; name != null && !name.equals(key); name = buffer.nextChild()) {
            buffer.skip();
        }
        List<String> names = new ArrayList<>();
        for (; name != null && !buffer.isList(); name = buffer.nextChild()) {
            names.add(name);
            if (buffer.shape() == Shape.VALUE) {
                return buffer.length() == 0 || buffer.length() > LONGEST_NAME
                        ? null
                        : new Condition(names, new String(buffer.chars(), buffer.offset(), buffer.length()));
            }
        }
        return null;
    }

    private void visitChild(Structure node, String name) throws IOException {
        if (isXml && name.equals(Cursor.TEXT)) {
            node.addValue(cursor);
            return;
        }
        Structure child = node.child(name);
        if (child == null) {
            if (paths > MOST_PATHS) {
                node.markOverflow();
                cursor.skip();
                return;
            }
            paths++;
            child = node.addChild(name);
            if (!keys.isEmpty() && cursor.equals(source)) {
                child.nameItemsBy(keys.get(child.path().names()));
            }
        }
        child.arrive();
        visit(child);
    }
}
