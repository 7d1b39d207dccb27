package io.filebus.run.load;

import io.filebus.bus.RefusedException;
import io.filebus.database.LoadId;
import io.filebus.database.Targets;
import io.filebus.ledger.BusBlock;
import io.filebus.ledger.RejectedRow;
import io.filebus.operator.Flow;
import io.filebus.operator.Pipeline;
import io.filebus.operator.Processed;
import io.filebus.run.Execution;
import io.filebus.run.Lease;
import io.filebus.run.StoppedException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** One group of loads on its way through the batch step. */
final class Staging {
    /** A chunk ends when it holds this much for the store, or else after {@link #CHUNK_TIME}. */
    private static final long CHUNK_BYTES = 2 << 20;

    private static final Duration CHUNK_TIME = Duration.ofSeconds(1);

    /** The portions of a small file. One that is packed may have any number. */
    private static final int MOST_HELD = 4;

    /** A portion after the operators. */
    private record Ready(int number, Processed processed) {}

    private final Execution execution;
    private final Flow flow;
    private final Targets targets;
    private final Outputs outputs;
    private final Handover<Item> items;
    private final int size;
    private final List<Ready> waiting = new ArrayList<>();
    private long chunkBytes;
    private long chunkStart;
    private volatile @Nullable Throwable fault;

    Staging(Execution execution, Flow flow, Targets targets, Handover<Item> items, int size) {
        this.execution = execution;
        this.flow = flow;
        this.targets = targets;
        this.outputs = new Outputs(flow, targets);
        this.items = items;
        this.size = size;
    }

    Lease lease() {
        return execution.lease();
    }

    /** Whether its loads share their transactions. */
    boolean shared() {
        return size > 1;
    }

    /** Keeps what a step of the job throws, since the batch runtime tells only that the job failed. */
    <T> T watched(Callable<T> step) throws Exception {
        try {
            return step.call();
        } catch (Exception | Error e) {
            fault = fault == null ? e : fault;
            throw e;
        }
    }

    Optional<Throwable> fault() {
        return Optional.ofNullable(fault);
    }

    void beginChunk() {
        chunkBytes = 0;
        chunkStart = System.nanoTime();
    }

    boolean chunkIsFull() {
        return chunkBytes >= CHUNK_BYTES || System.nanoTime() - chunkStart >= CHUNK_TIME.toNanos();
    }

    Optional<Item> read() throws InterruptedException {
        return items.take(execution.lease()::check);
    }

    /** What the writer is to store for an item, if anything. */
    Optional<Staged> process(Item item) throws SQLException {
        Loading loading = item.loading();
        try {
            switch (item) {
                case Item.Opening opening -> open(loading, opening.opened());
                case Item.Read read -> operate(loading, read);
                case Item.End end -> end(loading, end.fault());
            }
        } catch (RefusedException | IOException e) {
            loading.fail(e);
        }
        if (item instanceof Item.End) {
            loading.close();
        } else if (shared() && waiting.size() <= MOST_HELD) {
            // A small file is held back until it is whole, so that it can be refused without spoiling its group.
            return Optional.empty();
        }
        Staged staged = deliverWaiting(item);
        chunkBytes += staged.bytes();
        return staged.isEmpty() ? Optional.empty() : Optional.of(staged);
    }

    private void open(Loading loading, Input.Opened opened) throws IOException, SQLException {
        LoadId id = loading.load().loadId();
        loading.begin(
                opened, Pipeline.open(flow, opened.columns(), opened.header(), loading.parameters(), id, targets));
    }

    private void operate(Loading loading, Item.Read read) {
        if (loading.worthReading()) {
            Processed processed = loading.process(read.portion());
            if (read.number() >= loading.load().portionsStaged()) {
                waiting.add(new Ready(read.number(), processed));
            }
        }
    }

    private void end(Loading loading, @Nullable Throwable readFault) throws IOException {
        if (readFault instanceof StoppedException stopped) {
            throw stopped;
        }
        if (readFault != null) {
            loading.fail(readFault);
        } else if (loading.worthReading()) {
            loading.conclude(flow);
        }
    }

    private Staged deliverWaiting(Item item) throws SQLException {
        Loading loading = item.loading();
        List<BusBlock> blocks = new ArrayList<>();
        List<RejectedRow> rejects = new ArrayList<>();
        int portions = 0;
        try {
            for (Ready ready : waiting) {
                portions = ready.number() + 1;
                ready.processed().rejects().forEach(reject -> rejects.add(new RejectedRow(loading.load(), reject)));
                if (loading.sound()) {
                    blocks.addAll(outputs.deliver(
                            loading, ready.number(), ready.processed().deliveries()));
                }
            }
            if (item instanceof Item.End && loading.sound()) {
                targets.verify(loading.load().loadId());
            }
        } catch (RefusedException e) {
            if (shared()) {
                throw e;
            }
            loading.refuse(e).ifPresent(rejects::add);
        }
        waiting.clear();
        return new Staged(loading, portions, loading.counts(), blocks, rejects);
    }
}
