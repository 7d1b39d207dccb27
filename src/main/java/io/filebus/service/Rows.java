package io.filebus.service;

import io.filebus.bus.Block;
import io.filebus.format.BlockWriter;
import io.filebus.layout.FormatType;
import io.filebus.memory.Budget;
import io.filebus.read.Writing;
import io.filebus.security.Caller;
import io.filebus.store.BlockStore;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.jspecify.annotations.Nullable;

/** The stored bus, as users read it. */
@ApplicationScoped
public class Rows {
    private static final int LINES_IN_MEMORY = 2 << 20;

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

    @Inject
    private Budget budget;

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

    /** Gives the rows from {@code offset}, at most {@code limit}. Only the blocks that hold them are fetched, one at a time. */
    public void read(List<BlockStore.Entry> entries, long offset, long limit, IOConsumer<Slice> use)
            throws IOException {
        for (IOSupplier<Slice> slice : slices(entries, offset, limit)) {
            budget.use(slice, use);
        }
    }

    /** Writes the same rows as JSON Lines. A slow client gets a long block from a file, and so holds no memory. */
    public void writeLines(
            List<BlockStore.Entry> entries, long offset, long limit, boolean withOrigin, OutputStream out)
            throws IOException {
        for (IOSupplier<Slice> slice : slices(entries, offset, limit)) {
            var lines = DeferredFileOutputStream.builder()
                    .setThreshold(LINES_IN_MEMORY)
                    .setPrefix("filebus")
                    .get();
            try (lines) {
                budget.use(slice, rows -> {
                    Block block = withOrigin ? rows.block().withOrigin() : rows.block();
                    try (BlockWriter writer =
                            Writing.of(FormatType.JSONL, block.columns()).open(lines)) {
                        writer.write(block);
                    }
                });
                lines.writeTo(out);
            } finally {
                FileUtils.deleteQuietly(lines.getFile());
            }
        }
    }

    private List<IOSupplier<Slice>> slices(List<BlockStore.Entry> entries, long offset, long limit) {
        caller.require(Role.VIEWER);
        List<IOSupplier<Slice>> slices = new ArrayList<>();
        long first = 0;
        for (BlockStore.Entry entry : entries) {
            int from = Math.clamp(offset - first, 0, entry.rows());
            int to = Math.clamp(Math.min(limit, Long.MAX_VALUE - offset) + offset - first, 0, entry.rows());
            if (from < to) {
                slices.add(() -> new Slice(cut(blocks.read(entry.id()), from, to), entry.run(), entry.file()));
            }
            first += entry.rows();
        }
        return slices;
    }

    private static Block cut(Block block, int from, int to) {
        return to - from == block.size()
                ? block
                : block.select(IntStream.range(from, to).toArray(), to - from);
    }
}
