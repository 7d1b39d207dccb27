package io.filebus.run.load;

import jakarta.batch.api.AbstractBatchlet;
import jakarta.batch.api.BatchProperty;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;

/** Reads one part of a file. */
@Named
@Dependent
public class PartReader extends AbstractBatchlet {
    @Inject
    @BatchProperty
    private String work;

    @Inject
    @BatchProperty
    private String part;

    @Inject
    private Jobs jobs;

    @Override
    public String process() throws InterruptedException {
        jobs.work(work, Parts.class).read(Integer.parseInt(part));
        return "COMPLETED";
    }
}
