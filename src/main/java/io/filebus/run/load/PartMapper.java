package io.filebus.run.load;

import jakarta.batch.api.partition.PartitionMapper;
import jakarta.batch.api.partition.PartitionPlan;
import jakarta.batch.api.partition.PartitionPlanImpl;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.Properties;

/** One partition for each part of a file. */
@Named
@Dependent
public class PartMapper implements PartitionMapper {
    @Inject
    private JobContext context;

    @Inject
    private Jobs jobs;

    @Override
    public PartitionPlan mapPartitions() {
        var properties = new Properties[jobs.work(context, Parts.class).count()];
        for (int part = 0; part < properties.length; part++) {
            properties[part] = new Properties();
            properties[part].setProperty("work", Jobs.key(context));
            properties[part].setProperty("part", Integer.toString(part));
        }
        var plan = new PartitionPlanImpl();
        plan.setPartitions(properties.length);
        plan.setThreads(properties.length);
        plan.setPartitionProperties(properties);
        return plan;
    }
}
