package io.filebus.run.load;

import jakarta.annotation.Resource;
import jakarta.batch.runtime.BatchRuntime;
import jakarta.batch.runtime.BatchStatus;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.ApplicationScoped;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;

/** Starts batch jobs on work that is in memory, and waits for them. A job's parameters can only carry a key to it. */
@ApplicationScoped
public class Jobs {
    private static final Set<BatchStatus> UNDER_WAY =
            Set.of(BatchStatus.STARTING, BatchStatus.STARTED, BatchStatus.STOPPING);

    private final Map<String, Job> started = new ConcurrentHashMap<>();
    private final AtomicLong keys = new AtomicLong();

    @Resource(lookup = "jdbc/__default")
    private DataSource repository;

    /** A job that has been started. */
    final class Job {
        private final String key = Long.toString(keys.incrementAndGet());
        private final CompletableFuture<BatchStatus> end = new CompletableFuture<>();
        private final Object work;
        private long execution;

        private Job(Object work) {
            this.work = work;
        }

        /** Waits however long it takes, since the job's threads use the work. True if it ran to its end. */
        boolean await() {
            BatchStatus status = BatchStatus.STARTED;
            while (UNDER_WAY.contains(status)) {
                // A job that fails before its listeners are made tells nobody.
                status = Objects.requireNonNullElseGet(
                        end.copy().completeOnTimeout(null, 1, TimeUnit.SECONDS).join(),
                        () -> BatchRuntime.getJobOperator()
                                .getJobExecution(execution)
                                .getBatchStatus());
            }
            started.remove(key);
            return status == BatchStatus.COMPLETED;
        }
    }

    Job start(String name, Object work) {
        var job = new Job(work);
        var properties = new Properties();

        properties.setProperty("work", job.key);
        started.put(job.key, job);
        try {
            job.execution = BatchRuntime.getJobOperator().start(name, properties);
        } catch (RuntimeException e) {
            started.remove(job.key);
            throw e;
        }
        return job;
    }

    static String key(JobContext context) {
        return context.getProperties().getProperty("work");
    }

    <T> T work(JobContext context, Class<T> type) {
        return work(key(context), type);
    }

    <T> T work(String key, Class<T> type) {
        return type.cast(Objects.requireNonNull(started.get(key)).work);
    }

    void ended(JobContext context) {
        // At this point a job that has not failed is still said to be started.
        BatchStatus status =
                context.getBatchStatus() == BatchStatus.STARTED ? BatchStatus.COMPLETED : BatchStatus.FAILED;
        Optional.ofNullable(started.get(key(context))).ifPresent(job -> job.end.complete(status));
    }

    /** Drops ended jobs from the batch repository, which is in memory. */
    public void purge() throws SQLException {
        if (keys.get() == 0) {
            return;
        }
        String ended =
                "select %s from jbatchexecutioninstancedata where endtime < dateadd(second, -10, localtimestamp)";
        try (var connection = repository.getConnection();
                var sql = connection.createStatement()) {
            sql.execute("create index if not exists checkpoint_ids on jbatchcheckpointdata (id)");
            sql.execute("delete from jbatchstepexecutioninstancedata where jobexecid in ("
                    + ended.formatted("jobexecid") + ")");
            sql.execute(
                    "delete from jbatchexecutioninstancedata e where jobexecid in (" + ended.formatted("jobexecid")
                            + ")"
                            + " and not exists (select 1 from jbatchstepexecutioninstancedata s where s.jobexecid = e.jobexecid)");
            sql.execute(
                    "delete from jbatchjobinstancedata where jobinstanceid not in (select jobinstanceid from jbatchexecutioninstancedata)"
                            + " and jobinstanceid < (select max(jobinstanceid) - 100 from jbatchjobinstancedata)");
            sql.execute("delete from jbatchcheckpointdata where cast(left(id, locate(',', id) - 1) as bigint)"
                    + " not in (select jobinstanceid from jbatchjobinstancedata)");
        }
    }
}
