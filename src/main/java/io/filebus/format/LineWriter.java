package io.filebus.format;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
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
        void append(Block block, int row, StringBuilder line);
    }

    private final Writer out;
    private final Style style;
    private final String lineEnd;
    private final StringBuilder lines = new StringBuilder();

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
        lines.setLength(0);
        for (int row = 0; row < block.size(); row++) {
            style.append(block, row, lines);
            lines.append(lineEnd);
        }
        out.append(lines).flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
