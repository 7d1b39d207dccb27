package io.filebus.server;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.h2.api.ErrorCode;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;

/**
 * Where Payara's pool gets the store's connections. The address and password do not pass through its configuration,
 * which would expand a {@code $} in them and could write them to a file or a log.
 */
public final class StoreSource implements DataSource {
    private static volatile @Nullable StoreAddress address;
    private static @Nullable Database embedded;

    /**
     * Also chooses how the pool validates connections, through the properties that the data source's definition names.
     *
     * <p>H2 gets a real query: after a failed write it closes, and its connections still call themselves valid. On
     * PostgreSQL a query would cost a transaction, so the pool only asks the driver, which closes a connection that has
     * failed. The pool then drops all of them, since a restart or a broken network has ended the others too.
     */
    static void use(StoreAddress store) {
        address = store;
        System.setProperty("filebus.pool.validation", store.embedded() ? "table" : "meta-data");
        System.setProperty("filebus.pool.validationSeconds", store.embedded() ? "1" : "0");
        System.setProperty("filebus.pool.failAll", Boolean.toString(!store.embedded()));
    }

    /** The store of the server that this process is. */
    public static StoreAddress address() {
        return Objects.requireNonNull(address);
    }

    @Override
    public Connection getConnection() throws SQLException {
        return address().embedded() ? openEmbedded() : openPostgres();
    }

    /**
     * The server gives a statement up just before the driver would. It would otherwise go on waiting, for a lock say,
     * and keep its place among the server's connections.
     */
    private static Connection openPostgres() throws SQLException {
        Connection connection = address().open();
        try {
            Sql.execute(connection, "set statement_timeout = " + connection.getNetworkTimeout() / 10 * 9);
            return connection;
        } catch (SQLException e) {
            try (connection) {
                throw e;
            }
        }
    }

    /**
     * After a failed write H2 closes, and is opened again. It can then lose track of the new instance, which keeps the
     * file locked against every further connection. That instance is shut, which loses nothing committed.
     */
    @SuppressWarnings("ReferenceEquality")
    private static synchronized Connection openEmbedded() throws SQLException {
        Connection connection;
        try {
            connection = address().open();
        } catch (SQLException e) {
            if (e.getErrorCode() != ErrorCode.DATABASE_ALREADY_OPEN_1 || embedded == null) {
                throw e;
            }
            embedded.shutdownImmediately();
            connection = address().open();
        }
        Database opened =
                ((SessionLocal) connection.unwrap(JdbcConnection.class).getSession()).getDatabase();
        Database before = embedded;
        embedded = opened;
        if (before != null && before != opened) {
            freeThreads(before.getStore().getMvStore());
        }
        return connection;
    }

    /**
     * A failed write can make H2 count one use of its last version as ended twice. Every statement that then starts on the
     * closed instance spins for good, holding its thread's locks. With a count that stays positive, it fails instead.
     */
    private static void freeThreads(MVStore closed) throws SQLException {
        try {
            Object lastVersion = FieldUtils.readField(closed, "currentTxCounter", true);
            FieldUtils.writeField(lastVersion, "counter", Integer.MAX_VALUE / 2, true);
        } catch (IllegalAccessException e) {
            throw new SQLException("The closed instance of the store cannot be released.", e);
        }
    }

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        return getConnection();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
