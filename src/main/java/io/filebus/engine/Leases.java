package io.filebus.engine;

import io.filebus.database.Targets;
import io.filebus.engine.StoppedException.Reason;
import io.filebus.fault.Faults;
import io.filebus.ledger.LoadRecords;
import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.Run;
import io.filebus.ledger.Run.Status;
import io.filebus.ledger.Storage;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.output.Output;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Gives each run to one worker at a time, by the store's clock. */
public final class Leases {
    private static final Logger LOG = Logger.getLogger(Leases.class.getName());
    private static final Duration TERM = Duration.ofSeconds(30);

    private final Map<Long, Execution> held = new ConcurrentHashMap<>();
    private final Ports ports;
    private final Storage storage;
    private final Flows flows;

    Leases(Ports ports, Flows flows) {
        this.ports = ports;
        this.storage = ports.storage();
        this.flows = flows;
    }

    /**
     * Empty if the run has ended, is held by a live worker, or must wait for its turn.
     *
     * @param first is done to the run in the same transaction
     */
    Optional<Execution> take(String project, long id, BiConsumer<Execution, Run> first) {
        Optional<Execution> taken = storage.fromTransaction(() -> {
            ProjectEntry entry = storage.lockProject(project);
            Run run = storage.runs().lock(id);
            Instant now = ports.now();
            Instant due = run.dueAt();
            if (run.status().ended()
                    || (due != null && due.isAfter(now))
                    || held.containsKey(id)
                    || !isNext(run)
                    || !entry.admit(id)) {
                return Optional.empty();
            }
            ports.projects().refresh();
            boolean afterCrash = run.status() == Status.RUNNING;
            run.lease(ports.host().id(), now, now.plus(TERM));
            var execution = new Execution(
                    run, ports.projects().version(project, run.projectVersion()), flows, ports.host(), afterCrash);
            if (run.cancelRequested()) {
                execution.stop(Reason.CANCELLED);
            } else {
                first.accept(execution, run);
            }
            return Optional.of(execution);
        });
        taken.ifPresent(execution -> held.put(id, execution));
        return taken;
    }

    private boolean isNext(Run run) {
        return run.epoch() > 0 || storage.runs().open(run.project()).stream().noneMatch(other -> other.id() < run.id());
    }

    Execution held(long run, long epoch) {
        Execution execution = held.get(run);
        if (execution == null || execution.epoch() != epoch) {
            throw new StoppedException(Reason.LOST);
        }
        return execution;
    }

    /**
     * The fence: locks the run until the transaction ends, and throws if another worker has taken it. Every change that
     * a worker makes to the store begins with this.
     */
    Run hold(Execution execution) {
        Run run = storage.runs().lock(execution.run().id());
        if (run.epoch() != execution.epoch() || run.status() != Status.RUNNING) {
            execution.stop(Reason.LOST);
            throw new StoppedException(Reason.LOST);
        }
        if (run.cancelRequested()) {
            execution.stop(Reason.CANCELLED);
        }
        return run;
    }

    /** Does the work in one fenced transaction. The project is locked too, which keeps scans and people out of its ledger. */
    void fenced(Execution execution, Consumer<Run> work) {
        execution.saw(storage.fromTransaction(() -> {
            storage.lockProject(execution.run().project());
            Run run = hold(execution);
            work.accept(run);
            return run;
        }));
    }

    /** Extends every lease that this node holds, and shows how far each run has come. */
    public void renew() {
        for (Execution execution : held.values()) {
            try {
                storage.inTransaction(() -> {
                    Run run = hold(execution);
                    run.dueAt(ports.now().plus(TERM));
                    report(run, execution.progress());
                });
            } catch (StoppedException e) {
                // The worker learns of it at its next check.
            }
        }
    }

    /** Lets a worker of this node learn of a cancel at once, and frees it if it waits for a lock in a target. */
    void signalCancel(Run run) {
        Optional.ofNullable(held.get(run.id())).ifPresent(execution -> execution.stop(Reason.CANCELLED));
        endSessions(run);
    }

    /** Frees the workers that a slow or locked target holds, so that they can hand their runs back. */
    public void endAllSessions() {
        held.values().forEach(execution -> endSessions(execution.run()));
    }

    /** Ends a run's sessions in its databases, so that a worker that is frozen or cancelled gives up its locks. */
    void endSessions(Run run) {
        Graph graph = flows.of(run.project(), run.projectVersion());
        for (Flow flow : graph.flows()) {
            try {
                Parameters parameters = Parameters.unset(flow.project()).with(run.parameters());
                for (String database : Output.databases(flows.outputs(flow, parameters))) {
                    Targets.evict(ports.endpoints(), database, Execution.label(run));
                }
            } catch (SQLException | InvalidException e) {
                LOG.fine(() -> "No session was ended: " + Faults.explain(e));
            }
        }
    }

    void handBack(Execution execution, Duration pause, @Nullable String why) {
        fenced(execution, run -> {
            run.error(why);
            run.handBack(ports.now().plus(pause));
        });
    }

    /** Ends a run that the caller holds. */
    void end(Run run, Status status, @Nullable String error) {
        report(run, 1);
        run.error(error);
        run.end(status, ports.now());
        storage.lockProject(run.project()).release(run.id());
    }

    void forget(Execution execution) {
        held.remove(execution.run().id());
    }

    private void report(Run run, double progress) {
        LoadRecords.Total total = storage.loads().total(run.id());
        run.report(total.files(), total.counts(), progress);
    }

    /** At start: the home is locked, so whatever this node held before is dead, and need not be waited for. */
    public void expireOwn() {
        for (Run open : storage.runs().open()) {
            storage.inTransaction(() -> {
                Run run = storage.runs().lock(open.id());
                if (!run.status().ended() && ports.host().id().equals(run.node()) && !held.containsKey(run.id())) {
                    run.dueAt(ports.now());
                }
            });
        }
    }
}
