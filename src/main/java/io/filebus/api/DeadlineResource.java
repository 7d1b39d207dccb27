package io.filebus.api;

import io.filebus.incident.DeadlineView;
import io.filebus.incident.Incidents;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

/** {@code /deadlines}: those of all enabled projects. */
@Path("deadlines")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class DeadlineResource {
    @Inject
    private Incidents incidents;

    @GET
    public List<DeadlineView> list() {
        return incidents.deadlines();
    }
}
