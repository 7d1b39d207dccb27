package io.filebus.incident;

import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.project.Project;
import io.filebus.store.Incident.Trouble;
import io.filebus.store.ProjectStates;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One look at a project: the troubles that it finds, and what it would have the project remember. It writes nothing. */
final class Look {
    /** What the names of these entries in the project's state begin with. */
    static final String PREFIX = "watch:";

    private final Saved<Project> project;
    private final Instant now;
    private final Map<String, String> remembered;
    private final Map<String, String> kept = new HashMap<>();
    private final List<Trouble> troubles = new ArrayList<>();
    private boolean deadlineMissed;
    private Instant nextReview = Instant.MAX;

    Look(Saved<Project> project, Instant now, ProjectStates states) {
        this.project = project;
        this.now = now;
        this.remembered = states.under(project.name(), PREFIX);
    }

    String name() {
        return project.name();
    }

    Project project() {
        return project.document();
    }

    Instant now() {
        return now;
    }

    <T> Optional<T> recall(String key, Class<T> type) {
        return Optional.ofNullable(remembered.get(key)).map(json -> Documents.readPlain(json, type));
    }

    /** What is not kept is forgotten. */
    void keep(String key, Object value) {
        kept.put(key, Documents.writePlain(value));
    }

    <T> Optional<T> kept(String key, Class<T> type) {
        return Optional.ofNullable(kept.get(key)).map(json -> Documents.readPlain(json, type));
    }

    boolean hasNews() {
        return !kept.equals(remembered);
    }

    /** Writes what was kept. The caller has locked the project. */
    void save(ProjectStates states) {
        remembered.keySet().stream()
                .filter(key -> !kept.containsKey(key))
                .forEach(key -> states.remove(name(), PREFIX + key));
        kept.forEach((key, json) -> states.put(name(), PREFIX + key, json));
    }

    void add(Trouble trouble) {
        troubles.add(trouble);
    }

    List<Trouble> troubles() {
        return troubles;
    }

    /** Notes a time at which the project must be reviewed even if nothing happens to it. */
    void reviewAt(Instant time) {
        nextReview = time.isBefore(nextReview) ? time : nextReview;
    }

    Instant nextReview() {
        return nextReview;
    }

    void markDeadlineMissed() {
        deadlineMissed = true;
    }

    /** Whether a deadline has passed since the last look, with no file in the ledger for it. */
    boolean deadlineMissed() {
        return deadlineMissed;
    }
}
