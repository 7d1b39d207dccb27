package io.filebus.database;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.RefusedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.util.ServerErrorMessage;

/** One COPY in progress. Its connection can do nothing else until it ends, and only then tells of a fault. */
final class Copy {
    /** Bounds the lines that are remembered, and how late a refusal is heard of. */
    private static final int MAX_ROWS = 250_000;

    /** In every language the context is "COPY", the table, and then the first number after a comma. */
    private static final Pattern ROW_NUMBER = Pattern.compile("(?m)^(?:.*\\s)?COPY[^,\\n]*,\\D*(\\d+)");

    final Mapping mapping;
    private final CopyIn in;
    private final CopyEncoder encoder;
    private final List<Origins> origins = new ArrayList<>();
    private long rows;

    /** The start of a COPY waits for the table's locks, so it is watched like its other calls. */
    interface Start {
        CopyIn copyIn(String statement) throws SQLException;
    }

    private static final class Origins {
        final String file;
        final long[] lines;

        Origins(Block block) {
            file = block.file();
            lines = new long[block.size()];
            Arrays.setAll(lines, block::line);
        }
    }

    /** Into the mapping's own table, or into another with the same columns. */
    Copy(Sql sql, Mapping mapping, String table) throws SQLException {
        String names = sql.list(mapping.written(), "%s", ", ");
        CopyManager copies = sql.connection.unwrap(PGConnection.class).getCopyAPI();
        Start start = WatchedConnection.watch(sql.connection, Start.class, copies::copyIn);
        CopyIn started = WatchedConnection.watch(
                sql.connection,
                CopyIn.class,
                start.copyIn("COPY " + table + " (" + names + ") FROM STDIN (FORMAT binary)"));
        this.mapping = mapping;
        this.in = started;
        this.encoder = new CopyEncoder(
                mapping.columns, mapping.loadColumn, (bytes, length) -> started.writeToCopy(bytes, 0, length));
    }

    void write(Block block, UUID load) throws SQLException {
        origins.add(new Origins(block));
        rows += block.size();
        encoder.write(block, load);
    }

    boolean full() {
        return rows >= MAX_ROWS;
    }

    /** Returns the number of rows that the database kept. */
    long end() throws SQLException {
        encoder.end();
        return in.endCopy();
    }

    void cancel() throws SQLException {
        if (in.isActive()) {
            in.cancelCopy();
        }
    }

    /** The refusal for a fault of a row that {@link #end} reported. */
    RefusedException refusal(SQLException fault) {
        ServerErrorMessage message = Refusals.serverMessage(fault);
        String context = message == null ? "" : requireNonNullElse(message.getWhere(), "");
        Matcher number = ROW_NUMBER.matcher(context.replace("COPY " + mapping.table.name(), "COPY"));
        if (number.find()) {
            long row = Long.parseLong(number.group(1)) - 1;
            for (Origins block : origins) {
                if (row >= 0 && row < block.lines.length) {
                    return Refusals.ofRow(mapping, block.file, block.lines[(int) row], Map.of(), fault);
                }
                row -= block.lines.length;
            }
        }
        return Refusals.ofRows(fault);
    }
}
