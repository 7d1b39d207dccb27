package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.layout.Column;
import io.filebus.layout.Layouts;
import org.jspecify.annotations.Nullable;

/**
 * The type of the number, date or Boolean column that a table loads an input column into. A detected type gives way to it.
 *
 * @param chosen whether a person chose it; that of a table which Filebus may have created proves no more than detection does
 */
public record TargetType(ColumnType type, boolean chosen) {
    /** What a column of a {@link Reading#layout() complete layout} was read for, as far as reading it again must know. */
    static @Nullable TargetType of(Column complete) {
        return complete.hasStatedType() || complete.type() == ColumnType.STRING
                ? null
                : new TargetType(Layouts.type(complete), complete.hasTargetType());
    }

    /** Whether the column's leading zeros may go. A table is never created with a number column for text. */
    boolean isChosenFor(Column column) {
        return chosen || column.type() == ColumnType.STRING;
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
