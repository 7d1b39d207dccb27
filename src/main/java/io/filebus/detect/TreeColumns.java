package io.filebus.detect;

import io.filebus.bus.ColumnType;
import io.filebus.format.Limit;
import io.filebus.format.tree.NodePath;
import io.filebus.layout.Column;
import io.filebus.layout.ColumnBuilder;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The columns of XML or JSON for a row path: one for each value, and one of JSON text for each list outside the path.
 * They are in the order of the file, and named by their path below the row or the parent that they belong to.
 */
public final class TreeColumns {
    /** Leaves room for a number within the 63 characters that PostgreSQL takes. */
    private static final int NAME_LENGTH = 60;

    /** A list above the rows repeats on each, and is left out if that would make the rows this much larger than the file. */
    private static final int MOST_GROWTH = 20;

    private static final long HARMLESS_SIZE = 64 << 20;

    private final Structure top;
    private final List<String> rowPath;
    private final Format format;
    private final Consumer<String> notes;
    private final List<Found> found = new ArrayList<>();

    /** A column's node, and how many names of its path are on the row path. */
    private record Found(Structure node, int level, Column column) {}

    private TreeColumns(Structure top, NodePath rowPath, Format format, Consumer<String> notes) {
        this.top = top;
        this.rowPath = rowPath.names();
        this.format = format;
        this.notes = notes;
    }

    /** Only columns of JSON text have a type. Gives a note on each list that is left out. */
    public static List<Column> of(Structure top, NodePath rowPath, Format format, Consumer<String> notes) {
        var columns = new TreeColumns(top, rowPath, format, notes);
        columns.alongRowPath(top, 0);

        return columns.named();
    }

    private void alongRowPath(Structure node, int level) {
        if (node.overflows()) {
            throw Limit.COLUMNS.exceeded(format.limitsInForce(), 0);
        }
        if (node.example() != null
                || (level == rowPath.size()
                        && node.values() > 0
                        && node.children().isEmpty())) {
            add(node, level, ColumnBuilder.builder().source(node.path().toString()));
        }
        for (Structure child : node.children()) {
            if (level < rowPath.size() && child.name().equals(rowPath.get(level))) {
                alongRowPath(child, level + 1);
            } else {
                offRowPath(child, level, node);
            }
        }
    }

    private void offRowPath(Structure node, int level, Structure owner) {
        boolean isXml = format.type() == FormatType.XML;
        boolean mixed = node.example() != null && !(isXml ? node.elements() : node.children()).isEmpty();
        boolean keyed = node.overflows()
                || node.children().size() > format.limitsInForce().maxColumns();
        if (node.repeats() || mixed || keyed) {
            if (isTooLarge(node, owner)) {
                notes.accept("The list " + node.path()
                        + " is left out, as it is too long to go on every row. To read it, set rowPath to it.");
            } else {
                String mark = isXml && node.repeats() ? NodePath.LIST_MARK : "";
                add(
                        node,
                        level,
                        ColumnBuilder.builder().source(node.path() + mark).type(ColumnType.STRING));
            }
            return;
        }
        if (node.example() != null || node.children().isEmpty()) {
            add(node, level, ColumnBuilder.builder().source(node.path().toString()));
        }
        node.children().forEach(child -> offRowPath(child, level, owner));
    }

    private boolean isTooLarge(Structure list, Structure owner) {
        Structure row = top.find(new NodePath(rowPath));
        double each = list.size() / (double) Math.max(1, owner.count());
        return row != null
                && row != owner
                && (each > format.limitsInForce().maxFieldSize()
                        || each * row.count() > Math.max(HARMLESS_SIZE, MOST_GROWTH * top.size()));
    }

    private void add(Structure node, int level, ColumnBuilder column) {
        Limit.COLUMNS.check(found.size() + 1L, format.limitsInForce(), 0);
        found.add(new Found(node, level, column.name("").build()));
    }

    /** The row's own values have first choice of names; an outer one with the same name gets its parent's before it. */
    private List<Column> named() {
        Set<String> taken = new HashSet<>();
        Map<Structure, String> names = new HashMap<>();
        Comparator<Found> order = Comparator.comparingInt(Found::level).reversed();
        for (Found column : found.stream()
                .sorted(order.thenComparingInt(
                        each -> each.node().path().names().size()))
                .toList()) {
            List<String> path = column.node().path().names();
            int from = Math.max(0, Math.min(column.level(), path.size() - 1));
            String name = name(path, from);
            while (taken.contains(Names.key(name)) && from > 0) {
                name = name(path, --from);
            }
            if (taken.contains(Names.key(name)) && column.level() == 0 && !rowPath.isEmpty()) {
                name = "top_" + name;
            }
            String distinct = name;
            for (int number = 2; !taken.add(Names.key(distinct)); number++) {
                distinct = name + "_" + number;
            }
            names.put(column.node(), distinct);
        }
        return found.stream()
                .map(column -> column.column().withName(names.getOrDefault(column.node(), "")))
                .toList();
    }

    /** A name that is too long loses words from its middle: the first says whose value it is, and the last what. */
    private String name(List<String> path, int from) {
        List<String> words = new ArrayList<>(path.subList(from, path.size()));
        for (int length = String.join("_", words).length(); length > NAME_LENGTH && words.size() > 2; ) {
            length -= words.remove(1).length() + 1;
        }
        String name = String.join("_", words).strip();
        Structure parent = top.find(new NodePath(path.subList(0, from)));
        if (name.isEmpty()) {
            return "value";
        }
        return parent != null && parent.isTuple()
                ? "field" + name
                : format.type() == FormatType.XML ? name.replace("@", "") : name;
    }
}
