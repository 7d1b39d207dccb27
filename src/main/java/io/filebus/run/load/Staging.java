package io.filebus.run.load;

import io.filebus.bus.RefusedException;
import io.filebus.operator.Flow;
import io.filebus.operator.LoadId;
import io.filebus.operator.Pipeline;
import io.filebus.operator.table.Targets;
import io.filebus.run.Execution;
import io.filebus.run.Lease;
import io.filebus.run.StoppedException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** One group of loads on its way through the batch step. */
final class Staging {
    private final Execution execution;
    private final Flow flow;
    private final Targets targets;
    private final Handover<Item> items;
    private final int size;
    private volatile @Nullable Throwable fault;

    Staging(Execution execution, Flow flow, Targets targets, Handover<Item> items, int size) {
        this.execution = execution;
        this.flow = flow;
        this.targets = targets;
        this.items = items;
        this.size = size;
    }

    Lease lease() {
        return execution.lease();
    }

    Flow flow() {
        return flow;
    }

    Targets targets() {
        return targets;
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

    Optional<Item> read() throws InterruptedException {
        return items.take(execution.lease()::check);
    }

    /** What the writer is to get for an item, if anything. */
    Optional<Item> process(Item item) throws SQLException {
        Loading loading = item.loading();
        try {
            switch (item) {
                case Item.Opening opening -> open(loading, opening.opened());
                case Item.Read read
                when loading.worthReading() -> {
                    return Optional.of(
                            new Item.Ready(loading, read.number(), loading.process(read.portion()), loading.counts()));
                }
                case Item.End end -> end(loading, end.fault());
                default -> {}
            }
        } catch (RefusedException | IOException e) {
            loading.fail(e);
        }
        if (item instanceof Item.End) {
            loading.close();
            return Optional.of(item);
        }
        return Optional.empty();
    }

    private void open(Loading loading, Input.Opened opened) throws IOException, SQLException {
        LoadId id = loading.load().loadId();
        loading.begin(
                opened, Pipeline.open(flow, opened.columns(), opened.header(), loading.parameters(), id, targets));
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
}
