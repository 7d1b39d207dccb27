package io.filebus.operator;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/** A block on some bus, which knows for each of its rows the row of the input that it came from. */
final class Rows {
    final Block block;
    private final int[] origins;

    private Rows(Block block, int[] origins) {
        this.block = block;
        this.origins = origins;
    }

    static Rows of(Block input) {
        int[] origins = new int[input.size()];
        Arrays.setAll(origins, row -> row);
        return new Rows(input, origins);
    }

    int size() {
        return block.size();
    }

    int origin(int row) {
        return origins[row];
    }

    Rows withColumns(List<BusColumn> columns, List<Vector> vectors) {
        return new Rows(block.withColumns(columns, vectors), origins);
    }

    Rows only(int[] columns) {
        return withColumns(Columns.pick(block.columns(), columns), Columns.pick(block.vectors(), columns));
    }

    /** The rows that pass a test, which sees each once, in order. */
    Rows where(IntPredicate test) {
        int[] passed = new int[size()];
        int count = 0;
        for (int row = 0; row < passed.length; row++) {
            if (test.test(row)) {
                passed[count++] = row;
            }
        }
        return count == size() ? this : select(passed, count);
    }

    Rows without(Set<Integer> inputRows) {
        return where(row -> !inputRows.contains(origins[row]));
    }

    private Rows select(int[] rows, int count) {
        int[] selected = new int[count];
        Arrays.setAll(selected, at -> origins[rows[at]]);
        return new Rows(block.select(rows, count), selected);
    }
}
