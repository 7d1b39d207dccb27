package io.filebus.project;

import io.filebus.bus.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds or replaces columns, in order, so that each may use those before it.
 *
 * @param drop columns that do not go on
 */
public record Computing(
        String name,
        String from,
        List<Computed> columns,
        @Nullable List<String> drop) implements Operator.Step {

    /** One column. Without a type it has that of its expression. */
    public record Computed(
            String name, String expression, @Nullable ColumnType type) {}
}
