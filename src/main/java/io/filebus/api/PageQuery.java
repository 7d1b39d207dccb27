package io.filebus.api;

import io.filebus.store.Page;
import jakarta.ws.rs.QueryParam;
import org.jspecify.annotations.Nullable;

/** The query of a call for a list. */
public class PageQuery {
    private static final int USUAL_LIMIT = 100;
    private static final int MOST = Integer.MAX_VALUE / 2;

    @QueryParam("offset")
    private @Nullable String offset;

    @QueryParam("limit")
    private @Nullable String limit;

    Page page() {
        return new Page(
                Math.clamp(Requests.number("offset", offset, 0), 0, MOST),
                Math.clamp(Requests.number("limit", limit, USUAL_LIMIT), 0, MOST));
    }
}
