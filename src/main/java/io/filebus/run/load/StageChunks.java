package io.filebus.run.load;

import io.filebus.run.Failpoint;
import jakarta.batch.api.chunk.AbstractCheckpointAlgorithm;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Duration;

/** Ends a chunk by what it holds and not by a count, since the runtime costs a millisecond for each. */
@Named
@Dependent
public class StageChunks extends AbstractCheckpointAlgorithm {
    /** A chunk may wait for a slow query or a locked table. The lease, not this, notices a dead worker. */
    private static final Duration TIMEOUT = Duration.ofDays(7);

    @Inject
    private JobContext context;

    @Inject
    private Jobs jobs;

    @Override
    public int checkpointTimeout() {
        return (int) TIMEOUT.toSeconds();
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
