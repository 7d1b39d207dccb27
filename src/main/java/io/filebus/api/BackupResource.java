package io.filebus.api;

import io.filebus.home.Node;
import io.filebus.security.Caller;
import io.filebus.server.Backup;
import io.filebus.server.StartException;
import io.filebus.server.StoreSource;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** {@code /backup}: what {@code filebus backup} writes, from a server that is running. */
@Path("backup")
@ApplicationScoped
public class BackupResource {
    @Inject
    private Node node;

    @Inject
    private Caller caller;

    @GET
    @Produces("application/zip")
    public Response get() {
        caller.require(Role.ADMINISTRATOR);
        caller.did("downloaded", "a backup");
        StreamingOutput archive = out -> {
            try {
                Backup.write(StoreSource.address(), Optional.of(node.secretKey()), out);
            } catch (StartException | SQLException e) {
                throw new IOException(e);
            }
        };
        return Response.ok(archive)
                .header("Content-Disposition", "attachment; filename=filebus-backup.zip")
                .build();
    }
}
