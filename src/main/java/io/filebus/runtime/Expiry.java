package io.filebus.runtime;

import io.filebus.home.Node;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import io.filebus.project.Retention;
import io.filebus.store.Ledger;
import io.filebus.store.LoadStore;
import io.filebus.store.OldRuns;
import io.filebus.store.Page;
import io.filebus.store.ProjectStates;
import io.filebus.store.ProjectStore;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Deletes what is older than its project's retention. The ledger stays whole, so no file can load twice for it. */
@ApplicationScoped
public class Expiry {
    /** Names in the project's state: the last run whose rows, or rejects, are gone. */
    private static final String ROWS = "retention:rows";

    private static final String REJECTS = "retention:rejects";

    @Inject
    private Store store;

    @Inject
    private ProjectStore projects;

    @Inject
    private ProjectStates states;

    @Inject
    private RunStore runs;

    @Inject
    private LoadStore loads;

    @Inject
    private Ledger ledger;

    @Inject
    private OldRuns old;

    public void round() {
        for (Saved<Project> project : projects.all()) {
            Retention retention = project.document().retention();
            if (retention != null) {
                Instant now = store.now();
                cutOff(now, retention.rowDays()).ifPresent(time -> empty(project.name(), ROWS, time, this::deleteRows));
                cutOff(now, retention.rejectDays())
                        .ifPresent(time -> empty(project.name(), REJECTS, time, this::deleteRejects));
                cutOff(now, retention.runDays()).ifPresent(time -> deleteRuns(project, time));
            }
        }
    }

    /** What retention has taken from a run that is still there, in a sentence each. */
    public List<String> notes(String project, long run) {
        List<String> notes = new ArrayList<>();
        if (run <= mark(project, ROWS)) {
            notes.add("Retention has removed this run's rows from the stored bus.");
        }
        if (run <= mark(project, REJECTS)) {
            notes.add("Retention has removed this run's rejects.");
        }
        return notes;
    }

    private static Optional<Instant> cutOff(Instant now, @Nullable BigDecimal days) {
        return Optional.ofNullable(days).map(Retention::age).map(now::minus);
    }

    private long mark(String project, String name) {
        return states.get(project, name).map(Long::parseLong).orElse(0L);
    }

    /** The mark moves after the deleting, so that a crash only repeats it. */
    private void empty(String project, String mark, Instant time, Consumer<List<Long>> delete) {
        while (!Node.current().stopping()) {
            List<Long> ids = ids(old.endedBefore(project, mark(project, mark), time));
            if (ids.isEmpty()) {
                return;
            }
            delete.accept(ids);
            store.inTransaction(() -> {
                projects.lock(project);
                states.put(project, mark, Long.toString(Math.max(mark(project, mark), ids.getLast())));
            });
        }
    }

    private void deleteRows(List<Long> ids) {
        old.hideRows(ids);
        repeat(() -> old.deleteSomeRows(ids));
    }

    private void deleteRejects(List<Long> ids) {
        repeat(() -> old.deleteSomeRejects(ids));
    }

    private static void repeat(BooleanSupplier step) {
        boolean more = true;
        while (more) {
            more = step.getAsBoolean();
        }
    }

    private void deleteRuns(Saved<Project> project, Instant time) {
        String name = project.name();
        long emptied = Math.min(mark(name, ROWS), mark(name, REJECTS));
        for (List<Run> some = old.endedBefore(name, 0, time);
                !some.isEmpty() && !Node.current().stopping();
                some = old.endedBefore(name, some.getLast().id(), time)) {
            List<Run> batch = some;
            store.inTransaction(() -> {
                projects.lock(name);
                if (runs.open(name).stream().noneMatch(this::readsOldRuns)) {
                    Set<Long> needed = old.needed(name);
                    old.delete(ids(batch.stream()
                            .filter(run -> run.id() <= emptied && !needed.contains(run.id()) && !mendsKeptRun(run))
                            .toList()));
                }
            });
        }
    }

    private boolean readsOldRuns(Run open) {
        return open.kind() != Run.Kind.LOAD
                || projects
                        .version(open.project(), open.projectVersion())
                        .document()
                        .operatorsOf(InputFile.class)
                        .stream()
                        .anyMatch(input -> Boolean.TRUE.equals(input.supersede()));
    }

    /** While a file can still be withdrawn, the rows that were replayed for it must be found too. */
    private boolean mendsKeptRun(Run run) {
        return run.kind() == Run.Kind.REPLAY
                && loads.ofRun(run.id(), Page.ALL).stream()
                        .map(Load::file)
                        .filter(Objects::nonNull)
                        .anyMatch(file -> runs.of(ledger.get(file)).isPresent());
    }

    private static List<Long> ids(List<Run> some) {
        return some.stream().map(Run::id).toList();
    }
}
