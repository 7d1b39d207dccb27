package io.filebus.run;

import io.filebus.fault.Backoff;
import io.filebus.fault.Faults;
import io.filebus.home.Node;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.ledger.Run.Status;
import io.filebus.operator.Flow;
import io.filebus.project.InputFile;
import io.filebus.project.JsonValues;
import io.filebus.project.Parameters;
import io.filebus.run.load.OtherFlows;
import io.filebus.run.load.Recovery;
import io.filebus.run.load.Replays;
import io.filebus.run.load.Withdrawals;
import io.filebus.run.pickup.Claims;
import io.filebus.run.pickup.FileFlows;
import io.filebus.runtime.RunEnded;
import io.filebus.store.LoadStore;
import io.filebus.store.ProjectStore;
import io.filebus.store.RunStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;

/** Takes a run from its lease to its end, from wherever the worker before left it. */
@ApplicationScoped
public class Worker {
    @Inject
    private Leases leases;

    @Inject
    private ProjectStore projects;

    @Inject
    private RunStore runs;

    @Inject
    private LoadStore loads;

    @Inject
    private Memory memory;

    @Inject
    private Recovery recovery;

    @Inject
    private FileFlows fileFlows;

    @Inject
    private OtherFlows otherFlows;

    @Inject
    private Claims claims;

    @Inject
    private Replays replays;

    @Inject
    private Withdrawals withdrawals;

    @Inject
    private Dispatcher dispatcher;

    @Inject
    private Event<RunEnded> ended;

    public void work(long runId) {
        Node.current().unlessStopping(() -> takeAndAttempt(runId));
    }

    private void takeAndAttempt(long runId) {
        leases.take(runId).ifPresent(lease -> {
            Run run = lease.run();
            try {
                attempt(new Execution(lease, projects.version(run.project(), run.projectVersion())));
            } finally {
                leases.forget(lease);
            }
            if (runs.get(runId).status().ended()) {
                ended.fire(new RunEnded(run.project(), runId));
                dispatcher.wakeNext(run.project());
            }
        });
    }

    private void attempt(Execution execution) {
        Lease lease = execution.lease();
        try {
            if (lease.run().epoch() > 1) {
                execution.log(Level.INFO, "taken up again", null);
                recovery.recover(execution);
            }
            perform(execution);
            String failure = runs.get(lease.run().id()).failure();
            end(execution, failure == null ? Status.SUCCEEDED : Status.FAILED, failure);
        } catch (StoppedException e) {
            stop(execution, e);
        } catch (UnfinishedException e) {
            String why = "Waiting to finish what may already be committed. " + Faults.explain(e);
            execution.log(Level.WARNING, why, e);
            leases.handBack(lease, Backoff.after(lease.run().epoch()), why);
        } catch (IOException | SQLException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            fail(execution, e);
        }
    }

    private void perform(Execution execution) throws IOException, SQLException {
        switch (execution.run().kind()) {
            case LOAD -> runFlows(execution);
            case REPLAY -> replays.replay(execution);
            case WITHDRAW -> withdrawals.withdraw(execution);
        }
    }

    private void runFlows(Execution execution) throws IOException, SQLException {
        Lease lease = execution.lease();
        if (!lease.run().bound()) {
            JsonObject values =
                    memory.bind(execution.project(), lease.run().parameters()).json();
            leases.fenced(lease, run -> {
                run.bind(values);
                execution.set(run, values);
            });
        }
        // A later flow may depend on the parameters of an earlier one, so the first that fails is the last.
        for (Flow flow :
                execution.flows().subList(lease.run().flow(), execution.flows().size())) {
            lease.check();
            Map<String, JsonValue> found = new HashMap<>();
            if (flow.input() instanceof InputFile input) {
                fileFlows.run(execution, flow, input);
                found.put(
                        Parameters.filesOf(input),
                        JsonValues.json(loads.namesLoaded(lease.run().id(), input.name())));
            } else {
                otherFlows.run(execution, flow);
            }
            boolean failed = runs.get(lease.run().id()).failure() != null;
            leases.fenced(lease, run -> {
                execution.set(run, found);
                if (!failed) {
                    run.endFlow();
                }
            });
            if (failed) {
                return;
            }
        }
    }

    private void stop(Execution execution, StoppedException stopped) {
        switch (stopped.reason()) {
            case LOST -> execution.log(Level.WARNING, "another worker has taken over", null);
            case SHUTDOWN -> {
                leases.handBack(execution.lease(), Duration.ZERO, null);
                execution.log(Level.INFO, "handed back, since this node is stopping", null);
            }
            case CANCELLED -> {
                recovery.discardStaged(execution);
                claims.releaseCancelled(execution);
                end(execution, Status.CANCELLED, null);
            }
        }
    }

    private void fail(Execution execution, Throwable fault) {
        try {
            // A cancel ends the run's sessions, and a shutdown its threads, so the fault may be only a sign of those.
            leases.fenced(execution.lease(), run -> {});
            execution.lease().check();
        } catch (StoppedException e) {
            stop(execution, e);
            return;
        }
        execution.log(Level.WARNING, Faults.explain(fault), fault);
        List<Load> reading = loads.ofRun(execution.run().id(), Load.State.STAGING);
        recovery.discardStaged(execution);
        claims.releaseFailed(execution, fault, reading);
        end(execution, Status.FAILED, Faults.explain(fault));
    }

    private void end(Execution execution, Status status, @Nullable String error) {
        leases.end(execution.lease(), status, error);
        execution.log(Level.INFO, status.word() + (error == null ? "" : ": " + error), null);
    }
}
