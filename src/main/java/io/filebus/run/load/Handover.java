package io.filebus.run.load;

import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** A bounded queue from one thread to another, on which neither waits for ever once the other has gone. */
final class Handover<T> {
    private static final int PATIENCE_MILLIS = 100;

    private final BlockingQueue<Optional<T>> queue;
    private volatile boolean abandoned;

    Handover(int capacity) {
        queue = new ArrayBlockingQueue<>(capacity);
    }

    /** False if the taker has gone. */
    boolean put(T item) throws InterruptedException {
        return offer(Optional.of(item));
    }

    void end() throws InterruptedException {
        offer(Optional.empty());
    }

    private boolean offer(Optional<T> item) throws InterruptedException {
        while (!abandoned) {
            if (queue.offer(item, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
                return true;
            }
        }
        return false;
    }

    /** The next item, or empty after the last. {@code check} runs before and during the wait, and may throw to end it. */
    Optional<T> take(Runnable check) throws InterruptedException {
        while (true) {
            check.run();
            Optional<T> item = queue.poll(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            if (item != null) {
                return item;
            }
        }
    }

    void abandon() {
        abandoned = true;
        queue.clear();
    }
}
