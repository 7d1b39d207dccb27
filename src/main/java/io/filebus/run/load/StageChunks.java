package io.filebus.run.load;

import io.filebus.fault.Failpoint;
import jakarta.batch.api.chunk.AbstractCheckpointAlgorithm;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;

/** Ends a chunk by what it holds and not by a count, since the runtime costs a millisecond for each. */
@Named
@Dependent
public class StageChunks extends AbstractCheckpointAlgorithm {

    @Inject
    private JobContext context;

    @Inject
    private Jobs jobs;

    /**
     * None: a chunk may wait for a locked table, and the lease notices a dead worker. A long one would stay set on the
     * pooled thread, and Payara would keep a timer for each of its later transactions until the time was up.
     */
    @Override
    public int checkpointTimeout() {
        return 0;
    }

    @Override
    public void beginCheckpoint() {
        jobs.work(context, Staging.class).beginChunk();
    }

    @Override
    public boolean isReadyToCheckpoint() {
        return jobs.work(context, Staging.class).chunkIsFull();
    }

    @Override
    public void endCheckpoint() {
        Failpoint.AFTER_CHUNK.reach();
    }
}
