package io.filebus.incident;

import io.filebus.alert.Courier;
import io.filebus.alert.Notice;
import io.filebus.engine.Engine;
import io.filebus.fault.BackgroundTask;
import io.filebus.fault.Faults;
import io.filebus.home.Node;
import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.Saved;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import io.filebus.store.Incident;
import io.filebus.store.Incident.Trouble;
import io.filebus.store.IncidentStore;
import io.filebus.store.ProjectStates;
import io.filebus.store.ProjectStore;
import io.filebus.store.Store;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * Derives the incidents from the store. Every node does, and an incident and its alerts are written in one transaction
 * with the project locked, so each is told once. A project is reviewed when its {@link ReviewSchedule} says so.
 */
@ApplicationScoped
public class Watch {
    private static final Logger LOG = Logger.getLogger(Watch.class.getName());

    private static final int SCAN_SECONDS = 15;

    private static final Duration RETRY_AFTER = Duration.ofSeconds(3);

    private final BackgroundTask task;

    /** The projects' versions at the last round, or null before the first. Only the task uses it. */
    private @Nullable Map<String, Integer> versions;

    @Resource
    private ManagedExecutorService threads;

    private final Store store;
    private final ProjectStore projects;
    private final ProjectStates states;
    private final IncidentStore incidents;
    private final Symptoms symptoms;
    private final Deadlines deadlines;
    private final Sequences sequences;
    private final Courier courier;

    private final Engine engine;
    private final ReviewSchedule schedule;
    private final Node node;

    @Inject
    Watch(
            Store store,
            ProjectStore projects,
            ProjectStates states,
            IncidentStore incidents,
            Symptoms symptoms,
            Deadlines deadlines,
            Sequences sequences,
            Courier courier,
            Engine engine,
            ReviewSchedule schedule,
            Node node) {
        this.store = store;
        this.projects = projects;
        this.states = states;
        this.incidents = incidents;
        this.symptoms = symptoms;
        this.deadlines = deadlines;
        this.sequences = sequences;
        this.courier = courier;
        this.engine = engine;
        this.schedule = schedule;
        this.node = node;
        this.task = new BackgroundTask("watch the projects", node, this::reviewDue);
    }

    /** Starts the reviews that are due. If none is, it costs no query. */
    public void round() {
        task.start(threads);
    }

    private void reviewDue() {
        followSaves();
        RuntimeException fault = null;
        for (String name : schedule.due()) {
            schedule.remove(name);
            try {
                projects.find(name).ifPresent(project -> schedule.noLaterThan(name, review(project)));
            } catch (RuntimeException e) {
                schedule.noLaterThan(name, store.now().plus(RETRY_AFTER));
                fault = e;
            }
        }
        if (fault != null) {
            throw fault;
        }
    }

    /** Makes the projects due that have been saved on any node, and ends the incidents of the deleted ones. */
    private void followSaves() {
        Map<String, Integer> present = projects.all().stream().collect(Collectors.toMap(Saved::name, Saved::version));
        Map<String, Integer> before = versions;
        present.forEach((name, version) -> {
            if (before == null || !version.equals(before.get(name))) {
                schedule.noLaterThan(name, Instant.EPOCH);
            }
        });
        if (before == null || !present.keySet().containsAll(before.keySet())) {
            incidents.unclosed(null).stream()
                    .filter(incident -> !present.containsKey(incident.project()))
                    .forEach(this::drop);
        }
        versions = present;
    }

    /** Returns when the next review is due. It is one transaction, or two with a search for a late file between them. */
    private Instant review(Saved<Project> project) {
        Instant now = store.now();
        Look look = store.fromTransaction(() -> {
            // Without the lock first, since there is often nothing to write.
            Look first = look(project, now);
            boolean writes = !first.deadlineMissed()
                    && (first.hasNews() || !changes(first).isEmpty());
            return writes ? write(project, now) : first;
        });
        if (look.deadlineMissed()) {
            scan(project);
            look = store.fromTransaction(() -> write(project, now));
        }
        // The random part keeps the projects that were reviewed together from staying together.
        long longest = Patience.UNREVIEWED.toMillis();
        return ObjectUtils.min(
                look.nextReview(), now.plusMillis(ThreadLocalRandom.current().nextLong(longest * 3 / 4, longest)));
    }

