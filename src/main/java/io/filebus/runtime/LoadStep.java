package io.filebus.runtime;

import io.filebus.engine.LoadGroup;
import jakarta.batch.api.AbstractBatchlet;
import jakarta.batch.runtime.context.JobContext;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.sql.SQLException;

/** Each of the steps after the chunk step, by its id. */
@Named
@Dependent
public class LoadStep extends AbstractBatchlet {
    private final JobContext job;
    private final StepContext step;

    @Inject
    LoadStep(JobContext job, StepContext step) {
        this.job = job;
        this.step = step;
    }

    @Override
    public String process() throws IOException, SQLException {
        LoadGroup group = LoadJobListener.group(job);
        switch (step.getStepName()) {
            case "commit" -> group.commit();
            case "publish" -> group.publish();
            case "archive" -> group.archive();
            default -> throw new IllegalStateException("There is no step " + step.getStepName());
        }
        return "COMPLETED";
    }
}
