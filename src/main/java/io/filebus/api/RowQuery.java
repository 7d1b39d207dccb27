package io.filebus.api;

import jakarta.ws.rs.QueryParam;
import org.jspecify.annotations.Nullable;

/** The query of a call for rows. */
public class RowQuery {
    @QueryParam("operator")
    private @Nullable String operator;

    @QueryParam("offset")
    private @Nullable String offset;

    @QueryParam("limit")
    private @Nullable String limit;

    @QueryParam("origin")
    private boolean origin;

    @Nullable
    String operator() {
        return operator;
    }

    long offset() {
        return Requests.number("offset", offset, 0);
    }

    long limit() {
        return Requests.number("limit", limit, Long.MAX_VALUE);
    }

    boolean withOrigin() {
        return origin;
    }
}
