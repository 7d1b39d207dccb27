package io.filebus.trigger;

import io.filebus.connection.Site;
import io.filebus.engine.Engine;
import io.filebus.fault.Faults;
import io.filebus.home.Node;
import io.filebus.incident.TriggerLog;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Feed;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.project.Trigger;
import io.filebus.runtime.Chore;
import io.filebus.runtime.Timers;
import io.filebus.store.ScanLeases;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Scans the folders of file triggers on a timer, and sooner when the file system tells of a change. */
@ApplicationScoped
public class FileTriggers {
    public static final Duration RENEW_EVERY = Duration.ofSeconds(5);

    private static final Logger LOG = Logger.getLogger(FileTriggers.class.getName());
    private static final Duration LEASE = RENEW_EVERY.multipliedBy(3);
    private static final int POLL_SECONDS = 1;
    private static final int SFTP_POLL_SECONDS = 10;

    /** A folder that is slow to list is scanned for at most one part in so many of the time. */
    private static final int REST_FACTOR = 5;

    private static final Duration LONGEST_REST = Duration.ofSeconds(10);

    private static final Duration LONGEST_SCAN = Duration.ofSeconds(30);

    /** Kept parameters are read again after a run of this node, and otherwise this often. */
    private static final Duration KEPT_VALUES_LAST = Duration.ofSeconds(30);

    private final Set<FolderWatch> watches = ConcurrentHashMap.newKeySet();
    private volatile Set<String> held = Set.of();

    @Resource
    private ManagedExecutorService threads;

    private final Timers timers;
    private final Notifications notifications;
    private final Site site;
    private final Engine engine;
    private final ScanLeases leases;
    private final TriggerLog log;
    private final Node node;
    private final Clock clock;

    @Inject
    FileTriggers(
            Timers timers,
            Notifications notifications,
            Site site,
            Engine engine,
            ScanLeases leases,
            TriggerLog log,
            Node node,
            Clock clock) {
        this.timers = timers;
        this.notifications = notifications;
        this.site = site;
        this.engine = engine;
        this.leases = leases;
        this.log = log;
        this.node = node;
        this.clock = clock;
    }

    Triggers.Active start(Armed<Trigger.File> armed) {
        var watch = new FolderWatch(armed);
        int usual = site.account(watch.input.connection()).isPresent() ? SFTP_POLL_SECONDS : POLL_SECONDS;
        int seconds = Math.max(1, Objects.requireNonNullElse(armed.trigger().pollSeconds(), usual));
        watches.add(watch);
        timers.repeat(new Chore(armed.name(), Duration.ofSeconds(seconds), watch::scanIfDue));
        return watch;
    }

    /** Among several nodes, each folder is scanned by the one that holds its lease. */
    synchronized void renewLeases() {
        if (node.hasEmbeddedStore() || watches.isEmpty()) {
            return;
        }
        Instant now = clock.instant();
        Set<String> before = held;
        held = leases.renew(node.id(), names(watch -> true), names(watch -> watch.failing), now, now.plus(LEASE));
        for (FolderWatch watch : watches) {
            if (held.contains(watch.armed.name()) && !before.contains(watch.armed.name())) {
                // What this node remembers may be older than what the last holder has written.
                log.status(watch.armed.project().name(), watch.armed.key());
                engine.scanner().expire(new Feed(watch.armed.project().name(), watch.input.name()));
                watch.nudge();
            }
        }
    }

    private Set<String> names(Predicate<FolderWatch> which) {
        return watches.stream().filter(which).map(watch -> watch.armed.name()).collect(Collectors.toSet());
    }

    private final class FolderWatch implements Triggers.Active {
        private final Armed<Trigger.File> armed;
        private final InputFile input;
        private final Semaphore scanning = new Semaphore(1);
        private volatile boolean wanted;
        private volatile boolean stopped;
        private volatile boolean failing;
        private volatile long restUntil = System.nanoTime();
        private volatile Instant valuesUntil = Instant.MIN;
        private @Nullable Parameters values;

        FolderWatch(Armed<Trigger.File> armed) {
            Project project = armed.project().document();
            String operator = armed.trigger().operator();
            this.armed = armed;
            this.input = operator == null
                    ? project.operatorsOf(InputFile.class).getFirst()
                    : Pickups.input(project, operator).orElseThrow();
        }

        @Override
        public void nudge() {
            if (!wanted && !node.stopping() && (node.hasEmbeddedStore() || held.contains(armed.name()))) {
                wanted = true;
                threads.execute(this::scanWhileWanted);
            }
        }

        @Override
        public void runEnded() {
            valuesUntil = Instant.MIN;
            nudge();
        }

        /** Timer threads are few, so a share that hangs must not keep one. */
        void scanIfDue() {
            if (scanning.availablePermits() > 0) {
                wanted = false;
                nudge();
            } else if (!failing && System.nanoTime() - restUntil > LONGEST_SCAN.toNanos()) {
                failing = true;
                threads.execute(() -> log.failing(
                        armed.project().name(),
                        armed.key(),
                        "The folder has not answered for " + LONGEST_SCAN.toSeconds() + " s."));
            }
        }

        private void scanWhileWanted() {
            while (wanted && !stopped && scanning.tryAcquire()) {
                try {
                    restUntil = Math.max(restUntil, System.nanoTime());
                    LockSupport.parkNanos(restUntil - System.nanoTime());
                    wanted = false;
                    long start = System.nanoTime();
                    boolean started = !stopped && scanAndReport();
                    long rest = Math.min((System.nanoTime() - start) * REST_FACTOR, LONGEST_REST.toNanos());
                    restUntil = System.nanoTime() + (started ? 0 : rest);
                } finally {
                    scanning.release();
                }
            }
        }

        /** Whether it started a run. */
        private boolean scanAndReport() {
            try {
                boolean started = scan();
                failing = false;
                log.working(armed.project().name(), armed.key());
                return started;
            } catch (ConflictException e) {
                return false;
            } catch (IOException | RuntimeException e) {
                if (Faults.unexpected(e)) {
                    LOG.log(Level.WARNING, "Cannot " + armed.name() + ".", e);
                }
                failing = true;
                log.failing(armed.project().name(), armed.key(), "The folder cannot be scanned: " + Faults.explain(e));
                return false;
            }
        }

        private boolean scan() throws IOException {
            Map<String, JsonValue> given = armed.parameters(Map.of());
            if (values == null || clock.instant().isAfter(valuesUntil)) {
                valuesUntil = clock.instant().plus(KEPT_VALUES_LAST);
                values = engine.memory().bind(armed.project(), given);
            }
            Pickup pickup = engine.pickups().of(armed.project().name(), input, values);
            if (!Boolean.FALSE.equals(armed.trigger().notifications())) {
                notifications.watch(pickup.folder().resolve(pickup.start()), this);
            }
            return engine.scheduler().scan(armed.project(), pickup, armed.key(), given);
        }

        @Override
        public void stop() {
            stopped = true;
            watches.remove(this);
            timers.cancel(armed.name());
            notifications.forget(this);
        }
    }
}
