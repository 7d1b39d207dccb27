package io.filebus.api;

import io.filebus.service.Nodes;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

/** {@code /nodes}. */
@Path("nodes")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class NodeResource {
    @Inject
    private Nodes nodes;

    @GET
    public List<Nodes.View> list() {
        return nodes.list();
    }
}
