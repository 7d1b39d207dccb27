package io.filebus.runtime;

import jakarta.batch.api.chunk.AbstractItemReader;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.Serializable;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Opens the files of the run's open loads, and parses them into blocks. */
@Named
@Dependent
public class FileItemReader extends AbstractItemReader {
    private final JobContext context;

    @Inject
    FileItemReader(JobContext context) {
        this.context = context;
    }

    /** A job is never restarted, since another node may take the run. Each load has its own checkpoint in the store. */
    @Override
    public void open(@Nullable Serializable checkpoint) throws IOException, SQLException {
        LoadJobListener.group(context).openReader();
    }

    @Override
    public @Nullable Object readItem() throws IOException, SQLException {
        return LoadJobListener.group(context).read();
    }

    @Override
    public @Nullable Serializable checkpointInfo() throws IOException, SQLException {
        return LoadJobListener.group(context).checkpoint();
    }
}
