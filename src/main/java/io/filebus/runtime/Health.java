package io.filebus.runtime;

import io.filebus.connection.Broker;
import io.filebus.home.Node;
import io.filebus.store.Store;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Whether this node has what it needs for its work. Each probe has its own thread, so one that hangs stops no other. */
@ApplicationScoped
public class Health {
    public static final Duration EVERY = Duration.ofSeconds(5);

    private static final Logger LOG = Logger.getLogger(Health.class.getName());
    private static final long LEAST_FREE_BYTES = 100 << 20;

    private static final int DISK_BLOCK_BYTES = 4096;

    /** One thing that the node needs, and what was found. */
    public record Check(String name, boolean up, String detail) {}

    private final Probe storeProbe = new Probe("store", this::store, System::nanoTime);
    private final Probe brokerProbe = new Probe("broker", this::broker, System::nanoTime);
    private final Probe diskProbe = new Probe("disk", this::disk, System::nanoTime);
    private final Probe memoryProbe = new Probe("memory", new Heap()::check, System::nanoTime);

    /** It is run by a timer, and so has a result for as long as the timers fire. */
    private final Probe timersProbe = new Probe("timers", this::timers, System::nanoTime);

    /** Whether PostgreSQL takes a write from a new connection while it takes none through the pool. */
    private volatile boolean poolAtFault;

    private final Set<String> loggedDown = ConcurrentHashMap.newKeySet();

    @Resource
    private ManagedThreadFactory threads;

    private final Store store;
    private final Broker broker;
    private final Timers timers;
    private final Node node;

    @Inject
    Health(Store store, Broker broker, Timers timers, Node node) {
        this.timers = timers;
        this.store = store;
        this.broker = broker;
        this.node = node;
    }

    /** Starts the probes, and waits for their first results. */
    public void start() {
        List<Probe> probes = List.of(storeProbe, brokerProbe, diskProbe, memoryProbe);
        var first = new CountDownLatch(probes.size());
        probes.forEach(probe -> inBackground(() -> {
            probe.run();
            first.countDown();
            repeat(probe::run);
        }));
        try {
            if (!first.await(Probe.RESULT_LASTS.toSeconds(), TimeUnit.SECONDS)) {
                LOG.warning("The start goes on, although a health check has not answered.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        timersProbe.run();
        if (!store.embedded()) {
            inBackground(() -> repeat(this::checkPool));
        }
        node.diagnoseWith(this::damage);
    }

    private void inBackground(Runnable work) {
        threads.newThread(work).start();
    }

    private void repeat(Runnable work) {
        for (LockSupport.parkNanos(EVERY.toNanos()); !node.stopping(); LockSupport.parkNanos(EVERY.toNanos())) {
            work.run();
        }
    }

    /** To be called by a timer. Logs each check that has gone down or come back. */
    public void round() {
        timersProbe.run();
        for (Check check : checks()) {
            if (!check.up() && loggedDown.add(check.name())) {
                LOG.warning(failure(check));
            } else if (check.up() && loggedDown.remove(check.name())) {
                LOG.info("The health check " + check.name() + " passes again.");
            }
        }
    }

    /** The last results, so that it costs nothing to ask. */
    public List<Check> checks() {
        return Stream.of(storeProbe, brokerProbe, diskProbe, memoryProbe, timersProbe)
                .map(Probe::check)
                .toList();
    }

    public boolean ready() {
        return node.started() && checks().stream().allMatch(Check::up);
    }

    public boolean storeWorks() {
        return storeProbe.check().up();
    }

    /** A failure whose cause is in this process. A restart would not end a full disk or another server's outage. */
    public Optional<String> damage() {
        Check memory = memoryProbe.check();
        if (!memory.up()) {
            return Optional.of(failure(memory));
        }
        if (!diskProbe.check().up()) {
            return Optional.empty();
        }
        Check ofStore = storeProbe.check();
        if (!ofStore.up()) {
            return store.embedded() || poolAtFault ? Optional.of(failure(ofStore)) : Optional.empty();
        }
        Check ofBroker = brokerProbe.check();
        if (!ofBroker.up()) {
            return brokerIsEmbedded() ? Optional.of(failure(ofBroker)) : Optional.empty();
        }
        return Optional.of(timersProbe.check()).filter(check -> !check.up()).map(Health::failure);
    }

    private static String failure(Check check) {
        return "The health check " + check.name() + " fails: " + check.detail();
    }

    public long freeBytes() {
        return node.home().store().toFile().getUsableSpace();
    }

    private String store() throws SQLException {
        store.tryWrite();
        return store.embedded() ? "H2, in the home" : "PostgreSQL";
    }

    private void checkPool() {
        if (storeWorks()) {
            poolAtFault = false;
            return;
        }
        try {
            store.tryWriteWithoutPool();
            poolAtFault = true;
        } catch (SQLException e) {
            poolAtFault = false;
        }
    }

    private String broker() {
        try (JMSContext context = broker.open(broker.own())) {
            context.commit();
        }
        return brokerIsEmbedded() ? "Artemis, embedded" : "Artemis";
    }

    private String timers() throws IOException {
        timers.checkNoneDropped();
        return "They fire.";
    }

    private boolean brokerIsEmbedded() {
        return node.environment().get("BROKER_URL").isEmpty();
    }

    /** Free space does not show a quota, or a disk that is read-only or frozen. A write does. */
    private String disk() throws IOException {
        long free = freeBytes();
        String found = (free >> 20) + " MB free in the home";
        if (free < LEAST_FREE_BYTES) {
            throw new IOException("Only " + found + ".");
        }
        for (Path folder : List.of(node.home().store(), node.home().broker())) {
            Files.write(
                    folder.resolve("write-check"),
                    new byte[DISK_BLOCK_BYTES],
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.SYNC,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return found;
    }
}
