package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import io.filebus.format.csv.Dialect;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds two quotes that are data, such as ditto marks or inches, and that have made one field of the rows between them. */
final class StrayQuotes {
    private static final Pattern INCHES = Pattern.compile("\\p{L} [\\d./]*\\d$");

    private StrayQuotes() {}

    /** Whether a table's first records show that its sender means the quotes: some enclose one line, or most several. */
    static boolean areMeant(List<Cells> first) {
        long broken = first.stream().filter(StrayQuotes::hasLineBreak).count();
        return (broken > 2 && broken * 2 > first.size())
                || first.stream()
                        .anyMatch(cells -> !hasLineBreak(cells)
                                && IntStream.range(0, cells.size())
                                        .anyMatch(cell -> cells.kind(cell) == Cells.Kind.QUOTED));
    }

    /**
     * Why the record refuses the file, or null unless each of its lines would be a row by itself.
     *
     * @param meant whether quotes {@link #areMeant are meant}, so that only one that may stand for inches is doubted
     */
    static @Nullable String doubt(Cells record, Dialect dialect, Body body, boolean meant) {
        if (record.size() < 2
                || record.fault() != null
                || !hasDelimitersOfRow(record, dialect)
                || !hasLineBreak(record)
                || (meant && !endsInInches(record))) {
            return null;
        }
        String text = dialect.text(record);
        boolean typed = body.typed() > 0;
        boolean rows = text.lines()
                .filter(line -> !line.isBlank())
                .allMatch(line -> isRow(line, record.size(), dialect, body));
        long lines = rows ? text.lines().count() : 0;
        if (lines < 2 || (!typed && lines + record.size() < 5)) {
            return null;
        }
        return "Line " + record.line() + ": the quoted field from line " + record.line() + " to "
                + (record.line() + lines - 1) + " holds whole records. If its quotes are data, set format.quote to"
                + " \"\". If it is one value, set format.allRows to true.";
    }

    /** Whether its fields hold enough delimiters for another row, as few texts of several lines do. */
    private static boolean hasDelimitersOfRow(Cells record, Dialect dialect) {
        char delimiter = dialect.delimiter().charAt(0);
        char[] text = record.chars();
        int count = 0;
        for (int at = 0; at < record.length(); at++) {
            count += text[at] == delimiter ? 1 : 0;
        }
        return count >= record.size() - 1;
    }

    private static boolean endsInInches(Cells record) {
        return record.texts().stream()
                .anyMatch(text -> text.indexOf('\n') >= 0
                        && INCHES.matcher(StringUtils.right(text, 12)).find());
    }

    private static boolean hasLineBreak(Cells record) {
        char[] text = record.chars();
        for (int at = 0; at < record.length(); at++) {
            if (text[at] == '\n' || text[at] == '\r') {
                return true;
            }
        }
        return false;
    }

    /** A delimiter with a space after it is punctuation. */
    private static boolean isRow(String line, int size, Dialect dialect, Body body) {
        List<String> fields = Arrays.asList(StringUtils.splitByWholeSeparatorPreserveAllTokens(
                line.replace(dialect.quote(), ""), dialect.delimiter()));
        if (fields.size() != size) {
            return false;
        }
        var row = new Row(0, 0, fields);
        boolean punctuated = !dialect.delimiter().isBlank()
                && IntStream.range(1, size)
                        .anyMatch(cell -> fields.get(cell).startsWith(" ") && row.shape(cell) == Shape.TEXT);
        return !punctuated && body.labels(row) == 0 && (body.typed() == 0 || body.hasValue(row));
    }
}
