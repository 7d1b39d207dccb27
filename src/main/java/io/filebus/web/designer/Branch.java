package io.filebus.web.designer;

import io.filebus.detect.Structure;
import io.filebus.layout.Column;
import io.filebus.layout.NodePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * A line of the tree of an XML or JSON file.
 *
 * @param holdsValue whether the node can be a column
 * @param picked whether it is one
 * @param makesRows whether it is the row path
 */
public record Branch(
        int depth,
        String name,
        String path,
        String example,
        boolean repeats,
        boolean holdsValue,
        boolean picked,
        boolean makesRows) {
    static final int MOST = 400;

    static List<Branch> of(Structure top, @Nullable String rowPath, List<Column> columns) {
        Set<String> sources = columns.stream().map(Branch::pathOf).collect(Collectors.toSet());
        List<Branch> branches = new ArrayList<>();
        add(top, 0, Objects.toString(rowPath, ""), sources, branches);
        return branches;
    }

    static String pathOf(Column column) {
        return Strings.CS.removeEnd(column.heading(), NodePath.LIST_MARK);
    }

    /** Whether rows could be made of it. */
    public boolean offersRows() {
        return !makesRows && (repeats || !holdsValue);
    }

    private static void add(Structure node, int depth, String rowPath, Set<String> sources, List<Branch> branches) {
        if (branches.size() == MOST) {
            return;
        }
        NodePath.Step step = node.path().steps().getLast();
        String path = node.path().toString();
        boolean picked = sources.contains(path);
        branches.add(new Branch(
                depth,
                depth == 0 ? "/" : step.conditions().isEmpty() ? node.name() : step.toString(),
                path,
                Objects.toString(node.example(), ""),
                node.repeats(),
                picked || node.example() != null || node.children().isEmpty(),
                picked,
                path.equals(rowPath)));
        node.children().forEach(child -> add(child, depth + 1, rowPath, sources, branches));
        node.kinds().forEach(kind -> add(kind, depth, rowPath, sources, branches));
    }
}
