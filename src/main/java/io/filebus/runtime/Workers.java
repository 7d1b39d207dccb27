package io.filebus.runtime;

import io.filebus.engine.Engine;
import io.filebus.home.Node;
import io.filebus.memory.Budget;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Gives each run a thread. A run that has become long makes room for another, so that short ones never wait behind it. */
@ApplicationScoped
public class Workers {
    private static final Logger LOG = Logger.getLogger(Workers.class.getName());
    private static final int MOST_NEW = 6;
    private static final int MOST = 18;
    private static final Duration NEW_FOR = Duration.ofSeconds(2);
    private static final int LOOK_MILLIS = 100;

    /** When each of the runs under way began, by {@link System#nanoTime}. */
    private final List<Long> starts = new ArrayList<>();

    @Resource
    private ManagedExecutorService threads;

    private final Engine engine;
    private final Budget budget;
    private final Node node;

    @Inject
    Workers(Engine engine, Budget budget, Node node) {
        this.budget = budget;
        this.engine = engine;
        this.node = node;
    }

    /** Starts on the run, and returns when there is room for the next. */
    synchronized void take(String project, long run) throws InterruptedException {
        Long start = System.nanoTime();
        threads.execute(() -> {
            try {
                node.unlessStopping(() -> engine.worker().work(project, run));
            } catch (RuntimeException e) {
                LOG.log(
                        Level.WARNING,
                        "Run " + run + " could not be worked on now. It is announced again if it is still open.",
                        e);
            } finally {
                ended(start);
            }
        });
        starts.add(start);
        while (!hasRoom() && !node.stopping()) {
            wait(LOOK_MILLIS);
        }
    }

    private synchronized void ended(Long start) {
        starts.remove(start);
        notifyAll();
    }

    /** A run that waits for memory holds nothing but its thread, and does not count. */
    private boolean hasRoom() {
        long now = System.nanoTime();
        return starts.size() - budget.waiting() < MOST
                && starts.stream()
                                .filter(start -> now - start < NEW_FOR.toNanos())
                                .count()
                        < MOST_NEW;
    }
}
