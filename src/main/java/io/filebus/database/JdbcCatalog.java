package io.filebus.database;

import io.filebus.bus.ColumnType;
import io.filebus.database.TableColumn.Kind;
import io.filebus.database.TableColumn.Need;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Describes a table from what any JDBC driver tells. */
final class JdbcCatalog {
    /** MariaDB's scale for a FLOAT or DOUBLE that has none. */
    private static final int NO_SCALE = 31;

    private JdbcCatalog() {}

    static Optional<Table> find(Sql sql, TableName name) throws SQLException {
        Connection connection = sql.connection;
        String schema = Catalog.schema(sql, name);
        boolean byCatalog = sql.dialect == Dialect.MARIADB;
        String home = Catalog.home(sql, schema);
        List<String> names = Sql.rows(
                connection.getMetaData().getTables(byCatalog ? home : null, byCatalog ? null : home, "%", null),
                row -> row.getString("TABLE_NAME"));
        String found = Names.find(name.table(), names, Function.identity()).orElse(null);
        if (found == null) {
            return Optional.empty();
        }
        if (byCatalog) {
            requireTransactions(sql, home, found);
        }
        String quoted = sql.quote(schema, found);
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + quoted + " WHERE 1 = 0")) {
            List<TableColumn> columns = new ArrayList<>();
            for (int column = 1; column <= none.getMetaData().getColumnCount(); column++) {
                columns.add(column(sql.dialect, none.getMetaData(), column));
            }
            return Optional.of(new Table(found, quoted, columns, Table.Route.BATCH));
        }
    }

    private static void requireTransactions(Sql sql, String schema, String table) throws SQLException {
        List<String> engines = sql.query("""
                SELECT t.engine FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine
                WHERE table_schema = ? AND table_name = ? AND transactions <> 'YES'""", List.of(schema, table), row -> row.getString(1));
        if (!engines.isEmpty()) {
            throw new SQLException(
                    "Table " + table + " uses " + engines.getFirst()
                            + ", which cannot roll a load back; change it to InnoDB",
                    "0A000");
        }
    }

    private static TableColumn column(Dialect dialect, ResultSetMetaData meta, int at) throws SQLException {
        String type = meta.getColumnTypeName(at).toUpperCase(Locale.ROOT);
        int scale = meta.getScale(at);
        Kind kind = switch (type) {
            case "DECFLOAT" -> Kind.DECFLOAT;
            case "UUID" -> Kind.UUID;
            case "JSON" -> Kind.JSON;
            case "YEAR" -> Kind.OTHER;
            default -> kind(meta.getColumnType(at));
        };
        if (dialect == Dialect.MARIADB && type.equals("TIMESTAMP")) {
            kind = Kind.TIMESTAMPTZ;
        } else if (dialect == Dialect.MARIADB && kind.carrier == ColumnType.DOUBLE && scale < NO_SCALE) {
            kind = Kind.DECIMAL;
        }
        int size = kind == Kind.WHOLE ? bits(meta, at) : Math.max(0, meta.getPrecision(at));
        boolean solid = meta.isNullable(at) == ResultSetMetaData.columnNoNulls && !meta.isAutoIncrement(at);
        return new TableColumn(
                meta.getColumnName(at), type, kind, size, scale, solid ? Need.NOT_NULL : Need.OPTIONAL, Set.of());
    }

    /** The range of an unsigned type is left to the database, which refuses what lies outside it. */
    private static int bits(ResultSetMetaData meta, int at) throws SQLException {
        return switch (meta.isSigned(at) ? meta.getColumnType(at) : Types.BIGINT) {
            case Types.TINYINT -> Byte.SIZE;
            case Types.SMALLINT -> Short.SIZE;
            case Types.INTEGER -> Integer.SIZE;
            default -> Long.SIZE;
        };
    }

    private static Kind kind(int type) {
        return switch (type) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Kind.WHOLE;
            case Types.NUMERIC, Types.DECIMAL -> Kind.DECIMAL;
            case Types.REAL -> Kind.REAL;
            case Types.FLOAT, Types.DOUBLE -> Kind.DOUBLE;
            case Types.BOOLEAN, Types.BIT -> Kind.BOOLEAN;
            case Types.DATE -> Kind.DATE;
            case Types.TIME -> Kind.TIME;
            case Types.TIMESTAMP -> Kind.TIMESTAMP;
            case Types.TIMESTAMP_WITH_TIMEZONE -> Kind.TIMESTAMPTZ;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BYTES;
            case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR -> Kind.TEXT;
            default -> Kind.OTHER;
        };
    }
}
