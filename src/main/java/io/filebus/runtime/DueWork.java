package io.filebus.runtime;

import io.filebus.engine.Engine;
import io.filebus.fault.BackgroundTasks;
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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/** Finds all work that is due with one look at the store.  */
@ApplicationScoped
public class DueWork {
    private static final Logger LOG = Logger.getLogger(DueWork.class.getName());

    @Resource
    private ManagedExecutorService threads;

    private final Engine engine;
    private final ReviewSchedule reviews;
    private final BackgroundTasks retries;
    private final BackgroundTasks afterReads;
    private final BackgroundTasks archives;
    private volatile Engine.Due due = new Engine.Due(List.of(), List.of(), List.of());

    @Inject
    DueWork(Engine engine, ReviewSchedule reviews, Node node) {
        this.engine = engine;
        this.reviews = reviews;
        this.retries = new BackgroundTasks("retry the files", node, this::retry);
        this.afterReads = new BackgroundTasks("do the after-read actions", node, this::archive);
        this.archives = new BackgroundTasks("watch the archived files", node, engine.archiveWatch()::look);
    }

    public void round() {
        Engine.Due now = engine.due();
        due = now;
        Set<String> toRetry = now.retries().stream().map(Feed::project).collect(Collectors.toCollection(HashSet::new));
        now.open().forEach(run -> toRetry.remove(run.project()));
        retries.start(toRetry, threads);
        afterReads.start(now.afterReads().stream().map(LedgerFile::project).collect(Collectors.toSet()), threads);
        engine.queue().wakeOverdue(now.open());
    }

    public void watchArchives() {
        archives.start(engine.archiveWatch().findDue(), threads);
    }

    private void retry(String project) {
        for (Feed feed : due.retries()) {
            try {
                if (feed.project().equals(project)) {
                    engine.scheduler().retry(feed);
                }
            } catch (ConflictException | InvalidException e) {
                LOG.fine(() -> "No file of " + project + " is tried again now: " + e.getMessage());
            }
        }
    }

    private void archive(String project) {
        engine.archiver()
                .performDue(due.afterReads().stream()
                        .filter(file -> file.project().equals(project))
                        .toList());
        reviews.request(project);
    }
}
