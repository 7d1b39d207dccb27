package io.filebus.project;

import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits a text column into typed columns.
 *
 * @param column the text; by default the {@code content} of a line envelope
 * @param keep the incoming columns that go on, before the new ones; by default all but the text
 */
public record Transformer(
        String name,
        String from,
        @Nullable String column,
        @Nullable Format format,
        List<Column> columns,
        @Nullable List<String> keep)
        implements Operator.Step {

    /** The text column of a line envelope. */
    public static final String CONTENT = "content";

    public String textColumn() {
        return column == null ? CONTENT : column;
    }

    public Layout layout() {
        return new Layout(format, columns);
    }
}
