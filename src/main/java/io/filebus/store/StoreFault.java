package io.filebus.store;

import io.filebus.fault.Faults;
import jakarta.persistence.PersistenceException;
import jakarta.transaction.TransactionalException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Why the store did not do what a user's call asked of it. */
public enum StoreFault {
    DUPLICATE(409, "Someone else has saved the same thing at the same moment. Try again."),
    UNAVAILABLE(503, "Filebus cannot use its store at present. Try again later. Its log and /health have the reason.");

    private static final String DUPLICATE_KEY = "23505";

    /** The classes of SQL states for a wrong value and for a broken constraint, which no later try would change. */
    private static final List<String> LASTING = List.of("22", "23");

    private final int status;
    private final String message;

    StoreFault(int status, String message) {
        this.status = status;
        this.message = message;
    }

    /** The HTTP status that tells of it. */
    public int status() {
        return status;
    }

    public String message() {
        return message;
    }

    /** Empty for any other fault, also for one of a target database. Logs the cause, which the user is not told. */
    public static Optional<StoreFault> of(Throwable fault) {
        Optional<StoreFault> found = classify(fault);
        found.ifPresent(kind -> Logger.getLogger(StoreFault.class.getName())
                .warning("The store failed a user's call: " + Faults.explain(fault)));
        return found;
    }

    private static Optional<StoreFault> classify(Throwable fault) {
        if (ExceptionUtils.stream(fault).noneMatch(StoreFault::comesFromStore)
                || ExceptionUtils.indexOfType(fault, SQLException.class) < 0) {
            return Optional.empty();
        }
        List<String> states = ExceptionUtils.stream(fault)
                .map(cause -> cause instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "")
                .toList();
        if (states.contains(DUPLICATE_KEY)) {
            return Optional.of(DUPLICATE);
        }
        return states.stream().anyMatch(state -> LASTING.stream().anyMatch(state::startsWith))
                ? Optional.empty()
                : Optional.of(UNAVAILABLE);
    }

    /** EclipseLink does not wrap all of its exceptions. */
    private static boolean comesFromStore(Throwable cause) {
        return cause instanceof TransactionalException
                || cause instanceof PersistenceException
                || cause.getClass().getName().startsWith("org.eclipse.persistence.");
    }
}
