package io.filebus.database;

import io.filebus.bus.ColumnType;
import io.filebus.database.TableColumn.Kind;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a table takes a column of a bus.
 *
 * @param type what its values are brought to, or null if they should come with the type that they have
 * @param chosen false if Filebus may have created the column, for a type that was only detected
 */
public record Taking(@Nullable ColumnType type, boolean chosen) {
    static final Taking AS_IT_IS = new Taking(null, false);

    /** The digits of a whole number that always fit in 64 bits. */
    private static final int LONG_DIGITS = 18;

    /** Empty if the table has no such column. */
    static Optional<Taking> of(String source, Table table) {
        try {
            return Names.column(source, table.columns()).map(column -> of(column, table));
        } catch (SQLException e) {
            // Several columns have the name, which the mapping reports.
            return Optional.of(AS_IT_IS);
        }
    }

    static Taking of(TableColumn column, Table table) {
        Kind kind = column.kind();
        if (kind.carrier == ColumnType.STRING) {
            return kind == Kind.TEXT || kind == Kind.ENUM ? new Taking(ColumnType.STRING, true) : AS_IT_IS;
        }
        boolean whole =
                kind == Kind.DECIMAL && column.scale() == 0 && column.size() > 0 && column.size() <= LONG_DIGITS;
        boolean narrow = whole || (kind == Kind.WHOLE && column.size() < Long.SIZE);
        return new Taking(
                whole ? ColumnType.INTEGER : kind.carrier,
                narrow || table.loadColumn().isEmpty());
    }
}
