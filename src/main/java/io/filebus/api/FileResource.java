package io.filebus.api;

import io.filebus.engine.FileActions;
import io.filebus.ledger.Action;
import io.filebus.ledger.LedgerFile;
import io.filebus.service.FileView;
import io.filebus.service.LedgerFiles;
import io.filebus.service.LoadView;
import io.filebus.service.RunView;
import io.filebus.store.BlockStore;
import io.filebus.store.Ledger;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** {@code /files}: the ledger of all projects. */
@Path("files")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class FileResource {
    @Inject
    private LedgerFiles files;

    @Inject
    private Answers answers;

    @GET
    public List<FileView> list(
            @QueryParam("state") @Nullable String state,
            @QueryParam("name") @Nullable String part,
            @BeanParam PageQuery query) {
        return files.list(
                new Ledger.Filter(null, Requests.word("state", state, LedgerFile.State.class), part), query.page());
    }

    @GET
    @Path("{id}")
    @Gives({FileView.class, FileActions.Offers.class})
    public String get(@PathParam("id") long id) {
        return Answers.joined(files.get(id), files.offers(id));
    }

    @GET
    @Path("{id}/loads")
    public List<LoadView> loads(@PathParam("id") long id) {
        return files.loads(id);
    }

    @GET
    @Path("{id}/rows")
    @Produces(MediaType.WILDCARD)
    public Response rows(@PathParam("id") long id, @BeanParam RowQuery query) {
        return answers.rows(new BlockStore.Scope(null, null, files.get(id).id(), query.operator()), query);
    }

    @POST
    @Path("{id}/retry")
    @Gives(RunView.class)
    public CompletionStage<Response> retry(@PathParam("id") long id, @QueryParam("wait") boolean wait) {
        return answers.started(files.load(id, Action.RETRY), wait);
    }

    @POST
    @Path("{id}/load-anyway")
    @Gives(RunView.class)
    public CompletionStage<Response> loadAnyway(@PathParam("id") long id, @QueryParam("wait") boolean wait) {
        return answers.started(files.load(id, Action.LOAD_ANYWAY), wait);
    }

    @POST
    @Path("{id}/load-good-rows")
    @Gives(RunView.class)
    public CompletionStage<Response> loadGoodRows(@PathParam("id") long id, @QueryParam("wait") boolean wait) {
        return answers.started(files.load(id, Action.LOAD_GOOD_ROWS), wait);
    }

    @POST
    @Path("{id}/load-new-rows")
    @Gives(RunView.class)
    public CompletionStage<Response> loadNewRows(@PathParam("id") long id, @QueryParam("wait") boolean wait) {
        return answers.started(files.load(id, Action.LOAD_NEW_ROWS), wait);
    }

    @POST
    @Path("{id}/dismiss")
    public FileView dismiss(@PathParam("id") long id) {
        return files.dismiss(id);
    }

    /** What a withdrawal would leave behind. */
    @GET
    @Path("{id}/withdraw")
    public Map<String, List<String>> obstacles(@PathParam("id") long id) {
        return Map.of("obstacles", files.withdrawalObstacles(id));
    }

    /** Waits unless told not to, so that the rows are gone when it answers. */
    @POST
    @Path("{id}/withdraw")
    @Gives(RunView.class)
    public CompletionStage<Response> withdraw(
            @PathParam("id") long id,
            @QueryParam("partial") boolean partial,
            @QueryParam("wait") @DefaultValue("true") boolean wait) {
        return answers.started(files.withdraw(id, partial), wait);
    }
}
