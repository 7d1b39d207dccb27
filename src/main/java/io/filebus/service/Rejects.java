package io.filebus.service;

import io.filebus.layout.Column;
import io.filebus.layout.Layout;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Load;
import io.filebus.ledger.RejectedRow;
import io.filebus.ledger.Run;
import io.filebus.operator.Graph;
import io.filebus.project.InvalidException;
import io.filebus.security.Caller;
import io.filebus.store.LoadStore;
import io.filebus.store.Page;
import io.filebus.store.ProjectStore;
import io.filebus.store.RejectStore;
import io.filebus.store.Role;
import io.filebus.store.RunStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What users do with bad rows. */
@ApplicationScoped
public class Rejects {
    /** A bad row, with the ledger's id for its file and the columns that a correction may name. */
    public record Case(RejectView reject, @Nullable Long file, List<String> columns, boolean replayable) {}

    @Inject
    private Caller caller;

    @Inject
    private RejectStore rejects;

    @Inject
    private LoadStore loads;

    @Inject
    private RunStore runStore;

    @Inject
    private ProjectStore projects;

    @Inject
    private Runs runs;

    /** A run's bad rows, from after the one with the given id. */
    public List<RejectView> list(long run, long afterId, Page page) {
        return rejects.ofRun(runs.get(run).id(), afterId, page).stream()
                .map(RejectView::of)
                .toList();
    }

    /** The same, each with what a person needs to mend it. */
    public List<Case> cases(long run, Page page) {
        List<Case> cases = new ArrayList<>();
        Map<Long, List<RejectedRow>> byLoad = rejects.ofRun(runs.get(run).id(), 0, page).stream()
                .collect(Collectors.groupingBy(RejectedRow::loadId, LinkedHashMap::new, Collectors.toList()));
        byLoad.forEach((id, rows) -> {
            Load load = loads.get(id);
            List<String> columns = columns(load);
            rows.forEach(row -> cases.add(new Case(
                    RejectView.of(row),
                    load.file(),
                    columns,
                    load.state() == Load.State.LOADED && row.replayLoad() == null && !columns.isEmpty())));
        });
        return cases;
    }

    private static List<String> columns(Load load) {
        return load.outcome().map(Load.Outcome::layout).map(Layout::columns).orElse(List.of()).stream()
                .map(Column::name)
                .toList();
    }

    public long count(long run) {
        return rejects.countOfRun(runs.get(run).id());
    }

    /**
     * Loads bad rows of one loaded file, in a run of their own.
     *
     * @param corrections for each reject's id, the cells to change first, by column
     */
    public RunView replay(long run, Map<Long, Map<String, String>> corrections) {
        caller.require(Role.OPERATOR);
        List<Long> ids = List.copyOf(corrections.keySet());
        List<RejectedRow> rows = rejects.get(ids);
        if (rows.isEmpty() || rows.size() < ids.size() || rows.stream().anyMatch(row -> row.run() != run)) {
            throw new InvalidException("rejects", "expected the ids of one or more rejects of run " + run);
        }
        Load load = loads.get(rows.getFirst().loadId());
        check(load, rows, corrections);
        Run origin = runStore.get(run);
        if (Graph.of(projects.version(origin.project(), origin.projectVersion()).document())
                .flow(load.operator())
                .ordered()) {
            throw new ConflictException("The replayed rows would overwrite others. Drop the corrected file instead.");
        }
        var request = new Run.Request(Run.Kind.REPLAY, Run.Cause.MANUAL, caller.name(), ids);
        return runs.start(
                projects.version(origin.project(), origin.projectVersion()),
                request,
                load.parameters(),
                "replayed rejects",
                () -> {
                    for (RejectedRow row : rejects.get(ids)) {
                        Map<String, String> cells =
                                new LinkedHashMap<>(row.reject().row());
                        cells.putAll(corrections.get(row.id()));
                        row.correct(cells);
                    }
                });
    }

    private static void check(Load load, List<RejectedRow> rows, Map<Long, Map<String, String>> corrections) {
        if (rows.stream().anyMatch(row -> row.loadId() != load.id())) {
            throw new InvalidException("rejects", "replay the rejects of one file at a time");
        }
        if (load.state() != Load.State.LOADED) {
            throw new ConflictException(load.name() + " is " + load.state().word()
                    + ". Only the rejects of a loaded file can be replayed: load its good rows first.");
        }
        if (rows.stream().anyMatch(row -> row.replayLoad() != null)) {
            throw new ConflictException("Some of these rows have already been replayed.");
        }
        List<String> columns = columns(load);
        corrections.values().stream()
                .flatMap(cells -> cells.keySet().stream())
                .filter(name -> !columns.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new InvalidException(
                            "row." + name, "there is no such column; there are " + String.join(", ", columns));
                });
    }
}
