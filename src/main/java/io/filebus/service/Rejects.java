package io.filebus.service;

import io.filebus.engine.Engine;
import io.filebus.engine.Replays;
import io.filebus.ledger.Load;
import io.filebus.ledger.RejectedRow;
import io.filebus.memory.Budget;
import io.filebus.security.Caller;
import io.filebus.store.LoadStore;
import io.filebus.store.Page;
import io.filebus.store.RejectStore;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.collections4.iterators.LazyIteratorChain;
import org.apache.commons.io.function.Uncheck;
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
    private Engine engine;

    @Inject
    private Runs runs;

    @Inject
    private Budget budget;

    /** A run's bad rows. They are fetched as they are used. */
    public Iterable<RejectView> ofRun(long run) {
        long id = runs.get(run).id();
        return () ->
                pages(after -> rejects.ofRun(id, after)).map(RejectView::of).iterator();
    }

    private static Stream<RejectedRow> pages(LongFunction<List<RejectedRow>> after) {
        return Stream.iterate(
                        after.apply(0),
                        some -> !some.isEmpty(),
                        some -> after.apply(some.getLast().id()))
                .flatMap(List::stream);
    }

    /** Some of them, each with what a person needs to correct it. */
    public List<Case> cases(long run, Page page) {
        return Uncheck.get(() -> budget.call(() -> read(run, page)));
    }

    private List<Case> read(long run, Page page) {
        List<Case> cases = new ArrayList<>();
        Map<Long, List<RejectedRow>> byLoad = rejects.ofRun(runs.get(run).id(), page).stream()
                .collect(Collectors.groupingBy(RejectedRow::loadId, LinkedHashMap::new, Collectors.toList()));
        byLoad.forEach((id, rows) -> {
            Load load = loads.get(id);
            List<String> columns = Replays.columns(load);
            rows.forEach(row -> cases.add(new Case(
                    RejectView.of(row),
                    load.file(),
                    columns,
                    load.state() == Load.State.LOADED && row.replayLoad() == null && !columns.isEmpty())));
        });
        return cases;
    }

    /** Gives each reject of a standing file that is neither corrected nor given up, of one project or with null of all. */
    public Iterable<RejectView> open(@Nullable String project) {
        caller.require(Role.VIEWER);
        List<Long> withRejects = rejects.loadsWithRejects(project);
        Function<Long, Iterator<RejectView>> ofLoad = load -> pages(after -> rejects.ofLoad(load, after))
                .filter(RejectedRow::open)
                .map(RejectView::of)
                .iterator();
        // An iterator over nested streams would hold all of a load's rejects at once.
        return () -> new LazyIteratorChain<>() {
            @Override
            protected @Nullable Iterator<RejectView> nextIterator(int count) {
                return count > withRejects.size() ? null : ofLoad.apply(withRejects.get(count - 1));
            }
        };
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
        return RunView.of(
                engine.replays().request(run, corrections, caller.name(), Runs.audit(caller, "replayed rejects")));
    }
}
