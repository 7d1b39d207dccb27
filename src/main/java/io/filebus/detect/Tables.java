package io.filebus.detect;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.Sentences;
import io.filebus.layout.Format;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds where each table of a file or sheet starts, and which of them {@code format.table} means. */
final class Tables {
    private static final int MOST_LISTED = 10;

    /** The records of a table with its titles and footer, by their positions. {@code to} is the first of the next. */
    record Span(long from, long to, int number, long headerLine) {}

    /** A header, and the lines with one cell that stand above it. */
    private record Start(Row header, List<Row> titles, boolean apart) {
        long position() {
            return (titles.isEmpty() ? header : titles.getFirst()).position();
        }
    }

    private final String wanted;
    private final boolean byPosition;
    private final List<String> listed = new ArrayList<>();
    private final List<Row> titles = new ArrayList<>();
    private @Nullable Start current;
    private @Nullable Start candidate;
    private @Nullable Row lastRow;
    private @Nullable Span chosen;
    private int count;
    private boolean apart;

    private Tables(String wanted) {
        this.wanted = wanted;
        this.byPosition = wanted.matches("\\d{1,3}");
    }

    /**
     * Reads all records, or for a position up to that table's end.
     *
     * @param wanted a position from "1", or a heading or title that only one table has
     */
    static Span find(RecordReader reader, String wanted) throws IOException {
        var tables = new Tables(wanted);
        var cells = new Cells();
        var passed = new Cells();
        boolean hasPassed = false;
        for (long position = 1; !tables.isFound() && reader.next(cells); position++) {
            cells.shorten();
            if (tables.isPlainRow(cells)) {
                Cells spare = passed;
                passed = cells;
                cells = spare;
                hasPassed = true;
            } else {
                tables.lastRow = hasPassed ? new Row(position - 1, passed) : tables.lastRow;
                hasPassed = false;
                tables.take(new Row(position, cells));
            }
        }
        tables.settle(null);
        if (tables.chosen == null) {
            throw new RefusedException("The file has no table " + Sentences.quote(wanted) + ". It has "
                    + Notes.count(tables.count, "table")
                    + (tables.count == 0 ? "" : ": " + String.join("; ", tables.listed))
                    + ". Set format.table to the position or a heading of one.");
        }
        return tables.chosen;
    }

    /** How to choose between the table under a header and the one above it. */
    static String advice(Format format, Row header) {
        String below = "format.headerRow to " + header.position();
        return format.has(Trait.WIDTHS) || format.table() != null || Boolean.FALSE.equals(format.header())
                ? "Set " + below
                        + " to read that one, or format.footerRows to the number of its rows and header to read the one above."
                : "Set format.table to the position of the table to read, such as \"1\", or to a heading that only it has."
                        + " For the last table, you can also set " + below + ".";
    }

    private boolean isFound() {
        return byPosition && chosen != null && chosen.to() < Long.MAX_VALUE;
    }

    /** Whether a record follows a row and has a value where that has one, as nearly all do. */
    private boolean isPlainRow(Cells cells) {
        int value =
                lastRow == null || apart || candidate != null || !titles.isEmpty() ? -1 : lastRow.first(Shape.NUMBER);
        return value >= 0 && value < cells.size() && cells.filled() > 1 && Shapes.of(cells.text(value)) == Shape.NUMBER;
    }

    private void take(Row row) {
        if (!apart && current != null && row.filled() < 2 && !row.isRule()) {
            // Only a title that stands right above its header needs no blank line before it.
            titles.clear();
        }
        if (row.filled() == 0) {
            apart = true;
        } else if (row.filled() == 1 && !row.isRule()) {
            // Right under a row it may be one with empty cells, unless this file's tables have titles.
            boolean title = apart || current == null || !current.titles().isEmpty();
            if (title && row.has(Shape.TEXT) && titles.size() < MOST_LISTED) {
                titles.add(row);
            }
        } else if (!row.isRule()) {
            settle(row);
            if (mayBeHeader(row)) {
                candidate = new Start(row, List.copyOf(titles), apart || !titles.isEmpty());
            } else if (current != null && !row.words().equals(current.header().words())) {
                lastRow = row;
            }
            titles.clear();
            apart = false;
        }
    }

