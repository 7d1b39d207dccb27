package io.filebus.runtime;

import io.filebus.connection.Broker;
import io.filebus.engine.Host;
import io.filebus.fault.Faults;
import io.filebus.home.Node;
import io.filebus.incident.ReviewSchedule;
import io.filebus.ledger.Run;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;

/** What Payara does for the engine: JMS wakes its workers, and Jakarta Batch runs its jobs. */
@ApplicationScoped
public class ServerHost implements Host {
    static final String QUEUE = "filebus.runs";

    private static final Logger LOG = Logger.getLogger(ServerHost.class.getName());

    @Resource
    private ManagedExecutorService threads;

    private final Node node;
    private final Broker broker;
    private final LoadJobs jobs;
    private final ReviewSchedule reviews;
    private final Event<RunEnded> ends;

    @Inject
    ServerHost(Node node, Broker broker, LoadJobs jobs, ReviewSchedule reviews, Event<RunEnded> ends) {
        this.node = node;
        this.broker = broker;
        this.jobs = jobs;
        this.reviews = reviews;
        this.ends = ends;
    }

    @Override
    public String id() {
        return node.id();
    }

    @Override
    public boolean stopping() {
        return node.stopping();
    }

    @Override
    public boolean wake(String project, long run) {
        try (JMSContext context = broker.open(broker.own())) {
            context.createProducer()
                    .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
                    .send(context.createQueue(node.ownQueue(QUEUE)), run + " " + project);
            context.commit();
            return true;
        } catch (JMSRuntimeException e) {
            LOG.warning("Run " + run + " waits for the broker. " + Faults.explain(e));
            return false;
        }
    }

    @Override
    public void runJob(long run, long epoch) {
        jobs.run(run, epoch);
    }

    @Override
    public void ended(Run run) {
        reviews.request(run.project());
        ends.fire(new RunEnded(run.project(), run.id()));
    }

    @Override
    public void changed(String project) {
        reviews.request(project);
    }

    @Override
    public ExecutorService threads() {
        return threads;
    }

    @Override
    public void pause(Duration time) {
        LockSupport.parkNanos(time.toNanos());
    }

    @Override
    public Path scratch() {
        return node.home().scratch();
    }
}
