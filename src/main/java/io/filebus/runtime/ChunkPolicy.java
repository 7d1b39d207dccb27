package io.filebus.runtime;

import io.filebus.fault.Failpoint;
import jakarta.batch.api.chunk.AbstractCheckpointAlgorithm;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Duration;

/** Ends a chunk by what it holds and by time, and not by a count, since the runtime costs a millisecond for each. */
@Named
@Dependent
public class ChunkPolicy extends AbstractCheckpointAlgorithm {
    private static final long CHUNK_BYTES = 2 << 20;
    private static final Duration CHUNK_TIME = Duration.ofSeconds(1);

    private final JobContext context;
    private long start;

    @Inject
    ChunkPolicy(JobContext context) {
        this.context = context;
    }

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
        start = System.nanoTime();
    }

    @Override
    public boolean isReadyToCheckpoint() {
        return LoadJobListener.group(context).unwrittenBytes() >= CHUNK_BYTES
                || System.nanoTime() - start >= CHUNK_TIME.toNanos();
    }

    @Override
    public void endCheckpoint() {
        Failpoint.AFTER_CHUNK.reach();
    }
}
