package io.filebus.layout;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Word;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** Where a column is in a file and how its text becomes a value. All but the name may be left out. */
@RecordBuilder
public record Column(
        String name,
        @Nullable ColumnType type,
        @Nullable String source,
        @Nullable String description,
        @Nullable Boolean required,
        @Nullable String pattern,
        @Nullable Integer start,
        @Nullable Integer width,
        @Nullable Align align,
        @Nullable String pad,
        @Nullable Integer scale)
        implements ColumnBuilder.With {

    public static Column of(String name, ColumnType type) {
        return ColumnBuilder.builder().name(name).type(type).build();
    }

    /** The side of a fixed-width field that the value touches. */
    public enum Align implements Word {
        LEFT,
        RIGHT
    }
}
