package io.filebus.store;

import io.filebus.home.Node;
import jakarta.annotation.Resource;
import jakarta.annotation.sql.DataSourceDefinition;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** Filebus's own database: its transactions, its clock and its disk. */
@ApplicationScoped
@DataSourceDefinition(
        name = Store.DATA_SOURCE,
        className = "io.filebus.server.StoreSource",
        minPoolSize = 2,
        initialPoolSize = 2,
        maxPoolSize = 24,
        properties = {
            "fish.payara.is-connection-validation-required=true",
            // StoreSource sets these properties for the kind of store.
            "fish.payara.connection-validation-method=${filebus.pool.validation}",
            "fish.payara.validation-table-name=account",
            "fish.payara.validate-atmost-once-period-in-seconds=${filebus.pool.validationSeconds}",
            "fish.payara.fail-all-connections=${filebus.pool.failAll}"
        })
public class Store {
    static final String DATA_SOURCE = "java:app/jdbc/store";

    private static final int WRITE_LIMIT_MILLIS = 30_000;

    @PersistenceContext
    private EntityManager entities;

    @Resource(lookup = DATA_SOURCE)
    private DataSource dataSource;

    @Resource
    private TransactionSynchronizationRegistry transactions;

    private final Node node;
    private final Clock clock;

    @Inject
    Store(Node node, Clock clock) {
        this.node = node;
        this.clock = clock;
    }

    /** Runs the work in the current transaction, or else in one of its own. Entities it finds there are managed. */
    @Transactional
    public void inTransaction(Runnable work) {
        work.run();
    }

    @Transactional
    public <T> T fromTransaction(Supplier<T> work) {
        return work.get();
    }

    @Transactional(Transactional.TxType.REQUIRES_NEW)
    public <T> T fromNewTransaction(Supplier<T> work) {
        return work.get();
    }

    public void add(Object entity) {
        entities.persist(entity);
    }

    public void remove(Object managed) {
        entities.remove(managed);
    }

    /** Detaches all that the current transaction has read, so that it is read afresh. Unwritten changes are lost. */
    public void detachAll() {
        entities.clear();
    }

    /** Runs the work once the current transaction has ended in any way, or now if there is none. It must not use the store. */
    public void afterTransaction(Runnable work) {
        if (transactions.getTransactionStatus() != Status.STATUS_ACTIVE) {
            work.run();
            return;
        }
        transactions.registerInterposedSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {}

            @Override
            public void afterCompletion(int status) {
                work.run();
            }
        });
    }

    /** The time by the database's clock, on which all nodes agree. It costs no query. */
    public Instant now() {
        return clock.instant();
    }

    /** Makes what has been committed survive a power cut. H2 writes at each commit, but does not wait for the disk. */
    public void force() throws SQLException {
        if (embedded()) {
            try (var connection = dataSource.getConnection();
                    var statement = connection.createStatement()) {
                statement.execute("checkpoint sync");
            }
        }
    }

    /** Throws unless the store takes a write. */
    public void tryWrite() throws SQLException {
        tryWrite(dataSource);
    }

    public void tryWriteWithoutPool() throws SQLException {
        tryWrite(node.unpooledStore());
    }

    /** Both databases write a row anew even if no value changes. A connection that times out makes the pool drop all. */
    private void tryWrite(DataSource source) throws SQLException {
        try (var connection = source.getConnection();
                var update = connection.prepareStatement("update node_entry set seen_at = seen_at where id = ?")) {
            int usualLimit = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, WRITE_LIMIT_MILLIS);
            try {
                update.setString(1, node.id());
                update.executeUpdate();
            } finally {
                if (!connection.isClosed()) {
                    connection.setNetworkTimeout(Runnable::run, usualLimit);
                }
            }
        }
    }

    public boolean embedded() {
        return node.hasEmbeddedStore();
    }
}
