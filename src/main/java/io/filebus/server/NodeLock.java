package io.filebus.server;

import io.filebus.home.Node;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;

/**
 * Keeps a second process with this node's id off a PostgreSQL store, as {@link HomeLock} keeps it out of the home. The
 * lock ends with its session: at once when the process is killed, and within 11 s when its machine is gone.
 */
final class NodeLock {
    private static final Logger LOG = Logger.getLogger(NodeLock.class.getName());
    private static final Duration CHECK_EVERY = Duration.ofSeconds(10);
    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final String SETTINGS = "set tcp_keepalives_idle = 5; set tcp_keepalives_interval = 2;"
            + " set tcp_keepalives_count = 3; set lock_timeout = '15s'; set statement_timeout = 0";

    private final StoreAddress store;
    private final Node node;
    private Connection session;

    private NodeLock(StoreAddress store, Node node) throws SQLException {
        this.store = store;
        this.node = node;
        session = lock(store, node);
    }

    /** Holds the lock for as long as the process lives, and takes it again after an outage of the store. */
    static void take(StoreAddress store, Node node) throws StartException {
        if (store.embedded()) {
            return;
        }
        try {
            Thread.ofPlatform().name("filebus-node-lock").daemon().start(new NodeLock(store, node)::keep);
        } catch (SQLException e) {
            throw LOCK_NOT_AVAILABLE.equals(e.getSQLState())
                    ? new StartException(twin(node))
                    : new StartException("Cannot open the store at " + store, e);
        }
    }

    private static String twin(Node node) {
        return "Another running node has this node's id, " + node.id() + ", so one home is a copy of the other. If this"
                + " is a new node, delete " + node.home().keys().resolve("node") + " and start it again.";
    }

    private static Connection lock(StoreAddress store, Node node) throws SQLException {
        Connection session = store.open();
        try (var lock = session.prepareStatement("select pg_advisory_lock(hashtextextended(?, 0))")) {
            Sql.execute(session, SETTINGS);
            lock.setString(1, "filebus node " + node.installation() + " " + node.id());
            lock.execute();
            return session;
        } catch (SQLException e) {
            session.close();
            throw e;
        }
    }

    private void keep() {
        while (!node.stopping()) {
            try {
                if (!session.isValid((int) CHECK_EVERY.toSeconds())) {
                    session.close();
                    session = lock(store, node);
                }
            } catch (SQLException e) {
                // Health tells of a store that is away.
                if (LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
                    LOG.warning(twin(node));
                }
            }
            LockSupport.parkNanos(CHECK_EVERY.toNanos());
        }
    }
}
