package io.filebus.api;

import io.filebus.ledger.Run;
import io.filebus.service.LoadView;
import io.filebus.service.RejectView;
import io.filebus.service.Rejects;
import io.filebus.service.RunView;
import io.filebus.service.Runs;
import io.filebus.store.BlockStore;
import io.filebus.store.RunStore;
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
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** {@code /runs}. */
@Path("runs")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class RunResource {

    /** One reject to replay, with the cells to change first. */
    public record Correction(long id, @Nullable Map<String, String> row) {}

    /** The body of a replay. */
    public record Replay(List<Correction> rejects) {}

    @Inject
    private Runs runs;

    @Inject
    private Rejects rejects;

    @Inject
    private Answers answers;

    @GET
    public List<RunView> list(
            @QueryParam("project") @Nullable String project,
            @QueryParam("status") @Nullable String status,
            @BeanParam PageQuery query) {
        return runs.list(new RunStore.Filter(project, Requests.word("status", status, Run.Status.class)), query.page());
    }

    @GET
    @Path("{id}")
    @Gives(RunView.class)
    public CompletionStage<Response> get(@PathParam("id") long id, @QueryParam("wait") boolean wait) {
        return answers.run(runs.get(id), wait);
    }

    @POST
    @Path("{id}/cancel")
    @Gives(RunView.class)
    public CompletionStage<Response> cancel(@PathParam("id") long id, @QueryParam("wait") boolean wait) {
        return answers.started(runs.cancel(id), wait);
    }

    /** What abandoning it would leave unknown or undone. */
    @GET
    @Path("{id}/abandon")
    public Map<String, String> doubt(@PathParam("id") long id) {
        return Map.of("effect", runs.effectOfAbandoning(id));
    }

    @POST
    @Path("{id}/abandon")
    @Gives(RunView.class)
    public CompletionStage<Response> abandon(@PathParam("id") long id) {
        return answers.run(runs.abandon(id), false);
    }

    @GET
    @Path("{id}/loads")
    public List<LoadView> loads(@PathParam("id") long id, @BeanParam PageQuery query) {
        return runs.loads(id, query.page());
    }

    @GET
    @Path("{id}/rows")
    @Produces(MediaType.WILDCARD)
    public Response rows(@PathParam("id") long id, @BeanParam RowQuery query) {
        return answers.rows(new BlockStore.Scope(null, runs.get(id).id(), null, query.operator()), query);
    }

    @GET
    @Path("{id}/rejects")
    @Produces(MediaType.WILDCARD)
    @Gives(RejectView.class)
    public Response rejects(@PathParam("id") long id) {
        return Answers.rejects(rejects.ofRun(id));
    }

    @POST
    @Path("{id}/replay")
    @Takes(Replay.class)
    @Gives(RunView.class)
    public CompletionStage<Response> replay(
            @PathParam("id") long id, @QueryParam("wait") boolean wait, InputStream body) throws IOException {
        Map<Long, Map<String, String>> corrections = new HashMap<>();
        Requests.body(body, Replay.class)
                .rejects()
                .forEach(each -> corrections.put(each.id(), Objects.requireNonNullElse(each.row(), Map.of())));
        return answers.started(rejects.replay(id, corrections), wait);
    }
}
