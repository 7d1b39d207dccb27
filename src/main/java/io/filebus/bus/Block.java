package io.filebus.bus;

import io.filebus.memory.Memory;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some thousand rows from one file, by column, each with the line it came from. Never changed once made. */
public final class Block {
    /** What storing or sending a block takes for each byte of its values: the encoded copy, and a compressed or driver's one. */
    private static final double WRITING_COPIES = 2.25;

    private static final int VECTOR_BYTES = 128;

    private final List<BusColumn> columns;
    private final List<Vector> vectors;
    private final String file;
    private final long[] lines;
    private final int size;
    private final long bytes;

    /**
     * Takes over the vectors and lines, which may be longer than {@code size}. Rows from no file have the file "". Whoever
     * makes a block also draws the {@link Memory} to write it.
     */
    public Block(List<BusColumn> columns, List<Vector> vectors, String file, long[] lines, int size) {
        this.columns = List.copyOf(columns);
        this.vectors = List.copyOf(vectors);
        this.file = file;
        this.lines = lines;
        this.size = size;
        long held = 0;
        long written = 0;
        for (Vector vector : vectors) {
            held += VECTOR_BYTES + vector.heapBytes(size);
            written += vector.writtenBytes();
        }
        this.bytes = held;
        Memory.step(held + (long) (WRITING_COPIES * written));
    }

    /** A block of rows given as objects, whose lines count up from {@code firstLine}. */
    public static Block of(List<BusColumn> columns, String file, long firstLine, List<? extends List<?>> rows) {
        List<Vector> vectors = columns.stream()
                .map(column -> new Vector(column.type(), rows.size()))
                .toList();
        long[] lines = new long[rows.size()];
        for (int row = 0; row < rows.size(); row++) {
            lines[row] = firstLine + row;
            for (int column = 0; column < columns.size(); column++) {
                vectors.get(column).set(row, rows.get(row).get(column));
            }
        }
        return new Block(columns, vectors, file, lines, rows.size());
    }

    public List<BusColumn> columns() {
        return columns;
    }

    public List<Vector> vectors() {
        return vectors;
    }

    public Vector vector(int column) {
        return vectors.get(column);
    }

    /** The file's name, and after a {@code !} the entry's if it is an archive. */
    public String file() {
        return file;
    }

    /** The line, from 1, on which the row's record starts. */
    public long line(int row) {
        return lines[row];
    }

    public int size() {
        return size;
    }

    /** Roughly the memory that it holds. */
    public long bytes() {
        return bytes;
    }

    /** One row's values, in column order. */
    public List<@Nullable Object> row(int row) {
        List<@Nullable Object> values = new ArrayList<>(vectors.size());
        vectors.forEach(vector -> values.add(vector.get(row)));
        return values;
    }

    public List<List<@Nullable Object>> rows() {
        return IntStream.range(0, size).mapToObj(this::row).toList();
    }

    /** The text of each value that a row has, by column name, in order. */
    public Map<String, String> texts(int row) {
        Map<String, String> texts = new LinkedHashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            Object value = vectors.get(column).get(row);
            if (value != null) {
                texts.put(columns.get(column).name(), Values.text(value));
            }
        }
        return texts;
    }

    /** The same text for rows with equal values in these columns. Null is a value, and 1.0 equals 1.00. */
    public String key(int row, int[] keyColumns) {
        var text = new StringBuilder();
        for (int column : keyColumns) {
            String value = switch (vectors.get(column).get(row)) {
                case null -> null;
                case BigDecimal number -> number.stripTrailingZeros().toString();
                case Double number -> Double.toString(number + 0.0);
                case Object other -> Values.key(other);
            };
            // Each value follows its length, so that no two keys run together into one text.
            text.append(value == null ? "-" : value.length() + ":" + value);
        }
        return text.toString();
    }

    /** The {@link #key} of all columns. */
    public String key(int row) {
        return key(row, IntStream.range(0, columns.size()).toArray());
    }

    /** The rows that pass a test, which sees each once, in order. */
    public Block where(IntPredicate test) {
        int[] rows = IntStream.range(0, size).filter(test).toArray();
        return rows.length == size ? this : select(rows, rows.length);
    }

    /** A block of the rows from one, up to but without another. */
    public Block slice(int from, int to) {
        return select(IntStream.range(from, to).toArray(), to - from);
    }

    /** The same rows under other columns. */
    public Block withColumns(List<BusColumn> newColumns, List<Vector> newVectors) {
        return new Block(newColumns, newVectors, file, lines, size);
    }

    /** A block of the first {@code count} of the given rows, in that order. */
    public Block select(int[] rows, int count) {
        long[] selectedLines = new long[count];
        for (int i = 0; i < count; i++) {
            selectedLines[i] = lines[rows[i]];
        }
        List<Vector> selected =
                vectors.stream().map(vector -> vector.select(rows, count)).toList();
        return new Block(columns, selected, file, selectedLines, count);
    }

    /** The same rows after two more columns, {@code _file} and {@code _line}. */
    public Block withOrigin() {
        var files = new Vector(ColumnType.STRING, size);
        var numbers = new Vector(ColumnType.INTEGER, size);
        for (int row = 0; row < size; row++) {
            files.setString(row, file);
            numbers.setPacked(row, lines[row]);
        }
        var origin = Stream.of(new BusColumn("_file", ColumnType.STRING), new BusColumn("_line", ColumnType.INTEGER));
        return withColumns(
                Stream.concat(origin, columns.stream()).toList(),
                Stream.concat(Stream.of(files, numbers), vectors.stream()).toList());
    }
}
