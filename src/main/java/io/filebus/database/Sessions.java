package io.filebus.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** Sets a database session up for loading, and ends the sessions that another worker has left. */
final class Sessions {
    static final int LOCK_SECONDS = 60;
    private static final int LABEL_LENGTH = 63;
    private static final int H2_NEEDS_ADMIN = 90_040;
    private static final int MARIADB_NO_SUCH_SESSION = 1094;

    private Sessions() {}

    /** Starts the transaction, under a label by which {@link #evict} finds it. */
    static void begin(Sql sql, String connection, String label) throws SQLException {
        if (sql.dialect != Dialect.POSTGRESQL) {
            sql.connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
        limitWaits(sql);
        sql.connection.setAutoCommit(false);
        if (sql.dialect == Dialect.POSTGRESQL) {
            // A file is archived once its commit is heard of, so the commit must be on disk by then.
            sql.query("""
                    SELECT set_config('application_name', ?, true),
                           CASE WHEN current_setting('lock_timeout') = '0' THEN set_config('lock_timeout', ?, true) END,
                           CASE WHEN current_setting('synchronous_commit') = 'off'
                                THEN set_config('synchronous_commit', 'local', true) END""", List.of(applicationName(label), LOCK_SECONDS + "s"), row -> true);
        } else if (sql.dialect == Dialect.MARIADB) {
            sql.execute(
                    "SET sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES', 'NO_AUTO_VALUE_ON_ZERO')");
            sql.dialect.useUtc(sql.connection);
            sql.query("SELECT GET_LOCK(?, 0)", List.of(lockName(connection, label)), row -> true);
        }
    }

    private static void limitWaits(Sql sql) throws SQLException {
        if (sql.dialect == Dialect.H2) {
            sql.execute("SET LOCK_TIMEOUT " + LOCK_SECONDS * 1000);
        } else if (sql.dialect == Dialect.MARIADB) {
            sql.execute("SET lock_wait_timeout = " + LOCK_SECONDS);
        }
    }

    /** H2 writes a commit to disk up to half a second later, unless it is told to now. */
    static void force(Sql sql) throws SQLException {
        if (sql.dialect == Dialect.H2 && !EmbeddedH2.force(sql.connection)) {
            try {
                sql.execute("CHECKPOINT SYNC");
            } catch (SQLException e) {
                if (e.getErrorCode() != H2_NEEDS_ADMIN) {
                    throw e;
                }
            }
        }
    }

    /** Leaves a pooled connection without the label. */
    static void end(Sql sql, String connection, String label) throws SQLException {
        if (sql.dialect == Dialect.MARIADB) {
            sql.query("SELECT RELEASE_LOCK(?)", List.of(lockName(connection, label)), row -> true);
        }
    }

    static void evict(Sql sql, String connection, String label) throws SQLException {
        if (sql.dialect == Dialect.POSTGRESQL) {
            sql.query("""
                    SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ?
                    AND usename = session_user AND datname = current_database() AND pid <> pg_backend_pid()""", List.of(applicationName(label)), row -> true);
        } else if (sql.dialect == Dialect.MARIADB) {
            long holder = sql.query(
                            "SELECT IS_USED_LOCK(?)", List.of(lockName(connection, label)), row -> row.getLong(1))
                    .getFirst();
            try {
                if (holder != 0) {
                    sql.execute("KILL " + holder);
                }
            } catch (SQLException e) {
                if (e.getErrorCode() != MARIADB_NO_SUCH_SESSION) {
                    throw e;
                }
            }
        }
    }

    /** PostgreSQL alters a name that is long or not ASCII. */
    private static String applicationName(String label) {
        return label.length() <= LABEL_LENGTH && label.matches("[ -~]+") ? label : digest(label);
    }

    private static String lockName(String connection, String label) {
        return digest(connection + "\n" + label);
    }

    private static String digest(String text) {
        return "filebus-" + UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    }
}
