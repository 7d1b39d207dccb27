package io.filebus.engine.model;

import io.filebus.ledger.Counts;
import io.filebus.ledger.Load;
import io.filebus.ledger.LoadRecords;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** The queries of {@code store.LoadStore}. */
record MemoryLoads(MemoryStorage store) implements LoadRecords {
    @Override
    public Load get(long id) {
        return store.get(Load.class, id);
    }

    @Override
    public List<Load> get(List<Long> ids) {
        return store.select(Load.class, load -> ids.contains(load.id()));
    }

    @Override
    public List<Load> ofRun(long run, Load.State... states) {
        return store.select(
                Load.class, load -> load.run() == run && List.of(states).contains(load.state()));
    }

    @Override
    public List<Load> ofFiles(Collection<Long> files) {
        return store.select(Load.class, load -> load.file() != null && files.contains(load.file())).stream()
                .sorted(Comparator.comparingLong(Load::run))
                .toList();
    }

    @Override
    public List<String> namesLoaded(long run, String operator) {
        return ofRun(run, Load.State.LOADED).stream()
                .filter(load -> load.operator().equals(operator))
                .map(Load::name)
                .distinct()
                .toList();
    }

    @Override
    public Total total(long run) {
        List<Load> loads = ofRun(run, Load.State.values());
        return new Total(
                loads.size(),
                loads.stream()
                        .map(Load::counts)
                        .reduce(Counts.NONE, (sum, more) -> sum.plus(more.accepted(), more.rejected())));
    }

    @Override
    public boolean anyLoaded(long run) {
        return !ofRun(run, Load.State.LOADED).isEmpty();
    }
}
