package io.filebus.trigger;

import io.filebus.ledger.Saved;
import io.filebus.project.Project;
import io.filebus.project.Trigger;
import io.filebus.runtime.ProjectsChanged;
import io.filebus.runtime.RunEnded;
import io.filebus.store.Configuration;
import io.filebus.store.Configurations;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the triggers that are at work on this node in line with the enabled projects in the store. */
@ApplicationScoped
public class Triggers {
    /** A trigger at work. */
    interface Active {
        void stop();

        /** There may be something to do at once. */
        default void nudge() {}

        /** Its project has ended a run on this node. */
        default void runEnded() {}

        /** Whether it can stay at work when its project is saved with the trigger unchanged. */
        default boolean followsProject() {
            return false;
        }
    }

    private final Map<Armed<?>, Active> active = new ConcurrentHashMap<>();
    private long builtRevision = -1;

    @Resource
    private ManagedExecutorService threads;

    private final FileTriggers files;
    private final CronTriggers crons;
    private final QueueTriggers queues;
    private final PostgresTriggers notifications;
    private final Configurations configurations;

    @Inject
    Triggers(
            FileTriggers files,
            CronTriggers crons,
            QueueTriggers queues,
            PostgresTriggers notifications,
            Configurations configurations) {
        this.files = files;
        this.crons = crons;
        this.queues = queues;
        this.notifications = notifications;
        this.configurations = configurations;
    }

    /** Refreshes this node's configuration, and rebuilds the triggers if it has changed. */
    public synchronized void follow() {
        Configuration configuration = configurations.refresh();
        if (configuration.revision() != builtRevision) {
            rebuild(configuration.projects());
            builtRevision = configuration.revision();
            renewLeases();
        }
    }

    public void renewLeases() {
        files.renewLeases();
    }

    private void rebuild(List<Saved<Project>> all) {
        Map<String, Armed<?>> wanted = new LinkedHashMap<>();
        for (Saved<Project> project : all) {
            if (project.document().live()) {
                project.document().triggersByKey().forEach((key, trigger) -> {
                    var armed = new Armed<>(project, key, trigger);
                    wanted.put(armed.name(), armed);
                });
            }
        }
        active.entrySet().removeIf(entry -> {
            Armed<?> now = wanted.get(entry.getKey().name());
            boolean same = now != null && now.trigger().equals(entry.getKey().trigger());
            if (now != null
                    && same
                    && (entry.getValue().followsProject()
                            || now.project().version()
                                    == entry.getKey().project().version())) {
                wanted.remove(now.name());
                return false;
            }
            entry.getValue().stop();
            if (now == null) {
                crons.forget(entry.getKey());
            }
            return true;
        });
        wanted.values().forEach(armed -> active.put(armed, start(armed)));
    }

    private Active start(Armed<?> armed) {
        return switch (armed.trigger()) {
            case Trigger.File file -> files.start(new Armed<>(armed.project(), armed.key(), file));
            case Trigger.Cron cron -> crons.start(new Armed<>(armed.project(), armed.key(), cron));
            case Trigger.Queue queue -> queues.start(new Armed<>(armed.project(), armed.key(), queue));
            case Trigger.Postgres channel -> notifications.start(new Armed<>(armed.project(), armed.key(), channel));
        };
    }

    void onChange(@Observes(during = TransactionPhase.AFTER_SUCCESS) ProjectsChanged changed) {
        threads.execute(this::follow);
    }

    void onEnd(@Observes RunEnded ended) {

        active.forEach((armed, trigger) -> {
            if (armed.project().name().equals(ended.project())) {
                trigger.runEnded();
            }
        });
    }
}
