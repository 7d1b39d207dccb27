package io.filebus.format.fixed;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Vector;
import io.filebus.format.LineWriter;
import io.filebus.format.Printing;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows as lines of fixed width. A value is never cut to fit; a name in the header is. */
public final class FixedStyle implements LineWriter.Style {
    private final Format format;
    private final List<Field> fields;
    private final List<Printing> printings;
    private final int[] order;
    private final int width;

    /** Columns that overlap or lack a width are a {@link RefusedException}. */
    public FixedStyle(Format format, List<Column> columns) {
        this.format = format;
        this.fields = Field.of(columns);
        this.printings =
                columns.stream().map(column -> new Printing(format, column)).toList();
        this.order = IntStream.range(0, fields.size())
                .boxed()
                .sorted(Comparator.comparingInt(i -> fields.get(i).start()))
                .mapToInt(i -> i)
                .toArray();
        this.width = Math.max(requireNonNullElse(format.lineWidth(), 0), Field.end(fields));
        for (int i = 1; i < order.length; i++) {
            if (fields.get(order[i]).start() < fields.get(order[i - 1]).end()) {
                throw new RefusedException(
                        "The columns \"" + columns.get(order[i - 1]).name() + "\" and \""
                                + columns.get(order[i]).name() + "\" overlap, so they cannot be written.");
            }
        }
    }

    @Override
    public @Nullable String misfit(int column, Vector vector, int row) {
        return misfit(fields.get(column), printings.get(column).text(vector, row));
    }

    @Override
    public String header() {
        var line = new StringBuilder();
        append(line, column -> {
            Field field = fields.get(column);
            String name = field.column().heading().replaceAll("\\R", " ");
            while (length(name) > field.width()) {
                name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
            }
            return padded(field, name, ' ');
        });
        return line.toString();
    }

    @Override
    public void append(Block block, int row, LineWriter.Line out) throws IOException {
        var line = new StringBuilder(width);
        append(line, column -> {
            Field field = fields.get(column);
            String text = printings.get(column).text(block.vector(column), row);
            String misfit = misfit(field, text);
            if (misfit != null) {
                throw new RefusedException(
                        "A value of \"" + field.column().name() + "\" cannot be written: " + misfit + ".");
            }
            // Zeros would turn no value into 0.
            return padded(field, text, block.vector(column).isNull(row) ? ' ' : field.pad());
        });
        out.append(line.toString());
    }

    private void append(StringBuilder line, IntFunction<String> padded) {
        int position = 0;
        for (int column : order) {
            line.repeat(' ', fields.get(column).start() - position).append(padded.apply(column));
            position = fields.get(column).end();
        }
        line.repeat(' ', width - position);
    }

    private String padded(Field field, String text, char pad) {
        String padding = String.valueOf(pad).repeat(field.width() - length(text));
        if (field.align() == Column.Align.LEFT) {
            return text + padding;
        }
        return pad == '0' && text.startsWith("-") && field.type().isNumber()
                ? "-" + padding + text.substring(1)
                : padding + text;
    }

    private @Nullable String misfit(Field field, String text) {
        if (text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0) {
            return "it holds a line break";
        }
        int length = length(text);
        return length > field.width()
                ? "its length is " + length + ", and the field's width is " + field.width()
                : null;
    }

    private int length(String text) {
        return format.widthUnit() == Format.WidthUnit.BYTES
                ? text.getBytes(format.charset()).length
                : text.codePointCount(0, text.length());
    }
}
