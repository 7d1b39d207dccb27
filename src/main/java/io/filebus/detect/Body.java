package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * What the data rows of a grid are like, against which a title, a header or a footer stands out.
 *
 * @param size the usual number of cells in a record
 * @param filled the usual number of cells that are not empty
 * @param shapes for each column, the shape of nearly all its values, or else text
 */
record Body(int size, int filled, List<Shape> shapes) {
    /** Judges by the later of the rows, which are not blank, leaving out the short ones that may be a footer. */
    static Body of(List<Row> rows) {
        int fullest = rows.stream().mapToInt(Row::filled).max().orElse(0);
        List<Row> tabular = rows.stream()
                .filter(row -> row.filled() >= Math.min(2, fullest) && !row.isRule())
                .toList();
        if (tabular.size() * 4 < rows.size() && rows.size() > 12) {
            tabular = rows;
        }
        List<Row> later = tabular.subList(Math.min(tabular.size() / 2, 20), tabular.size());
        int size = median(later, Row::size);
        int widest = later.stream().mapToInt(Row::size).max().orElse(0);
        List<Shape> shapes = new ArrayList<>(widest);
        for (int column = 0; column < widest; column++) {
            shapes.add(usualShape(later, column));
        }
        return new Body(size, median(later, Row::filled), shapes);
    }

    Shape shape(int column) {
        return column < shapes.size() ? shapes.get(column) : Shape.EMPTY;
    }

    /** Whether the row has cells enough to be the header or a data row. */
    boolean isWide(Row row) {
        return row.filled() * 2 > filled || (row.filled() > 3 && row.size() >= size);
    }

    /** The number of the row's cells that are values of their column's kind. */
    int values(Row row) {
        int count = 0;
        for (int column = 0; column < row.size(); column++) {
            count += shape(column).isValue() && row.shape(column) == shape(column) ? 1 : 0;
        }
        return count;
    }

    /** The number of the row's cells that are text in a column of numbers, dates or flags. */
    int labels(Row row) {
        int count = 0;
        for (int column = 0; column < row.size(); column++) {
            Shape own = row.shape(column);
            boolean word = own == Shape.TEXT || (own == Shape.FLAG && shape(column) != Shape.FLAG);
            count += shape(column).isValue() && word ? 1 : 0;
        }
        return count;
    }

    private static Shape usualShape(List<Row> rows, int column) {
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
