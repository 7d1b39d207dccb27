package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Trait;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds what stands above the data of a grid: titles, the header, and units or a second header under it. */
final class Top {
    /** The most rows above a header. */
    private static final int TITLES = 40;

    /**
     * Where the data starts.
     *
     * @param headerRows the records that the header has, or 1 if there is none
     * @param skipped the records between the header, or the start if there is none, and the data
     */
    record Found(@Nullable Row header, int headerRow, int headerRows, int skipped) {
        Found(@Nullable Row header, int headerRow, int skipped) {
            this(header, headerRow, 1, skipped);
        }

        long firstData() {
            return (long) headerRow + headerRows + skipped;
        }
    }

    private final List<Row> rows;
    private final Body body;
    private final Format given;
    private final List<Column> expected;
    private final Notes notes;

    /** Takes the first rows that are not blank. */
    Top(List<Row> rows, Body body, Format given, List<Column> expected, Notes notes) {
        this.rows = rows;
        this.body = body;
        this.given = given;
        this.expected = expected;
        this.notes = notes;
    }

    Found find() {
        if (Boolean.FALSE.equals(given.header()) || (rows.isEmpty() && given.header() == null)) {
            return withoutHeader();
        }
        Integer stated = given.headerRow();
        if (stated != null || rows.isEmpty()) {
            int position = stated == null ? 1 : stated;
            int index =
                    (int) rows.stream().filter(row -> row.position() < position).count();
            return index < rows.size() && rows.get(index).position() == position
                    ? withHeader(index)
                    : new Found(null, position, Objects.requireNonNullElse(given.skipRows(), 0));
        }
        int index = named();
        boolean isNamed = index >= 0;
        String evidence = "it has the names of the layout's columns";
        if (!isNamed) {
            index = likeliest();
            evidence = given.header() != null ? "it is the first row as wide as the data" : headerEvidence(index);
        }
        int upper = index > 0 && isUpperHalf(index - 1) ? index - 1 : index;
        if (isUpperHalf(upper)) {
            index = upper;
            evidence = "with the line under it, it gives each column a name of its own";
        }
        if (evidence == null) {
            notes.add("There is no header: line " + rows.get(index).line() + " is like the lines below it.");
            return withoutHeader();
        }
        doubtRowsAbove(index, isNamed);
        titles(index);
        if (given.header() == null || index > 0) {
            notes.add("The header is line " + rows.get(index).line() + ": " + evidence + ".");
        }
        return withHeader(index);
    }

    /** The first row with the most of the expected names, if it has half of them or more; else -1. */
    private int named() {
        Set<String> names = expected.stream().map(Names::key).collect(Collectors.toSet());
        int best = -1;
        long most = (names.size() - 1L) / 2;
        for (int i = 0; i < Math.min(rows.size(), TITLES) && most < names.size(); i++) {
            Row row = rows.get(i);
            long found = row.texts().stream()
                    .map(Names::key)
                    .distinct()
                    .filter(names::contains)
                    .count();
            if (found > most && (found > 1 || body.isWide(row) || i == 0) && body.values(row) < found) {
                best = i;
                most = found;
            }
        }
        return best;
    }

    /** The row that is the header if any is: the top of the last run of labels before the data. */
    private int likeliest() {
        int best = -1;
        for (int i = 0; i < Math.min(rows.size(), TITLES); i++) {
            Row row = rows.get(i);
            if (isData(row) && !isPreamble(i)) {
                break;
            }
            if (isLabels(row) && (best < 0 || supersedes(i, best))) {
                best = i;
            }
        }
        if (best >= 0 && onlyTitlesAbove(best)) {
            return best;
        }
        int first = 0;
        while (first < Math.min(rows.size() - 1, TITLES) && isTitle(first)) {
            first++;
        }
        return isTitle(first) ? 0 : first;
    }

    /** Rows of text alone are data, not a preamble, when there are many before the labels. */
    private boolean onlyTitlesAbove(int index) {
        return followsBlank(index)
                || rows.subList(0, index).stream()
                                .filter(row -> isFull(row) && row.filled() > 2)
                                .count()
                        < 2;
    }

    private boolean supersedes(int index, int earlier) {
        Row row = rows.get(index);
        Row above = rows.get(earlier);
        if (Headings.areUnits(row, body) || new HashSet<>(row.words()).size() * 2 <= row.filled()) {
            return false;
        }
        // A header may leave its first column unnamed, and the row under it is then data with a word for a number.
        int unnamedIndex = above.text(0).isEmpty() && body.labels(row) < 2 ? 1 : 0;
        boolean particulars = above.hasValue() && !Headings.isSeries(above) && !row.hasValue();
        return (followsBlank(index)
                        && (particulars || (row.filled() >= above.filled() && body.labels(row) >= body.labels(above))))
                || new HashSet<>(row.words()).size() > new HashSet<>(above.words()).size() + unnamedIndex;
    }

