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
import io.filebus.store.ProjectStates;
import io.filebus.store.ProjectStore;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Deletes what is older than its project's retention. The ledger stays whole, so no file can load twice for it. */
@ApplicationScoped
public class Expiry {
    /** Names in the project's state: the last run whose rows, or rejects, are gone. */
    private static final String ROWS = "retention:rows";

    private static final String REJECTS = "retention:rejects";

    /** Retention is applied every hour, or this often within the shortest time that the project keeps anything. */
    private static final int PASSES_AN_AGE = 24;

    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    /** The settings that were last applied to a project, and when to apply them again. */
    private record Pass(Retention retention, Instant next) {}

    private volatile Map<String, Pass> passes = Map.of();

    private final Store store;
    private final ProjectStore projects;
    private final ProjectStates states;
    private final RunStore runs;
    private final LoadStore loads;
    private final Ledger ledger;
    private final OldRuns old;
    private final Node node;

    @Inject
    Expiry(
            Store store,
            ProjectStore projects,
            ProjectStates states,
            RunStore runs,
            LoadStore loads,
            Ledger ledger,
            OldRuns old,
            Node node) {
        this.store = store;
        this.projects = projects;
        this.states = states;
        this.runs = runs;
        this.loads = loads;
        this.ledger = ledger;
        this.old = old;
        this.node = node;
    }

    /** Applies the retention of the projects that are due. The others cost no query. */
    public void round() {
        Map<String, Pass> before = passes;
        Map<String, Pass> after = new HashMap<>();
        for (Saved<Project> project : projects.all()) {
            Retention retention = project.document().retention();
            if (retention != null) {
                Instant now = store.now();
                Pass last = before.get(project.name());
                if (last == null
                        || !last.retention().equals(retention)
                        || !last.next().isAfter(now)) {
                    apply(project, retention, now);
                    last = new Pass(retention, now.plus(pause(retention)));
                }
                after.put(project.name(), last);
            }
        }
        passes = after;
    }

    private static Duration pause(Retention retention) {
        return Stream.of(retention.rowDays(), retention.rejectDays(), retention.runDays())
                .filter(Objects::nonNull)
                .map(days -> Retention.age(days).dividedBy(PASSES_AN_AGE))
                .reduce(LONGEST_PAUSE, ObjectUtils::min);
    }

    private void apply(Saved<Project> project, Retention retention, Instant now) {
        cutOff(now, retention.rowDays()).ifPresent(time -> empty(project.name(), ROWS, time, this::deleteRows));
        cutOff(now, retention.rejectDays())
                .ifPresent(time -> empty(project.name(), REJECTS, time, this::deleteRejects));
        cutOff(now, retention.runDays()).ifPresent(time -> deleteRuns(project, time));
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
        while (!node.stopping()) {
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
                !some.isEmpty() && !node.stopping();
                some = old.endedBefore(name, some.getLast().id(), time)) {
            List<Run> batch = some;
            store.inTransaction(() -> {
                projects.lock(name);
                if (runs.open(name).stream().noneMatch(this::readsOldRuns)) {
                    Set<Long> needed = old.needed(name);
                    old.delete(ids(batch.stream()
                            .filter(run -> run.id() <= emptied && !needed.contains(run.id()) && !amendsKeptRun(run))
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
    private boolean amendsKeptRun(Run run) {
        return run.kind() == Run.Kind.REPLAY
                && loads.ofRun(run.id(), Load.State.LOADED).stream()
                        .map(Load::file)
                        .filter(Objects::nonNull)
                        .anyMatch(file -> runs.of(ledger.get(file)).isPresent());
    }

    private static List<Long> ids(List<Run> some) {
        return some.stream().map(Run::id).toList();
    }
}
