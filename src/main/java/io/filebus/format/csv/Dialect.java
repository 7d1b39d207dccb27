package io.filebus.format.csv;

import static java.util.Objects.requireNonNullElse;

import io.filebus.format.Cells;
import io.filebus.layout.Format;
import java.util.Map;

/**
 * The characters that give a CSV file its structure.
 *
 * @param quote one character, or "" for none
 * @param escape what makes a quote data: the quote itself, another character, or "" for nothing
 * @param spaced whether spaces and tabs may stand around a quoted field
 */
public record Dialect(String delimiter, String quote, String escape, boolean spaced) {
    /** Stands for a character that the dialect lacks: half of a surrogate pair, which starts no decoded text. */
    static final char ABSENT = '\uDC00';

    /** What the format leaves out is as in RFC 4180. */
    public static Dialect of(Format format) {
        String quote = requireNonNullElse(format.quote(), "\"");
        return new Dialect(
                requireNonNullElse(format.delimiter(), ","),
                quote,
                requireNonNullElse(format.escape(), quote),
                !Boolean.FALSE.equals(format.trim()));
    }

    /** Whether a character may pad a quoted field, unless it is the delimiter. */
    public static boolean isBlank(int c) {
        return c == ' ' || c == '\t';
    }

    char quoteChar() {
        return quote.isEmpty() ? ABSENT : quote.charAt(0);
    }

    /** Whether a quote within quotes is written twice. */
    boolean doubles() {
        return escape.equals(quote);
    }

    /** Whether a character other than the quote takes the meaning from the next. */
    boolean escapes() {
        return !escape.isEmpty() && !doubles();
    }

    /** A record as this dialect writes it, without a line end. */
    public String text(Cells cells) {
        return text(cells, Map.of());
    }

    /** The same, where some fields have their closing quote at the given index of their text. */
    String text(Cells cells, Map<Integer, Integer> closings) {
        var text = new StringBuilder();
        for (int cell = 0; cell < cells.size(); cell++) {
            text.append(cell == 0 ? "" : delimiter);
            String field = cells.text(cell);
            int closing = closings.getOrDefault(cell, field.length());
            text.append(
                    cells.kind(cell) == Cells.Kind.QUOTED
                            ? quoted(field.substring(0, closing)) + field.substring(closing)
                            : bare(field));
        }
        return text.toString();
    }

    String quoted(String field) {
        return quote + escaped(field) + quote;
    }

    /** Text as it stands within quotes. */
    String escaped(String text) {
        return (escapes() ? text.replace(escape, escape + escape) : text).replace(quote, escape + quote);
    }

    String bare(String field) {
        if (!escapes()) {
            return field;
        }
        var text = new StringBuilder();
        for (int i = 0; i < field.length(); i++) {
            char c = field.charAt(i);
            boolean breaks = c == '\r' || (c == '\n' && (i == 0 || field.charAt(i - 1) != '\r'));
            text.append(breaks || isEscapable(c) ? escape : "").append(c);
        }
        return text.toString();
    }

    /** Before any other character but a line break the escape is data, as in {@code C:\new}. */
    boolean isEscapable(int c) {
        return c == escape.charAt(0)
                || (!quote.isEmpty() && c == quote.charAt(0))
                || (!delimiter.isEmpty() && c == delimiter.charAt(0));
    }
}
