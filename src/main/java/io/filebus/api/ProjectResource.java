package io.filebus.api;

import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import io.filebus.project.Project;
import io.filebus.service.FileView;
import io.filebus.service.LedgerFiles;
import io.filebus.service.Projects;
import io.filebus.service.RunView;
import io.filebus.service.Runs;
import io.filebus.store.BlockStore;
import io.filebus.store.Ledger;
import io.filebus.store.RunStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** {@code /projects}: the documents, and each one's runs, rows and ledger. */
@Path("projects")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class ProjectResource {
    /** The body of a call that starts a run. */
    public record Start(@Nullable Map<String, JsonValue> parameters) {}

    @Inject
    private Projects projects;

    @Inject
    private Runs runs;

    @Inject
    private LedgerFiles files;

    @Inject
    private Answers answers;

    @GET
    public String list() {
        return Answers.documents(projects.list());
    }

    @GET
    @Path("{name}")
    @Gives(Project.class)
    public Response get(@PathParam("name") String name) {
        return Answers.document(Response.Status.OK, projects.get(name));
    }

    @PUT
    @Path("{name}")
    @Takes(Project.class)
    @Gives(Project.class)
    public Response put(
            @PathParam("name") String name,
            @HeaderParam("If-Match") @Nullable String tag,
            @QueryParam("fresh") boolean fresh,
            @QueryParam("import") boolean imported,
            InputStream body)
            throws IOException {
        Integer basedOn =
                tag == null || tag.equals("*") ? null : (int) Requests.number("If-Match", tag.replace("\"", ""), 0);
        Project project = Requests.body(body, Project.class);
        Projects.Start start = Projects.Start.of(fresh);
        return Answers.saved(
                imported
                        ? projects.importDocument(name, project, basedOn, start)
                        : projects.save(name, project, basedOn, start));
    }

    @DELETE
    @Path("{name}")
    public void delete(@PathParam("name") String name) {
        projects.delete(name);
    }

    @GET
    @Path("{name}/versions")
    public List<Projects.Version> versions(@PathParam("name") String name) {
        return projects.history(name);
    }

    @GET
    @Path("{name}/versions/{version}")
    @Gives(Project.class)
    public Response version(@PathParam("name") String name, @PathParam("version") int version) {
        return Answers.document(Response.Status.OK, projects.get(name, version));
    }

    @POST
    @Path("{name}/runs")
    @Takes(Start.class)
    @Gives(RunView.class)
    public CompletionStage<Response> start(
            @PathParam("name") String name, @QueryParam("wait") boolean wait, InputStream body) throws IOException {
        Map<String, JsonValue> parameters =
                Objects.requireNonNullElse(Requests.body(body, Start.class).parameters(), Map.of());
        return answers.started(runs.start(name, parameters), wait);
    }

    @GET
    @Path("{name}/runs")
    public List<RunView> runs(
            @PathParam("name") String name, @QueryParam("status") @Nullable String status, @BeanParam PageQuery query) {
        var filter = new RunStore.Filter(projects.get(name).name(), Requests.word("status", status, Run.Status.class));
        return runs.list(filter, query.page());
    }

    @GET
    @Path("{name}/rows")
    @Produces(MediaType.WILDCARD)
    public Response rows(@PathParam("name") String name, @BeanParam RowQuery query) {
        return answers.rows(new BlockStore.Scope(projects.get(name).name(), null, null, query.operator()), query);
    }

    @GET
    @Path("{name}/files")
    public List<FileView> files(
            @PathParam("name") String name,
            @QueryParam("state") @Nullable String state,
            @QueryParam("name") @Nullable String part,
            @BeanParam PageQuery query) {
        String project = projects.get(name).name();
        var filter = new Ledger.Filter(project, Requests.word("state", state, LedgerFile.State.class), part);
        return files.list(filter, query.page());
    }
}
