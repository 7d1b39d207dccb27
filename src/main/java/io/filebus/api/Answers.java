package io.filebus.api;

import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.service.Projects;
import io.filebus.service.RejectView;
import io.filebus.service.Rows;
import io.filebus.service.RunReport;
import io.filebus.service.RunView;
import io.filebus.service.Runs;
import io.filebus.store.BlockStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** The answers that several resources give. */
@ApplicationScoped
public class Answers {
    @Inject
    private HttpServletRequest request;

    @Inject
    private Runs runs;

    @Inject
    private Rows rows;

    /** A document, with its version as the entity tag. */
    static Response document(Response.Status status, Saved<?> saved) {
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON)
                .tag(Integer.toString(saved.version()))
                .entity(Documents.write(saved.document()))
                .build();
    }

    /** A project that was just saved, with a {@code notice} if it met what a deleted one had left. */
    static Response saved(Projects.Outcome outcome) {
        Response plain = document(Response.Status.OK, outcome.project());
        if (outcome.notice() == null) {
            return plain;
        }
        var told = Documents.JSON
                .createObjectBuilder()
                .add("notice", outcome.notice())
                .addAll(Documents.JSON.createObjectBuilder(
                        Documents.tree(outcome.project().document()).asJsonObject()));
        return Response.fromResponse(plain).entity(told.build().toString()).build();
    }

    /** Documents as an array, each with its name and version. */
    static String documents(List<? extends Saved<?>> all) {
        var array = Documents.JSON.createArrayBuilder();
        all.forEach(saved -> array.add(Documents.JSON
                .createObjectBuilder()
                .add("name", saved.name())
                .add("version", saved.version())
                .addAll(Documents.JSON.createObjectBuilder(
                        Documents.tree(saved.document()).asJsonObject()))));
        return array.build().toString();
    }

    /** A run that was just started: 200 once it has ended, and 202 before. */
    CompletionStage<Response> started(RunView run, boolean wait) {
        return run(
                run,
                wait,
                now -> Response.status(now.status().ended() ? Response.Status.OK : Response.Status.ACCEPTED)
                        .header("Location", "/api/runs/" + run.id()));
    }

    CompletionStage<Response> run(RunView run, boolean wait) {
        return run(run, wait, now -> Response.ok());
    }

    private CompletionStage<Response> run(RunView run, boolean wait, Function<RunView, Response.ResponseBuilder> head) {
        if (!wait) {
            return CompletableFuture.completedFuture(report(runs.report(run), head));
        }
        ClientSocket client = ClientSocket.of(request);
        return runs.await(run, client::closed)
                .thenApply(last -> Response.fromResponse(last.map(found -> report(found, head))
                                .orElseGet(() -> Response.accepted().build()))
                        .header("Connection", client.reusable() ? null : "close")
                        .build());
    }

    private static Response report(RunReport report, Function<RunView, Response.ResponseBuilder> head) {
        return head.apply(report.run())
                .type(MediaType.APPLICATION_JSON)
                .entity(Documents.JSON
                        .createObjectBuilder(Documents.parse(Binding.JSONB.toJson(report.run()))
                                .asJsonObject())
                        .add("files", Documents.JSON.createArrayBuilder(report.files()))
                        .add("notes", Documents.JSON.createArrayBuilder(report.notes()))
                        .build()
                        .toString())
                .build();
    }

    /** Rejects as JSON Lines. */
    static Response rejects(Iterable<RejectView> rejects) {
        StreamingOutput lines = out -> {
            for (RejectView reject : rejects) {
                out.write((Binding.JSONB.toJson(reject) + "\n").getBytes(StandardCharsets.UTF_8));
            }
        };
        return Response.ok(lines, Api.JSON_LINES).build();
    }

    /** Two objects as one. */
    static String joined(Object first, Object second) {
        return Documents.JSON
                .createObjectBuilder(
                        Documents.parse(Binding.JSONB.toJson(first)).asJsonObject())
                .addAll(Documents.JSON.createObjectBuilder(
                        Documents.parse(Binding.JSONB.toJson(second)).asJsonObject()))
                .build()
                .toString();
    }

    /** Rows as JSON Lines. */
    Response rows(BlockStore.Scope scope, RowQuery query) {
        List<BlockStore.Entry> blocks = rows.blocks(scope);
        long offset = query.offset();
        long limit = query.limit();
        StreamingOutput lines = out -> rows.writeLines(blocks, offset, limit, query.withOrigin(), out);
        return Response.ok(lines, Api.JSON_LINES).build();
    }
}
