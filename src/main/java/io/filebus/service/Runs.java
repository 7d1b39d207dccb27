package io.filebus.service;

import io.filebus.engine.Claims;
import io.filebus.engine.Engine;
import io.filebus.home.Node;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import io.filebus.runtime.Expiry;
import io.filebus.runtime.RunEnded;
import io.filebus.security.Caller;
import io.filebus.store.LoadStore;
import io.filebus.store.Page;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
import io.filebus.store.RunStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** What users do with runs. */
@ApplicationScoped
public class Runs {
    /** How often a waiting caller looks, since the run may end on another node. */
    private static final long LOOK_MILLIS = 250;

    /** How long a caller waits for a run that is itself waiting for a database or a broker to come back. */
    private static final Duration LONGEST_STALL = Duration.ofSeconds(90);

    private volatile CompletableFuture<Boolean> nextEnd = new CompletableFuture<>();

    @Inject
    private Node node;

    @Inject
    private Caller caller;

    @Inject
    private RunStore runs;

    @Inject
    private LoadStore loads;

    @Inject
    private ProjectStore projects;

    @Inject
    private Engine engine;

    @Inject
    private Expiry expiry;

    public RunView start(String project, Map<String, JsonValue> parameters) {
        return start(project, parameters, Run.Wishes.NONE);
    }

    RunView start(String project, Map<String, JsonValue> parameters, Run.Wishes wishes) {
        caller.require(Role.OPERATOR);
        var request = new Run.Request(Run.Kind.LOAD, Run.Cause.MANUAL, caller.name(), List.of(), wishes);
        Saved<Project> saved = projects.get(project);
        checkNamesItsFiles(saved.document(), parameters);
        return RunView.of(engine.queue().start(saved, request, parameters, audit(caller, "started")));
    }

    /** Writes the audit entry for a run. */
    static Consumer<Run> audit(Caller caller, String deed) {
        return run -> caller.did(deed, run.project() + ", run " + run.id());
    }

    private static void checkNamesItsFiles(Project project, Map<String, JsonValue> given) {
        for (InputFile input : project.operatorsOf(InputFile.class)) {
            if (Claims.mustBeNamed(project, input)
                    && given.getOrDefault(input.pathParameter(), JsonValue.NULL).equals(JsonValue.NULL)) {
                throw Claims.unnamed(input);
            }
        }
    }

    public RunView get(long id) {
        caller.require(Role.VIEWER);
        return RunView.of(runs.get(id));
    }

    /** The run once it has ended; or as it stands, if it is stalled for long or the server is stopping. */
    public RunView await(long id) {
        Instant lastWell = Instant.now();
        while (true) {
            CompletableFuture<Boolean> signal = nextEnd;
            RunView run = get(id);
            if (run.error() == null) {
                lastWell = Instant.now();
            }
            if (run.status().ended()
                    || node.stopping()
                    || lastWell.plus(LONGEST_STALL).isBefore(Instant.now())) {
                return run;
            }
            signal.copy()
                    .completeOnTimeout(false, LOOK_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    synchronized void onEnd(@Observes RunEnded ended) {
        CompletableFuture<Boolean> signal = nextEnd;
        nextEnd = new CompletableFuture<>();
        signal.complete(true);
    }

    /** Newest first. */
    public List<RunView> list(RunStore.Filter filter, Page page) {
        caller.require(Role.VIEWER);
        return runs.list(filter, page).stream().map(RunView::of).toList();
    }

    public List<LoadView> loads(long run, Page page) {
        return loads.ofRun(get(run).id(), page).stream().map(LoadView::of).toList();
    }

    /** What retention has taken from the run, in a sentence each. */
    public List<String> expired(RunView run) {
        caller.require(Role.VIEWER);
        return expiry.notes(run.project(), run.id());
    }

    /** Files that the run has already committed stay loaded; of the others, nothing is seen. */
    public RunView cancel(long id) {
        caller.require(Role.OPERATOR);
        Run run = engine.queue().cancel(id, audit(caller, "cancelled"));
        return RunView.of(run);
    }
}
