package io.filebus.detect;

import io.filebus.bus.ColumnType;
import io.filebus.format.Limit;
import io.filebus.layout.Column;
import io.filebus.layout.ColumnBuilder;
import io.filebus.layout.Format;
import io.filebus.layout.NodePath;
import io.filebus.layout.Trait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The columns of XML or JSON for a row path: one for each value, and one of JSON text for each list outside the path
 * that is not of {@link NamedValues}.
 * They are in the order of the file, and named by their path below the row or the parent that they belong to.
 */
public final class TreeColumns {
    /** Leaves room for a number within the 63 characters that PostgreSQL takes. */
    private static final int NAME_LENGTH = 60;

    /** A list above the rows repeats on each, and is left out if that would make the rows this much larger than the file. */
    private static final int MOST_GROWTH = 20;

    private static final long HARMLESS_SIZE = 64 << 20;

    private static final Pattern ENCODED = Pattern.compile("_x(00[2-7A-F][0-9A-F])_");

    private final Structure top;
    private final List<String> rowPath;
    private final Format format;
    private final boolean byName;
    private final Consumer<String> notes;
    private final List<Found> found = new ArrayList<>();

    /**
     * A column's node, and how many names of its path are on the row path.
     *
     * @param words those that its name can be made of
     * @param from the first of them that the name needs
     */
    private record Found(Structure node, int level, Column column, List<String> words, int from) {}

    private TreeColumns(Structure top, NodePath rowPath, Format format, boolean byName, Consumer<String> notes) {
        this.byName = byName;
        this.top = top;
        this.rowPath = rowPath.names();
        this.format = format;
        this.notes = notes;
    }

    /** Only columns of JSON text have a type. Gives a note on each list that is left out. */
    public static List<Column> of(Structure top, NodePath rowPath, Format format, Consumer<String> notes) {
        return new TreeColumns(top, rowPath, format, true, notes).all();
    }

    /** The same, but a list of named values is one column of JSON text, like any other list. */
    static List<Column> withWholeLists(Structure top, NodePath rowPath, Format format) {
        return new TreeColumns(top, rowPath, format, false, note -> {}).all();
    }

    private List<Column> all() {
        alongRowPath(top, 0);
        return named();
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
        String key = node.key();
        if (key != null && byName) {
            node.kinds().forEach(kind -> addNamed(node, key, kind, level, owner));
            return;
        }
        boolean isXml = format.has(Trait.ELEMENTS);
        boolean mixed = node.example() != null && !(isXml ? node.elements() : node.children()).isEmpty();
        boolean keyed = node.overflows()
                || node.children().size() > format.limitsInForce().maxColumns();
        if (node.repeats() || mixed || keyed) {
            if (isTooLarge(node, owner)) {
                notes.accept("The list " + node.path()
                        + " is left out, as it is too long to go on every row. To read it, set rowPath to it.");
            } else {
                String mark = (isXml || node.path().hasPredicate()) && node.repeats() && !isJsonList(node)
                        ? NodePath.LIST_MARK
                        : "";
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

    private boolean isJsonList(Structure node) {
        return !format.has(Trait.ELEMENTS)
                && node.path().steps().getLast().conditions().isEmpty();
    }

    /** Adds the columns of the items that have one name, and puts that name into theirs. */
    private void addNamed(Structure list, String key, Structure kind, int level, Structure owner) {
        int first = found.size();
        List<Structure> others = kind.children().stream()
                .filter(child -> !child.name().equals(key))
                .toList();
        if (kind.repeats() && kind.example() == null && others.size() == 1) {
            String values = others.getFirst().path() + NodePath.LIST_MARK;
            add(others.getFirst(), level, ColumnBuilder.builder().source(values).type(ColumnType.STRING));
        } else {
            offRowPath(kind, level, owner);
        }
        List<String> decider =
                kind.path().steps().getLast().conditions().getFirst().names();
        int depth = list.path().names().size();
        List<Found> added = found.subList(first, found.size());
        added.removeIf(
                column -> column.words().subList(depth, column.words().size()).equals(decider));
        if (added.isEmpty()) {
            Structure value = list.children().stream()
                    .filter(child -> list.example() == null && !child.name().equals(key) && NamedValues.isValue(child))
                    .findFirst()
                    .orElse(null);
            NodePath path = value == null ? kind.path() : kind.path().child(value.name());
            add(kind, level, ColumnBuilder.builder().source(path.toString()));
            added = found.subList(first, found.size());
        }
        boolean typed = NamedValues.isTyped(list, key);
        boolean plain = !typed && kind.kindName().chars().anyMatch(Character::isLetter);
        boolean single = added.size() == 1;
        added.replaceAll(column -> {
            List<String> words = new ArrayList<>(column.words());
            Structure inner = words.size() > depth ? kind.child(words.get(depth)) : null;
            if (!typed && inner != null && (single || (kind.example() == null && NamedValues.isValue(inner)))) {
                words.subList(depth, single ? words.size() : depth + 1).clear();
            }
            words.add(depth, kind.kindName());
            return new Found(column.node(), level, column.column(), words, plain ? depth : column.from());
        });
    }

    private boolean isTooLarge(Structure list, Structure owner) {
        Structure row = top.find(NodePath.of(rowPath));
        double each = list.size() / (double) Math.max(1, owner.count());
        return row != null
                && row != owner
                && (each > format.limitsInForce().maxFieldSize()
                        || each * row.count() > Math.max(HARMLESS_SIZE, MOST_GROWTH * top.size()));
    }

    private void add(Structure node, int level, ColumnBuilder column) {
        Limit.COLUMNS.check(found.size() + 1L, format.limitsInForce(), 0);
        List<String> words = node.path().names();
        found.add(new Found(
                node, level, column.name("").build(), words, Math.max(0, Math.min(level, words.size() - 1))));
    }

    /** The row's own values have first choice of names; an outer one with the same name gets its parent's before it. */
    private List<Column> named() {
        Set<String> taken = new HashSet<>();
        Map<Structure, String> names = new HashMap<>();
        Comparator<Found> order = Comparator.comparingInt(Found::level).reversed();
        for (Found column : found.stream()
                .sorted(order.thenComparingInt(each -> each.words().size()))
                .toList()) {
            List<String> path = column.words();
            int from = column.from();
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
        Structure parent = top.find(NodePath.of(path.subList(0, from)));
        if (name.isEmpty()) {
            return "value";
        }
        return parent != null && parent.isTuple()
                ? "field" + name
                : format.has(Trait.ELEMENTS) ? decoded(name.replace("@", "")) : name;
    }

    /** .NET and SQL Server write a space in a column's name as {@code _x0020_}. */
    private String decoded(String name) {
        return !byName
                ? name
                : ENCODED.matcher(name)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
    }
}
