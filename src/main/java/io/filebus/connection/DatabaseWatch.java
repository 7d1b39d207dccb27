package io.filebus.connection;

import io.filebus.database.PostgresSockets;
import io.filebus.database.WatchedConnection;
import io.filebus.fault.TimeLimit;
import io.filebus.project.Connection.Database;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.Closeable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.logging.Logger;
import org.postgresql.PGConnection;

/**
 * Opens connections to databases, and limits the time of their calls. A call may take any time while its database answers
 * on a second connection, so a long query goes on and a frozen server is given up.
 */
@ApplicationScoped
public class DatabaseWatch {
    private static final Logger LOG = Logger.getLogger(DatabaseWatch.class.getName());
    private static final Duration CONNECT = Duration.ofSeconds(15);
    private static final Duration ASK_EVERY = Duration.ofSeconds(10);
    private static final int MOST_UNANSWERED = 2;

    /** A session that PostgreSQL has seen idle for so long, while Filebus waits for it, has lost its line. */
    private static final Duration IDLE = Duration.ofSeconds(60);

    private static final String CONNECTION_FAULTS = "08";

    /** Among those, the states of a server or pooler that has answered. */
    private static final Set<String> REFUSALS = Set.of("08004", "08P01");

    /** What is known of an open connection. One thread uses it at a time. */
    private static final class Session {
        final Database database;
        volatile boolean asking;
        long askedAt = System.nanoTime();
        int unanswered;

        Session(Database database) {
            this.database = database;
        }
    }

    private final Map<WatchedConnection, Session> sessions = new ConcurrentHashMap<>();

    @Resource
    private ManagedExecutorService threads;

    private final Drivers drivers;
    private final TimeLimit connecting;

    @Inject
    DatabaseWatch(Drivers drivers) {
        this.drivers = drivers;
        this.connecting = new TimeLimit(CONNECT, work -> threads.execute(work), System::nanoTime);
    }

    /** The caller closes it. */
    public Connection connect(String name, Database database) throws SQLException {
        WatchedConnection opened = open(name, database);
        sessions.put(opened, new Session(database));
        return opened.connection();
    }

    private WatchedConnection open(String name, Database database) throws SQLException {
        try {
            return connecting.call(database, () -> openNow(name, database), late -> late.abort("", threads));
        } catch (TimeoutException e) {
            throw new SQLException("The database " + name + " does not answer.", CONNECTION_FAULTS + "001");
        }
    }

    private WatchedConnection openNow(String name, Database database) throws SQLException {
        try {
            Connection plain = drivers.connect(database);
            Optional<? extends Closeable> socket = PostgresSockets.takeLatest();
            return new WatchedConnection(name, plain, socket.isPresent() ? socket.get() : () -> {});
        } catch (SQLException e) {
            PostgresSockets.takeLatest();
            throw isUnreachable(e)
                    ? new SQLException(
                            "The database " + name + " cannot be reached. " + e.getMessage(),
                            e.getSQLState(),
                            e.getErrorCode())
                    : e;
        }
    }

    private static boolean isUnreachable(SQLException fault) {
        String state = Objects.toString(fault.getSQLState(), "");
        return state.startsWith(CONNECTION_FAULTS) && !REFUSALS.contains(state);
    }

    /** Asks after the calls that have become long. It does not wait for the answers. */
    public void round() {
        sessions.keySet().removeIf(watched -> watched.closed() || watched.ended());
        sessions.forEach((watched, session) -> {
            if (session.asking) {
                return;
            }
            if (!hasWaited(watched, ASK_EVERY)) {
                session.unanswered = 0;
            } else if (System.nanoTime() - session.askedAt >= ASK_EVERY.toNanos()) {
                session.askedAt = System.nanoTime();
                session.asking = true;
                threads.execute(() -> askAfter(watched, session));
            }
        });
    }

    private static boolean hasWaited(WatchedConnection watched, Duration time) {
        return watched.inCall() && watched.sinceLastCall().compareTo(time) >= 0;
    }

    private void askAfter(WatchedConnection watched, Session session) {
        try {
            session.unanswered = isWorking(watched, session.database) ? 0 : session.unanswered + 1;
            if (session.unanswered >= MOST_UNANSWERED && hasWaited(watched, ASK_EVERY)) {
                String why = "The database " + watched.name() + " has not answered for "
                        + watched.sinceLastCall().toSeconds() + " s.";
                LOG.warning(why);
                watched.abort(why, threads);
            }
        } finally {
            session.asking = false;
        }
    }

    /** A refusal, such as of one connection too many, is an answer too. */
    private boolean isWorking(WatchedConnection watched, Database database) {
        try (Connection second = open(watched.name(), database).connection()) {
            return !hasWaited(watched, IDLE) || !isIdle(watched, second);
        } catch (SQLException e) {
            return !isUnreachable(e);
        }
    }

    private static boolean isIdle(WatchedConnection watched, Connection second) {
        try {
            Optional<PGConnection> postgres = watched.driversOwn(PGConnection.class);
            if (postgres.isEmpty()) {
                return false;
            }
            second.setNetworkTimeout(Runnable::run, (int) CONNECT.toMillis());
            try (var query = second.prepareStatement("SELECT 1 FROM pg_stat_activity WHERE pid = ?"
                    + " AND state LIKE 'idle%' AND state_change < now() - ? * interval '1 second'")) {
                query.setInt(1, postgres.get().getBackendPID());
                query.setLong(2, IDLE.toSeconds());
                try (var found = query.executeQuery()) {
                    return found.next();
                }
            }
        } catch (SQLException e) {
            // A pooler lets a client in, and keeps its query waiting while all sessions are in use.
            return false;
        }
    }
}