    /** A few lines such as "Account;4711" that a blank line parts from a row of labels. */
    private boolean isPreamble(int index) {
        for (int i = index + 1; i < Math.min(rows.size() - 1, 8); i++) {
            if (followsBlank(i)) {
                return rows.get(index).filled() <= 2
                        && isLabels(rows.get(i))
                        && isData(rows.get(i + 1))
                        && !isLabels(rows.getFirst());
            }
        }
        return false;
    }

    private boolean isData(Row row) {
        return body.isWide(row) && row.filled() > Math.min(2, body.filled() - 1) && body.values(row) > body.labels(row);
    }

    private boolean isLabels(Row row) {
        return body.isWide(row) && !row.isRule() && body.labels(row) > body.values(row) && !isOpeningRecord(row);
    }

    private boolean isFull(Row row) {
        return row.filled() >= body.filled() && row.size() >= body.size();
    }

    /** A rule, a lone cell, or a line too short to be a record of the table. */
    private boolean isTitle(int index) {
        Row row = rows.get(index);
        if (body.filled() < 2) {
            return index == 0
                    && rows.size() > 2
                    && followsBlank(1)
                    && !followsBlank(2)
                    && row.text(0).contains(" ");
        }
        return row.isRule()
                || isOpeningRecord(row)
                || (row.filled() == 1 && (row.size() < body.size() || row.reach() < body.filled()))
                || (!body.isWide(row) && (row.size() < body.size() || body.filled() > 4))
                || (row.size() < body.size() && index + 1 < rows.size() && followsBlank(index + 1));
    }

    /** Such as "HDR,20260314", if it is the only one. H may be data, unless the rows are longer or of one type; 01 needs both signs. */
    private boolean isOpeningRecord(Row row) {
        String type = row.text(0);
        if (row.position() != 1
                || !Remarks.isOpeningRecord(type)
                || rows.stream().skip(1).anyMatch(other -> other.text(0).equals(type))) {
            return false;
        }
        return row.shape(0) == Shape.NUMBER
                ? haveOneType("0[12]|[1-8]0") && !isLikeRows(row)
                : row.size() < body.size() || (row.hasValue() && (haveOneType("D") || type.length() > 1));
    }

    /** Whether the records after the first all start with one such type, but for a closing one. */
    private boolean haveOneType(String types) {
        boolean closed =
                rows.size() > 1 && Remarks.isClosingRecord(rows.getLast().text(0));
        List<Row> details = rows.subList(1, rows.size() - (closed ? 1 : 0));
        return (closed || details.size() > 1)
                && details.stream().allMatch(row -> row.text(0).matches(types))
                && details.stream().map(row -> row.text(0)).distinct().count() < 2;
    }

    private boolean isLikeRows(Row row) {
        Row next = rows.get(Math.min(1, rows.size() - 1));
        return row.size() == next.size()
                && IntStream.range(0, row.size())
                        .allMatch(cell -> row.shape(cell) == next.shape(cell)
                                || row.text(cell).isEmpty()
                                || next.text(cell).isEmpty());
    }

    private boolean followsBlank(int index) {
        return index > 0 && rows.get(index).position() > rows.get(index - 1).position() + 1;
    }

