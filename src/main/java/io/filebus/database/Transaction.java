package io.filebus.database;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.operator.Surroundings;
import io.filebus.project.OutputTable;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The open transaction on one database connection. After any exception it can only be closed. */
final class Transaction implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Transaction.class.getName());

    private final Surroundings surroundings;
    private final String connection;
    private final String label;
    private final Sql sql;
    private final Map<TableName, Table> tables = new HashMap<>();
    private final Map<MappingKey, Mapping> mappings = new HashMap<>();
    private final Set<LoadId> loads = new LinkedHashSet<>();
    private @Nullable Copy copy;
    private boolean unchecked;

    private record MappingKey(OutputTable output, TableName name, List<BusColumn> bus) {}

    Transaction(Surroundings surroundings, String connection, String label) throws SQLException {
        this.surroundings = surroundings;
        this.connection = connection;
        this.label = label;
        this.sql = Sql.open(surroundings, connection);
    }

    void begin() throws SQLException {
        new LoadTable(sql, connection).ensure();
        Sessions.begin(sql, connection, label);
    }

    void enlist(LoadId load) {
        loads.add(load);
    }

    void forget(LoadId load) {
        loads.remove(load);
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

    private Optional<Table> find(TableName name) throws SQLException {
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
            try (Sql apart = Sql.open(surroundings, connection)) {
                Catalog.create(apart, name, columns, output.keyColumns());
            }
        }
        return find(name).orElseThrow(() -> absent);
    }

    void empty(Table table) throws SQLException {
        endCopy();
        if (sql.dialect == Dialect.POSTGRESQL) {
            // Or two loads would each miss the other's rows, and both would stay. Readers are not held up.
            sql.execute("LOCK TABLE " + table.sql() + " IN SHARE ROW EXCLUSIVE MODE");
        }
        sql.execute("DELETE FROM " + table.sql());
        unchecked = true;
    }

    void withdraw(LoadId load, TableName name) throws SQLException {
        Table table = find(name).orElse(null);
        if (table == null) {
            return;
        }
        TableColumn column = table.loadColumn().orElseThrow(() -> new SQLException(noLoadColumn(table), "42703"));
        endCopy();
        sql.update("DELETE FROM " + table.sql() + " WHERE " + sql.quote(column.name()) + " = ?", List.of(load.id()));
    }

    static String noLoadColumn(Table table) {
        return "Table " + table.sql() + " has no column " + Table.LOAD_COLUMN + " that tells which rows a file gave";
    }

    void write(Mapping mapping, Block block, UUID load) throws SQLException {
        unchecked = true;
        if (copy != null && (copy.full() || !copy.mapping.equals(mapping))) {
            endCopy();
        }
        if (copy == null && mapping.route() != Table.Route.STREAM) {
            writeOrBlame(mapping, block, load);
            return;
        }
        if (copy == null) {
            copy = new Copy(sql, mapping, mapping.table.sql());
        }
        copy.write(block, load);
    }

    /** Writes under a savepoint, and after a refusal by halves, which leads to the row at fault. */
    private void writeOrBlame(Mapping mapping, Block block, UUID load) throws SQLException {
        Savepoint before = sql.connection.setSavepoint();
        try {
            if (mapping.route() == Table.Route.COPY) {
                copyWhole(mapping, mapping.table.sql(), block, load);
            } else if (mapping.route() == Table.Route.MERGE && block.size() >= Merge.LEAST_ROWS && Merge.allowed(sql)) {
                var merge = new Merge(sql, mapping);
                copyWhole(mapping, merge.prepare(), block, load);
                merge.finish();
            } else {
                new Batch(sql, mapping).write(block, load);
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
            writeOrBlame(mapping, block.slice(0, half), load);
            writeOrBlame(mapping, block.slice(half, block.size()), load);
        }
        if (sql.dialect != Dialect.OTHER) {
            sql.connection.releaseSavepoint(before);
        }
    }

    private void copyWhole(Mapping mapping, String table, Block block, UUID load) throws SQLException {
        copy = new Copy(sql, mapping, table);
        copy.write(block, load);
        copy.end();
        copy = null;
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

    void commit(long epoch) throws SQLException {
        flush();
        new LoadTable(sql, connection).record(loads, epoch);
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
