package io.filebus.server;

import io.filebus.home.Node;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Ends a process that stays broken, or whose stop hangs. That is as safe as a kill. Its threads are started beforehand
 * and wait for no lock, since the heap may be full and the log may hang.
 */
final class Watchdog {
    /** EX_SOFTWARE, which a service manager takes for a failure. */
    private static final int BROKEN = 70;

    private static final Logger LOG = Logger.getLogger(Watchdog.class.getName());
    private static final int BROKEN_SECONDS = Integer.getInteger("filebus.brokenSeconds", 60);
    private static final int STOP_SECONDS = 40;
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    /** A round counts for no more than this, so that a process which was suspended is not ended for that. */
    private static final long LONGEST_ROUND = 15 * SECOND;

    /** The rounds that may pass without a diagnosis. */
    private static final int MOST_MISSED = 2;

    private static final long LOG_MILLIS = 10_000;
    private static final int RESERVE_BYTES = 1 << 20;

    private final Node node;
    private final PrintWriter console;
    private final Thread writer =
            Thread.ofPlatform().name("filebus-exit").daemon().unstarted(this::tell);

    /** A string literal takes memory at its first use, so these are made now. */
    private final String outOfMemory;

    private final String stopHangs;

    /** Given up at the end, so that there is memory for the last line. */
    @SuppressWarnings("UnusedVariable")
    private byte @Nullable [] reserve = new byte[RESERVE_BYTES];

    private volatile @Nullable String diagnosis;

    /** Whether a diagnosis has been made since the watchdog last looked. */
    private volatile boolean diagnosed;

    private volatile boolean threadLost;
    private volatile @Nullable String reason;

    Watchdog(Node node, PrintWriter console) {
        this.node = node;
        this.console = console;
        this.outOfMemory = "It ran out of memory. Give it more with -Xmx in JAVA_OPTS.";
        this.stopHangs = "It did not stop within " + STOP_SECONDS + " s.";
    }

    void start() {
        Thread.setDefaultUncaughtExceptionHandler(this::uncaught);
        writer.start();
        Thread.ofPlatform().name("filebus-diagnosis").daemon().start(this::diagnose);
        Thread.ofPlatform().name("filebus-watchdog").daemon().start(this::watch);
    }

    /** Nothing starts such a thread again, and it may be one that the node cannot do without. */
    private void uncaught(Thread thread, Throwable fault) {
        if (fault instanceof OutOfMemoryError) {
            threadLost = true;
        }
        LOG.log(Level.SEVERE, "The thread " + thread.getName() + " has failed.", fault);
    }

    /** It allocates nothing, since in a full heap each allocation waits for a collection. */
    private void watch() {
        int missed = 0;
        long broken = 0;
        long stopping = 0;
        long last = System.nanoTime();
        while (true) {
            LockSupport.parkNanos(SECOND);
            missed = diagnosed ? 0 : missed + 1;
            diagnosed = false;
            String damage = missed > MOST_MISSED ? outOfMemory : diagnosis;
            long now = System.nanoTime();
            long passed = Math.min(now - last, LONGEST_ROUND);
            last = now;
            broken = damage == null ? 0 : broken + passed;
            stopping = node.stopping() ? stopping + passed : 0;
            if (stopping >= STOP_SECONDS * SECOND) {
                exit(stopHangs);
            } else if (threadLost) {
                exit(outOfMemory);
            } else if (damage != null && stopping == 0 && broken >= BROKEN_SECONDS * SECOND) {
                exit(damage);
            }
        }
    }

    /** It waits for nothing but memory. */
    private void diagnose() {
        while (true) {
            try {
                diagnosis = node.damage().orElse(null);
            } catch (OutOfMemoryError e) {
                diagnosis = outOfMemory;
            } catch (RuntimeException e) {
                LOG.log(Level.WARNING, "The node's health could not be checked.", e);
            }
            diagnosed = true;
            LockSupport.parkNanos(SECOND);
        }
    }

    private void exit(String why) {
        try {
            reserve = null;
            reason = why;
            LockSupport.unpark(writer);
            writer.join(LOG_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            Runtime.getRuntime().halt(BROKEN);
        }
    }

    private void tell() {
        while (reason == null) {
            LockSupport.park();
        }
        String line = "Filebus exits, because it cannot recover. Nothing that was committed is lost. ".concat(reason);
        console.println(line);
        console.flush();
        while (true) {
            try {
                LOG.severe(line);
                return;
            } catch (OutOfMemoryError e) {
                // Another thread has taken the reserve, and may soon fail and give it back.
                LockSupport.parkNanos(SECOND / 10);
            }
        }
    }
}
