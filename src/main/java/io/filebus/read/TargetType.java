package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.layout.Column;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The type of the number, date or Boolean column that a table loads an input column into, or the type that gives a text
 * key its form. A detected type gives way to it.
 *
 * @param chosen whether a person chose it; that of a table which Filebus may have created proves no more than detection does
 */
public record TargetType(ColumnType type, boolean chosen) {
    /** What a column of a {@link Reading#layout() complete layout} was read for, as far as reading it again must know. */
    static @Nullable TargetType of(Column complete) {
        return complete.hasStatedType() || (complete.type() == ColumnType.STRING && !complete.hasTargetType())
                ? null
                : new TargetType(Layouts.type(complete), complete.hasTargetType());
    }

    /** The types in a complete layout that what a project learns does not give again, or null if it has none. */
    public static @Nullable Map<String, ColumnType> toKeep(Layout complete) {
        Map<String, ColumnType> types = Layouts.fileColumns(complete).stream()
                .filter(column -> column.hasTargetType()
                        && (Layouts.type(column).isNumber() || column.type() == ColumnType.STRING))
                .collect(Collectors.toMap(Column::name, Layouts::type));
        return types.isEmpty() ? null : types;
    }

    /** For {@link ReadSettings#targetTypes}, from the types that were {@link #toKeep kept}. */
    public static Function<Column, @Nullable TargetType> kept(Map<String, ColumnType> types) {
        return column -> {
            ColumnType type = types.get(column.name());
            return type == null ? null : new TargetType(type, true);
        };
    }

    /**
     * The column with a type that reads all that the target takes. Where its own does, it stays: the table converts each
     * value exactly, or makes a bad row.
     */
    Column applyTo(Column column) {
        ColumnType own = column.type();
        if (own == null || own == type) {
            return column;
        }
        boolean gives = switch (type) {
            case INTEGER -> own == ColumnType.STRING;
            case DECIMAL, DOUBLE -> own == ColumnType.STRING || own.isNumber();
            case BOOLEAN, DATE, TIME -> own == ColumnType.STRING || own == ColumnType.INTEGER;
            case DATE_TIME -> own == ColumnType.STRING || own == ColumnType.INTEGER || own == ColumnType.DATE;
            case INSTANT, STRING, BLOB -> false;
        };
        if (type == ColumnType.INSTANT) {
            // Times without an offset are in the table's zone, so only the file can tell which of the two types it has.
            return own == ColumnType.DATE
                    ? column.withType(ColumnType.DATE_TIME)
                    : own == ColumnType.STRING ? column.withType(null) : column;
        }
        return gives ? column.withType(type) : column;
    }
}
