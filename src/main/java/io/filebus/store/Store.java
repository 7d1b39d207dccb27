package io.filebus.store;

import io.filebus.home.Node;
import jakarta.annotation.Resource;
import jakarta.annotation.sql.DataSourceDefinition;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.PersistenceException;
import jakarta.transaction.Transactional;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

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
            // A real query: after a failed write H2 closes, and its connections still call themselves valid.
            "fish.payara.connection-validation-method=table",
            "fish.payara.validation-table-name=account",
            "fish.payara.validate-atmost-once-period-in-seconds=1"
        })
public class Store {
    static final String DATA_SOURCE = "java:app/jdbc/store";

    @PersistenceContext
    private EntityManager entities;

    @Resource(lookup = DATA_SOURCE)
    private DataSource dataSource;

    /** Runs the work in the current transaction, or else in one of its own. Entities it finds there are managed. */
    @Transactional
    public void inTransaction(Runnable work) {
        work.run();
    }

    @Transactional
    public <T> T fromTransaction(Supplier<T> work) {
        return work.get();
    }

    public void add(Object entity) {
        entities.persist(entity);
    }

    public void remove(Object managed) {
        entities.remove(managed);
    }

    /** The time by the database's clock, on which all nodes agree. */
    public Instant now() {
        if (embedded()) {
            return Instant.now();
        }
        try (var connection = dataSource.getConnection();
                var statement = connection.prepareStatement("select clock_timestamp()");
                var result = statement.executeQuery()) {
            result.next();
            return result.getObject(1, OffsetDateTime.class).toInstant();
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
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

    /** Throws unless the store answers. */
    public void ping() throws SQLException {
        try (var connection = dataSource.getConnection();
                var statement = connection.createStatement()) {
            statement.execute("select 1");
        }
    }

    public boolean embedded() {
        return Node.current().environment().get("DB_URL").isEmpty();
    }

    /** Text that PostgreSQL can hold: it has no room for the null character. */
    public static @Nullable String storable(@Nullable String text) {
        return text == null ? null : text.replace('\0', '\u2400');
    }
}
