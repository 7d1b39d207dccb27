package io.filebus.run.load;

import io.filebus.run.Leases;
import io.filebus.store.LoadStore;
import io.filebus.store.Store;
import jakarta.batch.api.chunk.AbstractItemWriter;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;

/** The chunk step's writer: stores blocks and bad rows, unseen, in the chunk's transaction with the loads' checkpoints. */
@Named
@Dependent
public class StageWriter extends AbstractItemWriter {
    @Inject
    private JobContext context;

    @Inject
    private Jobs jobs;

    @Inject
    private Store store;

    @Inject
    private LoadStore loads;

    @Inject
    private Leases leases;

    @Override
    public void writeItems(List<Object> items) throws Exception {
        Staging staging = jobs.work(context, Staging.class);
        staging.watched(
                () -> write(staging, items.stream().map(Staged.class::cast).toList()));
    }

    private int write(Staging staging, List<Staged> chunk) {
        leases.hold(staging.lease());
        for (Staged staged : chunk) {
            staged.blocks().forEach(store::add);
            staged.rejects().forEach(store::add);
        }
        // The small files of a group are read again after a crash; only a long load is worth resuming.
        if (!staging.shared()) {
            Staged last = chunk.getLast();
            // A load that is failing has been denied some of its blocks, so it must not be resumed.
            loads.get(last.loading().load().id())
                    .checkpoint(last.loading().sound() ? last.portions() : 0, last.soFar());
        }
        return chunk.size();
    }
}
