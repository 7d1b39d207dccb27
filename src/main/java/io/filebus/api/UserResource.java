package io.filebus.api;

import io.filebus.security.UserTokens;
import io.filebus.security.Users;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /users}, and their tokens. */
@Path("users")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class UserResource {
    /** The body that creates a user. */
    public record NewUser(String name, Role role, String password) {}

    /** The body that changes a role. */
    public record NewRole(Role role) {}

    /** The body that sets a password. Only an administrator may leave the current one out. */
    public record NewPassword(String password, @Nullable String current) {}

    /** The body that creates a token. */
    public record NewToken(String label) {}

    @Inject
    private Users users;

    @Inject
    private UserTokens tokens;

    @GET
    public List<Users.View> list() {
        return users.list();
    }

    @POST
    @Takes(NewUser.class)
    public Users.View create(InputStream body) throws IOException {
        NewUser user = Requests.body(body, NewUser.class);
        return users.create(user.name(), user.role(), user.password());
    }

    @GET
    @Path("{name}")
    public Users.View get(@PathParam("name") String name) {
        return users.get(name);
    }

    @DELETE
    @Path("{name}")
    public void remove(@PathParam("name") String name) {
        users.remove(name);
    }

    @PUT
    @Path("{name}/role")
    @Takes(NewRole.class)
    public void setRole(@PathParam("name") String name, InputStream body) throws IOException {
        users.setRole(name, Requests.body(body, NewRole.class).role());
    }

    @PUT
    @Path("{name}/password")
    @Takes(NewPassword.class)
    public void setPassword(@PathParam("name") String name, InputStream body) throws IOException {
        NewPassword given = Requests.body(body, NewPassword.class);
        if (given.current() == null) {
            users.setPassword(name, given.password());
        } else {
            users.changePassword(name, given.current(), given.password());
        }
    }

    @GET
    @Path("{name}/tokens")
    public List<UserTokens.View> tokens(@PathParam("name") String name) {
        return tokens.list(name);
    }

    @POST
    @Path("{name}/tokens")
    @Takes(NewToken.class)
    public UserTokens.Issued issueToken(@PathParam("name") String name, InputStream body) throws IOException {
        return tokens.issue(name, Requests.body(body, NewToken.class).label());
    }

    @DELETE
    @Path("{name}/tokens/{id}")
    public void revokeToken(@PathParam("name") String name, @PathParam("id") long id) {
        tokens.revoke(name, id);
    }
}
