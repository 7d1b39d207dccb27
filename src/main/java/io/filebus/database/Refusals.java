package io.filebus.database;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Tells a row that the database refuses from a database that cannot take any. */
final class Refusals {
    /** Cardinality, data, integrity and check option; a trigger's own error; a row too large for its index. */
    private static final Pattern ROW_STATES = Pattern.compile("(21|22|23|44|45)...|P0...|54000");

    /** Where PostgreSQL raises a trigger's error under any state, and holds a row against its security policies. */
    private static final Set<String> ROW_ROUTINES = Set.of("exec_stmt_raise", "ExecWithCheckOptions");

    /** MariaDB's "Data truncated", which strict mode makes an error but leaves the state of a warning. */
    private static final int DATA_TRUNCATED = 1265;

    private Refusals() {}

    /** Only for faults of statements that write rows. */
    static boolean blamesRow(SQLException fault) {
        String state = requireNonNullElse(fault.getSQLState(), "");
        ServerErrorMessage message = serverMessage(fault);
        return ROW_STATES.matcher(state).matches()
                || (message != null && ROW_ROUTINES.contains(requireNonNullElse(message.getRoutine(), "")))
                || (state.equals("01000") && fault.getErrorCode() == DATA_TRUNCATED);
    }

    static boolean duplicate(SQLException fault) {
        // Some databases have only the general state for all constraints.
        return Set.of("23505", "23000").contains(requireNonNullElse(fault.getSQLState(), ""));
    }

    static RefusedException ofRow(
            Mapping mapping, String file, long line, Map<String, String> row, SQLException fault) {
        String reason = "table " + mapping.table.sql() + " refuses the row: " + reason(fault);
        return new RefusedException(new Reject(file, line, null, String.join(",", row.values()), reason, row), fault);
    }

    /** For a fault that names no row, as that of a deferred constraint does not. */
    static RefusedException ofRows(SQLException fault) {
        return new RefusedException("The database refuses the rows: " + reason(fault), fault);
    }

    private static String reason(SQLException fault) {
        ServerErrorMessage message = serverMessage(fault);
        if (message == null) {
            SQLException cause = requireNonNullElse(fault.getNextException(), fault);
            return String.valueOf(cause.getMessage()).replaceFirst("(?s); SQL statement:.*", "");
        }
        return message.getMessage() + (message.getDetail() == null ? "" : ". " + message.getDetail());
    }

    static @Nullable ServerErrorMessage serverMessage(SQLException fault) {
        return requireNonNullElse(fault.getNextException(), fault) instanceof PSQLException known
                ? known.getServerErrorMessage()
                : null;
    }
}
