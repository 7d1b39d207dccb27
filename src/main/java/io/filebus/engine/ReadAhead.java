package io.filebus.engine;

import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.function.ToLongFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Takes the items of a source on another thread, a few ahead of the taker as far as memory is spare, and otherwise each
 * when it is asked for. A fault comes out where the source met it.
 */
final class ReadAhead<T> implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 100;

    /**
     * @param items gives null after the last
     * @param bytes the memory that an item holds
     * @param nextBytes the memory that making the next item takes, where several sources work side by side
     * @param after runs on the source's thread when it is no longer used
     */
    record Source<T>(
            IOSupplier<@Nullable T> items, ToLongFunction<T> bytes, IOSupplier<Long> nextBytes, Closeable after) {}

    private record Next<T>(
            @Nullable T item, long bytes, @Nullable Throwable fault) {}

    private final Deque<Next<T>> queue = new ArrayDeque<>();
    private final Hold memory = Memory.hold();
    private final int ahead;
    private long queuedBytes;

    /** Of the item that the taker has, which it uses until it asks for the next. */
    private long takenBytes;

    private boolean asked;
    private boolean abandoned;

    ReadAhead(Source<T> source, int ahead, Executor threads) {
        this.ahead = ahead;
        Memory.shared(threads).execute(() -> {
            try (Closeable ignored = source.after()) {
                boolean more = true;
                while (more && awaitRoom(source.nextBytes().get())) {
                    more = produce(source);
                }
            } catch (IOException | InterruptedException | RuntimeException | Error e) {
                put(new Next<>(null, 0, e instanceof InterruptedException ? interrupted(e) : e));
            }
        });
    }

    private boolean produce(Source<T> source) throws IOException {
        T item = source.items().get();
        put(new Next<>(item, item == null ? 0 : source.bytes().applyAsLong(item), null));
        return item != null;
    }

    /** False if the taker has gone. */
    private synchronized boolean awaitRoom(long nextBytes) throws InterruptedException {
        while (!abandoned) {
            if (queue.size() <= ahead && memory.wish(queuedBytes + takenBytes + nextBytes)) {
                return true;
            }
            if (asked && queue.isEmpty()) {
                return memory.wish(0);
            }
            wait();
        }
        return false;
    }

    private synchronized void put(Next<T> next) {
        if (!abandoned) {
            queue.add(next);
            queuedBytes += next.bytes();
            notifyAll();
        }
    }

    /** The next item, or null after the last. {@code check} runs before and during the wait, and may throw to end it. */
    @Nullable
    T take(Runnable check) throws IOException {
        Next<T> next;
        do {
            check.run();
            next = poll();
        } while (next == null);
        if (next.fault() != null) {
            throw ExceptionUtils.asRuntimeException(next.fault());
        }
        return next.item();
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops, and checks outside the lock.
    private synchronized @Nullable Next<T> poll() throws IOException {
        takenBytes = 0;
        asked = true;
        notifyAll();
        try {
            if (queue.isEmpty()) {
                wait(PATIENCE_MILLIS);
            }
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
        Next<T> next = queue.poll();
        if (next != null) {
            asked = false;
            takenBytes = next.bytes();
            queuedBytes -= next.bytes();
            notifyAll();
        }
        return next;
    }

    private static IOException interrupted(Throwable cause) {
        Thread.currentThread().interrupt();
        return new IOException("interrupted", cause);
    }

    @Override
    public synchronized void close() {
        abandoned = true;
        queue.clear();
        memory.close();
        notifyAll();
    }
}
