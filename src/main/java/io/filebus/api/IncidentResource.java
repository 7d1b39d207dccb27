package io.filebus.api;

import io.filebus.incident.IncidentView;
import io.filebus.incident.Incidents;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /incidents}. */
@Path("incidents")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class IncidentResource {
    @Inject
    private Incidents incidents;

    @GET
    public List<IncidentView> list(@QueryParam("project") @Nullable String project, @BeanParam PageQuery query) {
        return incidents.list(project, query.page());
    }

    @GET
    @Path("open")
    public List<IncidentView> open() {
        return incidents.open();
    }

    @POST
    @Path("{id}/dismiss")
    public IncidentView dismiss(@PathParam("id") long id) {
        return incidents.dismiss(id);
    }
}
