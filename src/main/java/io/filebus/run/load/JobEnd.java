package io.filebus.run.load;

import jakarta.batch.api.listener.AbstractJobListener;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;

/** Tells the thread that waits for a job that it has ended. */
@Named
@Dependent
public class JobEnd extends AbstractJobListener {
    @Inject
    private JobContext context;

    @Inject
    private Jobs jobs;

    @Override
    public void afterJob() {
        jobs.ended(context);
    }
}
