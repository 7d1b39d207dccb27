package io.filebus.run.load;

import io.filebus.ledger.BusBlock;
import io.filebus.ledger.Counts;
import io.filebus.ledger.RejectedRow;
import java.util.List;

/**
 * What the chunk's transaction is to store for a load.
 *
 * @param portions how many of the load's portions are done with this, and {@code soFar} their counts
 */
record Staged(Loading loading, int portions, Counts soFar, List<BusBlock> blocks, List<RejectedRow> rejects) {
    private static final int REJECT_BYTES = 1000;

    boolean isEmpty() {
        return blocks.isEmpty() && rejects.isEmpty();
    }

    /** Roughly the memory that it holds. */
    long bytes() {
        return blocks.stream().mapToLong(BusBlock::bytes).sum() + (long) REJECT_BYTES * rejects.size();
    }
}
