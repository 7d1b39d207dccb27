package io.filebus.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.filebus.bus.Block;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes fitted rows with JDBC batches: where COPY cannot, and for the modes that have a key. */
final class Batch {
    private final Sql sql;
    private final Mapping mapping;
    private final List<TableColumn> written;
    private final List<Step> steps = new ArrayList<>();

    /** A statement, and the columns that its marks stand for. */
    private record Step(String statement, List<TableColumn> marks) {}

    Batch(Sql sql, Mapping mapping) throws SQLException {
        this.sql = sql;
        this.mapping = mapping;
        this.written = mapping.written();
        String table = mapping.table.sql();
        List<TableColumn> key = mapping.key;
        List<TableColumn> rest = mapping.updated();
        String insert = "INSERT INTO " + table + " (" + sql.list(written, "%s", ", ") + ") "
                + (sql.dialect == Dialect.POSTGRESQL ? "OVERRIDING SYSTEM VALUE " : "");
        String marks = Sql.marks(written.size());
        if (!mapping.output.keyed()) {
            steps.add(new Step(insert + "VALUES (" + marks + ")", written));
        } else if (sql.dialect == Dialect.POSTGRESQL) {
            steps.add(new Step(insert + "VALUES (" + marks + ")" + Merge.onConflict(sql, mapping), written));
        } else {
            // MariaDB's own upsert would also overwrite a row that clashes on any other unique key.
            String match = " WHERE " + sql.list(key, "%s = ?", " AND ");
            steps.add(new Step(
                    insert + "SELECT " + marks + " FROM (SELECT COUNT(*) AS n FROM " + table + match
                            + ") taken WHERE taken.n = 0",
                    Stream.concat(written.stream(), key.stream()).toList()));
            if (!rest.isEmpty()) {
                steps.add(new Step(
                        "UPDATE " + table + " SET " + sql.list(rest, "%s = ?", ", ") + match,
                        Stream.concat(rest.stream(), key.stream()).toList()));
            }
        }
    }

    /** Returns how many rows the database left out, where every row should change one. */
    long write(Block block, UUID load) throws SQLException {
        boolean counted = !mapping.output.keyed()
                || (sql.dialect == Dialect.POSTGRESQL && !mapping.updated().isEmpty());
        long unchanged = 0;
        for (Step step : steps) {
            // MariaDB's driver sends a batch of inserts in a form that cannot hold a SELECT.
            boolean singly = sql.dialect == Dialect.MARIADB && mapping.output.keyed() && step.equals(steps.getFirst());
            int[] sources = step.marks().stream().mapToInt(written::indexOf).toArray();
            try (PreparedStatement statement = sql.connection.prepareStatement(step.statement())) {
                for (int row = 0; row < block.size(); row++) {
                    for (int mark = 0; mark < sources.length; mark++) {
                        int source = sources[mark];
                        Object value = source < mapping.columns.size()
                                ? block.vector(source).get(row)
                                : load.toString();
                        bind(sql, statement, mark + 1, written.get(source), value);
                    }
                    if (singly) {
                        statement.executeUpdate();
                    } else {
                        statement.addBatch();
                    }
                }
                unchanged = Arrays.stream(statement.executeBatch())
                        .filter(count -> count == 0)
                        .count();
                // H2 would keep the last values for as long as the connection lasts.
                statement.clearParameters();
            }
        }
        return counted ? unchanged : 0;
    }

    static void bind(Sql sql, PreparedStatement statement, int index, TableColumn column, @Nullable Object value)
            throws SQLException {
        if (value instanceof Double number && column.kind() == TableColumn.Kind.REAL) {
            statement.setFloat(index, number.floatValue());
        } else if (!(value instanceof String text)) {
            sql.dialect.set(statement, index, value);
        } else if (column.kind() == TableColumn.Kind.JSON && sql.dialect == Dialect.H2) {
            // H2 takes text for a JSON string, and only bytes for a document.
            statement.setBytes(index, text.getBytes(UTF_8));
        } else {
            sql.dialect.setUntyped(statement, index, text);
        }
    }
}
