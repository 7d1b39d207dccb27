package io.filebus.format.xml;

import io.filebus.bus.Vector;
import io.filebus.format.tree.Outline;
import io.filebus.format.tree.Outline.Node;
import org.jspecify.annotations.Nullable;

/** XML has one root element, so each of its columns must keep the value of the first row. For one thread. */
final class RootCheck {
    private final Node root;
    private final boolean[] isOfRoot;
    private final @Nullable Vector[] firstValues;

    RootCheck(Outline outline, int columns) {
        this.root = outline.levels().get(1);
        this.isOfRoot = new boolean[columns];
        this.firstValues = new Vector[columns];
        root.columns().forEach(column -> isOfRoot[column] = true);
    }

    /** Why a value cannot be written, or null. */
    @Nullable
    String misfit(int column, Vector vector, int row) {
        if (!isOfRoot[column]) {
            return null;
        }
        Vector first = firstValues[column];
        if (first == null) {
            first = new Vector(vector.type(), 1);
            first.copy(0, vector, row);
            firstValues[column] = first;
        }
        return vector.same(row, first, 0)
                ? null
                : "it differs from that of the first row, and the root element " + root.path() + " occurs only once";
    }
}
