package io.filebus.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** Upserts a large block into PostgreSQL in one statement, from a temporary table that COPY has filled. */
final class Merge {
    /** Below this a batch of single rows is quicker than the temporary table. */
    static final int LEAST_ROWS = 200;

    private final Sql sql;
    private final Mapping mapping;
    private final String columns;
    private final String staging;

    Merge(Sql sql, Mapping mapping) throws SQLException {
        this.sql = sql;
        this.mapping = mapping;
        this.columns = sql.list(mapping.written(), "%s", ", ");
        this.staging = "pg_temp."
                + sql.quote("filebus-" + UUID.nameUUIDFromBytes((mapping.table.sql() + columns).getBytes(UTF_8)));
    }

    static boolean allowed(Sql sql) throws SQLException {
        return sql.query(
                        "SELECT has_database_privilege(current_database(), 'TEMPORARY')",
                        List.of(),
                        row -> row.getBoolean(1))
                .getFirst();
    }

    /** What follows an INSERT so that it goes by the key. */
    static String onConflict(Sql sql, Mapping mapping) throws SQLException {
        List<TableColumn> updated = mapping.updated();
        return " ON CONFLICT (" + sql.list(mapping.key, "%s", ", ") + ") DO "
                + (updated.isEmpty() ? "NOTHING" : "UPDATE SET " + sql.list(updated, "%s = excluded.%s", ", "));
    }

    /** Returns the quoted name of the empty table to copy into. */
    String prepare() throws SQLException {
        sql.execute("CREATE TEMPORARY TABLE IF NOT EXISTS " + staging + " ON COMMIT DROP AS SELECT " + columns
                + " FROM " + mapping.table.sql() + " WITH NO DATA");
        return staging;
    }

    /** One statement may update a row only once, so of the rows with one key only the last goes in. Returns how many of those a trigger left out. */
    long finish() throws SQLException {
        String rows = mapping.updated().isEmpty()
                ? ""
                : " WHERE ctid IN (SELECT DISTINCT ON (%s) ctid FROM %s ORDER BY %1$s, ctid DESC)"
                        .formatted(sql.list(mapping.key, "%s", ", "), staging);
        long written = sql.update(
                "INSERT INTO " + mapping.table.sql() + " (" + columns + ") OVERRIDING SYSTEM VALUE SELECT " + columns
                        + " FROM " + staging + rows + " ORDER BY ctid" + onConflict(sql, mapping),
                List.of());
        long expected = rows.isEmpty() || mapping.table.route() == Table.Route.STREAM
                ? written
                : sql.query("SELECT count(*) FROM " + staging + rows, List.of(), row -> row.getLong(1))
                        .getFirst();
        sql.execute("TRUNCATE " + staging);
        return expected - written;
    }
}
