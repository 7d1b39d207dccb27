package io.filebus.engine;

import io.filebus.ledger.BusBlock;
import io.filebus.ledger.RejectedRow;
import java.util.List;

/** What a chunk's transaction is to store for a load. */
public record Staged(Checkpoint checkpoint, List<BusBlock> blocks, List<RejectedRow> rejects) {

    /** Roughly the memory that it holds. */
    public long bytes() {
        return blocks.stream().mapToLong(BusBlock::bytes).sum()
                + rejects.stream().mapToLong(RejectedRow::bytes).sum();
    }
}
