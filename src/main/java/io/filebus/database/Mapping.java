package io.filebus.database;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.Vector;
import io.filebus.database.TableColumn.Kind;
import io.filebus.database.TableColumn.Need;
import io.filebus.project.Casts;
import io.filebus.project.OutputTable;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which column of a bus goes to which column of a table. Immutable, and needs no connection. */
public final class Mapping {
    final Table table;
    final OutputTable output;

    /** The table's columns, in the order of a fitted block's. The load column is not among them. */
    final List<TableColumn> columns = new ArrayList<>();

    final List<TableColumn> key = new ArrayList<>();
    final @Nullable TableColumn loadColumn;

    private final List<Integer> sources = new ArrayList<>();
    private final List<Fit> fits = new ArrayList<>();
    private final List<BusColumn> fitted = new ArrayList<>();

    /** Hears of each value that the table would round, cut or refuse. */
    public interface Misfits {
        void add(int row, String column, String reason);
    }

    /** A table that does not go with the bus is no fault of the file, so that is an {@link SQLException}. */
    Mapping(Table table, OutputTable output, List<BusColumn> bus, Dialect dialect) throws SQLException {
        this.table = table;
        this.output = output;
        this.loadColumn = table.loadColumn().orElse(null);
        for (BusColumn source : loaded(output, bus)) {
            TableColumn column = target(source);
            if (!column.equals(loadColumn)) {
                columns.add(column);
                sources.add(bus.indexOf(source));
                fitted.add(new BusColumn(source.name(), column.kind().carrier));
            }
            if (output.keyColumns().contains(source.name())) {
                key.add(column);
            }
        }
        for (TableColumn column : table.columns()) {
            if (column.need() == Need.REQUIRED && !columns.contains(column) && !column.equals(loadColumn)) {
                throw mismatch("needs a value for " + column.name() + ", and the rows have no such column");
            }
        }
        ZoneId zone = zone(output);
        columns.forEach(column -> fits.add(new Fit(column, table, dialect, zone, key)));
    }

    /** Throws a {@link DateTimeException} if the setting names no zone. */
    public static ZoneId zone(OutputTable output) {
        return output.zone() == null ? ZoneOffset.UTC : ZoneId.of(output.zone());
    }

    static List<BusColumn> loaded(OutputTable output, List<BusColumn> bus) {
        List<String> chosen = output.columns();
        return chosen == null
                ? bus
                : bus.stream().filter(column -> chosen.contains(column.name())).toList();
    }

    /** The block as {@link TargetTable#write} takes it, which is only of use if no misfit was reported. */
    public Block fit(Block block, Misfits misfits) {
        List<Vector> vectors = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            TableColumn column = columns.get(i);
            String source = fitted.get(i).name();
            vectors.add(fits.get(i)
                    .apply(
                            block.vector(sources.get(i)),
                            block.size(),
                            (row, reason) -> misfits.add(
                                    row,
                                    source,
                                    "does not fit " + column.name() + " " + column.type() + " of " + table.sql() + ": "
                                            + reason)));
        }
        return block.withColumns(fitted, vectors);
    }

    /** Where the key's columns are in a fitted block. */
    public int[] keyPositions() {
        return key.stream().mapToInt(columns::indexOf).toArray();
    }

    Table.Route route() {
        if (table.route() == Table.Route.BATCH || columns.stream().anyMatch(column -> column.kind() == Kind.OTHER)) {
            return Table.Route.BATCH;
        }
        return output.keyed() ? Table.Route.MERGE : table.route();
    }

    /** The columns that change in a row whose key is already there. */
    List<TableColumn> updated() {
        return output.mode() == OutputTable.Mode.UPSERT
                ? written().stream().filter(column -> !key.contains(column)).toList()
                : List.of();
    }

    /** The columns that get a value: those of a fitted block, then the load's if there is one. */
    List<TableColumn> written() {
        return Stream.concat(columns.stream(), Stream.ofNullable(loadColumn)).toList();
    }

    private TableColumn target(BusColumn source) throws SQLException {
        TableColumn column = Names.column(source.name(), table.columns()).orElse(null);
        String remedy = "; list the columns to load in the \"columns\" of " + output.name();
        if (column == null) {
            String names = table.columns().stream().map(TableColumn::name).collect(Collectors.joining(", "));
            throw mismatch("has no column " + source.name() + ", only " + names + "; add it, or" + remedy.substring(1));
        }
        if (columns.contains(column)) {
            throw mismatch("has one column " + column.name() + " for two of the rows' columns" + remedy);
        }
        if (column.need() == Need.GENERATED) {
            throw mismatch("generates " + column.name() + " itself" + remedy);
        }
        if (column.kind() == Kind.UNCHECKABLE) {
            throw mismatch("would round or cut values of " + column.name() + ", of the type " + column.type()
                    + ", unseen; give it a type such as numeric or text");
        }
        if (!Casts.possible(source.type(), column.kind().carrier)) {
            throw mismatch("has " + column.name() + " as " + column.type() + ", which "
                    + source.type().withArticle() + " cannot become");
        }
        return column;
    }

    private SQLException mismatch(String fault) {
        return new SQLException("Table " + table.sql() + " " + fault, "42703");
    }
}
