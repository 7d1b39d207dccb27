package io.filebus.api;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.Spelling;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import io.filebus.service.States;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;

/** {@code /projects/{name}/state}: what a project remembers between runs. */
@Path("projects/{name}/state")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class StateResource {
    /** The body that sets a bookmark. */
    public record Position(String time) {}

    /** The body that sets a kept parameter. */
    public record Kept(JsonValue value) {}

    @Inject
    private States states;

    @GET
    public String get(@PathParam("name") String name) {
        return Documents.writePlain(states.get(name));
    }

    @PUT
    @Path("bookmarks/{operator}")
    @Takes(Position.class)
    public void setBookmark(@PathParam("name") String name, @PathParam("operator") String operator, InputStream body)
            throws IOException {
        String text = Requests.body(body, Position.class).time();
        if (!(new Conversion(ColumnType.INSTANT, Spelling.PLAIN).value(text) instanceof Instant time)) {
            throw new InvalidException("time", "expected a time such as 2026-01-31T08:00:00Z, found " + text);
        }
        states.setBookmark(name, operator, time);
    }

    @DELETE
    @Path("bookmarks/{operator}")
    public void resetBookmark(@PathParam("name") String name, @PathParam("operator") String operator) {
        states.setBookmark(name, operator, null);
    }

    @DELETE
    @Path("layouts/{operator}")
    public void forgetLayout(@PathParam("name") String name, @PathParam("operator") String operator) {
        states.forgetLayout(name, operator);
    }

    @PUT
    @Path("parameters/{parameter}")
    @Takes(Kept.class)
    public void setParameter(@PathParam("name") String name, @PathParam("parameter") String parameter, InputStream body)
            throws IOException {
        states.setParameter(name, parameter, Requests.body(body, Kept.class).value());
    }

    @DELETE
    @Path("parameters/{parameter}")
    public void resetParameter(@PathParam("name") String name, @PathParam("parameter") String parameter) {
        states.resetParameter(name, parameter);
    }
}
