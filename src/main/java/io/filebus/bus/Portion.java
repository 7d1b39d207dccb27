package io.filebus.bus;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a stretch of input came to: its good rows, of which there may be none, and its bad ones.
 *
 * @param header where rows are lines of text, the header record of their file or entry
 */
public record Portion(
        Block block, List<Reject> rejects, @Nullable String header) {
    public Portion(Block block, List<Reject> rejects) {
        this(block, rejects, null);
    }

    /** Roughly the memory that it holds. */
    public long bytes() {
        return block.bytes() + rejects.stream().mapToLong(Reject::bytes).sum();
    }

    public int records() {
        return block.size() + rejects.size();
    }

    /** For each row of the block, its place among the portion's records. */
    public int[] places() {
        var rejected = new BitSet();
        rejects.stream().filter(reject -> reject.record() >= 0).forEach(reject -> rejected.set((int) reject.record()));
        int[] places = new int[block.size()];
        for (int row = 0, place = 0; row < places.length; row++, place++) {
            place = rejected.nextClearBit(place);
            places[row] = place;
        }
        return places;
    }
}
