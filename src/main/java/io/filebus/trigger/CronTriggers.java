package io.filebus.trigger;

import io.filebus.engine.Engine;
import io.filebus.incident.TriggerLog;
import io.filebus.ledger.Run;
import io.filebus.project.InvalidException;
import io.filebus.project.Schedule;
import io.filebus.project.Trigger;
import io.filebus.runtime.Chore;
import io.filebus.runtime.Timers;
import io.filebus.store.ProjectStates;
import io.filebus.store.RunStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.ObjectUtils;

/** Fires schedules. Each firing is claimed in the store, so that it happens once among all nodes, and once after downtime. */
@ApplicationScoped
public class CronTriggers {
    private static final String LAST = "fired:";
    private static final Duration SOONEST = Duration.ofMillis(50);
    private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

    /** A firing that is this late counts as missed. */
    private static final Duration LATE = Duration.ofSeconds(15);

    /** A timer is set at most this far ahead, so that a clock that was changed is soon noticed. */
    private static final Duration LATEST = Duration.ofSeconds(30);

    private final ProjectStates states;
    private final RunStore runs;
    private final Timers timers;
    private final Engine engine;
    private final TriggerLog log;
    private final Clock clock;

    @Inject
    CronTriggers(ProjectStates states, RunStore runs, Timers timers, Engine engine, TriggerLog log, Clock clock) {
        this.states = states;
        this.runs = runs;
        this.timers = timers;
        this.engine = engine;
        this.log = log;
        this.clock = clock;
    }

    Triggers.Active start(Armed<Trigger.Cron> armed) {
        var stopped = new AtomicBoolean();
        String timer = armed.name() + ", version " + armed.project().version();
        arm(timer, Instant.EPOCH, SOONEST, armed, new Schedule(armed.trigger()), stopped);
        return () -> {
            stopped.set(true);
            timers.cancel(timer);
        };
    }

    /** A trigger that is turned off has nothing to catch up when it is turned on again. */
    void forget(Armed<?> armed) {
        states.remove(armed.project().name(), LAST + armed.key());
    }

    /** Until the time {@code due}, the timer only sets itself again and leaves the store alone. */
    private void arm(
            String timer,
            Instant due,
            Duration delay,
            Armed<Trigger.Cron> armed,
            Schedule schedule,
            AtomicBoolean stopped) {
        timers.once(new Chore(timer, delay, () -> {
            Instant next = due;
            Duration wait = RETRY_AFTER;
            try {
                if (!stopped.get() && !clock.instant().isBefore(due)) {
                    next = fire(armed, schedule);
                }
                wait = Duration.between(
                        clock.instant(), ObjectUtils.min(next, clock.instant().plus(LATEST)));
            } finally {
                if (!stopped.get()) {
                    arm(timer, next, ObjectUtils.max(SOONEST, wait), armed, schedule, stopped);
                }
            }
        }));
    }

    /** Starts a run if a firing is due, and returns the time of the next. */
    private Instant fire(Armed<Trigger.Cron> armed, Schedule schedule) {
        String project = armed.project().name();
        Instant now = clock.instant();
        Optional<Instant> last = lastFired(armed);
        Optional<Instant> due = last.flatMap(time -> dueAfter(time, schedule, now));
        if (last.isEmpty() || due.isPresent()) {
            Optional<Instant> missed = due.filter(time -> time.plus(LATE).isBefore(clock.instant()));
            try {
                boolean started = engine.queue()
                        .startIf(
                                () -> claim(armed, schedule, now, missed.isPresent()),
                                armed.project(),
                                armed.request(Run.Cause.CRON, List.of()),
                                armed.parameters(Map.of()));
                log.working(project, armed.key());
                if (started && missed.isPresent()) {
                    log.note(
                            project,
                            armed.key(),
                            "No run could be started at " + missed.get()
                                    + ", because Filebus or its store was down. One run now stands for all firings since then.");
                }
            } catch (InvalidException e) {
                states.put(project, LAST + armed.key(), now.toString());
                log.failing(project, armed.key(), "No run was started: " + e.getMessage());
            }
        }
        return schedule.after(now).orElse(Instant.MAX);
    }

    /** Empty if the trigger is new. */
    private Optional<Instant> lastFired(Armed<?> armed) {
        return states.get(armed.project().name(), LAST + armed.key()).map(Instant::parse);
    }

    private static Optional<Instant> dueAfter(Instant last, Schedule schedule, Instant now) {
        return schedule.after(last).filter(next -> !next.isAfter(now));
    }

    /**
     * With the project locked. A firing passes unused while the trigger's previous run is still open. One that was missed
     * does so only if that run has not begun, since the same outage may have kept it from ending.
     */
    private boolean claim(Armed<Trigger.Cron> armed, Schedule schedule, Instant now, boolean missed) {
        Optional<Instant> last = lastFired(armed);
        boolean due = last.flatMap(time -> dueAfter(time, schedule, now)).isPresent();
        if (last.isEmpty() || due) {
            states.put(armed.project().name(), LAST + armed.key(), now.toString());
        }
        return due
                && runs.open(armed.project().name()).stream()
                        .filter(armed::started)
                        .allMatch(run -> missed && run.epoch() > 0);
    }
}
