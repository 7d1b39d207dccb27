package io.filebus.database;

import static java.util.Objects.requireNonNull;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.operator.Surroundings;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    private final Surroundings surroundings;
    private final String label;
    private final Map<String, Transaction> transactions = new LinkedHashMap<>();
    private final Map<UUID, Map<String, Feed>> feeds = new HashMap<>();

    /** One load's way into one table. */
    private static final class Feed {
        final Transaction transaction;
        final Mapping mapping;

        boolean toEmpty;
        boolean fed;

        Feed(Transaction transaction, Mapping mapping) {
            this.transaction = transaction;
            this.mapping = mapping;

            this.toEmpty = mapping.output.mode() == OutputTable.Mode.REPLACE;
        }
    }

    /** The label names this group's sessions in the databases, for {@link #evict}. Nothing is opened yet. */
    public Targets(Surroundings surroundings, String label) {
        this.surroundings = surroundings;
        this.label = label;
    }

    /** Raises the loads' epoch, so that no earlier worker can commit them, and returns those that had committed. */
    public static Set<UUID> fence(
            Surroundings surroundings, String connection, String label, List<LoadId> loads, long epoch)
            throws SQLException {
        try (Sql sql = Sql.open(surroundings, connection)) {
            Sessions.evict(sql, connection, label);
            var table = new LoadTable(sql, connection);
            table.ensure();
            Set<UUID> committed = table.fence(loads, epoch);
            Sessions.force(sql);
            return committed;
        }
    }

    /** Ends the sessions that have this label, on PostgreSQL and MariaDB, so that their locks go. */
    public static void evict(Surroundings surroundings, String connection, String label) throws SQLException {
        try (Sql sql = Sql.open(surroundings, connection)) {
            Sessions.evict(sql, connection, label);
        }
    }

    /** Why {@link #withdraw} could not undo a load into this table, if it could not. */
    public static Optional<String> irreversible(Surroundings surroundings, OutputTable output, Parameters parameters)
            throws SQLException {
        TableName name = TableName.of(output, parameters);
        if (output.mode() == OutputTable.Mode.UPSERT || output.mode() == OutputTable.Mode.REPLACE) {
            return Optional.of("The rows that " + output.modeInForce().word() + " overwrote in " + name + " are gone");
        }
        try (Sql sql = Sql.open(surroundings, parameters.fill(output.connection()))) {
            return Catalog.find(sql, name)
                    .filter(table -> table.loadColumn().isEmpty())
                    .map(Transaction::noLoadColumn);
        }
    }

    public Surroundings surroundings() {
        return surroundings;
    }

    /** Finds or creates the table, and matches its columns. Calling it again changes nothing. */
    public Mapping begin(LoadId load, OutputTable output, List<BusColumn> columns, Parameters parameters)
            throws SQLException {
        Map<String, Feed> ofLoad = feeds.computeIfAbsent(load.id(), id -> new LinkedHashMap<>());
        Feed feed = ofLoad.get(output.name());
        if (feed == null) {
            Transaction transaction = transaction(parameters.fill(output.connection()));
            Mapping mapping = transaction.mapping(output, TableName.of(output, parameters), columns);
            feed = new Feed(transaction, mapping);
            ofLoad.put(output.name(), feed);
            transaction.enlist(load);
        }
        return feed.mapping;
    }

    /** Writes a block that {@link Mapping#fit} gave, as a pipeline's deliveries are. */
    public void write(LoadId load, OutputTable output, Block block) throws SQLException {
        Feed feed = feeds(load).get(output.name());
        if (feed == null) {
            throw new IllegalStateException(output.name() + " was not begun for " + load);
        }
        if (block.size() > 0) {
            emptyReplaced(load);
            feed.transaction.write(feed.mapping, block, load.id());
            feed.fed = true;
        }
    }

    /** Ends a load. It costs no round trip unless a table is replaced by no rows. */
    public void verify(LoadId load) throws SQLException {
        for (Feed feed : feeds(load).values()) {
            OutputTable output = feed.mapping.output;
            boolean emptied = !feed.fed && output.mode() == OutputTable.Mode.REPLACE;
            if (emptied && !Boolean.TRUE.equals(output.allowEmpty())) {
                throw new RefusedException("There are no rows, so replacing would leave " + feed.mapping.table.sql()
                        + " empty; if that is meant, set allowEmpty on " + output.name());
            }
        }
        emptyReplaced(load);
    }

    /** Takes a load out of the group, so that no commit records it. None of its blocks may have been written. */
    public void forget(LoadId load) {
        if (feeds(load).values().stream().anyMatch(feed -> feed.fed)) {
            throw new IllegalStateException("Rows of " + load + " were written, so only closing takes them back");
        }
        feeds.remove(load.id());
        transactions.values().forEach(transaction -> transaction.forget(load));
    }

    /** Deletes a load's rows, if there are any. Where one table refers to another, withdraw from it first. */
    public void withdraw(LoadId load, OutputTable output, Parameters parameters) throws SQLException {
        transaction(parameters.fill(output.connection())).withdraw(load, TableName.of(output, parameters));
    }

    /** Has every row checked. After it only a fault of the system can fail a commit. */
    public void flush() throws SQLException {
        for (Transaction transaction : transactions.values()) {
            transaction.flush();
        }
    }

    /** The connections that have yet to commit, in operator order. */
    public List<String> connections() {
        return List.copyOf(transactions.keySet());
    }

    /**
     * Records the loads in {@code filebus_load} and commits. After an {@link SQLException} the outcome is unknown, and
     * {@link #fence} tells it.
     *
     * @throws FencedException if a load has a higher epoch there, or has committed
     */
    public void commit(String connection, long epoch) throws SQLException {
        try (Transaction transaction = requireNonNull(transactions.remove(connection), connection)) {
            transaction.commit(epoch);
        }
    }

    /** Rolls back what is not committed. */
    @Override
    public void close() {
        transactions.values().forEach(Transaction::close);
        transactions.clear();
    }

    private Map<String, Feed> feeds(LoadId load) {
        return feeds.getOrDefault(load.id(), Map.of());
    }

    /** Before a load's first row, and in reverse order, so that lines go before the headers they refer to. */
    private void emptyReplaced(LoadId load) throws SQLException {
        for (Feed feed : List.copyOf(feeds(load).values()).reversed()) {
            if (feed.toEmpty) {
                feed.toEmpty = false;
                feed.transaction.empty(feed.mapping.table);
            }
        }
    }

    private Transaction transaction(String connection) throws SQLException {
        Transaction transaction = transactions.get(connection);
        if (transaction == null) {
            transaction = new Transaction(surroundings, connection, label);
            transactions.put(connection, transaction);
            transaction.begin();
        }
        return transaction;
    }
}
