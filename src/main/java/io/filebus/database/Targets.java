package io.filebus.database;

import io.filebus.bus.RefusedException;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * The open transactions of a group of loads, one for each database connection. One thread uses it at a time.
 *
 * <p>A row that a database refuses is a {@link RefusedException}. Rows are streamed, so it may come from any later call
 * up to {@link #flush}, also one for another load. Any other fault is an {@link SQLException}. After either, the group
 * can only be closed.
 */
public final class Targets implements AutoCloseable {
    private final Databases databases;
    private final String label;
    private final Map<String, Transaction> transactions = new LinkedHashMap<>();

    /** The label names this group's sessions in the databases, for {@link #evict}. Nothing is opened yet. */
    public Targets(Databases databases, String label) {
        this.databases = databases;
        this.label = label;
    }

    /** Raises the loads' epoch, so that no earlier worker can commit them, and returns those that had committed. */
    public static Set<UUID> fence(Databases databases, String connection, String label, List<LoadId> loads, long epoch)
            throws SQLException {
        try (Sql sql = Sql.open(databases, connection)) {
            sql.limit(Sessions.LOCK_SECONDS);
            Sessions.evict(sql, connection, label);
            var table = new LoadTable(sql, connection);
            table.ensure();
            Set<UUID> committed = table.fence(loads, epoch);
            Sessions.force(sql);
            return committed;
        }
    }

    /** Ends the sessions that have this label, on PostgreSQL and MariaDB, so that their locks go. */
    public static void evict(Databases databases, String connection, String label) throws SQLException {
        try (Sql sql = Sql.open(databases, connection)) {
            Sessions.evict(sql, connection, label);
        }
    }

    /** The table of an output, in the transaction of its connection, which begins with the first such call. */
    public TargetTable table(OutputTable output, Parameters parameters) throws SQLException {
        return new TargetTable(
                transaction(parameters.fill(output.connection())), output, TableName.of(output, parameters));
    }

    /** Has every row checked. After it only a fault of the system can fail a commit. */
    public void flush() throws SQLException {
        for (Transaction transaction : transactions.values()) {
            transaction.flush();
        }
    }

    /**
     * Records the loads in {@code filebus_load} and commits. After any other {@link SQLException} than these the outcome is unknown, and
     * {@link #fence} tells it.
     *
     * @throws NotCommittedException if it failed before the commit was sent
     * @throws FencedException if a load has a higher epoch there, or has committed
     */
    public void commit(String connection, Collection<LoadId> loads, long epoch) throws SQLException {
        try (Transaction transaction = transaction(connection)) {
            transactions.remove(connection);
            transaction.commit(loads, epoch);
        }
    }

    /** Rolls back what is not committed. */
    @Override
    public void close() {
        transactions.values().forEach(Transaction::close);
        transactions.clear();
    }

    private Transaction transaction(String connection) throws SQLException {
        Transaction transaction = transactions.get(connection);
        if (transaction == null) {
            transaction = new Transaction(databases, connection, label);
            transactions.put(connection, transaction);
            transaction.begin();
        }
        return transaction;
    }
}