    private boolean mayBeHeader(Row row) {
        boolean series = apart && Headings.isSeries(row) && (lastRow == null || !Headings.isSeries(lastRow));
        return (!row.hasValue() || series)
                && !row.has(Shape.MISSING)
                && new HashSet<>(row.words()).size() == row.filled()
                && (current == null || !row.words().equals(current.header().words()) || isRetitled(current));
    }

    /** Whether the wanted title starts or ends here, among tables with one header. */
    private boolean isRetitled(Start above) {
        List<String> earlier =
                above.titles().stream().map(title -> title.words().getFirst()).toList();
        return !byPosition
                && !titles.isEmpty()
                && hasWanted(above.titles()) != hasWanted(titles)
                && (hasWanted(titles)
                        || Remarks.isOtherTitle(titles.getLast().words().getFirst(), earlier));
    }

    private boolean hasWanted(List<Row> lines) {
        return lines.stream()
                .anyMatch(title -> Names.key(title.words().getFirst()).equals(Names.key(wanted)));
    }

    /** Takes the candidate for a header or for a row, now that the record under it is known. */
    private void settle(@Nullable Row next) {
        Start start = candidate;
        candidate = null;
        if (start != null && (current == null || isOther(start, current.header(), next))) {
            begin(start);
        } else if (start != null) {
            lastRow = start.header();
        }
    }

    private boolean isOther(Start start, Row names, @Nullable Row next) {
        Row row = start.header();
        Row last = lastRow;
        if (last == null) {
            return start.apart();
        }
        boolean shares = IntStream.range(0, row.size())
                .anyMatch(cell -> !row.text(cell).isEmpty() && row.text(cell).equals(names.text(cell)));
        boolean spans = next == null || !next.hasValue() || next.reach() <= row.reach();
        boolean heads = hasWordAtValue(row, last) || (next != null && hasWordAtValue(row, next));
        if (start.apart()) {
            boolean otherWidth = next != null && next.reach() == row.reach() && row.reach() != names.reach();
            boolean unproved = !shares && start.titles().isEmpty() && row.reach() == names.reach();
            // Left in the table, it is a bad row or the file is refused.
            return spans
                    && (heads || shares || otherWidth || Headings.areSpelledAs(row, names, last))
                    && !(unproved && isSpelledAsRow(row, last, names));
        }
        return spans && heads && (shares || row.reach() > Math.max(names.reach(), last.reach()));
    }

    /** Whether its words have the capitals and digits of the row's words, and not those of the headings. */
    private static boolean isSpelledAsRow(Row words, Row row, Row names) {
        int[] texts = IntStream.range(0, row.size())
                .filter(cell -> row.shape(cell) == Shape.TEXT)
                .toArray();
        BiPredicate<Row, Row> alike = (one, other) ->
                IntStream.of(texts).allMatch(cell -> Shapes.mask(one.text(cell)).equals(Shapes.mask(other.text(cell))));
        return alike.test(words, row) && !alike.test(words, names);
    }

    private static boolean hasWordAtValue(Row words, Row values) {
        return IntStream.range(0, words.size())
                .anyMatch(cell ->
                        words.shape(cell) == Shape.TEXT && values.shape(cell).isValue());
    }

    private void begin(Start start) {
        current = start;
        lastRow = null;
        count++;
        if (listed.size() < MOST_LISTED) {
            listed.add(Sentences.quote(String.join(" ", start.header().words())) + " on line "
                    + start.header().line());
        }
        Span earlier = chosen;
        if (isWanted(start)) {
            if (earlier != null) {
                throw new RefusedException("The tables on line " + earlier.headerLine() + " and line "
                        + start.header().line() + " both have " + Sentences.quote(wanted)
                        + ". Set format.table to the position of one, or to a heading that only it has.");
            }
            chosen = new Span(
                    count == 1 ? 1 : start.position(),
                    Long.MAX_VALUE,
                    count,
                    start.header().line());
        } else if (earlier != null && earlier.to() == Long.MAX_VALUE) {
            chosen = new Span(earlier.from(), start.position(), earlier.number(), earlier.headerLine());
        }
    }

    private boolean isWanted(Start start) {
        if (byPosition) {
            return Integer.parseInt(wanted) == count;
        }
        String key = Names.key(wanted);
        return start.header().words().stream().map(Names::key).anyMatch(key::equals) || hasWanted(start.titles());
    }
}
