package io.filebus.runtime;

import io.filebus.engine.Staged;
import jakarta.batch.api.chunk.AbstractItemWriter;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Stores a chunk's blocks and bad rows through JPA, in the chunk's transaction. */
@Named
@Dependent
public class BlockItemWriter extends AbstractItemWriter {
    private final JobContext context;

    @Inject
    BlockItemWriter(JobContext context) {
        this.context = context;
    }

    @Override
    public void writeItems(List<Object> items) throws IOException, SQLException {
        LoadJobListener.group(context)
                .write(items.stream().map(Staged.class::cast).toList());
    }
}
