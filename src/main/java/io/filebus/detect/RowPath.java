package io.filebus.detect;

import io.filebus.layout.FormatType;
import io.filebus.layout.NodePath;
import io.filebus.layout.Trait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/**
 * Finds the node that makes a row: the list that holds most of the file's values, and within it a list that holds most
 * of its own. XML does not mark lists, so an element that occurs once counts as one if its name says so.
 */
final class RowPath {
    /** Names of the lists in which services return their rows. */
    private static final Set<String> LIST_WORDS = Set.of("data", "result", "value");

    /** What stands beside the content of an envelope: a SOAP or ISO 20022 header, the old rows of a .NET DiffGram. */
    private static final Set<String> ASIDES = Set.of("header", "hdr", "before");

    private static final double NAMED_WEIGHT = 6;

    private final boolean isXml;

    /** The names of the steps that the given columns choose among by predicates. */
    private final Set<String> chosen;

    private RowPath(FormatType type, List<NodePath> sources) {
        this.isXml = type.has(Trait.ELEMENTS);
        this.chosen = sources.stream()
                .flatMap(path -> path.steps().stream())
                .filter(step -> !step.conditions().isEmpty())
                .map(NodePath.Step::name)
                .collect(Collectors.toSet());
    }

    /** Where columns are given, their sources say which list is wanted. */
    static Structure choose(Structure top, FormatType type, List<NodePath> sources, Notes notes) {
        var search = new RowPath(type, sources);
        Structure row = search.ledTo(top, sources).orElseGet(() -> type.has(Trait.LINES) ? top : search.from(top));
        String others = top.all()
                .filter(node ->
                        node != row && node.repeats() && node.count() > 1 && !isAbove(node, row) && node.key() == null)
                .max(Comparator.comparingLong(Structure::values))
                .map(node ->
                        " Set rowPath to " + node.path() + " for a row for each of its " + node.count() + " items.")
                .orElse("");
        notes.add("The row path is " + row.path() + ", which occurs " + Notes.count(row.count(), "time") + " and holds "
                + row.values() + " of the " + Notes.count(top.values(), "value") + "." + others);
        return row;
    }

    private Optional<Structure> ledTo(Structure top, List<NodePath> sources) {
        List<Structure> taken =
                sources.stream().map(top::find).filter(node -> node != null).toList();
        return top.all()
                .filter(list -> list.repeats() && !isChosen(list))
                .filter(list -> taken.stream().anyMatch(node -> isAbove(list, node)))
                .max(Comparator.comparingLong(Structure::count)
                        .thenComparingInt(node -> node.path().names().size()))
                .or(() -> taken.stream()
                        .filter(node -> node.repeats() && node.elements().isEmpty() && !isChosen(node))
                        .max(Comparator.comparingLong(Structure::count)));
    }

    private boolean isChosen(Structure node) {
        Structure parent = node.parent();
        return parent != null && (chosen.contains(node.name()) || isChosen(parent));
    }

    /** Whether a list's items are columns of its parent. */
    private boolean holdsFields(Structure list) {
        return list.key() != null || chosen.contains(list.name());
    }

    /** Named values are rows in a document that has no other list, unless they are plainly the fields of something. */
    private boolean isTableOfValues(Structure list, Structure top) {
        boolean alone = list.values() == top.values() && list.path().names().size() <= (isXml ? 2 : 1);
        return list.key() != null
                && !isChosen(list)
                && (alone || !(NamedValues.isOfFields(list) || (isXml && isTyped(list))));
    }

    private static boolean isTyped(Structure list) {
        String key = list.key();
        return key != null && NamedValues.isTyped(list, key);
    }

    private static boolean isAbove(Structure outer, Structure node) {
        Structure parent = node.parent();
        return parent != null && (parent == outer || isAbove(outer, parent));
    }

    private Structure from(Structure top) {
        Structure row = top.repeats()
                ? top
                : best(top, (list, outer) -> !holdsFields(list) && leadsDocument(list, outer))
                        .or(() ->
                                best(top, (list, outer) -> isTableOfValues(list, outer) && leadsDocument(list, outer)))
                        .orElseGet(() -> unwrap(top));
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
        if (isXml
                && inside.size() == 2
                && ASIDES.contains(inside.getFirst().word())
                        != ASIDES.contains(inside.getLast().word())) {
            inside = inside.stream()
                    .filter(child -> !ASIDES.contains(child.word()))
                    .toList();
        }
        boolean wraps = inside.size() == 1
                && !holdsFields(inside.getFirst())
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
        if (!isRecord(list) || list.isTuple() || holdsFields(list)) {
            return false;
        }
        if (row.isRowWord()) {
            return list.isRowWord() && list.repeats() && !list.word().equals(row.word());
        }
        return list.isRowWord() ? share(list, row) >= 0.2 : list.count() > row.count() && share(list, row) >= 0.5;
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
            if (node.name().equals("coordinates") && node.elements().stream().allMatch(part -> node.isTuple())) {
                continue; // The points of one GeoJSON shape.
            }
            if (node.repeats() || (isXml && isListOfOne(node, outer))) {
                lists.add(node);
            }
            if (!node.repeats()) {
                gatherLists(node, lists);
            }
        }
    }

    /** An element that is named as a row or as the singular of its parent, and is not just the wrapper of a list. */
    private boolean isListOfOne(Structure node, Structure parent) {
        List<Structure> inside = node.elements();
        String name = node.name().toLowerCase(Locale.ROOT);
        String around = parent.name().toLowerCase(Locale.ROOT);
        boolean singular = around.matches("(arrayof|listof).*|.*(s|list)")
                && around.contains(name.substring(0, name.length() - 1));
        boolean wrapper = parent.parent() == null
                || (inside.size() == 1 && inside.getFirst().repeats() && !holdsFields(inside.getFirst()));
        return isRecord(node)
                && !wrapper
                && ((node.isRowWord() && node.word().equals(node.lastWord()))
                        || node.child("POSEX") != null
                        || node.child("POSNR") != null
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
        long typed = outer.children().stream()
                .filter(child -> child != node && isTyped(child))
                .mapToLong(Structure::values)
                .sum();
        return node.values() / (double) Math.max(1, outer.values() - typed);
    }

    private boolean isNamed(Structure list) {
        return list.isRowWord() || (!isXml && LIST_WORDS.contains(list.word()));
    }
}
