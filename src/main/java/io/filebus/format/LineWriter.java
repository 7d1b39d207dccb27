package io.filebus.format;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.LongText;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Vector;
import io.filebus.layout.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** Writes a line for each row. What the encoding cannot hold is an error, never a question mark. */
public final class LineWriter implements BlockWriter {
    /** How the rows of a text format are spelled. For one thread. */
    public interface Style {
        /** Why a value cannot be written, or null. */
        @Nullable
        String misfit(int column, Vector vector, int row);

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
