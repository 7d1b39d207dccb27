package io.filebus.trigger;

import io.filebus.connection.Site;
import io.filebus.fault.Faults;
import io.filebus.home.Node;
import io.filebus.incident.TriggerLog;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Recognition;
import io.filebus.project.Project;
import io.filebus.project.Trigger;
import io.filebus.run.Dispatcher;
import io.filebus.run.Memory;
import io.filebus.run.pickup.Pickup;
import io.filebus.run.pickup.Pickups;
import io.filebus.run.pickup.Sweeper;
import io.filebus.run.pickup.Turns;
import io.filebus.runtime.Chore;
import io.filebus.runtime.Timers;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Sweeps the folders of file triggers on a timer, and sooner when the file system tells of a change. */
@ApplicationScoped
public class FileTriggers {
    private static final int POLL_SECONDS = 1;

    private static final int SFTP_POLL_SECONDS = 10;

    /** A folder that is slow to list is swept for at most one part in so many of the time. */
    private static final int REST_FACTOR = 5;

    @Resource
    private ManagedExecutorService threads;

    @Inject
    private Timers timers;

    @Inject
    private Notifications notifications;

    @Inject
    private Site site;

    @Inject
    private Memory memory;

    @Inject
    private Sweeper sweeper;

    @Inject
    private Turns turns;

    @Inject
    private Dispatcher dispatcher;

    @Inject
    private TriggerLog log;

    Triggers.Active start(Armed<Trigger.File> armed) {
        var watch = new Watch(armed);
        int usual = site.account(watch.input.connection()).isPresent() ? SFTP_POLL_SECONDS : POLL_SECONDS;
        int seconds = Math.max(1, Objects.requireNonNullElse(armed.trigger().pollSeconds(), usual));
        timers.repeat(new Chore(armed.name(), Duration.ofSeconds(seconds), watch::sweepIfDue));
        return watch;
    }

    private final class Watch implements Triggers.Active {
        private final Armed<Trigger.File> armed;
        private final InputFile input;
        private final Flow flow;
        private final Semaphore sweeping = new Semaphore(1);
        private volatile boolean wanted;
        private volatile boolean stopped;
        private volatile long restUntil = System.nanoTime();

        Watch(Armed<Trigger.File> armed) {
            Project project = armed.project().document();
            String operator = armed.trigger().operator();
            this.armed = armed;
            this.input = operator == null
                    ? project.operatorsOf(InputFile.class).getFirst()
                    : Pickups.input(project, operator).orElseThrow();
            this.flow = Graph.of(project).flow(input.name());
        }

        @Override
        public void nudge() {
            if (!wanted && !Node.current().stopping()) {
                wanted = true;
                threads.execute(this::sweepWhileWanted);
            }
        }

        /** Timer threads are few, so a share that hangs must not keep one. */
        void sweepIfDue() {
            if (sweeping.availablePermits() > 0) {
                wanted = false;
                nudge();
            }
        }

        private void sweepWhileWanted() {
            while (wanted && !stopped && sweeping.tryAcquire()) {
                try {
                    LockSupport.parkNanos(restUntil - System.nanoTime());
                    wanted = false;
                    long start = System.nanoTime();
                    boolean started = sweepAndReport();
                    restUntil = System.nanoTime()
                            + (started
                                    ? 0
                                    : Math.min(
                                            (System.nanoTime() - start) * REST_FACTOR,
                                            Duration.ofSeconds(10).toNanos()));
                } finally {
                    sweeping.release();
                }
            }
        }

        private boolean sweepAndReport() {
            try {
                boolean found = !stopped && sweep();
                log.working(armed.project().name(), armed.key());
                return found;
            } catch (ConflictException e) {
                return false;
            } catch (IOException | RuntimeException e) {
                if (Faults.unexpected(e)) {
                    Logger.getLogger(FileTriggers.class.getName())
                            .log(Level.WARNING, "Cannot " + armed.name() + ".", e);
                }
                log.failing(armed.project().name(), armed.key(), "The folder cannot be swept: " + Faults.explain(e));
                return false;
            }
        }

        /** Whether it started a run. */
        private boolean sweep() throws IOException {
            Map<String, JsonValue> given = armed.parameters(Map.of());
            var pickup = new Pickup(armed.project().name(), input, memory.bind(armed.project(), given), site);
            if (!Boolean.FALSE.equals(armed.trigger().notifications())) {
                notifications.watch(pickup.folder().resolve(pickup.start()), this);
            }
            List<LedgerFile> next =
                    turns.next(pickup, flow, sweeper.sweep(pickup).ready(), Run.Cause.FILE);
            if (next.isEmpty() || stopped) {
                return false;
            }
            List<Long> subject = List.of();
            if (input.recognition() == Recognition.PARAMETER || input.recognition() == Recognition.TEMPLATE) {
                subject = List.of(next.getFirst().id());
                Path path = pickup.folder()
                        .resolve(Objects.requireNonNull(next.getFirst().location()));
                given.put(input.pathParameter(), Documents.JSON.createValue(path.toString()));
            }

            return dispatcher.startIf(
                    () -> turns.mayStart(armed.project(), next),
                    armed.project(),
                    armed.request(Run.Cause.FILE, subject),
                    given);
        }

        @Override
        public void stop() {
            stopped = true;
            timers.cancel(armed.name());
            notifications.forget(this);
        }
    }
}
