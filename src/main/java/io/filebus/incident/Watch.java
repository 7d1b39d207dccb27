package io.filebus.incident;

import io.filebus.alert.Courier;
import io.filebus.alert.Notice;
import io.filebus.fault.Faults;
import io.filebus.ledger.Saved;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import io.filebus.run.pickup.Pickups;
import io.filebus.run.pickup.Sweeper;
import io.filebus.runtime.Errand;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Logger;

/**
 * Derives the incidents from the store. Every node does, and an incident and its alerts are written in one transaction
 * with the project locked, so each is told once.
 */
@ApplicationScoped
public class Watch {
    private static final Logger LOG = Logger.getLogger(Watch.class.getName());

    private static final int SWEEP_SECONDS = 15;

    private final Errand errand = new Errand("watch the projects", this::reviewAll);

    @Resource
    private ManagedExecutorService threads;

    @Inject
    private Store store;

    @Inject
    private ProjectStore projects;

    @Inject
    private ProjectStates states;

    @Inject
    private IncidentStore incidents;

    @Inject
    private Symptoms symptoms;

    @Inject
    private Deadlines deadlines;

    @Inject
    private Sequences sequences;

    @Inject
    private Courier courier;

    @Inject
    private Pickups pickups;

    @Inject
    private Sweeper sweeper;

    public void round() {
        errand.start(threads);
    }

    private void reviewAll() {
        RuntimeException fault = null;
        for (Saved<Project> project : projects.all()) {
            try {
                review(project);
            } catch (RuntimeException e) {
                fault = e;
            }
        }
        incidents.unclosed(null).stream()
                .filter(incident -> projects.find(incident.project()).isEmpty())
                .forEach(this::drop);
        if (fault != null) {
            throw fault;
        }
    }

    /** Looks without a lock first, since there is seldom anything to write. */
    private void review(Saved<Project> project) {
        Instant now = store.now();
        Look first = store.fromTransaction(() -> look(project, now));
        if (first.deadlineMissed()) {
            sweep(project);
        }
        if (first.hasNews() || !changes(first).isEmpty()) {
            store.inTransaction(() -> {
                if (projects.lock(project.name()).version() == project.version()) {
                    Look look = look(project, now);
                    changes(look).forEach(Runnable::run);
                    look.save(states);
                }
            });
        }
    }

    private Look look(Saved<Project> project, Instant now) {
        var look = new Look(project, now, states);
        symptoms.examine(look);
        deadlines.examine(look);
        sequences.examine(look);
        return look;
    }

    /** The file may be lying in a folder that no trigger has looked at yet. One that hangs is not waited for. */
    private void sweep(Saved<Project> project) {
        for (InputFile input : project.document().operatorsOf(InputFile.class)) {
            try {
                threads.submit(() -> sweeper.sweep(pickups.of(project, input))).get(SWEEP_SECONDS, TimeUnit.SECONDS);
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
            } else if (cleared.plus(
                            incidents.repeats(incident, Review.NEAR) ? Patience.CALM_AFTER_RELAPSE : Patience.CALM)
                    .isBefore(look.now())) {
                changes.add(() -> close(look, incident));
            }
        });
        return changes;
    }

    private void open(Look look, List<Trouble> troubles) {
        var incident = new Incident(look.name(), troubles.getFirst(), look.now());
        incident.show(troubles);
        store.add(incident);
        courier.post(
                Notice.of(Notice.Event.OPENED, incident, look.now()),
                look.project().alertTo());
    }

    private void close(Look look, Incident incident) {
        incident.close(look.now());
        if (!incident.dismissed()) {
            courier.post(
                    Notice.of(Notice.Event.RECOVERED, incident, look.now()),
                    look.project().alertTo());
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
