package io.filebus.run.load;

import jakarta.batch.api.chunk.ItemProcessor;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import org.jspecify.annotations.Nullable;

/** The chunk step's processor: the operators, and the tables that their rows go to. */
@Named
@Dependent
public class StageProcessor implements ItemProcessor {
    @Inject
    private JobContext context;

    @Inject
    private Jobs jobs;

    @Override
    public @Nullable Object processItem(Object item) throws Exception {
        Staging staging = jobs.work(context, Staging.class);
        return staging.watched(() -> staging.process((Item) item)).orElse(null);
    }
}
