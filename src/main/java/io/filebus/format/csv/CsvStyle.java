package io.filebus.format.csv;

import io.filebus.bus.Block;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.LongText;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Vector;
import io.filebus.format.LineWriter;
import io.filebus.format.Printing;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows as CSV, quoted where they must be. Text that a spreadsheet would run as a formula gets an apostrophe first. */
public final class CsvStyle implements LineWriter.Style {
    private static final Pattern NO_FORMULA = Pattern.compile("[-+](\\d+([.,]\\d+)?)?");

    private final Dialect dialect;
    private final List<Column> columns;
    private final List<Printing> printings;
    private final boolean guarded;

    public CsvStyle(Format format, List<Column> columns) {
        this.dialect = Dialect.of(format);
        this.columns = columns;
        this.printings = Printing.ofEach(format, columns);
        this.guarded = !Boolean.FALSE.equals(format.guardFormulas());
    }

    @Override
    public @Nullable String misfit(int column, Vector vector, int row) {
        return dialect.quote().isEmpty() || dialect.escape().isEmpty()
                ? misfit(printings.get(column).text(vector, row))
                : null;
    }

    @Override
    public String header() {
        return columns.stream()
                .map(column -> field(guard(column.heading())))
                .collect(Collectors.joining(dialect.delimiter()));
    }

    @Override
    public void append(Block block, int row, LineWriter.Line line) throws IOException {
        for (int column = 0; column < printings.size(); column++) {
            Vector vector = block.vector(column);
            String text = printings.get(column).text(vector, row);
            line.append(column == 0 ? "" : dialect.delimiter());
            String guardedText = vector.type() == ColumnType.STRING ? guard(text) : text;
            if (text.length() <= LongText.PIECE) {
                line.append(field(guardedText));
            } else {
                boolean quoted = isQuoted(guardedText);
                line.append(quoted ? dialect.quote() : "");
                LongText.inPieces(
                        guardedText, piece -> line.append(quoted ? dialect.escaped(piece) : dialect.bare(piece)));
                line.append(quoted ? dialect.quote() : "");
            }
        }
    }

    private String guard(String text) {
        String start = guarded ? text.stripLeading() : "";
        boolean formula = !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0;
        return formula && !NO_FORMULA.matcher(text).matches() ? "'" + text : text;
    }

    private String field(String text) {
        return isQuoted(text) ? dialect.quoted(text) : dialect.bare(text);
    }

    private boolean isQuoted(String text) {
        if (!needsQuotes(text)) {
            return false;
        }
        String misfit = misfit(text);
        if (misfit != null) {
            throw new RefusedException("A value cannot be written: " + misfit + ".");
        }
        return !dialect.quote().isEmpty();
    }

    /** A spreadsheet may part the fields at another usual delimiter, and find a formula after it. */
    private boolean needsQuotes(String text) {
        if (text.isEmpty()) {
            return columns.size() == 1;
        }
        char delimiter =
                dialect.delimiter().isEmpty() ? '\n' : dialect.delimiter().charAt(0);
        char quote = dialect.quoteChar();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == delimiter || c == quote || c < ' ' || c == ';' || c == '\uFEFF') {
                return true;
            }
        }
        return Conversion.isSpace(text.charAt(0)) || Conversion.isSpace(text.charAt(text.length() - 1));
    }

    private @Nullable String misfit(String text) {
        if (!dialect.quote().isEmpty()) {
            return dialect.escape().isEmpty() && text.contains(dialect.quote())
                    ? "it holds the quote, and the format has no escape"
                    : null;
        }
        boolean parts = !dialect.delimiter().isEmpty() && text.contains(dialect.delimiter()) && !dialect.escapes();
        return parts || text.contains("\n") || text.contains("\r")
                ? "it holds the delimiter or a line break, and the format has no quote"
                : null;
    }
}
