package io.filebus.api;

import io.filebus.service.RejectView;
import io.filebus.service.Rejects;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.jspecify.annotations.Nullable;

/** {@code /rejects}: the bad rows that still need a person. */
@Path("rejects")
@ApplicationScoped
public class RejectResource {
    @Inject
    private Rejects rejects;

    @GET
    @Produces(MediaType.WILDCARD)
    @Gives(RejectView.class)
    public Response open(@QueryParam("project") @Nullable String project) {
        return Answers.rejects(rejects.open(project));
    }
}
