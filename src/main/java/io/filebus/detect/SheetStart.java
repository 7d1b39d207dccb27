package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.workbook.Workbook;
import io.filebus.format.workbook.Workbook.Sheet;
import io.filebus.layout.Column;
import io.filebus.layout.ColumnBuilder;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the first rows of a worksheet show of its table.
 *
 * @param headings as {@link Names#key keys}; none if it has no header
 * @param shapes of its columns' values
 * @param rows how many of its first records are rows
 * @param isRemarks whether it is text for people, such as a "Read me"
 * @param isParticulars whether it has only labels with a value each, as a cover sheet does
 */
record SheetStart(
        Sheet sheet, Set<String> headings, List<Shape> shapes, long rows, boolean isRemarks, boolean isParticulars) {
    private static final int ROWS = 60;
    private static final int CHARACTERS = 1 << 20;
    private static final Pattern REMARKS =
            Pattern.compile("(?i)\\W*(read.?me|notes?|info|about|instructions?|cover|contents)\\W*");

    /** The expected headings, which may be none, help to find the header. */
    static SheetStart of(Workbook workbook, Sheet sheet, Format format, Set<String> expected) throws IOException {
        List<Row> rows = firstRows(workbook, sheet, format);
        Body body = Body.of(rows);
        // Each sheet shows by itself whether it has a header, and where.
        Format open =
                Format.UNKNOWN.withType(format.type()).withHeader(Boolean.FALSE.equals(format.header()) ? false : null);
        List<Column> columns = expected.stream()
                .map(name -> ColumnBuilder.builder().name(name).build())
                .toList();
        Top.Found top = new Top(rows, body, open, columns, new Notes()).find();
        Row stated = rows.stream()
                .filter(row -> row.position() == Objects.requireNonNullElse(format.headerRow(), 0))
                .findFirst()
                .orElse(null);
        Row header =
                stated != null && top.header() != null && (expected.isEmpty() || hasMost(headings(stated), expected))
                        ? stated
                        : top.header();
        long firstData = header == null ? top.firstData() : header.position() + 1;
        int width = rows.stream().mapToInt(Row::reach).max().orElse(0);
        boolean sentences = body.filled() < 2
                && body.typed() == 0
                && (rows.size() == 1
                        || rows.stream().anyMatch(row -> row.words().getFirst().split(" ", 3).length > 2));
        return new SheetStart(
                sheet,
                header == null ? Set.of() : headings(header),
                IntStream.range(0, width).mapToObj(body::shape).toList(),
                rows.stream().filter(row -> row.position() >= firstData).count(),
                sentences
                        || (body.filled() <= 2 && REMARKS.matcher(sheet.name()).matches()),
                width == 2 && areParticulars(rows));
    }

    /** Lines such as "Period, March" and "Records, 4", whose values are of several kinds, with a date. */
    private static boolean areParticulars(List<Row> rows) {
        return rows.size() <= PagePart.MANY_ROWS
                && rows.stream().allMatch(row -> row.shape(0) == Shape.TEXT)
                && rows.stream()
                                .skip(1)
                                .map(row -> row.shape(1))
                                .filter(shape -> shape == Shape.TEXT || shape.isValue())
                                .distinct()
                                .count()
                        > 1
                && rows.stream().anyMatch(row -> row.shape(1) == Shape.MOMENT);
    }

    boolean hasRows() {
        return rows > 0;
    }

    int width() {
        return shapes.size();
    }

    /** Whether the header has the headings, but for a quarter at most, which a sender may have renamed. */
    boolean has(Set<String> wanted) {
        return hasMost(headings, wanted);
    }

    /** Whether this has no header, and values like the other's. */
    boolean continues(SheetStart other) {
        return headings.isEmpty() && !isRemarks && shapes.equals(other.shapes);
    }

    static boolean hasMost(Set<String> headings, Set<String> wanted) {
        return !wanted.isEmpty() && wanted.stream().filter(headings::contains).count() * 4 >= wanted.size() * 3L;
    }

    private static Set<String> headings(Row header) {
        return Names.of(header.words()).stream().map(Names::key).collect(Collectors.toSet());
    }

    /** Those that are not blank. */
    private static List<Row> firstRows(Workbook workbook, Sheet sheet, Format format) throws IOException {
        List<Row> rows = new ArrayList<>();
        long most = ROWS + (long) Objects.requireNonNullElse(format.headerRow(), 0);
        try (RecordReader reader = workbook.rows(sheet)) {
            var cells = new Cells();
            for (long room = CHARACTERS; rows.size() < most && (room > 0 || rows.size() < 3) && reader.next(cells); ) {
                if (cells.filled() > 0) {
                    cells.shorten();
                    rows.add(new Row(cells.line(), cells));
                    room -= cells.length() + 16L * cells.size();
                }
            }
        }
        return rows;
    }
}
