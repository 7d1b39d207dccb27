package io.filebus.run;

import io.filebus.home.Node;
import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.Run;
import io.filebus.ledger.Run.Status;
import io.filebus.run.StoppedException.Reason;
import io.filebus.store.LoadStore;
import io.filebus.store.ProjectStore;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives each run to one worker at a time, by the database's clock. */
@ApplicationScoped
public class Leases {
    private static final Duration TERM = Duration.ofSeconds(30);

    private final Set<Lease> held = ConcurrentHashMap.newKeySet();

    @Inject
    private Store store;

    @Inject
    private RunStore runs;

    @Inject
    private LoadStore loads;

    @Inject
    private ProjectStore projects;

    /** Empty if the run has ended, is held by a live worker, or must wait for its turn. */
    Optional<Lease> take(long id) {
        String project = runs.get(id).project();
        Optional<Lease> taken = store.fromTransaction(() -> {
            ProjectEntry entry = projects.lock(project);
            Run run = runs.lock(id);
            Instant now = store.now();
            Instant due = run.dueAt();
            if (run.status().ended()
                    || (due != null && due.isAfter(now))
                    || isHeldHere(id)
                    || !isNext(run)
                    || !entry.admit(id)) {
                return Optional.empty();
            }
            var lease = new Lease(run, run.status());
            run.lease(Node.current().id(), now, now.plus(TERM));
            if (run.cancelRequested()) {
                lease.stop(Reason.CANCELLED);
            }
            return Optional.of(lease);
        });
        taken.ifPresent(held::add);
        return taken;
    }

    private boolean isHeldHere(long id) {
        return held.stream().anyMatch(lease -> lease.run().id() == id);
    }

    private boolean isNext(Run run) {
        return run.epoch() > 0 || runs.open(run.project()).stream().noneMatch(other -> other.id() < run.id());
    }

    /**
     * The fence: locks the run until the transaction ends, and throws if another worker has taken it. Every change that
     * a worker makes to the store begins with this.
     */
    public Run hold(Lease lease) {
        Run run = runs.lock(lease.run().id());
        if (run.epoch() != lease.run().epoch() || run.status() != Status.RUNNING) {
            lease.stop(Reason.LOST);
            throw new StoppedException(Reason.LOST);
        }
        if (run.cancelRequested()) {
            lease.stop(Reason.CANCELLED);
        }
        return run;
    }

    /** Does the work in one fenced transaction. */
    public void fenced(Lease lease, Consumer<Run> work) {
        store.inTransaction(() -> work.accept(hold(lease)));
    }

    /** The same, with the project locked too, which keeps sweeps and people out of its ledger meanwhile. */
    public void fencedWithProject(Lease lease, BiConsumer<ProjectEntry, Run> work) {
        store.inTransaction(() -> work.accept(projects.lock(lease.run().project()), hold(lease)));
    }

    /** Extends every lease that this node holds, and shows how far each run has come. */
    public void renew() {
        for (Lease lease : held) {
            try {
                fenced(lease, run -> {
                    run.dueAt(store.now().plus(TERM));
                    report(run, lease.progress());
                });
            } catch (StoppedException e) {
                // The worker learns of it from its lease.
            }
        }
    }

    /** Lets a worker of this node learn of a cancel at once, and not at the next renewal. */
    public void signalCancel(long run) {
        held.stream().filter(lease -> lease.run().id() == run).forEach(lease -> lease.stop(Reason.CANCELLED));
    }

    /** The runs that this node is working on, as they were when it took them. */
    public List<Run> held() {
        return held.stream().map(Lease::run).toList();
    }

    void handBack(Lease lease, Duration pause, @Nullable String why) {
        fenced(lease, run -> {
            run.error(why);
            run.handBack(store.now().plus(pause));
        });
    }

    void end(Lease lease, Status status, @Nullable String error) {
        fencedWithProject(lease, (project, run) -> {
            report(run, 1);
            run.error(error);
            run.end(status, store.now());
            project.release(run.id());
        });
    }

    void forget(Lease lease) {
        held.remove(lease);
    }

    private void report(Run run, double progress) {
        LoadStore.Total total = loads.total(run.id());
        run.report(total.files(), total.counts(), progress);
    }

    /** At start: the home is locked, so whatever this node held before is dead, and need not be waited for. */
    public void expireOwn() {
        for (Run open : runs.open()) {
            store.inTransaction(() -> {
                Run run = runs.lock(open.id());
                if (!run.status().ended() && Node.current().id().equals(run.node()) && !isHeldHere(run.id())) {
                    run.dueAt(store.now());
                }
            });
        }
    }
}
