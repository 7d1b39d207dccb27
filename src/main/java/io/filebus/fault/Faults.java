package io.filebus.fault;

import io.filebus.bus.RefusedException;
import io.filebus.folder.Folder;
import io.filebus.memory.NoMemoryException;
import io.filebus.project.InvalidException;
import jakarta.jms.JMSRuntimeException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Faults in words for users. */
public final class Faults {
    private Faults() {}

    /** Whether a fault is Filebus's own, or a lack of memory, and not one of a file, a project or another system. */
    public static boolean unexpected(Throwable fault) {
        return known(fault).isEmpty();
    }

    public static String explain(Throwable fault) {
        return known(fault)
                .orElseGet(() -> ExceptionUtils.getRootCause(fault) instanceof OutOfMemoryError
                        ? "Filebus ran out of memory. Give it more with -Xmx in JAVA_OPTS."
                        : "Filebus failed unexpectedly, and its log has the details: "
                                + ExceptionUtils.getRootCauseMessage(fault));
    }

    private static Optional<String> known(Throwable fault) {
        for (Throwable cause : ExceptionUtils.getThrowableList(fault)) {
            String message = switch (cause) {
                case IOException e -> Folder.explain(e);
                case SQLException e -> e.getMessage();
                case InvalidException e -> e.getMessage();
                case RefusedException e -> e.getMessage();
                case NoMemoryException e -> e.getMessage();
                case JMSRuntimeException e ->
                    "The broker failed: " + ExceptionUtils.getRootCause(e).getMessage();
                default -> null;
            };
            if (message != null) {
                return Optional.of(message);
            }
        }
        return Optional.empty();
    }
}
