package io.filebus.database;

import io.filebus.bus.BusColumn;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds and creates tables. */
final class Catalog {
    private Catalog() {}

    static Optional<Table> find(Sql sql, TableName name) throws SQLException {
        return sql.dialect == Dialect.POSTGRESQL ? PostgresCatalog.find(sql, name) : JdbcCatalog.find(sql, name);
    }

    /** The schema as the database spells it, or null for the connection's own. */
    static @Nullable String schema(Sql sql, TableName name) throws SQLException {
        if (name.schema() == null) {
            return null;
        }
        DatabaseMetaData meta = sql.connection.getMetaData();
        List<String> schemas = Sql.rows(
                sql.dialect == Dialect.MARIADB ? meta.getCatalogs() : meta.getSchemas(), row -> row.getString(1));
        return Names.find(name.schema(), schemas, Function.identity())
                .orElseThrow(() -> new SQLException("There is no schema " + name.schema(), "3F000"));
    }

    /** The schema that the table is looked for in. On MariaDB that is what JDBC calls a catalog. */
    static String home(Sql sql, @Nullable String schema) throws SQLException {
        return schema != null
                ? schema
                : sql.dialect == Dialect.MARIADB ? sql.connection.getCatalog() : sql.connection.getSchema();
    }

    /** Creates a table for a bus, with a column for the load. Only on PostgreSQL is that part of a transaction. */
    static void create(Sql sql, TableName name, List<BusColumn> columns, List<String> key) throws SQLException {
        var parts = new StringJoiner(", ", " (", ")");
        for (BusColumn column : columns) {
            if (!column.name().equalsIgnoreCase(Table.LOAD_COLUMN)) {
                String type = key.contains(column.name())
                        ? sql.dialect.keyType(column.type()) + " NOT NULL"
                        : sql.dialect.type(column.type());
                parts.add(sql.quote(sql.fold(column.name())) + " " + type);
            }
        }
        parts.add(Table.LOAD_COLUMN + " " + sql.dialect.uuidType());
        if (!key.isEmpty()) {
            var names = new StringJoiner(", ", "PRIMARY KEY (", ")");
            for (String column : key) {
                names.add(sql.quote(sql.fold(column)));
            }
            parts.add(names.toString());
        }
        sql.execute("CREATE TABLE " + sql.quote(schema(sql, name), sql.fold(name.table())) + parts);
    }
}
