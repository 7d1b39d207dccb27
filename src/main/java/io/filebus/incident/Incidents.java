package io.filebus.incident;

import io.filebus.engine.Engine;
import io.filebus.engine.FileWarnings;
import io.filebus.ledger.ConflictException;
import io.filebus.security.Caller;
import io.filebus.store.Incident;
import io.filebus.store.IncidentStore;
import io.filebus.store.Page;
import io.filebus.store.ProjectStates;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What users do with incidents and deadlines. */
@ApplicationScoped
public class Incidents {
    private final Caller caller;
    private final Store store;
    private final IncidentStore incidents;
    private final ProjectStore projects;
    private final ProjectStates states;
    private final Deadlines deadlines;
    private final Sequences sequences;
    private final ReviewSchedule reviews;
    private final FileWarnings warnings;

    @Inject
    Incidents(
            Caller caller,
            Store store,
            IncidentStore incidents,
            ProjectStore projects,
            ProjectStates states,
            Deadlines deadlines,
            Sequences sequences,
            ReviewSchedule reviews,
            Engine engine) {
        this.warnings = engine.warnings();
        this.caller = caller;
        this.store = store;
        this.incidents = incidents;
        this.projects = projects;
        this.states = states;
        this.deadlines = deadlines;
        this.sequences = sequences;
        this.reviews = reviews;
    }

    /** Those that need attention, newest first. */
    public List<IncidentView> open() {
        caller.require(Role.VIEWER);
        return incidents.unclosed(null).stream()
                .filter(Incident::open)
                .map(IncidentView::of)
                .toList();
    }

    /** Open and past ones, of one project or with null of all. Newest first. */
    public List<IncidentView> list(@Nullable String project, Page page) {
        caller.require(Role.VIEWER);
        return incidents.list(project, page).stream().map(IncidentView::of).toList();
    }

    public List<DeadlineView> deadlines() {
        caller.require(Role.VIEWER);
        Instant now = store.now();
        return projects.all().stream()
                .flatMap(project -> deadlines.views(project, now).stream())
                .toList();
    }

    /** Takes an incident off the list, with no alert of recovery. A late or missing file is no longer waited for, and bad rows are given up. */
    public IncidentView dismiss(long id) {
        caller.require(Role.OPERATOR);
        String project = incidents.get(id).project();
        return store.fromTransaction(() -> {
            projects.lock(project);
            Incident incident = incidents.get(id);
            if (!incident.open()) {
                throw new ConflictException("Incident " + id + " is no longer open.");
            }
            incident.dismiss();
            reviews.request(project);
            var look = new Look(projects.get(project), store.now(), states);
            switch (incident.kind()) {
                case LATE -> deadlines.waive(look, incident);
                case GAP -> sequences.waive(look, incident);
                case REJECTS, COLUMNS, DROPPED, INCOMPLETE ->
                    warnings.dismiss(
                            project,
                            warning -> Symptoms.kind(warning) == incident.kind()
                                    && incident.spans(warning.since(), Duration.ZERO));
                case REFUSED, HELD, FAILED, STALLED, TRIGGER, STUCK, UNSENT -> {}
            }
            caller.did("dismissed incident " + id + " (" + incident.kind().headline() + ")", project);
            return IncidentView.of(incident);
        });
    }
}
