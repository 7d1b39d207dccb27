package io.filebus.engine;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Takes the items of a source on another thread, a few ahead of the taker. A fault comes out where the source met it. */
final class ReadAhead<T> implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 100;

    private record Next<T>(@Nullable T item, @Nullable Throwable fault) {}

    private final BlockingQueue<Next<T>> queue;
    private volatile boolean abandoned;

    /** The source gives null after its last item. {@code after} runs on its thread when it is no longer used. */
    ReadAhead(IOSupplier<@Nullable T> source, Closeable after, int ahead, Executor threads) {
        queue = new ArrayBlockingQueue<>(ahead);
        threads.execute(() -> {
            try (after) {
                T item;
                do {
                    item = source.get();
                } while (put(new Next<>(item, null)) && item != null);
            } catch (IOException | RuntimeException | Error e) {
                put(new Next<>(null, e));
            }
        });
    }

    /** False if the taker has gone. */
    private boolean put(Next<T> next) {
        try {
            while (!abandoned) {
                if (queue.offer(next, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
                    return true;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    /** The next item, or null after the last. {@code check} runs before and during the wait, and may throw to end it. */
    @Nullable
    T take(Runnable check) throws IOException {
        try {
            while (true) {
                check.run();
                Next<T> next = queue.poll(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
                if (next != null && next.fault() != null) {
                    throw ExceptionUtils.asRuntimeException(next.fault());
                } else if (next != null) {
                    return next.item();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }

    @Override
    public void close() {
        abandoned = true;
        queue.clear();
    }
}
