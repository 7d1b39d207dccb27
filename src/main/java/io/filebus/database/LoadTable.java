package io.filebus.database;

import io.filebus.bus.ColumnType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * The table {@code filebus_load}, in which a target database remembers each load. Two connections may lead to one
 * database, so the connection's name is part of the key.
 */
final class LoadTable {
    private static final TableName NAME = new TableName(null, "filebus_load");
    private static final int TEXT_LENGTH = 250;
    static final String INSERT = "INSERT INTO filebus_load"
            + " (load_id, connection_name, epoch, project, file_name, committed_at) VALUES (?, ?, ?, ?, ?, ?)";
    private static final String OPEN_ROW =
            " WHERE load_id = ? AND connection_name = ? AND epoch <= ? AND committed_at IS NULL";

    private static final Pattern NOT_ASCII = Pattern.compile("[^ -~]");

    private final Sql sql;
    private final String connection;
    private @Nullable Boolean takesUnicode;

    LoadTable(Sql sql, String connection) {
        this.sql = sql;
        this.connection = connection;
    }

    /** Creates the table if it is absent. To be called outside a transaction. */
    void ensure() throws SQLException {
        if (exists()) {
            return;
        }
        String text = sql.dialect == Dialect.MARIADB ? "VARCHAR(255) CHARACTER SET utf8mb4" : "VARCHAR(255)";
        try {
            sql.execute("CREATE TABLE filebus_load (load_id " + sql.dialect.uuidType() + " NOT NULL, connection_name "
                    + text
                    + " NOT NULL, epoch BIGINT NOT NULL, project " + text + ", file_name " + text + ", committed_at "
                    + sql.dialect.type(ColumnType.INSTANT) + ", PRIMARY KEY (load_id, connection_name))");
        } catch (SQLException e) {
            // Another worker may have been quicker.
            if (!exists()) {
                throw new SQLException(
                        "Filebus records its loads in a table filebus_load, and cannot create it on " + connection
                                + "; have it created as the manual shows. " + e.getMessage(),
                        e.getSQLState(),
                        e);
            }
        }
    }

    boolean exists() throws SQLException {
        if (sql.dialect == Dialect.POSTGRESQL) {
            return sql.query("SELECT to_regclass('filebus_load') IS NOT NULL", List.of(), row -> row.getBoolean(1))
                    .getFirst();
        }
        return Catalog.find(sql, NAME).isPresent();
    }

    /** Records loads as committed, inside their transaction. A row that may not give way makes the insert fail. */
    void record(Collection<LoadId> loads, long epoch) throws SQLException {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        batch("DELETE FROM filebus_load" + OPEN_ROW, loads, load -> List.of(load.id(), connection, epoch));
        try {
            batch(INSERT, loads, load -> row(load, epoch, now));
        } catch (SQLException e) {
            if (Refusals.duplicate(e)) {
                throw new FencedException(connection, e);
            }
            throw e;
        }
    }

    /** Outside a transaction. Each statement waits for a commit under way, so the answer is final. */
    Set<UUID> fence(List<LoadId> loads, long epoch) throws SQLException {
        Set<UUID> committed = new HashSet<>();
        for (LoadId load : loads) {
            try {
                sql.update(INSERT, row(load, epoch, null));
            } catch (SQLException e) {
                if (!Refusals.duplicate(e)) {
                    throw e;
                }
                sql.update(
                        "UPDATE filebus_load SET epoch = ?" + OPEN_ROW, List.of(epoch, load.id(), connection, epoch));
                committed.addAll(sql.query(
                        "SELECT epoch FROM filebus_load WHERE load_id = ? AND connection_name = ? AND committed_at IS NOT NULL",
                        List.of(load.id(), connection),
                        row -> load.id()));
            }
        }
        return committed;
    }

    boolean committed(UUID load) throws SQLException {
        return !sql.query(
                        "SELECT epoch FROM filebus_load WHERE load_id = ? AND committed_at IS NOT NULL",
                        List.of(load),
                        row -> true)
                .isEmpty();
    }

    /** Also true if rows of that period have been deleted. */
    boolean committedBetween(String project, String file, Instant from, Instant to) throws SQLException {
        return !sql.query(
                        "SELECT epoch FROM filebus_load WHERE project IN (?, ?) AND committed_at >= ?"
                                + " AND (file_name IN (?, ?) AND committed_at <= ? OR load_id = ?)",
                        List.of(
                                shown(project),
                                unescaped("project", project),
                                from.truncatedTo(ChronoUnit.SECONDS),
                                shown(file),
                                unescaped("file_name", file),
                                to,
                                OldLoads.mark(project)),
                        row -> true)
                .isEmpty();
    }

    /**
     * The name without escapes, as 0.1.0 wrote it, if a row has it so; otherwise as it is {@link #shown}. The database may
     * refuse even a query with a letter that it cannot store, so only ASCII is sent to find out.
     */
    String unescaped(String column, String text) throws SQLException {
        String plain = shortened(text);
        String shown = shown(text);
        boolean found = !plain.equals(shown)
                && sql.query(
                                "SELECT DISTINCT " + column + " FROM filebus_load WHERE " + column + " LIKE ?",
                                List.of(plain.replaceAll("[^A-Za-z0-9.]+", "%")),
                                row -> row.getString(1))
                        .contains(plain);
        return found ? plain : shown;
    }

    private interface Values {
        List<?> of(LoadId load) throws SQLException;
    }

    private void batch(String statement, Collection<LoadId> loads, Values values) throws SQLException {
        try (PreparedStatement prepared = sql.connection.prepareStatement(statement)) {
            for (LoadId load : loads) {
                sql.bind(prepared, values.of(load));
                prepared.addBatch();
            }
            prepared.executeBatch();
        }
    }

    private List<?> row(LoadId load, long epoch, @Nullable Instant committedAt) throws SQLException {
        return Arrays.<@Nullable Object>asList(
                load.id(), connection, epoch, shown(load.project()), shown(load.file()), committedAt);
    }

    /** Whether the table takes every character. Of other databases that is not known. */
    private boolean takesUnicode() throws SQLException {
        if (takesUnicode == null) {
            takesUnicode = switch (sql.dialect) {
                case POSTGRESQL ->
                    "UTF8".equals(sql.connection.unwrap(PGConnection.class).getParameterStatus("server_encoding"));
                case MARIADB ->
                    !sql.query(
                                    "SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'filebus_load' AND column_name = 'file_name' AND character_set_name = 'utf8mb4'",
                                    List.of(),
                                    row -> true)
                            .isEmpty();
                case H2 -> true;
                case OTHER -> false;
            };
        }
        return takesUnicode;
    }

    /** These names only help to recognise a load, so the end of a long one will do, and escapes for what the table may refuse. */
    String shown(String text) throws SQLException {
        String name = StringUtils.isAsciiPrintable(text) || takesUnicode()
                ? text
                : NOT_ASCII
                        .matcher(text)
                        .replaceAll(found -> "<U+%04X>".formatted(found.group().codePointAt(0)));
        return shortened(name);
    }

    private static String shortened(String name) {
        return name.length() <= TEXT_LENGTH ? name : "..." + name.substring(name.length() - TEXT_LENGTH);
    }
}
