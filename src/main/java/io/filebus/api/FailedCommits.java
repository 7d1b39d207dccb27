package io.filebus.api;

import jakarta.annotation.Priority;
import jakarta.transaction.TransactionalException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;

/** Jersey has its own mapper for this exception, which would be chosen before {@link Problems} and gives an HTML page. */
@Provider
@Priority(1)
public class FailedCommits implements ExceptionMapper<TransactionalException> {
    @Override
    public Response toResponse(TransactionalException fault) {
        return new Problems().toResponse(fault);
    }
}