    /** Why the row is a header, or null if it is data. */
    private @Nullable String headerEvidence(int index) {
        Row row = rows.get(index);
        if (isUnderlined(index)) {
            return "a rule is under each of its words";
        }
        List<Row> below = rows.stream()
                .skip(index + 1L)
                .filter(other -> !other.texts().equals(row.texts()))
                .toList();
        int labels = body.labels(row);
        int values = body.values(row);
        if (hasGivenWidths()) {
            return labels > 1 && values == 0 ? "it has words above columns of numbers or dates" : null;
        }
        if (labels > 0 && labels >= values) {
            return "it has words above columns of numbers or dates";
        }
        boolean aboveDates = values > 0 && row.has(Shape.MOMENT) && !row.has(Shape.NUMBER);
        if (!below.isEmpty() && !aboveDates && Headings.isSeries(row) && !Headings.isSeries(below.getFirst())) {
            return "it has a series of years or dates, and the lines below it do not";
        }
        if (!expected.isEmpty() && expected.stream().allMatch(Names::isPositional)) {
            return null;
        }
        int unlike = labels;
        int alike = values;
        for (int column = 0; column < row.size(); column++) {
            if (row.shape(column) == Shape.TEXT && !body.shape(column).isValue()) {
                int vote = Headings.vote(row.text(column), column, below);
                unlike += Math.max(vote, 0);
                alike += Math.max(-vote, 0);
            }
        }
        if (alike > unlike || (values > 0 && labels == 0)) {
            return null;
        }
        if (labels == 0 && IntStream.range(1, body.size()).anyMatch(column -> isUnnamed(row, column))) {
            if (alike > 0) {
                return null;
            }
            notes.doubt(
                    row.shown() + " may be the header, or a row that lacks its numbers or dates. Set format.header to"
                            + " true or false.");
        }
        boolean wordy = row.size() > 1
                && row.words().stream().noneMatch(word -> Shapes.mask(word).contains("9"));
        if (unlike > 0 && (wordy || !given.has(Trait.WIDTHS))) {
            return "its words are unlike the values below them";
        }
        if (given.has(Trait.WIDTHS)) {
            return null;
        }
        notes.warn(row.shown() + " is taken for the header; set format.header to false if it is data.");
        return "it has only words, and none of them comes again below";
    }

    private boolean isUnnamed(Row row, int column) {
        return row.shape(column) == Shape.EMPTY && body.shape(column).isValue();
    }

    /** Not where each row has a rule under it. */
    private boolean isUnderlined(int index) {
        Row row = rows.get(index);
        return index + 1 < rows.size()
                && row.filled() > 1
                && !row.hasValue()
                && body.typed() == 0
                && !row.isRule()
                && rows.get(index + 1).isRule()
                && rows.get(index + 1).filled() == row.filled()
                && (index + 4 >= rows.size() || !rows.get(index + 3).isRule());
    }

    /** A line above the header is no title if it has all that a row has, as where files were joined or sorted. */
    private void doubtRowsAbove(int index, boolean isNamed) {
        if (!isNamed && IntStream.range(0, index - 2).anyMatch(this::startsTable)) {
            notes.doubt(rows.get(index).shown() + " starts another table. " + Tables.advice(given, rows.get(index)));
            return;
        }
        boolean apart = false;
        for (int i = index - 1; i >= 0; i--) {
            Row row = rows.get(i);
            apart |= followsBlank(i + 1) || row.isRule();
            boolean pair = apart && row.filled() <= 2;
            if (isFull(row) && body.hasValue(row) && body.labels(row) == 0 && !pair && !Headings.isSeries(row)) {
                notes.doubt(row.shown() + " is like the rows of the table, but stands above its header. Set"
                        + " format.headerRow to " + rows.get(index).position() + " to leave it out.");
                return;
            }
        }
    }

    /** Whether a line has headings, and two rows under them. Pairs such as "Account;4711" are no table. */
    private boolean startsTable(int index) {
        Row names = rows.get(index);
        return names.filled() > 1
                && names.filled() == names.reach()
                && !names.hasValue()
                && IntStream.of(index + 1, index + 2).allMatch(below -> {
                    Row row = rows.get(below);
                    return !followsBlank(below)
                            && row.filled() == names.filled()
                            && row.hasValue()
                            && (row.filled() > 2 || row.shape(0).isValue());
                });
    }

    private Found withHeader(int index) {
        Row upper = rows.get(index);
        int height = Objects.requireNonNullElseGet(given.headerRows(), () -> hasLowerHalf(index) ? 2 : 1);
        long end = upper.position() + height - 1;
        Row header = upper;
        int next = index + 1;
        for (; next < rows.size() && rows.get(next).position() <= end; next++) {
            header = joined(header, rows.get(next));
        }
        Integer stated = given.skipRows();
        long last = end;
        for (int i = next; stated == null && i < Math.min(next + 3, rows.size()); i++) {
            String kind = underHeader(i, end);
            if (kind == null) {
                break;
            }
            notes.warn(rows.get(i).shown() + " is " + kind + ", and is skipped.");
            last = rows.get(i).position();
        }
        return new Found(header, (int) upper.position(), height, stated != null ? stated : (int) (last - end));
    }

    private static Row joined(Row upper, Row lower) {
        return new Row(upper.position(), upper.line(), Headings.joined(upper.texts(), lower.texts()));
    }

