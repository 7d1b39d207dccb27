package io.filebus.database;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets another thread see how long a JDBC connection has waited for its database, and end the wait. JDBC's own time
 * limits do not do: they cannot tell a long query from a frozen server, and none applies to writing.
 */
public final class WatchedConnection {
    private static final System.Logger LOG = System.getLogger(WatchedConnection.class.getName());
    private static final String CONNECTION_FAILURE = "08006";

    private static final int CANCEL_SECONDS = 2;

    private final String name;
    private final Connection plain;
    private final AutoCloseable socket;
    private final Connection watched;
    private volatile long lastCall = System.nanoTime();
    private volatile @Nullable Object called;
    private volatile @Nullable String endedBecause;
    private volatile boolean closed;

    /** Closing {@code socket} frees a thread that waits in the driver, where the driver's own {@code abort} may not. */
    public WatchedConnection(String name, Connection plain, AutoCloseable socket) {
        this.name = name;
        this.plain = plain;
        this.socket = socket;
        this.watched = (Connection) watch(Connection.class, plain);
    }

    /** Empty for a connection that is not watched. */
    public static Optional<WatchedConnection> of(Connection connection) {
        return Proxy.isProxyClass(connection.getClass())
                        && Proxy.getInvocationHandler(connection) instanceof Calls calls
                ? Optional.of(calls.owner())
                : Optional.empty();
    }

    /** Watches a driver's own object too, which was got by unwrapping the connection. */
    static <T> T watch(Connection connection, Class<T> type, T part) {
        return of(connection).map(owner -> type.cast(owner.watch(type, part))).orElse(part);
    }

    /** The connection to use. */
    public Connection connection() {
        return watched;
    }

    /** The connection as a driver's own type. It makes no call, so any thread may use it. */
    public <T> Optional<T> driversOwn(Class<T> type) {
        return Optional.of(plain).filter(type::isInstance).map(type::cast);
    }

    public String name() {
        return name;
    }

    /** The time since the latest call began. */
    public Duration sinceLastCall() {
        return Duration.ofNanos(System.nanoTime() - lastCall);
    }

    public boolean inCall() {
        return called != null;
    }

    public boolean closed() {
        return closed;
    }

    public boolean ended() {
        return endedBecause != null;
    }

    /** Drops the connection, so that its calls fail with this reason. It returns at once. */
    public void abort(String why, Executor threads) {
        endedBecause = why;
        threads.execute(this::drop);
    }

    /** As {@link #abort}, but first asks the database to stop the running statement. */
    public void cancel(String why, Executor threads) {
        endedBecause = why;
        // The request needs a new connection, which a frozen server does not take.
        var unused = CompletableFuture.runAsync(this::cancelStatement, threads)
                .orTimeout(CANCEL_SECONDS, TimeUnit.SECONDS)
                .whenCompleteAsync((done, fault) -> drop(), threads);
    }

    private void cancelStatement() {
        try {
            if (called instanceof Statement statement) {
                statement.cancel();
            }
        } catch (SQLException e) {
            LOG.log(System.Logger.Level.DEBUG, "The statement cannot be cancelled", e);
        }
    }

    private void drop() {
        try {
            socket.close();
            plain.abort(Runnable::run);
        } catch (Exception e) {
            LOG.log(System.Logger.Level.DEBUG, "The connection cannot be aborted", e);
        }
    }

    private Object watch(Class<?> type, Object part) {
        return Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, new Calls(part));
    }

    private final class Calls implements InvocationHandler {
        private final Object part;
        private final boolean hasCells;

        Calls(Object part) {
            this.part = part;
            this.hasCells = part instanceof ResultSet || part instanceof Statement;
        }

        WatchedConnection owner() {
            return WatchedConnection.this;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
            String call = method.getName();
            // There is one of these for each cell, and they do not reach the database.
            if (hasCells && (call.startsWith("get") || call.startsWith("set") || call.equals("wasNull"))) {
                return pass(method, arguments);
            }
            lastCall = System.nanoTime();
            called = part;
            try {
                return pass(method, arguments);
            } finally {
                called = null;
                closed |= part instanceof Connection && call.equals("close");
            }
        }

        private @Nullable Object pass(Method method, Object @Nullable [] arguments) throws Throwable {
            try {
                Object result = method.invoke(part, arguments);
                Class<?> type = method.getReturnType();
                boolean makesCalls = type == ResultSet.class
                        || type == DatabaseMetaData.class
                        || Statement.class.isAssignableFrom(type);
                return makesCalls && result != null ? watch(type, result) : result;
            } catch (InvocationTargetException e) {
                String why = endedBecause;
                throw why != null && e.getTargetException() instanceof SQLException
                        ? new SQLException(why, CONNECTION_FAILURE)
                        : e.getTargetException();
            }
        }
    }
}
