package io.filebus.runtime;

import io.filebus.project.Documents;
import io.filebus.store.ProjectStates;
import io.filebus.store.ProjectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether each trigger is working, and its latest troubles. Only changes are written. */
@ApplicationScoped
public class TriggerLog {
    private static final Logger LOG = Logger.getLogger(TriggerLog.class.getName());
    private static final String PREFIX = "trigger:";
    private static final int KEPT = 20;

    /** Something that happened to a trigger. */
    public record Entry(Instant at, String message) {}

    /** {@code trouble} is null while the trigger works. The entries are newest first. */
    public record Status(@Nullable String trouble, List<Entry> entries) {}

    @Inject
    private Store store;

    @Inject
    private ProjectStore projects;

    @Inject
    private ProjectStates states;

    public Status status(String project, String trigger) {
        return states.get(project, PREFIX + trigger)
                .map(json -> Documents.readPlain(json, Status.class))
                .orElse(new Status(null, List.of()));
    }

    public void working(String project, String trigger) {
        if (status(project, trigger).trouble() != null) {
            write(project, trigger, "Working again.", before -> null);
        }
    }

    public void failing(String project, String trigger, String why) {
        if (!why.equals(status(project, trigger).trouble())) {
            write(project, trigger, why, before -> why);
        }
    }

    /** Something that went wrong once, such as a bad message, and does not stop the trigger. */
    public void note(String project, String trigger, String message) {
        write(project, trigger, message, Status::trouble);
    }

    private void write(String project, String trigger, String message, Function<Status, @Nullable String> trouble) {
        LOG.info("Trigger " + trigger + " of " + project + ": " + message);
        store.inTransaction(() -> {
            projects.lock(project);
            Status before = status(project, trigger);
            List<Entry> entries = Stream.concat(Stream.of(new Entry(store.now(), message)), before.entries().stream())
                    .limit(KEPT)
                    .toList();
            states.put(project, PREFIX + trigger, Documents.writePlain(new Status(trouble.apply(before), entries)));
        });
    }
}