    private boolean hasLowerHalf(int index) {
        if (!mayJoin(index)) {
            return false;
        }
        Row upper = rows.get(index);
        Row lower = rows.get(index + 1);
        boolean found = Headings.isLowerHalf(lower, upper, body)
                || Headings.needEachOther(upper, lower, body)
                || (Headings.areWrapped(upper, lower, body)
                        && rows.get(index + 2).isRule());
        if (found) {
            notes.warn(lower.shown() + " is the lower half of the header.");
        }
        return found;
    }

    private boolean isUpperHalf(int index) {
        return !Objects.equals(given.headerRows(), 1)
                && mayJoin(index)
                && (Headings.needEachOther(rows.get(index), rows.get(index + 1), body)
                        || Headings.areYearsAbove(rows.get(index), rows.get(index + 1), body));
    }

    /** Not where the layout has names that only one half gives. */
    private boolean mayJoin(int index) {
        return given.skipRows() == null
                && index + 2 < rows.size()
                && rows.get(index + 1).position() == rows.get(index).position() + 1
                && IntStream.of(Names.positions(
                                expected,
                                joined(rows.get(index), rows.get(index + 1)).texts()))
                        .allMatch(cell -> cell >= 0);
    }

    private @Nullable String underHeader(int index, long headerEnd) {
        Row row = rows.get(index);
        if (row.isRule() || Headings.underlines(row, rows.get(index - 1))) {
            return "a rule";
        }
        if (Headings.numbersColumns(row, body)) {
            return "the numbers of the columns";
        }
        if (index + 1 == rows.size() || body.hasValue(row)) {
            return null;
        }
        if (Headings.areUnits(row, body)) {
            return "a row of units";
        }
        if (Headings.isLowerHalf(row, rows.get(index - 1), body)) {
            return "the lower half of the header";
        }
        if (row.texts().equals(rows.get(index - 1).texts()) && body.labels(row) > 0) {
            return "the header again";
        }

        boolean distinct = new HashSet<>(row.words()).size() == row.filled();
        boolean headings =
                body.labels(row) > 1 && (distinct || row.text(0).isEmpty()) && body.labels(row) * 2L > body.typed();
        // Where the types are given, reading rejects the row by itself.
        if (headings && expected.stream().allMatch(column -> column.type() == null)) {
            notes.doubt(row.shown() + " has words where the lines below it have numbers or dates, so it may be a second"
                    + " header row. Set format.skipRows to " + (row.position() - headerEnd)
                    + " to skip it, or to 0 if it is data.");
        }
        return null;
    }

    /** With no header to vouch for it, only a line that cannot be a record is a title. */
    private Found withoutHeader() {
        Integer stated = given.skipRows();
        if (stated != null || rows.isEmpty() || (hasGivenWidths() && !Boolean.TRUE.equals(given.spaced()))) {
            return new Found(null, 0, stated == null ? 0 : stated);
        }
        int first = 0;
        while (first < Math.min(rows.size() - 1, TITLES) && isTitle(first) && cannotBeData(rows.get(first))) {
            first++;
        }
        for (int i = 0; i < first; i++) {
            if (!isSurelyTitle(i, first)) {
                notes.doubt(rows.get(i).shown() + " may be a title or a short row. Set format.skipRows to "
                        + (rows.get(first).position() - 1) + " to skip it, or to 0 if it is data.");
            }
        }
        titles(first);
        return new Found(null, 0, (int) rows.get(first).position() - 1);
    }

    private boolean hasGivenWidths() {
        return given.has(Trait.WIDTHS) && !expected.isEmpty();
    }

    private boolean cannotBeData(Row row) {
        boolean sentence = row.words().getFirst().contains(" ");
        return row.isRule()
                || isOpeningRecord(row)
                || (!body.hasValue(row) && sentence && (row.size() < body.size() || body.labels(row) > 0));
    }

    private boolean isSurelyTitle(int index, int firstData) {
        Row row = rows.get(index);
        if (isOpeningRecord(row)) {
            return !isLikeRows(row) || haveOneType("D");
        }
        return row.isRule()
                || (body.labels(row) > 0 && !hasGivenWidths())
                || Remarks.isTitle(String.join(" ", row.words()))
                || IntStream.rangeClosed(index + 1, firstData)
                        .anyMatch(
                                below -> followsBlank(below) || rows.get(below).isRule());
    }

    private void titles(int count) {
        if (count == 1) {
            notes.warn(rows.getFirst().shown() + " is a title or heading above the table, and is skipped.");
        } else if (count > 1) {
            notes.warn(rows.getFirst().shown() + " to line "
                    + rows.get(count - 1).line() + " are titles or headings above the table, and are skipped.");
        }
    }
}
