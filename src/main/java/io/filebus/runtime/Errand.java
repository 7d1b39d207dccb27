package io.filebus.runtime;

import io.filebus.home.Node;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Work that a timer starts but does not wait for. It never overlaps itself. */
public final class Errand {
    private static final Logger LOG = Logger.getLogger(Errand.class.getName());

    private final String name;
    private final Runnable work;
    private final Semaphore turn = new Semaphore(1);
    private boolean failing;

    public Errand(String name, Runnable work) {
        this.name = name;
        this.work = work;
    }

    public void start(Executor threads) {
        if (turn.availablePermits() > 0) {
            threads.execute(this::run);
        }
    }

    private void run() {
        if (!turn.tryAcquire()) {
            return;
        }
        try {
            work.run();
            failing = false;
        } catch (RuntimeException e) {
            // One outage is logged once.
            if (!failing && !Node.current().stopping()) {
                LOG.log(Level.WARNING, "Cannot " + name + " at present.", e);
            }
            failing = true;
        } finally {
            turn.release();
        }
    }
}
