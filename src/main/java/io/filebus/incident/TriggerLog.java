package io.filebus.incident;

import io.filebus.fault.Faults;
import io.filebus.project.Documents;
import io.filebus.store.ProjectStates;
import io.filebus.store.ProjectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether each trigger is working, and its latest troubles. Only changes are written. While the store is away, they go only to the log. */
@ApplicationScoped
public class TriggerLog {
    private static final Logger LOG = Logger.getLogger(TriggerLog.class.getName());
    private static final String PREFIX = "trigger:";
    private static final int KEPT = 20;

    /** Something that happened to a trigger. */
    public record Entry(Instant at, String message) {}

    /** {@code trouble} is null while the trigger works. The entries are newest first. */
    public record Status(@Nullable String trouble, List<Entry> entries) {}

    private record Key(String project, String trigger) {
        @Override
        public String toString() {
            return "Trigger " + trigger + " of " + project;
        }
    }

    /** The troubles that the store could not take. Each is logged once. */
    private final Map<Key, String> unstored = new ConcurrentHashMap<>();

    /** The trouble that this node has last reported of each trigger; empty for one that works. */
    private final Map<Key, Optional<String>> reported = new ConcurrentHashMap<>();

    private final Store store;
    private final ProjectStore projects;
    private final ProjectStates states;
    private final ReviewSchedule reviews;

    @Inject
    TriggerLog(Store store, ProjectStore projects, ProjectStates states, ReviewSchedule reviews) {
        this.store = store;
        this.projects = projects;
        this.states = states;
        this.reviews = reviews;
    }

    /** Reads the store. That also corrects what this node remembers, if another node has written since. */
    public Status status(String project, String trigger) {
        Status status = states.get(project, PREFIX + trigger)
                .map(json -> Documents.readPlain(json, Status.class))
                .orElse(new Status(null, List.of()));
        reported.computeIfPresent(
                new Key(project, trigger),
                (key, trouble) -> trouble.equals(Optional.ofNullable(status.trouble())) ? trouble : null);
        return status;
    }

    /** Costs no query if it is what this node reported last. */
    public void working(String project, String trigger) {
        report(new Key(project, trigger), Optional.empty());
    }

    /** Costs no query if it is what this node reported last. */
    public void failing(String project, String trigger, String why) {
        report(new Key(project, trigger), Optional.of(why));
    }

    private void report(Key key, Optional<String> trouble) {
        if (trouble.equals(reported.get(key))) {
            return;
        }
        reported.remove(key);
        try {
            if (!trouble.equals(
                    Optional.ofNullable(status(key.project(), key.trigger()).trouble()))) {
                String message = trouble.orElse("Working again.");
                write(key.project(), key.trigger(), message, before -> trouble.orElse(null));
                LOG.info(key + ": " + message);
                reviews.request(key.project());
            }
            reported.put(key, trouble);
            unstored.remove(key);
        } catch (RuntimeException e) {
            trouble.filter(why -> !why.equals(unstored.put(key, why))).ifPresent(why -> LOG.warning(key + ": " + why));
        }
    }

    /** Something that went wrong once, such as a bad message, and does not stop the trigger. */
    public void note(String project, String trigger, String message) {
        var key = new Key(project, trigger);
        LOG.warning(key + ": " + message);
        try {
            write(project, trigger, message, Status::trouble);
        } catch (RuntimeException e) {
            LOG.warning(key + ": That is only in this log. " + Faults.explain(e));
        }
    }

    private void write(String project, String trigger, String message, Function<Status, @Nullable String> trouble) {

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
