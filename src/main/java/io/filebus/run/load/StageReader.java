package io.filebus.run.load;

import jakarta.batch.api.chunk.AbstractItemReader;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import org.jspecify.annotations.Nullable;

/** The chunk step's reader: blocks from the files. */
@Named
@Dependent
public class StageReader extends AbstractItemReader {
    @Inject
    private JobContext context;

    @Inject
    private Jobs jobs;

    @Override
    public @Nullable Object readItem() throws Exception {
        Staging staging = jobs.work(context, Staging.class);
        return staging.watched(staging::read).orElse(null);
    }
}
