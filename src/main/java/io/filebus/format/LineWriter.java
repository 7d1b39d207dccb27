package io.filebus.format;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.LongText;
import io.filebus.bus.RefusedException;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.CharsetEncoder;
import java.util.List;

/** Writes a line for each row. What the encoding cannot hold is an error, never a question mark. */
public final class LineWriter implements BlockWriter {
    /** How the rows of a text format are spelled. For one thread. */
    public interface Style extends ValueCheck {
        /** The header line, without its end. */
        String header();

        /** Appends a row without its line end. A misfit is a {@link RefusedException}. */
        void append(Block block, int row, Line line) throws IOException;
    }

    /** Gathers text, and passes it on before it has become long. */
    public final class Line {
        public void append(String text) throws IOException {
            if (text.length() > LongText.PIECE) {
                LongText.inPieces(text, this::append);
            } else if (lines.append(text).length() >= LongText.PIECE) {
                passOn();
            }
        }
    }

    private final Writer out;
    private final Style style;
    private final String lineEnd;
    private final StringBuilder lines = new StringBuilder();
    private final Line line = new Line();

    public LineWriter(OutputStream stream, Format format, Style style) throws IOException {
        this.out = new OutputStreamWriter(stream, format.charset().newEncoder());
        this.style = style;
        this.lineEnd = Boolean.FALSE.equals(format.lineFeeds()) ? "" : requireNonNullElse(format.lineEnd(), "\n");
        if (format.hasHeader()) {
            out.write(style.header() + lineEnd);
        }
    }

    /** Finds the values that the encoding or the style cannot hold. For one thread. */
    public static ValueCheck check(Format format, List<Column> columns, Style style) {
        CharsetEncoder encoder = format.charset().newEncoder();
        List<Printing> printings = Printing.ofEach(format, columns);
        return (column, vector, row) -> encoder.canEncode(printings.get(column).freeText(vector, row))
                ? style.misfit(column, vector, row)
                : "it has a character that " + encoder.charset().name() + " lacks";
    }

    @Override
    public void write(Block block) throws IOException {
        for (int row = 0; row < block.size(); row++) {
            style.append(block, row, line);
            line.append(lineEnd);
        }
        passOn();
        out.flush();
    }

    private void passOn() throws IOException {
        out.append(lines);
        lines.setLength(0);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
