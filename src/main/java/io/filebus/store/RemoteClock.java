package io.filebus.store;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.logging.Logger;

/**
 * The time of a clock that is costly to read. It is measured in the constructor, and then twice a minute in the
 * background; in between it advances by the monotonic timer. Reading it never waits or fails. Safe for any thread.
 */
final class RemoteClock implements InstantSource {
    private static final Duration MEASURE_EVERY = Duration.ofSeconds(30);
    private static final Duration RETRY_AFTER = Duration.ofSeconds(1);
    private static final Duration PRECISE = Duration.ofMillis(20);
    private static final int MOST_TRIES = 3;

    /** The monotonic timer stands still while a machine is suspended. The local clock then gets this far ahead of it. */
    private static final Duration JUMP = Duration.ofSeconds(1);

    /** The remote and the local time at one value of the timer. The remote one may be off by {@code error}. */
    private record Measurement(Instant remote, Instant local, long nanos, Duration error) {
        Instant remoteAt(long later) {
            return remote.plusNanos(later - nanos);
        }
    }

    private final InstantSource remote;
    private final LongSupplier timer;
    private final InstantSource local;
    private final Executor background;
    private final AtomicLong triedAt;
    private volatile Measurement last;

    RemoteClock(InstantSource remote, LongSupplier timer, InstantSource local, Executor background) {
        this.remote = remote;
        this.timer = timer;
        this.local = local;
        this.background = background;
        this.last = measure();
        this.triedAt = new AtomicLong(last.nanos());
    }

    @Override
    public Instant instant() {
        Measurement known = last;
        long nanos = timer.getAsLong();
        long tried = triedAt.get();
        if (nanos - tried >= RETRY_AFTER.toNanos() && isOld(known, nanos) && triedAt.compareAndSet(tried, nanos)) {
            quietly(() -> background.execute(() -> quietly(this::correct)));
        }
        return known.remoteAt(nanos).truncatedTo(ChronoUnit.MICROS);
    }

    private boolean isOld(Measurement known, long nanos) {
        Duration age = Duration.ofNanos(nanos - known.nanos());
        Duration jump = Duration.between(known.local().plus(age), local.instant());
        return age.compareTo(MEASURE_EVERY) >= 0 || jump.abs().compareTo(JUMP) > 0;
    }

    /** The time steps only if the measurement shows that it is wrong, so a slow answer does not move it. */
    private void correct() {
        Measurement fresh = measure();
        Instant expected = last.remoteAt(fresh.nanos());
        boolean right = Duration.between(expected, fresh.remote()).abs().compareTo(fresh.error()) <= 0;
        last = right ? new Measurement(expected, fresh.local(), fresh.nanos(), fresh.error()) : fresh;
    }

    private Measurement measure() {
        Measurement best = measureOnce();
        for (int tries = 1; tries < MOST_TRIES && best.error().compareTo(PRECISE) > 0; tries++) {
            Measurement next = measureOnce();
            best = next.error().compareTo(best.error()) < 0 ? next : best;
        }
        return best;
    }

    private Measurement measureOnce() {
        long asked = timer.getAsLong();
        Instant time = remote.instant();
        long answered = timer.getAsLong();
        Duration error = Duration.ofNanos((answered - asked) / 2);
        return new Measurement(time.plus(error), local.instant(), answered, error);
    }

    /** The health check reports a store that is away. */
    private static void quietly(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            Logger.getLogger(RemoteClock.class.getName()).fine(() -> "Cannot read the store's clock: " + e);
        }
    }
}
