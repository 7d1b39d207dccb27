package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** What the data rows of a grid are like, against which a title, a header or a footer stands out. */
final class Body {
    private static final int LAST_ROWS = 8;

    private final List<Row> rows;
    private final int size;
    private final int filled;
    private final Map<Integer, Shape> shapes = new HashMap<>();

    private Body(List<Row> rows) {
        this.rows = List.copyOf(rows);
        this.size = median(rows, Row::size);
        this.filled = median(rows, Row::filled);
    }

    /** Judges by the later of the rows, which are not blank, leaving out short ones and the top of later pages and tables. */
    static Body of(List<Row> rows) {
        int fullest = rows.stream().mapToInt(Row::filled).max().orElse(0);
        Set<String> wordings = new HashSet<>();
        boolean valued =
                !rows.isEmpty() && rows.reversed().stream().limit(LAST_ROWS).anyMatch(Row::hasValue);
        List<Row> tabular = rows.stream()
                .filter(row -> row.filled() >= Math.min(2, fullest) && !row.isRule())
                .filter(row -> !valued
                        || row.hasValue()
                        || wordings.add(row.text(0).isEmpty() ? row.wording() : Remarks.wording(row.text(0))))
                .toList();
        if (tabular.size() * 4 < rows.size() && rows.size() > 12) {
            tabular = rows;
        }
        return new Body(tabular.subList(Math.min(tabular.size() / 2, 20), tabular.size()));
    }

    /** The usual number of cells in a record. */
    int size() {
        return size;
    }

    /** The usual number of cells that are not empty. */
    int filled() {
        return filled;
    }

    /** The shape of nearly all the column's values, or else text. */
    Shape shape(int column) {
        return shapes.computeIfAbsent(column, this::usualShape);
    }

    /** The number of columns of numbers, dates or flags. */
    long typed() {
        int widest = rows.stream().mapToInt(Row::size).max().orElse(0);
        return IntStream.range(0, widest)
                .filter(column -> shape(column).isValue())
                .count();
    }

    boolean has(Shape shape) {
        return IntStream.range(0, size).anyMatch(column -> shape(column) == shape);
    }

    /** Whether the column has texts of several words, such as titles of books. */
    boolean isWordy(int column) {
        return rows.stream()
                .anyMatch(row -> row.filled() > 1 && row.text(column).split(" ", 3).length > 2);
    }

    /** Whether some row's first cell starts so. */
    boolean hasStart(String start) {
        return rows.stream().anyMatch(row -> row.text(0).startsWith(start) && hasValue(row));
    }

    /** Whether the row has nothing in a column in which each of these has a number. */
    boolean lacksNumber(Row row) {
        return rows.size() > 1
                && IntStream.range(0, size)
                        .anyMatch(column -> row.shape(column) == Shape.EMPTY
                                && rows.stream().allMatch(other -> other.shape(column) == Shape.NUMBER));
    }

    /** Whether the row has a number in each column of numbers. */
    boolean hasAllNumbers(Row row) {
        return IntStream.range(0, size).allMatch(column -> shape(column) != Shape.NUMBER || isValue(row, column));
    }

    /** Whether the row has cells enough to be the header or a data row. */
    boolean isWide(Row row) {
        return row.filled() * 2 > filled || (row.filled() > 3 && row.size() >= size);
    }

    /** The number of the row's cells that are values of their column's kind. */
    int values(Row row) {
        int count = 0;
        for (int column = 0; column < row.size(); column++) {
            count += isValue(row, column) ? 1 : 0;
        }
        return count;
    }

    boolean hasValue(Row row) {
        return IntStream.range(0, row.size()).anyMatch(column -> isValue(row, column));
    }

    private boolean isValue(Row row, int column) {
        return row.shape(column).isValue() && row.shape(column) == shape(column);
    }

    /** The number of the row's cells that are text in a column of numbers, dates or flags. */
    int labels(Row row) {
        int count = 0;
        for (int column = 0; column < row.size(); column++) {
            Shape own = row.shape(column);
            boolean word = own == Shape.TEXT || (own == Shape.FLAG && shape(column) != Shape.FLAG);
            count += word && shape(column).isValue() ? 1 : 0;
        }
        return count;
    }

    private Shape usualShape(int column) {
        int values = 0;
        int texts = 0;
        Shape value = Shape.EMPTY;
        int lead = 0;
        for (Row row : rows) {
            Shape shape = row.shape(column);
            if (shape.isValue()) {
                values++;
                value = lead == 0 ? shape : value;
                lead += shape == value ? 1 : -1;
            } else if (shape == Shape.TEXT) {
                texts++;
            }
        }
        return values >= texts * 2 || (values > 0 && texts == 1) ? value : Shape.TEXT;
    }

    private static int median(List<Row> rows, ToIntFunction<Row> measure) {
        return rows.isEmpty() ? 0 : rows.stream().mapToInt(measure).sorted().toArray()[rows.size() / 2];
    }
}
