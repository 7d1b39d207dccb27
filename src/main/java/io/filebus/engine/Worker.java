package io.filebus.engine;

import io.filebus.fault.Backoff;
import io.filebus.fault.Faults;
import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Run.Status;
import io.filebus.ledger.Storage;
import io.filebus.memory.NoMemoryException;
import io.filebus.memory.Share;
import io.filebus.operator.Flow;
import io.filebus.pickup.Archiver;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.JsonValues;
import io.filebus.project.Parameters;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Takes a run from its lease to its end, from wherever the worker before left it. */
public final class Worker {
    private final Ports ports;
    private final Storage storage;
    private final Leases leases;
    private final ProjectMemory memory;
    private final Claims claims;
    private final FileActions actions;
    private final FileFlows fileFlows;
    private final Committer committer;
    private final Cancellations cancellations;
    private final Archiver archiver;
    private final Replays replays;
    private final Withdrawals withdrawals;
    private final FirstParts firstParts;
    private final Finisher finisher;

    Worker(
            Ports ports,
            Leases leases,
            ProjectMemory memory,
            Claims claims,
            FileActions actions,
            FileFlows fileFlows,
            Committer committer,
            Cancellations cancellations,
            Archiver archiver,
            Replays replays,
            Withdrawals withdrawals,
            FirstParts firstParts,
            Finisher finisher) {
        this.firstParts = firstParts;
        this.ports = ports;
        this.storage = ports.storage();
        this.leases = leases;
        this.memory = memory;
        this.claims = claims;
        this.actions = actions;
        this.fileFlows = fileFlows;
        this.committer = committer;
        this.cancellations = cancellations;
        this.archiver = archiver;
        this.replays = replays;
        this.withdrawals = withdrawals;
        this.finisher = finisher;
    }

    /** Does nothing unless it is the run's turn and no live worker has it. */
    public void work(String project, long run) {
        leases.take(project, run, this::begin).ifPresent(execution -> {
            try {
                attempt(execution);
            } finally {
                leases.forget(execution);
            }
        });
    }

    private void begin(Execution execution, Run run) {
        execution.followsAbandon(!memory.abandoned(run.project()).isEmpty());
        if (!execution.followsAbandon()) {
            open(execution, run);
        }
    }

    /** The first worker fixes the parameters, and opens the files that a person has asked for. */
    private void open(Execution execution, Run run) {
        if (run.kind() == Run.Kind.LOAD && !run.bound() && run.failure() == null) {
            try {
                JsonObject values =
                        memory.bind(execution.project(), run.parameters()).json();
                run.bind(values);
                run.parameters(values);
                actions.begin(run).ifPresent(run::fail);
            } catch (InvalidException e) {
                run.fail(Faults.explain(e));
            }
        }
    }

    private void attempt(Execution execution) {
        try {
            boolean ended = proceed(execution, ports.budget().open());
            while (!ended) {
                ended = proceed(execution, execution.awaitMemory(ports.budget()));
            }
        } catch (StoppedException e) {
            stop(execution, e);
        } catch (UnfinishedException e) {
            handBack(execution, e);
        } catch (IOException | SQLException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            fail(execution, e);
        }
    }

    /** False if there was no memory for it now. It then holds nothing, and can go on as after another worker. */
    private boolean proceed(Execution execution, Share memory) throws IOException, SQLException {
        try (memory) {
            execution.drawOn(memory);
            return memory.call(() -> {
                perform(execution);
                return true;
            });
        } catch (Exception e) {
            NoMemoryException.in(e)
                    .orElseThrow(() -> ExceptionUtils.asRuntimeException(e))
                    .throwIfFinal();
            return false;
        }
    }

    private void perform(Execution execution) throws IOException, SQLException {
        if (execution.resumed()) {
            recover(execution);
        }
        if (execution.followsAbandon()) {
            finisher.askDatabases(execution);
            if (execution.run().kind() == Run.Kind.LOAD && !execution.run().bound()) {
                if (finisher.finish(execution)) {
                    end(execution, run -> {});
                    return;
                }
                leases.fenced(execution, run -> open(execution, run));
            }
        }
        switch (execution.run().kind()) {
            case LOAD -> runFlows(execution);
            case REPLAY -> {
                execution.check();
                replays.replay(execution);
                end(execution, run -> {});
            }
            case WITHDRAW ->
                end(
                        execution,
                        execution.run().cause() == Run.Cause.COMPLETION
                                ? firstParts.withdraw(execution)
                                : withdrawals.takeFromDatabases(execution));
        }
    }

