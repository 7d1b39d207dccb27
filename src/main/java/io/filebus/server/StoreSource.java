package io.filebus.server;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where Payara's pool gets the store's connections. The address and password do not pass through its configuration,
 * which would expand a {@code $} in them and could write them to a file or a log.
 */
public final class StoreSource implements DataSource {
    private static volatile @Nullable StoreAddress address;

    static void use(StoreAddress store) {
        address = store;
    }

    /** The store of the server that this process is. */
    public static StoreAddress address() {
        return Objects.requireNonNull(address);
    }

    @Override
    public Connection getConnection() throws SQLException {
        return address().open();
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
