package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import io.filebus.format.MarkedTables.Marks;
import io.filebus.layout.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table element of a page, and what its first rows show. */
final class PagePart {
    /** More rows than titles, remarks or the particulars of a report have. */
    static final int MANY_ROWS = 20;

    private static final int KEPT_ROWS = 30;
    private static final int KEPT_CHARACTERS = 1 << 20;
    private static final Pattern PAGE_NUMBER = Pattern.compile("(?iu)\\b(page|p[aá]gina|seite|strona|sida)\\W*\\d");

    /**
     * How a table starts.
     *
     * @param first its header, or else its first row
     * @param headings as {@link Names#key keys}; none if it has no header
     * @param isProved whether the markup or the values under it show that it is a header
     */
    record Head(Row first, Set<String> headings, boolean isProved) {}

    final int table;
    final List<String> markedTitles;
    final List<Row> rows = new ArrayList<>();

    /** The position after its last record. */
    int end;

    int count;
    int width;
    private @Nullable Row marked;
    private long characters;

    PagePart(Marks marks) {
        this.table = marks.table();
        this.markedTitles = marks.titles();
    }

    /** Takes a record that is not blank. */
    void add(int position, Cells cells, Marks marks) {
        end = position + 1;
        if (++count > KEPT_ROWS || (count > 3 && characters > KEPT_CHARACTERS)) {
            return;
        }
        cells.shorten();
        characters += cells.length() + 16L * cells.size();
        var row = new Row(position, cells);
        boolean isTop = rows.stream().allMatch(PagePart::isText);
        if (marks.heads() && isTop && (marked == null || marked.filled() < 2)) {
            marked = row;
        }
        rows.add(row);
        width = Math.max(width, marks.width());
    }

    /** Whether it has only titles and totals. */
    boolean isText() {
        return hasNoRows() && rows.stream().allMatch(row -> row.filled() < 2 || isTotal(row));
    }

    /** Whether it has lines such as "Date: 1 May" too. */
    boolean isParticulars() {
        return hasNoRows() && !isText();
    }

    private boolean hasNoRows() {
        boolean isList = width == 1 && count > 1 && marked != null;
        return count <= MANY_ROWS
                && !isList
                && (marked == null || marked.filled() < 2 || marked.hasValue())
                && rows.stream().allMatch(PagePart::isText);
    }

    boolean hasTotals() {
        return rows.stream().anyMatch(PagePart::isTotal);
    }

    private static boolean isText(Row row) {
        return row.filled() < 2 || row.words().getFirst().endsWith(":") || isTotal(row);
    }

    private static boolean isTotal(Row row) {
        return row.has(Shape.NUMBER)
                && ((row.text(0).isEmpty() && !row.has(Shape.TEXT))
                        || TotalLabel.of(row.words().getFirst()) != null);
    }

    /** With the lines of one cell at its top. The number of a page is no title. */
    List<String> titles() {
        return Stream.concat(
                        markedTitles.stream(),
                        rows.stream()
                                .takeWhile(row -> row.filled() == 1 && (width > 1 || hasNoRows()))
                                .flatMap(row -> row.words().getFirst().lines()))
                .filter(title -> !PAGE_NUMBER.matcher(title).lookingAt())
                .toList();
    }

    Head head(Format format) {
        Row first = rows.stream().filter(row -> !isText(row)).findFirst().orElse(rows.getFirst());
        boolean isMarked = marked != null && marked.filled() >= Math.min(2, width);
        Row header = isMarked ? marked : null;
        if (!isMarked && !isParticulars()) {
            Format open = Format.UNKNOWN
                    .withType(format.type())
                    .withHeader(Boolean.FALSE.equals(format.header()) ? false : null);
            header = new Top(rows, Body.of(rows), open, List.of(), new Notes())
                    .find()
                    .header();
        }
        if (header == null) {
            return new Head(first, Set.of(), false);
        }
        List<Row> below = rows.subList(rows.indexOf(header) + 1, rows.size());
        List<String> names = new ArrayList<>(header.words());
        Body body = Body.of(below);
        if (below.size() > 1 && Headings.isLowerHalf(below.getFirst(), header, body)) {
            names.addAll(Headings.joined(header.texts(), below.getFirst().texts()));
        }
        Set<String> headings = names.stream().map(Names::key).collect(Collectors.toSet());
        return new Head(header, headings, isMarked || body.labels(header) > 0);
    }

    /** Whether it has numbers or dates, and has them in the same columns as the other. */
    boolean hasValuesLike(PagePart other) {
        Body own = Body.of(rows);
        Body others = Body.of(other.rows);
        return own.typed() > 0
                && IntStream.range(0, width)
                        .allMatch(column -> own.shape(column) == others.shape(column)
                                || own.shape(column) == Shape.EMPTY
                                || others.shape(column) == Shape.EMPTY);
    }
}
