package io.filebus.format.tree;

import io.filebus.bus.RefusedException;
import io.filebus.format.tree.Plan.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The nodes of a file that no column takes, and from them the verdict on whether the file fits its layout. */
final class Strays {
    private static final int REMEMBERED = 200;
    private static final int SHOWN = 12;

    private final Plan plan;

    /** By parent and name, whether the node is a list or occurred again. */
    private final Map<Node, Map<String, Boolean>> found = new LinkedHashMap<>();

    Strays(Plan plan) {
        this.plan = plan;
    }

    void add(Node parent, String name, Cursor cursor) {
        Map<String, Boolean> names = found.computeIfAbsent(parent, node -> new LinkedHashMap<>());
        if (names.size() < REMEMBERED) {
            names.merge(name, cursor.isList() || name.equals(parent.lastStray), Boolean::logicalOr);
        }
        parent.lastStray = name;
    }

    List<String> paths() {
        return found.keySet().stream().flatMap(node -> under(node).stream()).toList();
    }

    /** At the end of the file, gives the notes on it, or refuses it as another document than the layout's. */
    List<String> judge() {
        List<String> strays = paths();
        List<String> notes = new ArrayList<>();
        if (!plan.row().seen) {
            judgeWithoutRows();
            notes.add("The row path " + plan.row().path + " matches nothing in this file.");
        }
        List<Integer> missing = IntStream.range(0, plan.slots.length)
                .filter(column -> !plan.sources.get(column).seen)
                .boxed()
                .toList();
        missing.forEach(this::refuseOtherCase);
        List<Integer> absent = missing.stream()
                .filter(column -> plan.sources.get(column).level.wasFilled())
                .toList();
        int present = plan.slots.length - missing.size();
        if (absent.size() > 3 * present && strays.size() > present) {
            throw new RefusedException(
                    (present == 0 ? "None" : "Only " + present) + " of the layout's " + plan.slots.length
                            + " columns occur in this file. Expected " + paths(absent) + ", but found " + list(strays)
                            + ". Is it another kind of document?");
        }
        if (!absent.isEmpty()) {
            notes.add("Not in this file, and so empty: " + paths(absent) + ".");
        }
        if (!strays.isEmpty()) {
            notes.add("In this file, but taken by no column: " + list(strays) + ".");
        }
        return notes;
    }

    /** A file with an empty list has nothing that could be the rows under another name. */
    private void judgeWithoutRows() {
        Node last = plan.rowPath.stream()
                .filter(node -> node.seen)
                .reduce((outer, inner) -> inner)
                .orElse(plan.rowPath.getFirst());
        Map<String, Boolean> others = new LinkedHashMap<>(found.getOrDefault(last, Map.of()));
        others.keySet().removeIf(name -> name.startsWith("@") || name.equals(Cursor.TEXT));
        boolean anyColumn = plan.sources.stream().anyMatch(node -> node.seen);
        boolean rowColumns = plan.sources.stream().anyMatch(node -> node.level == plan.row().level);
        if (others.containsValue(true) || (anyColumn ? !rowColumns : !others.isEmpty())) {
            List<String> instead = new ArrayList<>(under(last));
            last.children.values().stream()
                    .filter(node -> node.seen)
                    .forEach(node -> instead.add(node.path.toString()));
            throw new RefusedException("The row path " + plan.row().path + " matches nothing in this file, which has "
                    + list(instead) + ". Set rowPath to the node that makes a row.");
        }
    }

    private void refuseOtherCase(int column) {
        String expected = plan.sources.get(column).path + "/";
        for (Node parent : found.keySet()) {
            for (String stray : under(parent)) {
                if (expected.regionMatches(true, 0, stray + "/", 0, stray.length() + 1)
                        && !parent.children.values().stream()
                                .anyMatch(node ->
                                        node.seen && node.path.toString().equalsIgnoreCase(stray))) {
                    throw new RefusedException(
                            "Column " + plan.columns.get(column).name() + " is read from "
                                    + plan.sources.get(column).path + ", but this file has " + stray
                                    + ". Letter case counts in XML and JSON: change the column's source, or the file.");
                }
            }
        }
    }

    private List<String> under(Node parent) {
        return found.getOrDefault(parent, Map.of()).keySet().stream()
                .map(name -> (name.equals(Cursor.TEXT) ? parent.path : parent.path.child(name)).toString())
                .toList();
    }

    private String paths(List<Integer> columns) {
        return list(columns.stream()
                .map(column -> plan.sources.get(column).path.toString())
                .toList());
    }

    static String list(List<String> paths) {
        return paths.stream().limit(SHOWN).collect(Collectors.joining(", "))
                + (paths.size() > SHOWN ? " and more" : "");
    }
}
