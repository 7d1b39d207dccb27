package io.filebus.service;

import io.filebus.home.Node;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.Run;
import io.filebus.runtime.RunEnded;
import io.filebus.store.RunStore;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** The callers who wait for runs to end. However many they are, they share one thread and one query. */
@ApplicationScoped
class RunWaits {
    /** How often it looks, since a run may end on another node. */
    private static final Duration LOOK_EVERY = Duration.ofMillis(400);

    /** How long a caller waits for a run that is itself waiting for a database or a broker to come back. */
    private static final Duration LONGEST_STALL = Duration.ofSeconds(90);

    private static final class Wait {
        final long run;
        final RunView atStart;
        final BooleanSupplier gone;
        final CompletableFuture<Optional<RunReport>> answer = new CompletableFuture<>();
        Instant lastWell;

        Wait(RunView run, BooleanSupplier gone, Instant now) {
            this.run = run.id();
            this.atStart = run;
            this.gone = gone;
            this.lastWell = now;
        }
    }

    private final Set<Wait> waits = ConcurrentHashMap.newKeySet();
    private final Semaphore news = new Semaphore(0);
    private boolean started;

    @Resource
    private ManagedThreadFactory threads;

    @Inject
    private Node node;

    @Inject
    private Clock clock;

    @Inject
    private RunStore runs;

    @Inject
    private RunReports reports;

    synchronized CompletableFuture<Optional<RunReport>> add(RunView run, BooleanSupplier gone) {
        var wait = new Wait(run, gone, clock.instant());
        waits.add(wait);
        // The run may have ended a moment ago.
        news.release();
        if (!started) {
            threads.newThread(this::serve).start();
            started = true;
        }
        return wait.answer;
    }

    void onEnd(@Observes RunEnded ended) {
        if (waits.stream().anyMatch(wait -> wait.run == ended.run())) {
            news.release();
        }
    }

    private void serve() {
        try {
            while (!node.stopping() || !waits.isEmpty()) {
                if (news.tryAcquire(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS)) {
                    news.drainPermits();
                }
                look();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void look() {
        for (Wait wait : waits) {
            if (wait.gone.getAsBoolean()) {
                answer(wait, Optional.empty());
            }
        }
        List<Wait> present = List.copyOf(waits);
        if (present.isEmpty()) {
            return;
        }
        try {
            Map<Long, Run> open = runs.open().stream().collect(Collectors.toMap(Run::id, run -> run));
            Map<Long, RunReport> made = new HashMap<>();
            for (Wait wait : present) {
                Run run = open.get(wait.run);
                if (run != null && run.error() == null) {
                    wait.lastWell = clock.instant();
                }
                if (run == null || givesUp(wait)) {
                    report(wait, made);
                }
            }
        } catch (RuntimeException e) {
            present.forEach(this::keepOrGiveUp);
        }
    }

    private void report(Wait wait, Map<Long, RunReport> made) {
        try {
            answer(wait, Optional.of(made.computeIfAbsent(wait.run, reports::of)));
        } catch (NotFoundException e) {
            waits.remove(wait);
            wait.answer.completeExceptionally(e);
        } catch (RuntimeException e) {
            keepOrGiveUp(wait);
        }
    }

    /** The store has failed. An error would make the caller start the run again. */
    private void keepOrGiveUp(Wait wait) {
        if (givesUp(wait)) {
            answer(wait, Optional.of(RunReport.withoutStore(wait.atStart)));
        }
    }

    private boolean givesUp(Wait wait) {
        return node.stopping() || wait.lastWell.plus(LONGEST_STALL).isBefore(clock.instant());
    }

    private void answer(Wait wait, Optional<RunReport> report) {
        waits.remove(wait);
        wait.answer.complete(report);
    }
}
