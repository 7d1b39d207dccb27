package io.filebus.web;

import io.filebus.bus.RefusedException;
import io.filebus.folder.Folder;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.NotFoundException;
import io.filebus.memory.NoMemoryException;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import io.filebus.security.ForbiddenException;
import io.filebus.store.StoreFault;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** An exception as a person is told of it, with the HTTP status of a page that it stops. */
record Fault(int status, List<Problem> problems) {
    static final String UNEXPECTED = "Filebus failed unexpectedly. Its log has the details.";
    private static final Logger LOG = Logger.getLogger(Fault.class.getName());

    /** Logs the exception if it is not one that services throw on purpose. */
    static Fault of(Throwable thrown) {
        Optional<StoreFault> ofStore = StoreFault.of(thrown);
        if (ofStore.isPresent()) {
            return whole(ofStore.get().status(), ofStore.get().message());
        }
        for (Throwable cause : ExceptionUtils.getThrowableList(thrown)) {
            String message = String.valueOf(cause.getMessage());
            Fault known = switch (cause) {
                case InvalidException invalid -> new Fault(400, invalid.problems());
                case RefusedException refused -> whole(400, message);
                case ForbiddenException forbidden -> whole(403, message);
                case NotFoundException missing -> whole(404, message);
                case NoMemoryException lack -> whole(409, message);
                case ConflictException conflict -> whole(409, message);
                case SQLException sql -> whole(409, message);
                case IOException io -> whole(409, Folder.explain(io));
                default -> null;
            };
            if (known != null) {
                return known;
            }
        }
        LOG.log(Level.SEVERE, "A page failed.", thrown);
        return whole(500, UNEXPECTED);
    }

    private static Fault whole(int status, String message) {
        return new Fault(status, List.of(new Problem("", message)));
    }

    String message() {
        return String.join("; ", problems.stream().map(Problem::toString).toList());
    }
}
