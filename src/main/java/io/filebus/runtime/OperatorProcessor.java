package io.filebus.runtime;

import io.filebus.engine.GroupReader;
import jakarta.batch.api.chunk.ItemProcessor;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Takes each block through the operators, and into the tables. */
@Named
@Dependent
public class OperatorProcessor implements ItemProcessor {
    private final JobContext context;

    @Inject
    OperatorProcessor(JobContext context) {
        this.context = context;
    }

    /** A table may keep this waiting for long, so nothing that it reads from the store may join the chunk's transaction. */
    @Override
    @Transactional(Transactional.TxType.NOT_SUPPORTED)
    public @Nullable Object processItem(Object item) throws IOException, SQLException {
        return LoadJobListener.group(context).process((GroupReader.Item) item).orElse(null);
    }
}
