package io.filebus.memory;

import org.apache.commons.lang3.function.FailableSupplier;

/**
 * What one piece of work has of the {@link Budget}. It needs the sum of its {@link Hold holds}, and room for its
 * largest step. What it has been given it keeps until it is emptied, so steady work does not ask again.
 */
public final class Share implements AutoCloseable {
    /** Each share has this much without asking, so that a small feed never waits. */
    static final long FREE = 6 << 20;

    private static final long FREE_SPARE = 2 << 20;
    private static final long STEP = 1 << 20;

    private final Budget budget;
    private boolean hasTurn;
    private boolean closed;

    /** Counts the emptyings, after which earlier holds no longer count. */
    private int round;

    private long held;
    private long largestStep;
    private long given;
    private long spare;
    private long spareGiven;
    private long enough;

    Share(Budget budget, boolean hasTurn) {
        this.budget = budget;
        this.hasTurn = hasTurn;
    }

    /** Runs work that draws on this share through {@link Memory}. */
    public <T, X extends Throwable> T call(FailableSupplier<T, X> work) throws X {
        return Memory.drawingOn(this, work);
    }

    synchronized int round() {
        return round;
    }

    synchronized void step(long bytes) {
        if (bytes > largestStep) {
            require(held + bytes);
            largestStep = bytes;
        }
    }

    synchronized void neverMoreThan(long bytes) {
        enough = Math.max(enough, bytes);
    }

    synchronized void hold(int since, long more) {
        if (more > 0) {
            require(held + more + largestStep);
        }
        held += since == round ? more : 0;
    }

    private void require(long need) {
        if (closed) {
            throw NoMemoryException.forNow();
        }
        if (need <= FREE + given) {
            return;
        }
        if (need > budget.turn()) {
            throw NoMemoryException.forGood(budget.turn(), Budget.heapFor(Math.max(need, enough)));
        }
        if (!hasTurn) {
            long more = Math.min(Math.ceilDiv(need, STEP) * STEP, budget.turn()) - FREE - given;
            if (!budget.take(more, false)) {
                throw NoMemoryException.forNow();
            }
            given += more;
        }
    }

    /** Spare memory goes back as soon as it is unused, if other work waits. */
    synchronized boolean holdSpare(int since, long more) {
        if (since != round) {
            return more <= 0;
        }
        long wanted = Math.ceilDiv(Math.max(0, spare + more - FREE_SPARE), STEP) * STEP;
        if (wanted > spareGiven) {
            if (closed || !budget.take(wanted - spareGiven, true)) {
                return false;
            }
            spareGiven = wanted;
        } else if (wanted < spareGiven && budget.contended()) {
            budget.giveBack(spareGiven - wanted, false);
            spareGiven = wanted;
        }
        spare += more;
        return true;
    }

    /** Gives back all that it has, the turn too. It can then grow again. */
    public synchronized void empty() {
        if (hasTurn || given + spareGiven > 0) {
            budget.giveBack(given + spareGiven, hasTurn);
        }
        round++;
        hasTurn = false;
        held = 0;
        largestStep = 0;
        given = 0;
        spare = 0;
        spareGiven = 0;
        enough = 0;
    }

    @Override
    public synchronized void close() {
        empty();
        closed = true;
    }
}
