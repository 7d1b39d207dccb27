package io.filebus.api;

import io.filebus.project.Project;
import io.filebus.service.DryRun;
import io.filebus.service.DryRuns;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /projects/{name}/dry-run}: the body is the edited project. */
@Path("projects/{name}/dry-run")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class DryRunResource {
    private static final int USUAL_FILES = 5;

    @Inject
    private DryRuns dryRuns;

    @POST
    @Takes(Project.class)
    public List<DryRun> run(
            @PathParam("name") String name, @QueryParam("files") @Nullable String files, InputStream body)
            throws IOException {
        int count = Math.clamp(Requests.number("files", files, USUAL_FILES), 0, Integer.MAX_VALUE);
        return dryRuns.run(name, Requests.body(body, Project.class), count);
    }
}
