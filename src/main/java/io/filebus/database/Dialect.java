package io.filebus.database;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Values;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** What differs between databases. */
public enum Dialect {
    POSTGRESQL,
    H2,
    MARIADB,
    OTHER;

    public static Dialect of(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName()) {
            case "PostgreSQL" -> POSTGRESQL;
            case "H2" -> H2;
            case "MariaDB", "MySQL" -> MARIADB;
            default -> OTHER;
        };
    }

    /** The type of a created column, which holds any value that the database can. */
    String type(ColumnType type) {
        return switch (type) {
            case STRING -> pick("text", "VARCHAR", "LONGTEXT CHARACTER SET utf8mb4", "VARCHAR(4000)");
            case INTEGER -> "BIGINT";
            case DECIMAL -> pick("numeric", "DECFLOAT", "DECIMAL(65,30)", "DECIMAL(38,10)");
            case DOUBLE -> "DOUBLE PRECISION";
            case BOOLEAN -> "BOOLEAN";
            case DATE -> "DATE";
            case TIME -> pick("time", "TIME(9)", "TIME(6)", "TIME");
            case DATE_TIME -> pick("timestamp", "TIMESTAMP(9)", "DATETIME(6)", "TIMESTAMP");
            case INSTANT -> pick("timestamptz", "TIMESTAMP(9) WITH TIME ZONE", "DATETIME(6)", "TIMESTAMP");
            case BLOB -> pick("bytea", "VARBINARY", "LONGBLOB", "BLOB");
        };
    }

    /** MariaDB indexes only bounded text, and by default takes "a" and "A" for one key. */
    String keyType(ColumnType type) {
        return this == MARIADB && type == ColumnType.STRING
                ? "VARCHAR(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"
                : type(type);
    }

    String uuidType() {
        return pick("uuid", "UUID", "CHAR(36)", "CHAR(36)");
    }

    /** Binds text that the database is to read as the column's own type. */
    void setUntyped(PreparedStatement statement, int index, Object value) throws SQLException {
        if (this == POSTGRESQL) {
            statement.setObject(index, Values.text(value), Types.OTHER);
        } else {
            statement.setString(index, Values.text(value));
        }
    }

    /** These drivers give a session the JVM's zone, which would decide what a DateTime means beside a zoned column. */
    public void useUtc(Connection connection) throws SQLException {
        if (this != OTHER) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(
                        pick("SET LOCAL TIME ZONE 'UTC'", "SET TIME ZONE 'UTC'", "SET time_zone = '+00:00'", ""));
            }
        }
    }

    /** Binds a value of the bus, or null. */
    public void set(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof Instant time) {
            OffsetDateTime zoned = time.atOffset(ZoneOffset.UTC);
            statement.setObject(index, this == MARIADB ? zoned.toLocalDateTime() : zoned);
        } else {
            statement.setObject(index, value);
        }
    }

    private String pick(String postgres, String h2, String mariaDb, String other) {
        return switch (this) {
            case POSTGRESQL -> postgres;
            case H2 -> h2;
            case MARIADB -> mariaDb;
            case OTHER -> other;
        };
    }
}
