package io.filebus.engine.model;

import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import io.filebus.ledger.RunRecords;
import java.util.List;
import java.util.Optional;

/** The queries of {@code store.RunStore}. */
record MemoryRuns(MemoryStorage store) implements RunRecords {
    @Override
    public Run get(long id) {
        return store.get(Run.class, id);
    }

    @Override
    public Optional<Run> of(LedgerFile file) {
        return Optional.ofNullable(file.run()).map(this::get);
    }

    @Override
    public Run lock(long id) {
        return store.lock(Run.class, id);
    }

    @Override
    public List<Run> open() {
        return store.select(Run.class, run -> !run.status().ended());
    }

    @Override
    public List<Run> latest(String project, int count) {
        return store.select(Run.class, any -> true).reversed().stream()
                .limit(count)
                .toList();
    }
}
