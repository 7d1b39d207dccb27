package io.filebus.api;

import io.filebus.bus.RefusedException;
import io.filebus.folder.Folder;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.NotFoundException;
import io.filebus.memory.NoMemoryException;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import io.filebus.security.ForbiddenException;
import io.filebus.store.StoreFault;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Every error as {@code application/problem+json}. {@code field} is the first at fault, and {@code errors} has all. */
@Provider
public class Problems implements ExceptionMapper<Exception> {
    private static final Logger LOG = Logger.getLogger(Problems.class.getName());

    /** The body of an error. */
    public record Body(
            int status,
            String title,
            String detail,
            @Nullable String field,
            List<Problem> errors) {}

    @Override
    public Response toResponse(Exception fault) {
        String message = String.valueOf(fault.getMessage());
        return switch (fault) {
            case InvalidException invalid -> answer(Status.BAD_REQUEST, message, invalid.problems());
            case RefusedException refused -> answer(Status.BAD_REQUEST, message, List.of());
            case ForbiddenException forbidden -> answer(Status.FORBIDDEN, message, List.of());
            case NotFoundException missing -> answer(Status.NOT_FOUND, message, List.of());
            case NoMemoryException lack -> answer(Status.CONFLICT, message, List.of());
            case ConflictException conflict -> answer(Status.CONFLICT, message, List.of());
            case WebApplicationException web when web.getCause() instanceof InvalidException flag -> toResponse(flag);
            case WebApplicationException web -> answer(web.getResponse().getStatusInfo(), message, List.of());
            case IOException io -> answer(Status.CONFLICT, Folder.explain(io), List.of());
            default ->
                StoreFault.of(fault)
                        .map(known -> answer(Status.fromStatusCode(known.status()), known.message(), List.of()))
                        .orElseGet(() -> unexpected(fault));
        };
    }

    private static Response unexpected(Exception fault) {
        LOG.log(Level.SEVERE, "A REST call failed.", fault);
        return answer(Status.INTERNAL_SERVER_ERROR, "Filebus failed unexpectedly. Its log has the details.", List.of());
    }

    private static Response answer(Response.StatusType status, String detail, List<Problem> errors) {
        var body = new Body(
                status.getStatusCode(),
                status.getReasonPhrase(),
                detail,
                errors.isEmpty() ? null : errors.getFirst().field(),
                errors);
        return Response.status(status)
                .type("application/problem+json")
                .entity(Documents.writePlain(body))
                .build();
    }
}
