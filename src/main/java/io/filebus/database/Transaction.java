package io.filebus.database;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.project.OutputTable;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The open transaction on one database connection. After any exception it can only be closed. */
final class Transaction implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Transaction.class.getName());

    private final Databases databases;
    private final String connection;
    private final String label;
    private final Sql sql;
    private final Map<TableName, Table> tables = new HashMap<>();
    private final Map<MappingKey, Mapping> mappings = new HashMap<>();

    private @Nullable Copy copy;
    private boolean unchecked;

    private record MappingKey(OutputTable output, TableName name, List<BusColumn> bus) {}

    Transaction(Databases databases, String connection, String label) throws SQLException {
        this.databases = databases;
        this.connection = connection;
        this.label = label;
        this.sql = Sql.open(databases, connection);
    }

    void begin() throws SQLException {
        new LoadTable(sql, connection).ensure();
        Sessions.begin(sql, connection, label);
    }

    /** Costs no round trip for a table and a bus that it has seen. */
    Mapping mapping(OutputTable output, TableName name, List<BusColumn> bus) throws SQLException {
        var key = new MappingKey(output, name, bus);
        Mapping mapping = mappings.get(key);
        if (mapping == null) {
            Table table = find(name).orElse(null);
            mapping = new Mapping(table == null ? create(output, name, bus) : table, output, bus, sql.dialect);
            mappings.put(key, mapping);
        }
        return mapping;
    }

    Optional<Table> find(TableName name) throws SQLException {
        if (!tables.containsKey(name)) {
            endCopy();
            Catalog.find(sql, name).ifPresent(table -> tables.put(name, table));
        }
        return Optional.ofNullable(tables.get(name));
    }

    private Table create(OutputTable output, TableName name, List<BusColumn> bus) throws SQLException {
        var absent = new SQLException("There is no table " + name + " on " + connection, "42P01");
        if (Boolean.FALSE.equals(output.create())) {
            throw absent;
        }
        if (bus.isEmpty()) {
            throw new RefusedException("It has no columns, so the table " + name + " cannot be created from it.");
        }
        List<BusColumn> columns = Mapping.loaded(output, bus);
        if (sql.dialect == Dialect.POSTGRESQL) {
            // Of two workers that find no table, the second waits here and then finds the first one's.
            sql.query(
                    "SELECT pg_advisory_xact_lock(hashtext(lower(?)))",
                    List.of("filebus " + name.table()),
                    row -> true);
            if (find(name).isEmpty()) {
                Catalog.create(sql, name, columns, output.keyColumns());
            }
        } else {
            // Here DDL would commit the open transaction.
            try (Sql apart = Sql.open(databases, connection)) {
                Catalog.create(apart, name, columns, output.keyColumns());
            }
        }
        return find(name).orElseThrow(() -> absent);
    }

    /** The session, free for a statement. What it changes is checked by the next {@link #flush}. */
    Sql sql() throws SQLException {
        endCopy();
        unchecked = true;
        return sql;
    }

    LoadTable loadTable() throws SQLException {
        return new LoadTable(sql(), connection);
    }

    long empty(Table table) throws SQLException {
        endCopy();
        if (sql.dialect == Dialect.POSTGRESQL) {
            // Or two loads would each miss the other's rows, and both would stay. Readers are not held up.
            sql.execute("LOCK TABLE " + table.sql() + " IN SHARE ROW EXCLUSIVE MODE");
        }
        unchecked = true;
        return sql.update("DELETE FROM " + table.sql(), List.of());
    }

    /** Returns how many of the rows the database left out without an error, as a trigger can make it. */
    long write(Mapping mapping, Block block, UUID load) throws SQLException {
        unchecked = true;
        if (copy != null && (copy.full() || !copy.mapping.equals(mapping))) {
            endCopy();
        }
        if (copy == null && mapping.route() != Table.Route.STREAM) {
            return writeOrBlame(mapping, block, load);
        }
        if (copy == null) {
            copy = new Copy(sql, mapping, mapping.table.sql());
        }
        copy.write(block, load);
        return 0;
    }

    /** Writes under a savepoint, and after a refusal by halves, which leads to the row at fault. */
    private long writeOrBlame(Mapping mapping, Block block, UUID load) throws SQLException {
        Savepoint before = sql.connection.setSavepoint();
        long dropped;
        try {
            if (mapping.route() == Table.Route.COPY) {
                dropped = block.size() - copyWhole(mapping, mapping.table.sql(), block, load);
            } else if (mapping.route() == Table.Route.MERGE && block.size() >= Merge.LEAST_ROWS && Merge.allowed(sql)) {
                var merge = new Merge(sql, mapping);
                copyWhole(mapping, merge.prepare(), block, load);
                dropped = merge.finish();
            } else {
                dropped = new Batch(sql, mapping).write(block, load);
            }
        } catch (SQLException e) {
            if (!Refusals.blamesRow(e)) {
                throw e;
            }
            copy = null;
            if (block.size() == 1) {
                throw Refusals.ofRow(mapping, block.file(), block.line(0), block.texts(0), e);
            }
            sql.connection.rollback(before);
            int half = block.size() / 2;
            dropped = writeOrBlame(mapping, block.slice(0, half), load)
                    + writeOrBlame(mapping, block.slice(half, block.size()), load);
        }
        if (sql.dialect != Dialect.OTHER) {
            sql.connection.releaseSavepoint(before);
        }
        return dropped;
    }

    private long copyWhole(Mapping mapping, String table, Block block, UUID load) throws SQLException {
        copy = new Copy(sql, mapping, table);
        copy.write(block, load);
        long kept = copy.end();
        copy = null;
        return kept;
    }

    private void endCopy() throws SQLException {
        Copy ending = copy;
        if (ending == null) {
            return;
        }
        try {
            ending.end();
            copy = null;
        } catch (SQLException e) {
            if (Refusals.blamesRow(e)) {
                throw ending.refusal(e);
            }
            throw e;
        }
    }

    void flush() throws SQLException {
        endCopy();
        if (unchecked && sql.dialect == Dialect.POSTGRESQL) {
            try {
                sql.execute("SET CONSTRAINTS ALL IMMEDIATE");
            } catch (SQLException e) {
                if (Refusals.blamesRow(e)) {
                    throw Refusals.ofRows(e);
                }
                throw e;
            }
        }
        unchecked = false;
    }

    void commit(Collection<LoadId> loads, long epoch) throws SQLException {
        try {
            flush();
            new LoadTable(sql, connection).record(loads, epoch);
        } catch (FencedException e) {
            throw e;
        } catch (SQLException e) {
            throw new NotCommittedException(e);
        }
        sql.connection.commit();
        Sessions.force(sql);
    }

    @Override
    public void close() {
        try (sql) {
            if (copy != null) {
                copy.cancel();
            }
            if (!sql.connection.getAutoCommit()) {
                sql.connection.rollback();
                sql.connection.setAutoCommit(true);
            }
            Sessions.end(sql, connection, label);
        } catch (SQLException e) {
            LOG.log(System.Logger.Level.DEBUG, "The connection is lost, and its transaction with it", e);
        }
    }
}
