package io.filebus.database;

import io.filebus.database.TableColumn.Kind;
import io.filebus.database.TableColumn.Need;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Describes a table from PostgreSQL's own catalog, which alone tells what a domain or an enum stands for. */
final class PostgresCatalog {
    private static final String TABLES = """
            SELECT c.oid, n.nspname, c.relname,
                   c.relkind IN ('r', 'p') AND NOT c.relhasrules AND NOT row_security_active(c.oid), c.relhastriggers
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'v', 'f') AND lower(c.relname::text) = lower(?::text COLLATE "C") AND\s""";

    /** A trigger that runs before an insert may fill in what is null. */
    private static final String COLUMNS = """
            WITH RECURSIVE base(attnum, type, modifier, solid, filled) AS (
                SELECT attnum, atttypid, atttypmod, attnotnull, atthasdef OR attidentity <> ''
                FROM pg_attribute WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped
              UNION ALL
                SELECT attnum, typbasetype, greatest(modifier, typtypmod), solid OR typnotnull,
                       filled OR typdefault IS NOT NULL
                FROM base JOIN pg_type t ON t.oid = type AND typtype = 'd')
            SELECT attname, format_type(type, modifier),
                   CASE WHEN typtype = 'e' THEN 'enum'
                        WHEN typnamespace = 'pg_catalog'::regnamespace THEN typname ELSE '' END,
                   modifier,
                   solid AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = attrelid AND tgtype & 7 = 7),
                   filled, attgenerated <> '', ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = type)
            FROM base JOIN pg_type t ON t.oid = type AND typtype <> 'd'
                 JOIN pg_attribute a ON attrelid = ?::oid AND a.attnum = base.attnum
            ORDER BY a.attnum""";

    private static final int MICROSECONDS = 6;
    private static final int MODIFIER_OFFSET = 4;

    private record Found(long oid, String schema, String name, boolean copies, boolean triggers) {}

    private PostgresCatalog() {}

    static Optional<Table> find(Sql sql, TableName name) throws SQLException {
        String schema = Catalog.schema(sql, name);
        List<Found> candidates = sql.query(
                TABLES + (schema == null ? "pg_table_is_visible(c.oid)" : "n.nspname = ?"),
                schema == null ? List.of(name.table()) : List.of(name.table(), schema),
                row -> new Found(
                        row.getLong(1), row.getString(2), row.getString(3), row.getBoolean(4), row.getBoolean(5)));
        Found found = Names.find(name.table(), candidates, Found::name).orElse(null);
        if (found == null) {
            return Optional.empty();
        }
        List<TableColumn> columns = sql.query(COLUMNS, List.of(found.oid(), found.oid()), PostgresCatalog::column);
        Table.Route copy = found.triggers() ? Table.Route.COPY : Table.Route.STREAM;
        return Optional.of(new Table(
                found.name(),
                sql.quote(found.schema(), found.name()),
                columns,
                found.copies() ? copy : Table.Route.BATCH));
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String type = row.getString(3);
        int modifier = row.getInt(4);
        int declared = Math.max(0, modifier - MODIFIER_OFFSET);
        int size = switch (type) {
            case "int2" -> Short.SIZE;
            case "int4" -> Integer.SIZE;
            case "int8" -> Long.SIZE;
            case "numeric" -> declared >> 16;
            case "varchar", "bpchar" -> declared;
            default -> 0;
        };
        // The scale of a numeric is 11 signed bits.
        int scale = type.equals("numeric") ? declared << 21 >> 21 : modifier < 0 ? MICROSECONDS : modifier;
        Need solid = row.getBoolean(6) ? Need.NOT_NULL : Need.REQUIRED;
        Need need = row.getBoolean(7) ? Need.GENERATED : row.getBoolean(5) ? solid : Need.OPTIONAL;
        Set<String> labels =
                new LinkedHashSet<>(List.of((String[]) row.getArray(8).getArray()));
        return new TableColumn(row.getString(1), row.getString(2), kind(type, modifier), size, scale, need, labels);
    }

    private static Kind kind(String type, int modifier) {
        return switch (type) {
            case "int2", "int4", "int8" -> Kind.WHOLE;
            case "numeric" -> Kind.DECIMAL;
            case "float4" -> Kind.REAL;
            case "float8" -> Kind.DOUBLE;
            case "bool" -> Kind.BOOLEAN;
            case "date" -> Kind.DATE;
            case "time" -> Kind.TIME;
            case "timestamp" -> Kind.TIMESTAMP;
            case "timestamptz" -> Kind.TIMESTAMPTZ;
            case "bytea" -> Kind.BYTES;
            case "text", "varchar", "bpchar" -> Kind.TEXT;
            case "enum" -> Kind.ENUM;
            case "uuid" -> Kind.UUID;
            case "json" -> Kind.JSON;
            case "jsonb" -> Kind.JSONB;
            case "money", "name", "char" -> Kind.UNCHECKABLE;
            case "interval", "timetz", "_numeric", "_time", "_timestamp", "_timestamptz", "_interval" ->
                modifier < 0 ? Kind.OTHER : Kind.UNCHECKABLE;
            default -> Kind.OTHER;
        };
    }
}
