package io.filebus.operator;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.bus.Vector;
import io.filebus.database.Databases;
import io.filebus.database.Dialect;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import io.filebus.project.InputSql;
import io.filebus.project.Parameters;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Streams the result of an {@code inputSql}, in a transaction that is always rolled back. */
final class QueryRows implements InputRows {
    private static final int BLOCK_ROWS = 4096;
    private static final int BLOCK_CELLS = 128 << 10;
    private static final int BLOCK_BYTES = 1 << 20;
    private static final int FETCH_ROWS = 1024;
    private static final int FETCH_BYTES = 2 << 20;
    private static final int CELL_BYTES = 32;

    /** What PostgreSQL's driver gives for {@code infinity} and {@code -infinity}. */
    private static final Set<Object> INFINITIES = Set.of(
            LocalDate.MAX, LocalDate.MIN, LocalDateTime.MAX, LocalDateTime.MIN, OffsetDateTime.MAX, OffsetDateTime.MIN);

    private final Connection connection;
    private final ResultSet result;
    private final List<BusColumn> columns = new ArrayList<>();
    private final Hold fetched = Memory.hold();
    private long number;
    private long largestRow;
    private int fetchRows = 1;
    private boolean ended;

    private QueryRows(Connection connection, InputSql input, Parameters parameters) throws SQLException {
        this.connection = connection;
        connection.setAutoCommit(false);
        connection.setReadOnly(true);
        Dialect.of(connection).useUtc(connection);
        PreparedStatement statement = Query.prepare(connection, input.sql(), parameters);
        statement.setFetchSize(fetchRows);
        this.result = statement.executeQuery();
        ResultSetMetaData meta = result.getMetaData();
        for (int at = 1; at <= meta.getColumnCount(); at++) {
            String name = name(meta.getColumnLabel(at), connection.getMetaData());
            if (Columns.indexOf(columns, name) >= 0) {
                throw new RefusedException(
                        "The query of " + input.name() + " has two columns called " + name + "; rename one with AS");
            }
            columns.add(new BusColumn(name, type(meta, at)));
        }
    }

