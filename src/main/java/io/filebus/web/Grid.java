package io.filebus.web;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rows with the same columns, as {@code <fb:rows>} shows them.
 *
 * @param namesFiles whether each row says which file it is from
 */
public record Grid(List<BusColumn> columns, List<Row> rows, boolean namesFiles) {
    private static final int LONGEST_TEXT = 500;

    /** A row, with a link to its file if the ledger has that. */
    public record Row(String file, long line, @Nullable String link, List<Cell> cells) {}

    /** A value's text, and its CSS class. */
    public record Cell(String text, String style) {}

    /** The top left corner of a block. */
    public static Grid of(Block block, int rows, int mostColumns) {
        int columns = Math.min(mostColumns, block.columns().size());
        return new Grid(
                block.columns().subList(0, columns),
                IntStream.range(0, rows)
                        .mapToObj(row -> row(block, row, columns, null))
                        .toList(),
                false);
    }

    static Row row(Block block, int row, int columns, @Nullable String link) {
        List<Cell> cells = new ArrayList<>();
        for (int column = 0; column < columns; column++) {
            String style = block.columns().get(column).type().isNumber() ? "number" : "text";
            cells.add(
                    switch (block.vector(column).get(row)) {
                        case null -> new Cell("", style + " null");
                        case byte[] bytes -> new Cell(bytes.length + " bytes", "muted");
                        case Object value -> new Cell(shortened(Values.text(value)), style);
                    });
        }
        return new Row(block.file(), block.line(row), link, cells);
    }

    private static String shortened(String text) {
        return StringUtils.abbreviate(text, "…", LONGEST_TEXT);
    }
}
