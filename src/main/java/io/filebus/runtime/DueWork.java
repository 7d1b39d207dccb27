package io.filebus.runtime;

import io.filebus.engine.Engine;
import io.filebus.fault.BackgroundTask;
import io.filebus.home.Node;
import io.filebus.incident.ReviewSchedule;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Feed;
import io.filebus.ledger.LedgerFile;
import io.filebus.project.InvalidException;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;
import java.util.logging.Logger;

/** Finds all work that is due with one look at the store. A share that hangs holds up only its own kind of work. */
@ApplicationScoped
public class DueWork {
    private static final Logger LOG = Logger.getLogger(DueWork.class.getName());

    @Resource
    private ManagedExecutorService threads;

    private final Engine engine;
    private final ReviewSchedule reviews;
    private final BackgroundTask retries;
    private final BackgroundTask afterReads;
    private volatile Engine.Due due = new Engine.Due(List.of(), List.of(), List.of());

    @Inject
    DueWork(Engine engine, ReviewSchedule reviews, Node node) {
        this.engine = engine;
        this.reviews = reviews;
        this.retries = new BackgroundTask("retry files", node, this::retry);
        this.afterReads = new BackgroundTask("do after-read actions", node, this::archive);
    }

    public void round() {
        due = engine.due();
        if (!due.retries().isEmpty()) {
            retries.start(threads);
        }
        if (!due.afterReads().isEmpty()) {
            afterReads.start(threads);
        }
        engine.queue().wakeOverdue(due.open());
    }

    private void retry() {
        Engine.Due now = due;
        for (Feed feed : now.retries()) {
            try {
                if (now.open().stream().noneMatch(run -> run.project().equals(feed.project()))) {
                    engine.scheduler().retry(feed);
                }
            } catch (ConflictException | InvalidException e) {
                LOG.fine(() -> "No file of " + feed.project() + " is tried again now: " + e.getMessage());
            }
        }
    }

    private void archive() {
        List<LedgerFile> files = due.afterReads();
        engine.archiver().performDue(files);
        files.stream().map(LedgerFile::project).distinct().forEach(reviews::request);
    }
}
