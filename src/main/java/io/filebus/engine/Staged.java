package io.filebus.engine;

import io.filebus.ledger.BusBlock;
import io.filebus.ledger.RejectedRow;
import java.util.List;

/** What a chunk's transaction is to store for a load. */
public record Staged(Checkpoint checkpoint, List<BusBlock> blocks, List<RejectedRow> rejects) {
    private static final int REJECT_BYTES = 1000;

    /** Roughly the memory that it holds. */
    public long bytes() {
        return blocks.stream().mapToLong(BusBlock::bytes).sum() + (long) REJECT_BYTES * rejects.size();
    }
}
