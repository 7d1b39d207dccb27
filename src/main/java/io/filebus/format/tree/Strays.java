package io.filebus.format.tree;

import io.filebus.bus.RefusedException;
import io.filebus.format.tree.Plan.Node;
import io.filebus.layout.NodePath;
import io.filebus.layout.NodePath.Condition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The nodes of a file that no column takes, and from them whether the file fits its layout. */
final class Strays {
    private static final int REMEMBERED = 200;
    private static final int SHOWN = 12;

    private final Plan plan;

    /** In a layout with predicates, the paths of the columns and of what decides. */
    private final List<NodePath> choosing;

    /** By parent and name, whether the node is a list or occurred again. */
    private final Map<Node, Map<String, Boolean>> found = new LinkedHashMap<>();

    /** For the nodes that no predicate took, those that would have. */
    private final Map<Node, Set<List<Condition>>> unchosen = new LinkedHashMap<>();

    Strays(Plan plan) {
        this.plan = plan;
        List<NodePath> all = new ArrayList<>(plan.paths);
        for (NodePath path : plan.paths) {
            for (int at = 0; at < path.steps().size(); at++) {
                for (Condition condition : path.steps().get(at).conditions()) {
                    NodePath decider = new NodePath(path.steps().subList(0, at + 1));
                    for (String name : condition.names()) {
                        decider = decider.child(name);
                    }
                    all.add(decider);
                }
            }
        }
        this.choosing = all.size() == plan.paths.size() ? List.of() : all;
    }

    void add(Node parent, String name, Cursor cursor) {
        Map<String, Boolean> names = found.computeIfAbsent(parent, node -> new LinkedHashMap<>());
        if (names.size() < REMEMBERED) {
            names.merge(name, cursor.isList() || name.equals(parent.lastStray), Boolean::logicalOr);
        }
        parent.lastStray = name;
    }

    void addUnchosen(Node node, List<Condition> has) {
        Set<List<Condition>> kinds = unchosen.computeIfAbsent(node, key -> new LinkedHashSet<>());
        if (kinds.size() < REMEMBERED) {
            kinds.add(has);
        }
    }

    List<String> paths() {
        List<String> paths = new ArrayList<>();
        found.keySet().forEach(node -> paths.addAll(under(node)));
        unchosen.forEach((node, kinds) -> kinds.stream()
                .map(node.path::where)
                .filter(path -> !isInColumn(path))
                .forEach(path -> paths.add(path.toString())));
        return paths.stream().distinct().toList();
    }

    /** Whether a node is in a column's JSON text. */
    private boolean isInColumn(NodePath path) {
        return plan.sources.stream()
                .anyMatch(node -> node.tookAll && node.path.mayLeadTo(path) && !narrows(node.path, path));
    }

    private static boolean narrows(NodePath outer, NodePath path) {
        return IntStream.range(0, outer.steps().size())
                .anyMatch(at -> !path.steps()
                        .get(at)
                        .conditions()
                        .containsAll(outer.steps().get(at).conditions()));
    }

    /** A node may be walked for several paths, and is left out only if none of them takes it. */
    private boolean isTakenOtherwise(NodePath path) {
        return choosing.stream().anyMatch(path::mayLeadTo) || (!choosing.isEmpty() && isInColumn(path));
    }

    /** At the end of the file, gives the notes on it, or refuses it as another document than the layout's. */
    List<String> judge() {
        List<String> strays = paths();
        List<String> notes = new ArrayList<>();
        Node filtered = plan.rowPath.stream()
                .filter(node -> node.matcher != null && !node.matched && unchosen.containsKey(node))
                .findFirst()
                .orElse(null);
        if (filtered != null || !plan.row().seen) {
            if (filtered == null) {
                judgeWithoutRows();
            } else {
                judgeFilter(filtered);
            }
            notes.add("The row path " + plan.row().path + " matches nothing in this file.");
        }
        List<Integer> missing = IntStream.range(0, plan.slots.length)
                .filter(column -> !plan.sources.get(column).seen)
                .boxed()
                .toList();
        missing.forEach(column -> refuseOtherCase(column, strays));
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

    /** A file may have no rows of the kind that is wanted, but its nodes must say what kind they are. */
    private void judgeFilter(Node node) {
        for (List<Condition> kind : unchosen.getOrDefault(node, Set.of())) {
            String path = node.path.where(kind).toString();
            if (path.equalsIgnoreCase(node.path.toString())) {
                throw new RefusedException(
                        "The row path " + plan.row().path + " matches nothing in this file, which has " + path
                                + ". Letter case counts in XML and JSON: change rowPath, or the file.");
            }
        }
        if (Set.of(List.<Condition>of()).equals(unchosen.get(node))) {
            throw new RefusedException("The row path " + plan.row().path + " matches nothing in this file, as no "
                    + node.path.where(List.of()) + " has what the predicate asks about. Change rowPath.");
        }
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

    private void refuseOtherCase(int column, List<String> strays) {
        String expected = plan.sources.get(column).path + "/";
        for (String stray : strays) {
            if (expected.regionMatches(true, 0, stray + "/", 0, stray.length() + 1)
                    && !expected.startsWith(stray + "/")
                    && !wasSeen(plan.rowPath.getFirst(), stray)) {
                throw new RefusedException("Column " + plan.columns.get(column).name() + " is read from "
                        + plan.sources.get(column).path + ", but this file has " + stray
                        + ". Letter case counts in XML and JSON: change the column's source, or the file.");
            }
        }
    }

    private static boolean wasSeen(Node node, String path) {
        return (node.seen && node.path.toString().equalsIgnoreCase(path))
                || Stream.concat(node.children.values().stream(), node.chosen.stream())
                        .anyMatch(child -> wasSeen(child, path));
    }

    private List<String> under(Node parent) {
        return found.getOrDefault(parent, Map.of()).keySet().stream()
                .map(name -> name.equals(Cursor.TEXT) ? parent.path : parent.path.child(name))
                .filter(path ->
                        path.equals(parent.path) ? choosing.isEmpty() || !isInColumn(path) : !isTakenOtherwise(path))
                .map(NodePath::toString)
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