    static InputRows open(InputSql input, Parameters parameters, Databases databases) throws SQLException {
        Connection connection = databases.database(parameters.fill(input.connection()));
        try {
            return new QueryRows(connection, input, parameters);
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }

    /** Unquoted names come in lower case from every database, so that a project works on any. */
    private static String name(String label, DatabaseMetaData meta) throws SQLException {
        boolean folded = meta.storesUpperCaseIdentifiers() && label.equals(label.toUpperCase(Locale.ROOT));
        return folded ? label.toLowerCase(Locale.ROOT) : label;
    }

    private static ColumnType type(ResultSetMetaData meta, int at) throws SQLException {
        return switch (meta.getColumnTypeName(at).toLowerCase(Locale.ROOT)) {
            case "timestamptz" -> ColumnType.INSTANT;
            case "bigint unsigned" -> ColumnType.DECIMAL;
            case "year" -> ColumnType.INTEGER;
            case "timetz", "money", "uuid" -> ColumnType.STRING;
            default ->
                switch (meta.getColumnType(at)) {
                    case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> ColumnType.INTEGER;
                    case Types.NUMERIC, Types.DECIMAL -> ColumnType.DECIMAL;
                    case Types.REAL, Types.FLOAT, Types.DOUBLE -> ColumnType.DOUBLE;
                    case Types.BOOLEAN -> ColumnType.BOOLEAN;
                    case Types.BIT -> meta.getPrecision(at) > 1 ? ColumnType.STRING : ColumnType.BOOLEAN;
                    case Types.DATE -> ColumnType.DATE;
                    case Types.TIME -> ColumnType.TIME;
                    case Types.TIMESTAMP -> ColumnType.DATE_TIME;
                    case Types.TIMESTAMP_WITH_TIMEZONE -> ColumnType.INSTANT;
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> ColumnType.BLOB;
                    default -> ColumnType.STRING;
                };
        };
    }

    @Override
    public List<BusColumn> columns() {
        return List.copyOf(columns);
    }

    @Override
    public @Nullable Portion next() throws IOException {
        int most = Math.clamp(BLOCK_CELLS / Math.max(1, columns.size()), 1, BLOCK_ROWS);
        List<Vector> vectors =
                columns.stream().map(column -> new Vector(column.type(), most)).toList();
        long[] lines = new long[most];
        List<Reject> rejects = new ArrayList<>();
        int size = 0;
        long bytes = 0;
        try {
            while (!ended && size + rejects.size() < most && bytes < BLOCK_BYTES) {
                ended = !result.next();
                if (!ended) {
                    lines[size] = ++number;
                    Reject reject = read(vectors, size);
                    if (reject == null) {
                        long weight = weight(vectors, size++);
                        bytes += weight;
                        fitFetch(weight);
                    } else {
                        rejects.add(reject);
                    }
                }
            }
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
        return size == 0 && rejects.isEmpty()
                ? null
                : new Portion(new Block(columns, vectors, "", lines, size), rejects);
    }

    /** A driver holds all the rows of a fetch. So fetches start small, and grow as far as the rows have been small. */
    private void fitFetch(long rowBytes) throws SQLException {
        largestRow = Math.max(largestRow, rowBytes + (long) CELL_BYTES * columns.size());
        int rows = Math.clamp(Math.min(number, FETCH_BYTES / largestRow), 1, FETCH_ROWS);
        fetched.needAtLeast(rows * largestRow);
        if (rows != fetchRows) {
            fetchRows = rows;
            result.setFetchSize(rows);
        }
    }

    private @Nullable Reject read(List<Vector> vectors, int row) throws SQLException {
        for (int at = 0; at < columns.size(); at++) {
            BusColumn column = columns.get(at);
            try {
                Object value = value(at + 1, column.type());
                vectors.get(at).set(row, result.wasNull() ? null : value);
            } catch (SQLException | DateTimeException e) {
                // Such as a numeric that is NaN.
                if (e instanceof SQLException fault
                        && !requireNonNullElse(fault.getSQLState(), "").startsWith("22")) {
                    throw fault;
                }
                return new Reject(
                        "",
                        number,
                        column.name(),
                        result.getString(at + 1),
                        "expected " + column.type().withArticle(),
                        Map.of());
            }
        }
        return null;
    }

    private @Nullable Object value(int at, ColumnType type) throws SQLException {
        return switch (type) {
            case STRING -> result.getString(at);
            case INTEGER -> Long.valueOf(result.getLong(at));
            case DECIMAL -> result.getBigDecimal(at);
            // A single-precision 0.1 is 0.1, not 0.10000000149.
            case DOUBLE ->
                result.getObject(at) instanceof Float single
                        ? Double.valueOf(single.toString())
                        : Double.valueOf(result.getDouble(at));
            case BOOLEAN -> Boolean.valueOf(result.getBoolean(at));
            case BLOB -> result.getBytes(at);
            case DATE, DATE_TIME -> finite(result.getObject(at, type.valueClass()));
            case TIME -> timeOfDay(at);
            case INSTANT ->
                Optional.ofNullable(finite(result.getObject(at, OffsetDateTime.class)))
                        .map(OffsetDateTime::toInstant)
                        .orElse(null);
        };
    }

    private static <T> @Nullable T finite(@Nullable T moment) {
        if (moment != null && INFINITIES.contains(moment)) {
            throw new DateTimeException("Infinite");
        }
        return moment;
    }

    /** Drivers turn 24:00:00, and MariaDB's longer or negative times, into another time of the day. */
    private @Nullable LocalTime timeOfDay(int at) throws SQLException {
        LocalTime time = result.getObject(at, LocalTime.class);
        if (time != null && !result.getString(at).startsWith(time.toString().substring(0, "HH:".length()))) {
            throw new DateTimeException("Not within a day");
        }
        return time;
    }

    private static long weight(List<Vector> vectors, int row) {
        long bytes = 0;
        for (Vector vector : vectors) {
            bytes += vector.length(row);
        }
        return bytes;
    }

    @Override
    public void close() throws IOException {
        try (connection;
                fetched) {
            result.getStatement().close();
            connection.rollback();
            connection.setReadOnly(false);
            connection.setAutoCommit(true);
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