    private Look write(Saved<Project> project, Instant now) {
        store.detachAll();
        ProjectEntry entry = projects.lock(project.name());
        Look look = look(project, now);
        if (entry.deleted() || entry.version() != project.version()) {
            look.reviewAt(now);
            return look;
        }
        List<Runnable> changes = changes(look);
        changes.forEach(Runnable::run);
        look.save(states);
        if (!changes.isEmpty()) {
            // One change leads to the next: a failure that is already over is opened, then cleared, then closed.
            look.reviewAt(now);
        }
        return look;
    }

    private Look look(Saved<Project> project, Instant now) {
        var look = new Look(project, now, states);
        symptoms.examine(look);
        deadlines.examine(look);
        sequences.examine(look);
        // Symptoms keeps since when each trigger has been failing. That becomes a trouble after a while.
        for (String key : project.document().triggersByKey().keySet()) {
            look.kept("trigger " + key, Instant.class)
                    .map(since -> since.plus(Patience.BLIP))
                    .filter(end -> !end.isBefore(now))
                    .ifPresent(look::reviewAt);
        }
        return look;
    }

    /** The file may be lying in a folder that no trigger has looked at yet. One that hangs is not waited for. */
    private void scan(Saved<Project> project) {
        for (InputFile input : project.document().operatorsOf(InputFile.class)) {
            try {
                threads.submit(() -> engine.scanner().scan(engine.pickups().of(project, input), project.version()))
                        .get(SCAN_SECONDS, TimeUnit.SECONDS);
            } catch (ExecutionException | TimeoutException e) {
                LOG.info("The folder of " + project.name() + " cannot be searched for its late file: "
                        + (e instanceof TimeoutException ? "it does not answer" : Faults.explain(e)));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private List<Runnable> changes(Look look) {
        var review = new Review(incidents.unclosed(look.name()), look.troubles());
        List<Runnable> changes = new ArrayList<>();
        review.fresh().forEach(troubles -> changes.add(() -> open(look, troubles)));
        review.known().forEach((incident, troubles) -> {
            Instant cleared = incident.clearedAt();
            if (!troubles.isEmpty()) {
                if (!incident.shows(troubles)) {
                    changes.add(() -> incident.show(troubles));
                }
            } else if (cleared == null) {
                changes.add(() -> incident.clear(look.now()));
            } else {
                Instant over = cleared.plus(
                        incidents.repeats(incident, Review.NEAR) ? Patience.CALM_AFTER_RELAPSE : Patience.CALM);
                if (over.isBefore(look.now())) {
                    changes.add(() -> close(look, incident));
                } else {
                    look.reviewAt(over);
                }
            }
        });
        return changes;
    }

    private void open(Look look, List<Trouble> troubles) {
        var incident = new Incident(look.name(), troubles.getFirst(), look.now());
        incident.show(troubles);
        store.add(incident);
        tell(look, Notice.Event.OPENED, incident);
    }

    private void close(Look look, Incident incident) {
        incident.close(look.now());
        if (!incident.dismissed()) {
            tell(look, Notice.Event.RECOVERED, incident);
        }
    }

    /** An alert about an alert that cannot be sent would only wait behind it. */
    private void tell(Look look, Notice.Event event, Incident incident) {
        if (incident.kind() != Incident.Kind.UNSENT) {
            courier.post(
                    Notice.of(event, incident, look.now(), node), look.project().alertTo());
        }
    }

    /** The incidents of a deleted project end untold. */
    private void drop(Incident incident) {
        store.inTransaction(() -> {
            if (projects.lock(incident.project()).deleted()) {
                incidents.get(incident.id()).close(store.now());
            }
        });
    }
}
