package io.filebus.database;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.project.OutputTable;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import org.apache.commons.collections4.ListUtils;

/** A table in the open transaction of its connection. It need not exist until it is {@link #map mapped}. */
public final class TargetTable {
    private static final int VALUES_IN_A_STATEMENT = 200;

    private final Transaction transaction;
    private final OutputTable output;
    private final TableName name;

    TargetTable(Transaction transaction, OutputTable output, TableName name) {
        this.transaction = transaction;
        this.output = output;
        this.name = name;
    }

    /** The same text for every spelling of a table that exists. */
    public String identity() throws SQLException {
        return transaction.find(name).map(Table::sql).orElse(name.toString());
    }

    public boolean exists() throws SQLException {
        return transaction.find(name).isPresent();
    }

    /** Whether each row says which load wrote it last. */
    public boolean marksLoads() throws SQLException {
        return transaction.find(name).flatMap(Table::loadColumn).isPresent();
    }

    /** How the table takes each column of a bus, if at all. A table that is still to be created takes them with their types. */
    public Function<String, Optional<Taking>> taking() throws SQLException {
        Optional<Table> table = transaction.find(name);
        List<String> chosen = output.columns();
        return source -> chosen != null && !chosen.contains(source)
                ? Optional.empty()
                : table.map(found -> Taking.of(source, found)).orElse(Optional.of(Taking.AS_IT_IS));
    }

    /** Finds or creates the table, and matches its columns with a bus's. */
    public Mapping map(List<BusColumn> columns) throws SQLException {
        return transaction.mapping(output, name, columns);
    }

    /**
     * Writes a block that {@link Mapping#fit} gave, in the mapping's mode. Returns how many of its rows the database
     * left out without an error.
     */
    public long write(Mapping mapping, Block block, UUID load) throws SQLException {
        return block.size() == 0 ? 0 : transaction.write(mapping, block, load);
    }

    /** Deletes all rows, and returns their number. */
    public long empty() throws SQLException {
        return transaction.empty(table());
    }

    public long size() throws SQLException {
        return exists() ? count("") : 0;
    }

    /** The rows that no load has marked, in a table that {@link #marksLoads}. */
    public long unmarked() throws SQLException {
        return count(" WHERE " + loadColumn() + " IS NULL");
    }

    /** The rows of each load that has any, in a table that {@link #marksLoads}. */
    public Map<UUID, Long> rowsOf(List<UUID> loads) throws SQLException {
        Map<UUID, Long> counts = new HashMap<>();
        for (List<UUID> some : ListUtils.partition(loads, VALUES_IN_A_STATEMENT)) {
            String query = "SELECT %s, COUNT(*) FROM %s WHERE %1$s IN (%s) GROUP BY %1$s"
                    .formatted(loadColumn(), table().sql(), Sql.marks(some.size()));
            transaction
                    .sql()
                    .query(
                            query,
                            some,
                            row -> counts.put(UUID.fromString(row.getString(1).strip()), row.getLong(2)));
        }
        return counts;
    }

    /** A table in which another load's row has a foreign key to a row of these loads, if this one {@link #marksLoads}. */
    public Optional<String> referrer(List<UUID> loads) throws SQLException {
        return ForeignKeys.referrer(transaction.sql(), name, table(), loads);
    }

    /** Deletes the rows of loads, and returns their number. Rows that others refer to are a {@link RefusedException}. */
    public long delete(List<UUID> loads) throws SQLException {
        long deleted = 0;
        try {
            for (List<UUID> some : ListUtils.partition(loads, VALUES_IN_A_STATEMENT)) {
                String among = " WHERE " + loadColumn() + " IN (" + Sql.marks(some.size()) + ")";
                deleted += transaction.sql().update("DELETE FROM " + table().sql() + among, some);
            }
        } catch (SQLException e) {
            if (Refusals.blamesRow(e)) {
                throw Refusals.ofRows(e);
            }
            throw e;
        }
        return deleted;
    }

    /**
     * The rows of a fitted block whose key is in the table, as the database compares keys. Each has the text of the
     * load column in the table's row, which is empty if there is none.
     */
    public Map<Integer, Optional<String>> present(Mapping mapping, Block block) throws SQLException {
        Sql sql = transaction.sql();
        int[] key = mapping.keyPositions();
        String lookUp = ", " + (marksLoads() ? loadColumn() : "NULL") + " FROM " + table().sql() + " WHERE "
                + sql.list(mapping.key, "%s = ?", " AND ");
        Map<Integer, Optional<String>> found = new HashMap<>();
        for (int first = 0; first < block.size(); first += VALUES_IN_A_STATEMENT) {
            int from = first;
            int count = Math.min(VALUES_IN_A_STATEMENT, block.size() - from);
            var query = new StringJoiner(" UNION ALL ");
            for (int row = 0; row < count; row++) {
                query.add("SELECT " + row + lookUp);
            }
            try (PreparedStatement statement = sql.connection.prepareStatement(query.toString())) {
                for (int mark = 0; mark < count * key.length; mark++) {
                    int part = mark % key.length;
                    Object value = block.vector(key[part]).get(from + mark / key.length);
                    Batch.bind(sql, statement, mark + 1, mapping.key.get(part), value);
                }
                Sql.rows(
                        statement.executeQuery(),
                        row -> found.put(
                                from + row.getInt(1),
                                Optional.ofNullable(row.getString(2)).map(String::strip)));
            }
        }
        return found;
    }

    /** Whether the load committed in this table's database. */
    public boolean databaseHas(UUID load) throws SQLException {
        return transaction.loadTable().committed(load);
    }

    /** Whether a load of a file with this name committed in this table's database in the period. */
    public boolean databaseHas(String project, String file, Instant from, Instant to) throws SQLException {
        return transaction.loadTable().committedBetween(project, file, from, to);
    }

    private long count(String where) throws SQLException {
        return transaction
                .sql()
                .query("SELECT COUNT(*) FROM " + table().sql() + where, List.of(), row -> row.getLong(1))
                .getFirst();
    }

    private Table table() throws SQLException {
        return transaction.find(name).orElseThrow();
    }

    private String loadColumn() throws SQLException {
        return transaction.sql().quote(table().loadColumn().orElseThrow().name());
    }

    /** The name as the project gives it. */
    @Override
    public String toString() {
        return name.toString();
    }
}
