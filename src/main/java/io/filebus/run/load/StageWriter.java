package io.filebus.run.load;

import jakarta.batch.api.chunk.AbstractItemWriter;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;

/** The chunk step's writer: the outputs. What it stores commits with the chunk, and with the loads' checkpoints. */
@Named
@Dependent
public class StageWriter extends AbstractItemWriter {
    @Inject
    private JobContext context;

    @Inject
    private Jobs jobs;

    @Inject
    private Stage stage;

    @Override
    public void writeItems(List<Object> items) throws Exception {
        Staging staging = jobs.work(context, Staging.class);
        staging.watched(
                () -> stage.write(staging, items.stream().map(Item.class::cast).toList()));
    }
}
