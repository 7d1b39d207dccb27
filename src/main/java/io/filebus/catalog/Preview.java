package io.filebus.catalog;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.bus.Reject;
import io.filebus.bus.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of an input or a bus.
 *
 * @param header the header record of the file, as its one element, for a transformer
 * @param more whether rows may follow these
 * @param error why there are no rows, or no more
 */
public record Preview(
        Block rows,
        List<Reject> rejects,
        List<String> notes,
        List<String> header,
        boolean more,
        @Nullable String error) {
    static final int ROWS = 100;

    private static final int LONGEST_VALUE = 1 << 20;

    public static Preview failed(String error) {
        return new Preview(empty(List.of()), List.of(), List.of(), List.of(), false, error);
    }

    Preview withMore() {
        return new Preview(rows, rejects, notes, header, true, error);
    }

    /** Adds the rows of another file, or notes why it has none. */
    Preview followedBy(Preview next) {
        Block both = Block.of(
                rows.columns(),
                "",
                1,
                Stream.concat(rows.rows().stream(), next.rows.rows().stream()).toList());
        return new Preview(
                both,
                rejects,
                Stream.concat(notes.stream(), Stream.ofNullable(next.error)).toList(),
                header,
                more,
                error);
    }

    static Block empty(List<BusColumn> columns) {
        return Block.of(columns, "", 1, List.of());
    }

    /** A page keeps its preview for as long as it is open, so it gets only the start of a very long value. */
    private static Block shortened(Block block) {
        List<Vector> vectors = new ArrayList<>();
        for (Vector whole : block.vectors()) {
            var vector = new Vector(whole.type(), block.size());
            for (int row = 0; row < block.size(); row++) {
                Object value = whole.get(row);
                if (whole.length(row) > LONGEST_VALUE) {
                    value = value instanceof byte[] blob
                            ? Arrays.copyOf(blob, LONGEST_VALUE)
                            : StringUtils.abbreviate((String) value, "…", LONGEST_VALUE);
                }
                vector.set(row, value);
            }
            vectors.add(vector);
        }
        return block.withColumns(block.columns(), vectors);
    }

    /** The start of a file whose sheets are portions of their own. */
    static Preview ofSheets(List<BusColumn> columns, Portions portions) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        List<Reject> rejects = new ArrayList<>();
        long records = 0;
        Portion next = portions.next();
        for (; next != null && rows.size() < ROWS && rejects.size() < ROWS; next = portions.next()) {
            Block block = next.block();
            rows.addAll(
                    shortened(block.slice(0, Math.min(block.size(), ROWS + 1))).rows());
            for (Reject reject : next.rejects()) {
                rejects.add(reject.at(records + reject.record()));
            }
            records += next.records();
        }
        return new Preview(
                Block.of(columns, "", 1, rows.stream().limit(ROWS).toList()),
                rejects.stream().limit(ROWS).toList(),
                List.of(),
                List.of(),
                next != null || rows.size() > ROWS || rejects.size() > ROWS,
                null);
    }

    /** The start of the first portion. */
    static Preview of(List<BusColumn> columns, Portions portions) throws IOException {
        Portion first = portions.next();
        if (first == null) {
            return new Preview(empty(columns), List.of(), List.of(), List.of(), false, null);
        }
        Block block = first.block();
        boolean more = block.size() > ROWS || first.rejects().size() > ROWS || portions.next() != null;
        return new Preview(
                shortened(block.slice(0, Math.min(block.size(), ROWS))),
                first.rejects().stream().limit(ROWS).toList(),
                List.of(),
                List.of(),
                more,
                null);
    }
}