    /** Loads that may have committed go through the same job as any other, which finds them at their step. */
    private void recover(Execution execution) {
        execution.log(Level.INFO, "taken up again", null);
        if (hasCommitted(execution.run())) {
            execution.runJobKeepingMemory();
        }
        execution.check();
        archiver.performLeftBy(execution.run());
        committer.sortOutStaged(execution);
    }

    private boolean hasCommitted(Run run) {
        return !committer.unfinished(run).isEmpty();
    }

    /** A later flow may depend on the parameters of an earlier one, so the first that fails is the last. */
    private void runFlows(Execution execution) throws IOException {
        execution.check();
        List<Flow> flows = execution.graph().flows();
        Run first = execution.run();
        boolean refused = first.failure() != null && !first.claimed();
        for (Flow flow : refused ? List.<Flow>of() : flows.subList(first.flow(), flows.size())) {
            execution.check();
            if (flow.input() instanceof InputFile input) {
                String folder = execution.parameters().fill(input.connection());
                try (Activity.Scope ignored = execution.activity().using("the folder " + folder, folder)) {
                    fileFlows.run(execution, flow);
                }
            } else {
                runOther(execution, flow);
            }
            Consumer<Run> endFlow = run -> {
                if (flow.input() instanceof InputFile input) {
                    List<String> names = storage.loads().namesLoaded(run.id(), input.name());
                    execution.set(run, Map.of(Parameters.filesOf(input), JsonValues.json(names)));
                }
                if (run.failure() == null) {
                    run.endFlow();
                }
            };
            if (flow.equals(flows.getLast()) || execution.run().failure() != null) {
                end(execution, endFlow);
                return;
            }
            leases.fenced(execution, endFlow);
        }
        end(execution, run -> {});
    }

    /** An input that is no file is one load. */
    private void runOther(Execution execution, Flow flow) {
        String operator = flow.input().name();
        var done = new AtomicBoolean();
        leases.fenced(execution, run -> {
            done.set(storage.loads().ofRun(run.id(), Load.State.LOADED).stream()
                    .anyMatch(load -> load.operator().equals(operator)));
            if (!done.get()) {
                var subject = new Load.Subject(operator, null, "", null, "");
                storage.add(new Load(run, run.projectVersion(), subject, run.parameters(), ports.now()));
            }
        });
        if (!done.get()) {
            execution.runJob();
        }
    }

    private void stop(Execution execution, StoppedException stopped) {
        switch (stopped.reason()) {
            case LOST -> execution.log(Level.INFO, "this worker has stopped, since the run is no longer its own", null);
            case SHUTDOWN -> {
                leases.handBack(execution, Duration.ZERO, null);
                execution.log(Level.INFO, "handed back, since this node is stopping", null);
            }
            case CANCELLED -> end(execution, run -> cancellations.end(run, null));
        }
    }

    /** A run that may have committed something cannot fail: it is taken again until the rest is done. */
    private void handBack(Execution execution, Throwable fault) {
        String why = "Waiting to finish what may already be committed. " + Faults.explain(fault);
        execution.log(Level.WARNING, why, fault);
        leases.handBack(execution, Backoff.after(execution.epoch()), why);
        ports.host().changed(execution.run().project());
    }

    private void fail(Execution execution, Throwable fault) {
        try {
            // A shutdown or a lost lease ends the run's sessions, so the fault may be only a sign of those.
            leases.fenced(execution, run -> {});
            if (hasCommitted(execution.run())) {
                handBack(execution, fault);
                return;
            }
            execution.check();
        } catch (StoppedException e) {
            stop(execution, e);
            return;
        }
        execution.log(Level.WARNING, Faults.explain(fault), fault);
        end(execution, run -> {
            claims.postpone(run, fault, committer.discardStaged(run));
            leases.end(run, Status.FAILED, Faults.explain(fault));
        });
    }

    /** Does the last work and ends the run, unless that work has, in one transaction. */
    private void end(Execution execution, Consumer<Run> last) {
        List<Run> next = new ArrayList<>();
        try {
            leases.fenced(execution, run -> {
                last.accept(run);
                if (!run.status().ended()) {
                    leases.end(run, run.failure() == null ? Status.SUCCEEDED : Status.FAILED, run.failure());
                }
                storage.runs().open(run.project()).stream()
                        .filter(other -> other.id() != run.id())
                        .limit(1)
                        .forEach(next::add);
            });
        } catch (StoppedException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new UnfinishedException(e);
        }
        Run run = execution.run();
        execution.log(Level.INFO, run.status().word() + (run.error() == null ? "" : ": " + run.error()), null);
        ports.host().ended(run);
        next.forEach(waiting -> ports.host().wake(waiting.project(), waiting.id()));
    }
}
