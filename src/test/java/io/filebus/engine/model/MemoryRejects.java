package io.filebus.engine.model;

import io.filebus.ledger.RejectRecords;
import io.filebus.ledger.RejectedRow;
import java.util.List;

/** The queries of {@code store.RejectStore}. */
record MemoryRejects(MemoryStorage store) implements RejectRecords {
    @Override
    public List<RejectedRow> get(List<Long> ids) {
        return store.select(RejectedRow.class, row -> ids.contains(row.id()));
    }

    @Override
    public List<RejectedRow> ofLoad(long load, long afterId) {
        return store.select(RejectedRow.class, row -> row.loadId() == load && row.id() > afterId);
    }

    @Override
    public long countOpen(long load) {
        return ofLoad(load, 0).stream().filter(RejectedRow::open).count();
    }

    @Override
    public void giveUp(long load) {
        store.inTransaction(
                () -> ofLoad(load, 0).stream().filter(RejectedRow::open).forEach(RejectedRow::giveUp));
    }

    @Override
    public void deleteAll(long load) {
        store.delete(RejectedRow.class, row -> row.loadId() == load);
    }
}
