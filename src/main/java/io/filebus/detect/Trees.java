package io.filebus.detect;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Survey.Reach;
import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.NodePath;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;

/** Completes the layout of XML or JSON with its row path, and with its columns' names and sources. */
final class Trees {
    private Trees() {}

    /** With no columns given and a reach of proof, the whole file is scanned, so that no late field is missed. */
    static Layout complete(Source source, Format format, List<Column> given, Reach reach, Notes notes)
            throws IOException {
        if (format.rowPath() != null && haveSources(given)) {
            return new Layout(format, given);
        }
        Structure top = reach == Reach.PROOF ? Structure.ofWhole(source, format) : Structure.ofSample(source, format);
        if (top.isPartial()) {
            notes.warn("Only the start of the file was scanned. A node that first occurs later has no column here.");
        }
        FormatType type = Objects.requireNonNull(format.type());
        if (format.rowPath() == null && isEmpty(top, type)) {
            notes.add("The document is empty, so it shows no row path.");
            List<String> deepest = sources(given, top, type).stream()
                    .map(Trees::namesUpToPredicate)
                    .max(Comparator.comparingInt(List::size))
                    .orElse(List.of());
            return new Layout(
                    deepest.size() < 2
                            ? format
                            : format.withRowPath(NodePath.of(deepest.subList(0, deepest.size() - 1))
                                    .toString()),
                    given);
        }
        NodePath rowPath = format.rowPath() == null
                ? RowPath.choose(top, type, sources(given, top, type), notes).path()
                : NodePath.TOP.resolve(format.rowPath(), type);
        Format complete = format.rowPath() == null ? format.withRowPath(rowPath.toString()) : format;
        if (given.isEmpty()) {
            checkOccurs(rowPath, top);
            Consumer<String> leftOut = format.rowPath() != null
                    ? notes::warn
                    : note -> notes.doubt(note + " To read the rows without it, set rowPath to " + rowPath + ".");
            return new Layout(complete, TreeColumns.of(top, rowPath, format, leftOut));
        }
        if (haveSources(given)) {
            return new Layout(complete, given);
        }
        List<Column> whole = TreeColumns.withWholeLists(top, rowPath, format);
        List<Column> found = ListUtils.union(whole, TreeColumns.of(top, rowPath, format, note -> {}));
        return new Layout(
                complete,
                given.stream()
                        .map(column -> withSource(column, found, whole, asPath(column, top, rowPath, type)))
                        .toList());
    }

    private static List<String> namesUpToPredicate(NodePath path) {
        long plain = path.steps().stream()
                .takeWhile(step -> step.conditions().isEmpty())
                .count();
        return path.names().stream().limit(plain).toList();
    }

    /** A row path chosen for {@code <orders/>} would be wrong for the next file, which has orders. */
    private static boolean isEmpty(Structure top, FormatType type) {
        return top.all().noneMatch(node -> node.example() != null || node.repeats())
                && (type.has(Trait.ELEMENTS)
                        || (top.count() == 1 && top.children().isEmpty() && top.values() == 0));
    }

    private static boolean haveSources(List<Column> columns) {
        return !columns.isEmpty() && columns.stream().allMatch(column -> column.source() != null);
    }

    /** The nodes that columns take one by one: by source, or else by a name that only one node has. */
    private static List<NodePath> sources(List<Column> columns, Structure top, FormatType type) {
        List<NodePath> sources = new ArrayList<>();
        for (Column column : columns) {
            if (column.source() == null) {
                List<Structure> named =
                        top.all().filter(node -> isNamed(node.name(), column)).toList();
                if (named.size() == 1 && !isNamedValue(top, column)) {
                    sources.add(named.getFirst().path());
                }
            } else if (!column.source().endsWith(NodePath.LIST_MARK)) {
                sources.add(NodePath.TOP.resolve(column.source(), type));
            }
        }
        return sources;
    }

    private static boolean isNamedValue(Structure top, Column column) {
        return top.all().flatMap(node -> node.kinds().stream()).anyMatch(kind -> isNamed(kind.kindName(), column));
    }

    /** A name such as {@code @no} or {@code price/net} is a path, unless only a key that is spelled just so occurs. */
    private static Named asPath(Column column, Structure top, NodePath rowPath, FormatType type) {
        NodePath path = rowPath.resolve(column.name(), type);
        NodePath key = rowPath.child(column.name());
        boolean occurs = top.find(key) == null && !path.equals(rowPath) && top.find(path) != null;
        return new Named((occurs || path.hasPredicate()) && top.find(key) == null ? path : key, occurs);
    }

    /** Where a column's own name leads, and whether that is a path which the file has. */
    private record Named(NodePath path, boolean occurs) {}

    private static boolean isNamed(String name, Column column) {
        return Names.key(name.replace("@", "")).equals(Names.key(column.name().replace("@", "")));
    }

    /** A column without a source is the detected column of its name, or else the only one whose node has that name. */
    private static Column withSource(Column column, List<Column> found, List<Column> whole, Named own) {
        if (column.source() != null) {
            return column;
        }
        List<Column> byNode = whole.stream()
                .filter(other -> isNamed(String.valueOf(other.source()).replaceFirst(".*/", ""), column))
                .toList();
        return column.withSource(found.stream()
                .filter(other -> other.name().equals(column.name()))
                .findFirst()
                .or(() ->
                        own.occurs() ? Optional.of(column.withSource(own.path().toString())) : Optional.empty())
                .or(() -> found.stream()
                        .filter(other -> isNamed(other.name(), column))
                        .findFirst())
                .or(() -> byNode.size() == 1 ? byNode.stream().findFirst() : Optional.empty())
                .map(Column::source)
                .orElse(own.path().toString()));
    }

    /** A row path may end under a node that is empty. Anywhere else, one that matches nothing is a mistake. */
    private static void checkOccurs(NodePath rowPath, Structure top) {
        Structure last = top;
        for (String name : rowPath.names()) {
            Structure next = last.find(NodePath.TOP.child(name));
            if (next == null) {
                if (last.elements().isEmpty()) {
                    return;
                }
                throw new RefusedException("The row path " + rowPath + " matches nothing in this file, which has "
                        + last.elements().stream()
                                .limit(12)
                                .map(node -> node.path().toString())
                                .collect(Collectors.joining(", "))
                        + ". Set rowPath to the node that makes a row, or leave it out.");
            }
            last = next;
        }
    }
}
