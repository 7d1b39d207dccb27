package io.filebus.fault;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Limits calls that have no limit of their own and cannot be interrupted, by making them on another thread. While a call
 * to a server hangs, others to it fail at once, so that an outage holds few threads.
 */
public final class TimeLimit {
    /** A call may hang for good though its server is back, so another is let through after a time, which doubles. */
    private record Outage(long since, long nextTry) {}

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

    private final Duration limit;
    private final Executor threads;
    private final LongSupplier nanos;
    private final Map<Object, Outage> outages = new ConcurrentHashMap<>();

    public TimeLimit(Duration limit, Executor threads, LongSupplier nanos) {
        this.limit = limit;
        this.threads = threads;
        this.nanos = nanos;
    }

    /**
     * Throws what the call throws, also a checked exception, which the caller must therefore declare.
     *
     * @param tooLate gets a result that comes after the limit
     */
    public <T> T call(Object server, Callable<T> call, Consumer<T> tooLate) throws TimeoutException {
        if (!mayCall(server)) {
            throw new TimeoutException();
        }
        long start = nanos.getAsLong();
        var result = new CompletableFuture<T>();
        threads.execute(() -> {
            try {
                result.complete(call.call());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
            outages.remove(server);
        });
        try {
            return result.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw ExceptionUtils.asRuntimeException(Objects.requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (TimeoutException e) {
            outages.compute(server, (same, known) -> known != null || result.isDone() ? known : outageSince(start));
        }
        var unused = result.thenAccept(tooLate);
        throw new TimeoutException();
    }

    private boolean mayCall(Object server) {
        Outage outage = outages.get(server);
        return outage == null
                || (nanos.getAsLong() - outage.nextTry() >= 0
                        && outages.replace(server, outage, outageSince(outage.since())));
    }

    private Outage outageSince(long since) {
        long now = nanos.getAsLong();
        return new Outage(since, now + Math.min(now - since, LONGEST_PAUSE.toNanos()));
    }
}
