package io.filebus.runtime;

import io.filebus.engine.Engine;
import io.filebus.engine.LoadGroup;
import jakarta.batch.api.listener.JobListener;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.Optional;

/** Keeps the job's open transactions from its first step to its last, and rolls back what is left. */
@Named
@Dependent
public class LoadJobListener implements JobListener {
    private final JobContext context;
    private final Engine engine;
    private final LoadJobs jobs;

    @Inject
    LoadJobListener(JobContext context, Engine engine, LoadJobs jobs) {
        this.context = context;
        this.engine = engine;
        this.jobs = jobs;
    }

    static LoadGroup group(JobContext context) {
        return (LoadGroup) context.getTransientUserData();
    }

    @Override
    public void beforeJob() {
        context.setTransientUserData(engine.group(id("run"), id("epoch")));
    }

    @Override
    public void afterJob() {
        try {
            Optional.ofNullable(group(context)).ifPresent(LoadGroup::close);
        } finally {
            jobs.ended(id("run"), id("epoch"));
        }
    }

    private long id(String name) {
        return Long.parseLong(context.getProperties().getProperty(name));
    }
}
