package io.filebus.api;

import io.filebus.project.Connection;
import io.filebus.service.Connections;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;

/** {@code /connections}. */
@Path("connections")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class ConnectionResource {
    @Inject
    private Connections connections;

    @GET
    public String list() {
        return Answers.documents(connections.list());
    }

    @GET
    @Path("{name}")
    @Gives(Connection.class)
    public Response get(@PathParam("name") String name) {
        return Answers.document(Response.Status.OK, connections.get(name));
    }

    @PUT
    @Path("{name}")
    @Takes(Connection.class)
    @Gives(Connection.class)
    public Response put(@PathParam("name") String name, @QueryParam("import") boolean imported, InputStream body)
            throws IOException {
        Connection connection = Requests.body(body, Connection.class);
        return Answers.document(
                Response.Status.OK,
                imported ? connections.importDocument(name, connection) : connections.save(name, connection));
    }

    @DELETE
    @Path("{name}")
    public void delete(@PathParam("name") String name) {
        connections.delete(name);
    }

    @POST
    @Path("{name}/test")
    public Connections.Trial test(@PathParam("name") String name) {
        return connections.test(name);
    }
}
