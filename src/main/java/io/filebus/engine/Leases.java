package io.filebus.engine;

import io.filebus.database.Targets;
import io.filebus.engine.StoppedException.Reason;
import io.filebus.fault.Backoff;
import io.filebus.fault.Faults;
import io.filebus.ledger.LoadRecords;
import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.Run;
import io.filebus.ledger.Run.Status;
import io.filebus.ledger.Storage;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.output.Output;
import io.filebus.pickup.Pickups;
import io.filebus.project.ConnectionUse;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives each run to one worker at a time, by the store's clock. */
public final class Leases {
    private static final Logger LOG = Logger.getLogger(Leases.class.getName());
    private static final Duration TERM = Duration.ofSeconds(30);

    /** From then on a wait is shown on its run. */
    private static final Duration SHOWN_AFTER = Duration.ofSeconds(5);

    /** While so many workers wait for one connection, no other run that uses it is taken. */
    private static final int MOST_WAITING = 6;

    private static final int MOST_LENGTHENED = 6;
    private static final Duration COUNTED_AFTER = Duration.ofSeconds(1);
    private static final Duration ASK_AGAIN = Duration.ofSeconds(3);

    private final Map<Long, Execution> held = new ConcurrentHashMap<>();

    /** Also those that have lost their lease, and whose thread has not come back yet. */
    private final Set<Execution> working = ConcurrentHashMap.newKeySet();

    private final Set<Execution> renewing = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable RuntimeException> renewalFault = new AtomicReference<>();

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
                    || putOff(run, now)
                    || !entry.admit(id)) {
                return Optional.empty();
            }
            ports.projects().refresh();
            boolean afterCrash = run.status() == Status.RUNNING;
            run.lease(ports.host().id(), now, now.plus(TERM));
            var execution = new Execution(
                    run, ports.projects().version(project, run.projectVersion()), flows, ports, afterCrash);
            if (run.cancelRequested()) {
                execution.stop(Reason.CANCELLED);
            } else {
                first.accept(execution, run);
            }
            return Optional.of(execution);
        });
        taken.ifPresent(execution -> {
            held.put(id, execution);
            working.add(execution);
        });
        return taken;
    }

    /** Keeps one connection's trouble from taking all workers. */
    private boolean putOff(Run run, Instant now) {
        Map<String, List<Activity.Wait>> waits = working.stream()
                .map(execution -> execution.activity().current())
                .filter(wait -> wait.connection() != null && wait.hasLasted(COUNTED_AFTER, now))
                .collect(Collectors.groupingBy(wait -> Objects.requireNonNull(wait.connection())));
        waits.values().removeIf(some -> some.size() < MOST_WAITING);
        if (!waits.isEmpty()) {
            Project project = ports.projects()
                    .version(run.project(), run.projectVersion())
                    .document();
            waits.keySet().retainAll(connections(project, Pickups.lenient(project, run.parameters())));
        }
        waits.values().stream().findAny().ifPresent(some -> {
            run.dueAt(now.plus(ASK_AGAIN));
            showWait(run, some.getFirst().what() + ", which other runs are waiting for too", now);
        });
        return !waits.isEmpty();
    }

    private static Set<String> connections(Project project, Parameters parameters) {
        Set<String> names = new HashSet<>();
        for (ConnectionUse use : ConnectionUse.ofOperators(project)) {
            try {
                names.add(parameters.fill(use.connection()));
            } catch (InvalidException e) {
                // An earlier flow of the run sets it.
            }
        }
        return names;
    }

    /** In the transaction that has locked the run. */
    void showWait(Run run, @Nullable String what, Instant since) {
        if (!Objects.equals(what, run.waitsFor())) {
            if (what == null) {
                run.goesOn();
            } else {
                run.waits(what, since);
            }
            ports.host().changed(run.project());
        }
    }

    /** Takes a run from its worker, for the rest of the transaction that has locked it. */
    Execution seize(Run run) {
        Instant now = ports.now();
        run.lease(Objects.requireNonNullElse(run.node(), ports.host().id()), now, now);
        return standIn(run);
    }

    /** For work in the name of a run that has no worker, within a transaction that has locked it. */
    Execution standIn(Run run) {
        return new Execution(run, ports.projects().version(run.project(), run.projectVersion()), flows, ports, false);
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

    /** Extends the leases of this node's workers, and shows how far each has come. One that stands still for too long loses its own. */
    public void renew() {
        working.stream()
                .filter(execution -> !held.containsValue(execution)
                        && execution.activity().current().hasLasted(Activity.PATIENCE, ports.now()))
                .forEach(Execution::giveUpMemory);
        for (Execution execution : held.values()) {
            if (renewing.add(execution)) {
                try {
                    ports.host().inBackground(() -> renewApart(execution));
                } catch (RuntimeException e) {
                    renewing.remove(execution);
                    throw e;
                }
            }
        }
        RuntimeException fault = renewalFault.getAndSet(null);
        if (fault != null) {
            throw fault;
        }
    }

    /** On a thread of its own, since the run may be locked for long. The next round reports a fault. */
    private void renewApart(Execution execution) {
        try {
            if (!storage.fromTransaction(() -> renew(execution))) {
                release(execution);
            }
        } catch (StoppedException e) {
            release(execution);
        } catch (RuntimeException e) {
            renewalFault.set(e);
        } finally {
            renewing.remove(execution);
        }
    }

    private boolean renew(Execution execution) {
        Run run = hold(execution);
        Instant now = ports.now();
        Activity.Wait wait = execution.activity().current();
        Duration limit = wait.limit();
        // Each try is given longer, so that work which only seems to stand still comes to its end.
        if (limit != null && wait.hasLasted(limit.multipliedBy(Math.min(run.epoch(), MOST_LENGTHENED)), now)) {
            String why = "Its worker made no progress for "
                    + Duration.between(wait.since(), now).toSeconds() + " s, waiting for " + wait.what()
                    + ". The run is tried again.";
            execution.log(Level.WARNING, why, null);
            run.error(why);
            run.handBack(now.plus(Backoff.after(run.epoch())));
            ports.host().changed(run.project());
            return false;
        }
        run.dueAt(now.plus(TERM));
        report(run, execution.progress());
        showWait(run, wait.hasLasted(SHOWN_AFTER, now) ? wait.what() : null, wait.since());
        return true;
    }

    private void release(Execution execution) {
        execution.stop(Reason.LOST);
        held.remove(execution.run().id(), execution);
    }

    /** For a run that a person has ended: its worker stops, if it is on this node, and gives up its locks wherever it is. */
    void dismissWorker(Run run) {
        Optional.ofNullable(held.get(run.id())).ifPresent(this::release);
        ports.host().inBackground(() -> endSessions(run));
    }

    /** Frees the workers that a slow or locked target holds, so that they can hand their runs back. */
    public void stopAll() {
        for (Execution execution : held.values()) {
            execution.stop(Reason.SHUTDOWN);
            ports.host().inBackground(() -> endSessions(execution.run()));
        }
    }

    /** Ends a run's sessions in its databases, so that a worker that is frozen or stopped gives up its locks. */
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
            report(run, execution.progress());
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
        held.remove(execution.run().id(), execution);
        working.remove(execution);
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
