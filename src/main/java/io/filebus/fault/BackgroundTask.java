package io.filebus.fault;

import io.filebus.home.Node;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Work that a timer starts but does not wait for. It never overlaps itself. */
public final class BackgroundTask {
    private static final Logger LOG = Logger.getLogger(BackgroundTask.class.getName());

    private final String name;
    private final Node node;
    private final Runnable work;
    private final Semaphore turn = new Semaphore(1);
    private boolean failing;

    public BackgroundTask(String name, Node node, Runnable work) {
        this.node = node;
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
            if (!failing && !node.stopping()) {
                LOG.log(Level.WARNING, "Cannot " + name + " at present.", e);
            }
            failing = true;
        } finally {
            turn.release();
        }
    }
}
