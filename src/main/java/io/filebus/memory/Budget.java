package io.filebus.memory;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;

/**
 * The heap that a node's loads and previews may fill, in bytes. Each has a {@link Share}, which grows while there is room.
 *
 * <p>No work waits while it holds anything, so none can block another for ever. Work that finds no room is stopped by
 * a {@link NoMemoryException}, gives up its memory and its transactions, and starts again when it has the turn: the
 * most that one share can have, given to one at a time in the order of asking. The rest stays open to all others.
 */
public final class Budget {
    private static final long MB = 1 << 20;

    /** For the server itself, the embedded store and broker, and what each share has without asking. */
    private static final long RESERVED = 160 * MB;

    /** The collector needs room in step with the heap. */
    private static final double MOST_OF_HEAP = 0.7;

    private static final long LEAST = 24 * MB;
    private static final double TURN_OF_BUDGET = 5.0 / 6;

    /** Some collectors keep a part of {@code -Xmx} empty. */
    private static final double USABLE_OF_HEAP = 0.96;

    private static final long HEAP_STEP = 64 * MB;
    private static final int CHECK_MILLIS = 100;

    /** More callers than this would take the threads that answer all others. */
    private static final int MOST_WAITING_CALLS = 8;

    private static final Duration LONGEST_CALL_WAIT = Duration.ofMinutes(2);

    private final long total;
    private final long turn;
    private final Deque<Object> waiting = new ArrayDeque<>();
    private final Semaphore waitingCalls = new Semaphore(MOST_WAITING_CALLS);
    private boolean turnTaken;

    /** Without the turn. */
    private long given;

    private volatile boolean contended;

    public Budget(long total) {
        this.total = total;
        this.turn = (long) (total * TURN_OF_BUDGET);
    }

    public static Budget ofHeap(long heap) {
        return new Budget(Math.max(LEAST, Math.min(heap - RESERVED, (long) (heap * MOST_OF_HEAP))));
    }

    /** The {@code -Xmx} under which one share can have so many bytes. */
    static long heapFor(long need) {
        double budget = need / TURN_OF_BUDGET;
        long heap = (long) (Math.max(budget + RESERVED, budget / MOST_OF_HEAP) / USABLE_OF_HEAP);
        return Math.ceilDiv(heap, HEAP_STEP) * HEAP_STEP;
    }

    /** A share that starts empty. It never waits. */
    public Share open() {
        return new Share(this, false);
    }

    /** A share that has the turn. {@code check} runs before and during the wait, and may throw to end it. */
    public Share awaitTurn(Runnable check) {
        var ticket = new Object();
        change(() -> waiting.add(ticket));
        try {
            do {
                check.run();
            } while (!takeTurn(ticket));
            return new Share(this, true);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("The wait for memory was interrupted.");
        } finally {
            change(() -> waiting.remove(ticket));
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops, and checks outside the lock.
    private synchronized boolean takeTurn(Object ticket) throws InterruptedException {
        if (turnTaken || !ticket.equals(waiting.peek()) || given > total - turn) {
            wait(CHECK_MILLIS);
            return false;
        }
        turnTaken = true;
        return true;
    }

    /** Runs work that changes nothing, and so can start again in its turn, unless too many calls wait already or the wait is long. */
    public <T> T call(IOSupplier<T> work) throws IOException {
        try (Share share = open()) {
            return share.call(work::get);
        } catch (NoMemoryException e) {
            e.throwIfFinal();
            if (!waitingCalls.tryAcquire()) {
                throw e;
            }
        }
        long start = System.nanoTime();
        try (Share share = awaitTurn(() -> {
            if (System.nanoTime() - start > LONGEST_CALL_WAIT.toNanos()) {
                throw NoMemoryException.forNow();
            }
        })) {
            return share.call(work::get);
        } finally {
            waitingCalls.release();
        }
    }

    /** As {@link #call}, and keeps the memory while the result is used. The use runs once, and draws no more. */
    public <T> void use(IOSupplier<T> work, IOConsumer<T> use) throws IOException {
        call(() -> {
            T result = work.get();
            return Memory.drawingOn(null, () -> {
                use.accept(result);
                return true;
            });
        });
    }

    public long total() {
        return total;
    }

    /** The bytes that shares have been given. The turn counts in full. */
    public synchronized long used() {
        return given + (turnTaken ? turn : 0);
    }

    /** How many wait for the turn. */
    public synchronized int waiting() {
        return waiting.size();
    }

    long turn() {
        return turn;
    }

    /** Whether some work has the turn or waits for it. */
    boolean contended() {
        return contended;
    }

    /** Memory that only makes work faster comes from the first third of what is open, and never keeps the turn from being given. */
    synchronized boolean take(long bytes, boolean spare) {
        // Shares that grow side by side fill all they are given, which the one with the turn seldom does.
        long open = contended ? total - turn : turn;
        if (given + bytes > (spare ? Math.min(open / 3, total - turn) : open)) {
            return false;
        }
        given += bytes;
        return true;
    }

    void giveBack(long bytes, boolean endsTurn) {
        change(() -> {
            given -= bytes;
            turnTaken &= !endsTurn;
        });
    }

    private synchronized void change(Runnable change) {
        change.run();
        contended = turnTaken || !waiting.isEmpty();
        notifyAll();
    }
}
