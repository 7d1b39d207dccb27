package io.filebus.format.tree;

import io.filebus.bus.Block;
import io.filebus.bus.Vector;
import io.filebus.format.BlockWriter;
import io.filebus.format.tree.Outline.Node;
import io.filebus.layout.Column;
import io.filebus.layout.Layouts;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.util.List;

/**
 * Nests rows as an {@link Outline} says. Rows that follow each other with the same values of a parent go under one such
 * parent, and a parent whose only row has no values of its own is written without it.
 */
public final class TreeWriter implements BlockWriter {
    /** How a format spells the nodes of the row path. */
    public interface Markup extends Closeable, Flushable {
        /** Whether the top node is a record, of which a file has any number. */
        boolean hasManyTops();

        /** Writes a node up to where the next step of the row path goes. */
        void open(Node step, Vector[] vectors, int row) throws IOException;

        /** Writes the rest of it. */
        void close(Node step, Vector[] vectors, int row) throws IOException;
    }

    private final Outline outline;
    private final Markup markup;
    private final Node[] levels;
    private final int rowLevel;

    /** The outermost level that can occur several times. */
    private final int firstList;

    /** The last level that has a predicate. A parent above it would be read as no row if it stood alone. */
    private final int lastFiltered;

    /** The values of the parents that are open. All others are null. */
    private final Vector[] held;

    /** The number of levels that are open. */
    private int open;

    /** Whether the last row had no values under the open levels, and so is not written yet. */
    private boolean rowPending;

    public TreeWriter(Outline outline, List<Column> columns, Markup markup) {
        this.outline = outline;
        this.markup = markup;
        this.levels = outline.levels().toArray(Node[]::new);
        this.rowLevel = levels.length - 1;
        this.held = columns.stream()
                .map(column -> new Vector(Layouts.type(column), 1))
                .toArray(Vector[]::new);
        for (Vector vector : held) {
            vector.setNull(0);
        }
        int level = 0;
        while (!outline.repeats(level)) {
            level++;
        }
        this.firstList = level;
        this.lastFiltered = outline.levels().stream()
                .filter(Node::hasPredicate)
                .mapToInt(Node::level)
                .max()
                .orElse(0);
    }

    @Override
    public void write(Block block) throws IOException {
        Vector[] vectors = block.vectors().toArray(Vector[]::new);
        for (int row = 0; row < block.size(); row++) {
            if (rowLevel == 0) {
                writeRow(vectors, row);
            } else {
                writeNested(vectors, row);
            }
        }
        markup.flush();
    }

    private void writeNested(Vector[] vectors, int row) throws IOException {
        int shared = 0;
        while (shared < open && isHeld(levels[shared], vectors, row)) {
            shared++;
        }
        if (rowPending && shared == open) {
            openTo(rowLevel, held, 0);
            writeRow(held, 0);
            rowPending = false;
            writeNested(vectors, row);
            return;
        }
        closeTo(shared <= firstList && markup.hasManyTops() ? 0 : shared);
        int depth = depthOfValues(vectors, row);
        rowPending = depth >= open && depth >= Math.max(firstList, lastFiltered) && depth < rowLevel;
        int wanted = rowPending ? depth + 1 : rowLevel;
        while (!outline.repeats(wanted)) {
            wanted++;
        }
        openTo(wanted, vectors, row);
        if (!rowPending) {
            writeRow(vectors, row);
        }
    }

    private boolean isHeld(Node level, Vector[] vectors, int row) {
        for (int column : level.columns()) {
            if (!vectors[column].same(row, held[column], 0)) {
                return false;
            }
        }
        return true;
    }

    /** The innermost level at which a row has a value, or -1. */
    private int depthOfValues(Vector[] vectors, int row) {
        int depth = rowLevel;
        while (depth >= 0 && !levels[depth].hasValues(vectors, row)) {
            depth--;
        }
        return depth;
    }

    private void writeRow(Vector[] vectors, int row) throws IOException {
        markup.open(levels[rowLevel], vectors, row);
        markup.close(levels[rowLevel], vectors, row);
    }

    private void openTo(int count, Vector[] vectors, int row) throws IOException {
        for (; open < count; open++) {
            for (int column : levels[open].columns()) {
                held[column].copy(0, vectors[column], row);
            }
            markup.open(levels[open], held, 0);
        }
    }

    private void closeTo(int count) throws IOException {
        while (open > count) {
            markup.close(levels[--open], held, 0);
            for (int column : levels[open].columns()) {
                held[column].setNull(0);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (markup) {
            if (!markup.hasManyTops()) {
                openTo(firstList, held, 0);
            }
            closeTo(0);
        }
    }
}
