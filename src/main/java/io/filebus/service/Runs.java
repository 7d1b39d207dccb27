package io.filebus.service;

import io.filebus.engine.Claims;
import io.filebus.engine.Engine;
import io.filebus.fault.Faults;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import io.filebus.runtime.Expiry;
import io.filebus.security.Caller;
import io.filebus.store.LoadStore;
import io.filebus.store.Page;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
import io.filebus.store.RunStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.logging.Logger;

/** What users do with runs. */
@ApplicationScoped
public class Runs {
    private static final Logger LOG = Logger.getLogger(Runs.class.getName());

    @Inject
    private RunWaits waits;

    @Inject
    private RunReports reports;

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

    public RunReport report(RunView run) {
        caller.require(Role.VIEWER);
        try {
            return reports.of(run);
        } catch (RuntimeException e) {
            // The run may just have been recorded, and an error would make the caller start it again.
            LOG.warning("Run " + run.id() + " is reported without its files. " + Faults.explain(e));
            return RunReport.withoutStore(run);
        }
    }

    /**
     * The run once it has ended; or as it stands, if it is stalled for long or the server is stopping. It is empty if the
     * caller has {@code gone} by then.
     */
    public CompletionStage<Optional<RunReport>> await(RunView run, BooleanSupplier gone) {
        caller.require(Role.VIEWER);
        return waits.add(run, gone);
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
        Run run = engine.cancellations().cancel(id, audit(caller, "cancelled"));
        return RunView.of(run);
    }

    /** What abandoning the run would leave unknown or undone. Empty if a cancel would end it as well. */
    public Optional<String> doubt(long id) {
        caller.require(Role.VIEWER);
        return engine.cancellations().doubt(id);
    }

    public String effectOfAbandoning(long id) {
        caller.require(Role.VIEWER);
        return engine.cancellations().effect(id);
    }

    /** Ends a run that cannot finish. Its error then says what may have been committed. */
    public RunView abandon(long id) {
        caller.require(Role.OPERATOR);
        return RunView.of(engine.cancellations().abandon(id, caller.name(), audit(caller, "abandoned")));
    }
}
