package io.filebus.runtime;

import jakarta.batch.runtime.BatchRuntime;
import jakarta.batch.runtime.BatchStatus;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Starts the batch job {@code load}, and waits for its end. */
@ApplicationScoped
public class LoadJobs {
    private static final Set<BatchStatus> UNDER_WAY =
            Set.of(BatchStatus.STARTING, BatchStatus.STARTED, BatchStatus.STOPPING);

    private record Job(long run, long epoch) {}

    /** Jakarta Batch has no way to wait for a job but to ask again and again. */
    private final Map<Job, CompletableFuture<Boolean>> ends = new ConcurrentHashMap<>();

    void run(long run, long epoch) {
        var parameters = new Properties();
        parameters.setProperty("run", Long.toString(run));
        parameters.setProperty("epoch", Long.toString(epoch));
        var end = new CompletableFuture<Boolean>();
        var job = new Job(run, epoch);
        ends.put(job, end);
        try {
            long execution = BatchRuntime.getJobOperator().start("load", parameters);
            boolean ended = false;
            while (!ended) {
                // A job that fails before its listener is made tells nobody.
                ended = end.copy().completeOnTimeout(false, 1, TimeUnit.SECONDS).join()
                        || !UNDER_WAY.contains(BatchRuntime.getJobOperator()
                                .getJobExecution(execution)
                                .getBatchStatus());
            }
        } finally {
            ends.remove(job);
        }
    }

    void ended(long run, long epoch) {
        Optional.ofNullable(ends.get(new Job(run, epoch))).ifPresent(end -> end.complete(true));
    }
}
