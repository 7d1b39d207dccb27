package io.filebus.database;

import io.filebus.bus.ColumnType;
import java.util.Set;

/**
 * A column of a target table.
 *
 * @param type the database's own name for the type
 * @param size bits of a whole number, digits of a decimal, characters or bytes; 0 if there is no limit
 * @param scale digits after the point of a decimal or of seconds
 * @param labels what an enum allows
 */
record TableColumn(String name, String type, Kind kind, int size, int scale, Need need, Set<String> labels) {
    /** The families of types, each with the bus type that its values are brought to. */
    enum Kind {
        WHOLE(ColumnType.INTEGER),
        /** Has a fixed number of places, unless its size is 0. */
        DECIMAL(ColumnType.DECIMAL),
        /** Has a fixed number of significant digits. */
        DECFLOAT(ColumnType.DECIMAL),
        REAL(ColumnType.DOUBLE),
        DOUBLE(ColumnType.DOUBLE),
        BOOLEAN(ColumnType.BOOLEAN),
        DATE(ColumnType.DATE),
        TIME(ColumnType.TIME),
        TIMESTAMP(ColumnType.DATE_TIME),
        TIMESTAMPTZ(ColumnType.INSTANT),
        BYTES(ColumnType.BLOB),
        TEXT(ColumnType.STRING),
        ENUM(ColumnType.STRING),
        UUID(ColumnType.STRING),
        JSON(ColumnType.STRING),
        JSONB(ColumnType.STRING),
        /** The database reads it from text. */
        OTHER(ColumnType.STRING),
        /** Like OTHER, but the database would round it in a way that cannot be checked. */
        UNCHECKABLE(ColumnType.STRING);

        final ColumnType carrier;

        Kind(ColumnType carrier) {
            this.carrier = carrier;
        }
    }

    /** Whether the column must, may or must not be given a value. */
    enum Need {
        OPTIONAL,
        /** May be left out, but not null. */
        NOT_NULL,
        REQUIRED,
        GENERATED
    }
}
