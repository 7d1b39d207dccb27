package io.filebus.service;

import io.filebus.bus.Block;
import io.filebus.security.Caller;
import io.filebus.store.BlockStore;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.collections4.IterableUtils;
import org.jspecify.annotations.Nullable;

/** The stored bus, as users read it. */
@ApplicationScoped
public class Rows {
    /**
     * Rows of one block.
     *
     * @param file the ledger's id for the file that they came from, if they came from one
     */
    public record Slice(Block block, long run, @Nullable Long file) {}

    @Inject
    private Caller caller;

    @Inject
    private BlockStore blocks;

    /** The blocks that hold the scope's rows, in the order in which they were loaded. */
    public List<BlockStore.Entry> blocks(BlockStore.Scope scope) {
        caller.require(Role.VIEWER);
        return blocks.visible(scope);
    }

    /** The blocks of a project's last loads, from the newest load back. */
    public List<BlockStore.Entry> latest(String project, int loads) {
        caller.require(Role.VIEWER);
        return blocks.latest(project, loads);
    }

    /** The rows from {@code offset}, at most {@code limit}. Only the blocks that hold them are fetched, one at a time. */
    public Iterable<Slice> read(BlockStore.Scope scope, long offset, long limit) {
        return read(blocks(scope), offset, limit);
    }

    public Iterable<Slice> read(List<BlockStore.Entry> entries, long offset, long limit) {
        caller.require(Role.VIEWER);
        List<Supplier<Slice>> slices = new ArrayList<>();
        long first = 0;
        for (BlockStore.Entry entry : entries) {
            int from = Math.clamp(offset - first, 0, entry.rows());
            int to = Math.clamp(Math.min(limit, Long.MAX_VALUE - offset) + offset - first, 0, entry.rows());
            if (from < to) {
                slices.add(() -> new Slice(cut(blocks.read(entry.id()), from, to), entry.run(), entry.file()));
            }
            first += entry.rows();
        }
        return IterableUtils.transformedIterable(slices, Supplier::get);
    }

    private static Block cut(Block block, int from, int to) {
        return to - from == block.size()
                ? block
                : block.select(IntStream.range(from, to).toArray(), to - from);
    }
}
