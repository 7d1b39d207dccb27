package io.filebus.detect;

import io.filebus.format.tree.NodePath;
import io.filebus.layout.FormatType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Finds the node that makes a row: the list that holds most of the file's values, and within it a list that holds most
 * of its own. XML does not mark lists, so an element that occurs once counts as one if its name says so.
 */
final class RowPath {
    /** Words that end the names of rows, whatever the document is about. ISO 20022 shortens "entry". */
    private static final Set<String> ROW_WORDS = Set.of("line", "item", "entry", "ntry", "row", "record", "position");

    /** Names of the lists in which services return their rows. */
    private static final Set<String> LIST_WORDS = Set.of("data", "result", "value");

    private static final double NAMED_WEIGHT = 6;

    private final boolean isXml;

    private RowPath(FormatType type) {
        this.isXml = type == FormatType.XML;
    }

    /** Where columns are given, their sources say which list is wanted. */
    static Structure choose(Structure top, FormatType type, List<NodePath> sources, Notes notes) {
        var search = new RowPath(type);
        Structure row = ledTo(top, sources).orElseGet(() -> type == FormatType.JSONL ? top : search.from(top));
        String others = top.all()
                .filter(node -> node != row && node.repeats() && node.count() > 1 && !isAbove(node, row))
                .max(Comparator.comparingLong(Structure::values))
                .map(node ->
                        " Set rowPath to " + node.path() + " for a row for each of its " + node.count() + " items.")
                .orElse("");
        notes.add("The row path is " + row.path() + ", which occurs " + Notes.count(row.count(), "time") + " and holds "
                + row.values() + " of the " + Notes.count(top.values(), "value") + "." + others);
        return row;
    }

    private static Optional<Structure> ledTo(Structure top, List<NodePath> sources) {
        List<Structure> taken =
                sources.stream().map(top::find).filter(node -> node != null).toList();
        return top.all()
                .filter(Structure::repeats)
                .filter(list -> taken.stream().anyMatch(node -> isAbove(list, node)))
                .max(Comparator.comparingLong(Structure::count)
                        .thenComparingInt(node -> node.path().names().size()))
                .or(() -> taken.stream()
                        .filter(node -> node.repeats() && node.elements().isEmpty())
                        .max(Comparator.comparingLong(Structure::count)));
    }

    private static boolean isAbove(Structure outer, Structure node) {
        Structure parent = node.parent();
        return parent != null && (parent == outer || isAbove(outer, parent));
    }

    private Structure from(Structure top) {
        Structure row = top.repeats() ? top : best(top, this::leadsDocument).orElseGet(() -> unwrap(top));
        for (Optional<Structure> inner = best(row, this::leadsRow);
                inner.isPresent();
                inner = best(row, this::leadsRow)) {
            row = inner.get();
        }
        return row;
    }

    /** Without a list, the row is what the wrappers hold, so that a later file with several gives several rows. */
    private Structure unwrap(Structure node) {
        List<Structure> inside = node.elements();
        boolean wraps = inside.size() == 1
                && (inside.getFirst().repeats()
                        || (isXml && !inside.getFirst().elements().isEmpty()));
        return wraps ? unwrap(inside.getFirst()) : node;
    }

    private boolean leadsDocument(Structure list, Structure top) {
        double share = share(list, top);
        if (!isRecord(list)) {
            return list.count() > 1 && share >= (isNamed(list) ? 0.2 : 0.4);
        }
        return share >= (isNamed(list) ? (isXml ? 0.02 : 0.1) : list.count() > 1 || isXml ? 0.2 : 0.5);
    }

    private boolean leadsRow(Structure list, Structure row) {
        if (!isRecord(list) || list.isTuple()) {
            return false;
        }
        if (isRowWord(row)) {
            return isRowWord(list) && list.repeats() && !word(list).equals(word(row));
        }
        return isRowWord(list) ? share(list, row) >= 0.2 : list.count() > row.count() && share(list, row) >= 0.5;
    }

    private Optional<Structure> best(Structure outer, BiPredicate<Structure, Structure> leads) {
        List<Structure> lists = new ArrayList<>();
        gatherLists(outer, lists);
        return lists.stream()
                .filter(list -> leads.test(list, outer))
                .max(Comparator.comparing(RowPath::hasNamedFields)
                        .thenComparingDouble(list -> list.values() * (isNamed(list) ? NAMED_WEIGHT : 1)));
    }

    /** The lists under a node that are inside no other. */
    private void gatherLists(Structure outer, List<Structure> lists) {
        for (Structure node : outer.children()) {
            if (node.repeats() || (isXml && isListOfOne(node, outer))) {
                lists.add(node);
            }
            if (!node.repeats()) {
                gatherLists(node, lists);
            }
        }
    }

    /** An element that is named as a row or as the singular of its parent, and is not just the wrapper of a list. */
    private static boolean isListOfOne(Structure node, Structure parent) {
        List<Structure> inside = node.elements();
        String name = node.name().toLowerCase(Locale.ROOT);
        String around = parent.name().toLowerCase(Locale.ROOT);
        boolean singular = around.matches("(arrayof|listof).*|.*(s|list)")
                && around.contains(name.substring(0, name.length() - 1));
        boolean wrapper = parent.parent() == null
                || (inside.size() == 1 && inside.getFirst().repeats());
        return isRecord(node)
                && !wrapper
                && (ROW_WORDS.contains(lastWord(node))
                        || (singular
                                && parent.elements().size() == 1
                                && parent.path().names().size() == 1));
    }

    private static boolean isRecord(Structure node) {
        return !node.children().isEmpty();
    }

    private static boolean hasNamedFields(Structure node) {
        return isRecord(node) && !node.isTuple();
    }

    private static double share(Structure node, Structure outer) {
        return node.values() / (double) Math.max(1, outer.values());
    }

    private boolean isNamed(Structure list) {
        return isRowWord(list) || (!isXml && LIST_WORDS.contains(word(list)));
    }

    private static boolean isRowWord(Structure node) {
        return ROW_WORDS.contains(word(node));
    }

    /** The last word of the node's name, in the singular. */
    private static String word(Structure node) {
        return lastWord(node).replaceFirst("ies$", "y").replaceFirst("s$", "");
    }

    private static String lastWord(Structure node) {
        String[] words = node.name().split("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})", -1);
        return words[words.length - 1].toLowerCase(Locale.ROOT);
    }
}
