package io.filebus.database;

import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Deletes a project's old rows from {@code filebus_load}. One row of the project then says up to which time rows are
 * missing, so that a store which is restored from an older backup does not take their absence for proof.
 */
public final class OldLoads {
    private static final int ROWS_AT_A_TIME = 10_000;
    private static final String MARK_NAME = "(the rows before this time were deleted)";
    private static final String ONE_ROW = " WHERE load_id = ? AND connection_name = ?";

    /** What a project is called in the table. */
    private record Names(UUID mark, String shown, String unescaped) {}

    private OldLoads() {}

    /** The id of the project's row that says so. */
    static UUID mark(String project) {
        return UUID.nameUUIDFromBytes(("deleted rows of " + project).getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Deletes the loads that committed before the time, and returns their number. A row that only stops an earlier worker
     * from committing has no time, and stays.
     */
    public static long delete(Databases databases, String connection, String project, Instant before, Set<UUID> needed)
            throws SQLException {
        Instant time = before.truncatedTo(ChronoUnit.SECONDS);
        try (Sql sql = Sql.open(databases, connection)) {
            var table = new LoadTable(sql, connection);
            if (!table.exists()) {
                return 0;
            }
            var names = new Names(mark(project), table.shown(project), table.unescaped("project", project));
            sql.connection.setAutoCommit(false);
            try {
                long deleted = 0;
                while (true) {
                    List<UUID> some = find(sql, connection, names, time, needed);
                    if (some.isEmpty()) {
                        return deleted;
                    }
                    moveMark(sql, connection, names, time);
                    delete(sql, connection, some);
                    sql.connection.commit();
                    deleted += some.size();
                }
            } finally {
                sql.connection.rollback();
            }
        }
    }

    private static List<UUID> find(Sql sql, String connection, Names project, Instant before, Set<UUID> needed)
            throws SQLException {
        try (PreparedStatement query = sql.connection.prepareStatement(
                "SELECT load_id FROM filebus_load WHERE project IN (?, ?) AND connection_name = ? AND committed_at < ? AND load_id <> ?")) {
            sql.bind(query, List.of(project.shown(), project.unescaped(), connection, before, project.mark()));
            query.setMaxRows(needed.size() + ROWS_AT_A_TIME);
            return Sql.rows(query.executeQuery(), row -> UUID.fromString(row.getString(1))).stream()
                    .filter(load -> !needed.contains(load))
                    .toList();
        }
    }

    /** It never moves back. */
    private static void moveMark(Sql sql, String connection, Names project, Instant time) throws SQLException {
        UUID mark = project.mark();
        sql.update("DELETE FROM filebus_load" + ONE_ROW + " AND committed_at < ?", List.of(mark, connection, time));
        if (sql.query("SELECT epoch FROM filebus_load" + ONE_ROW, List.of(mark, connection), row -> true)
                .isEmpty()) {
            sql.update(LoadTable.INSERT, List.of(mark, connection, 0L, project.shown(), MARK_NAME, time));
        }
    }

    /** A rule of the database may leave the rows without an error, and they would be found again and again. */
    private static void delete(Sql sql, String connection, List<UUID> loads) throws SQLException {
        try (PreparedStatement delete = sql.connection.prepareStatement("DELETE FROM filebus_load" + ONE_ROW)) {
            for (UUID load : loads) {
                sql.bind(delete, List.of(load, connection));
                delete.addBatch();
            }
            if (IntStream.of(delete.executeBatch()).allMatch(count -> count == 0)) {
                throw new SQLException("The database deleted none of them.");
            }
        }
    }
}
