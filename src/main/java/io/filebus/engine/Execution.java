package io.filebus.engine;

import io.filebus.database.Databases;
import io.filebus.engine.StoppedException.Reason;
import io.filebus.fault.Faults;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.memory.Budget;
import io.filebus.memory.Share;
import io.filebus.operator.Graph;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import jakarta.json.JsonValue;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** One worker's lease on a run, for as long as it is renewed and nobody has a higher epoch. */
final class Execution {
    private static final Logger LOG = Logger.getLogger(Execution.class.getName());

    private final Saved<Project> project;
    private final Flows flows;
    private final Host host;
    private final long epoch;
    private final Activity activity;
    private final Databases databases;

    private final Map<String, Map<String, JsonValue>> setByInputs = new HashMap<>();
    private final Map<Long, Integer> largestGroup = new HashMap<>();
    private volatile Run run;
    private volatile boolean afterCrash;
    private volatile boolean resumed;
    private volatile boolean followsAbandon;

    private volatile @Nullable Share memory;
    private volatile @Nullable Reason stop;
    private volatile @Nullable Throwable jobFault;
    private volatile DoubleSupplier groupProgress = () -> 0;
    private volatile double done;
    private volatile double share = 1;

    /** {@code afterCrash} says that the worker before this one died, and did not hand the run back. */
    Execution(Run run, Saved<Project> project, Flows flows, Ports ports, boolean afterCrash) {
        this.run = run;
        this.project = project;
        this.flows = flows;
        this.host = ports.host();
        this.activity = new Activity(ports.clock());
        this.databases = activity.watching(ports.endpoints());
        this.epoch = run.epoch();
        this.resumed = epoch > 1;
        this.afterCrash = afterCrash;
    }

    /** As of this worker's last fenced transaction. */
    Run run() {
        return run;
    }

    void saw(Run current) {
        run = current;
        activity.progressed();
    }

    Activity activity() {
        return activity;
    }

    /** For all of the run's own calls to databases, so that they can be seen and cancelled. */
    Databases databases() {
        return databases;
    }

    long epoch() {
        return epoch;
    }

    /** Whether work on the run was begun before: by another worker, or by this one before it waited for memory. */
    boolean resumed() {
        return resumed;
    }

    /** Whether earlier runs of the project may have left {@link AbandonedLoads}. None is added while this one is open. */
    boolean followsAbandon() {
        return followsAbandon;
    }

    void followsAbandon(boolean any) {
        followsAbandon = any;
    }

    boolean afterCrash() {
        return afterCrash;
    }

    Saved<Project> project() {
        return project;
    }

    Graph graph() {
        return flows.of(project);
    }

    Parameters parameters() {
        return Parameters.unset(project.document()).with(run.parameters());
    }

    /** Changes parameters in the run, which the caller has locked. */
    void set(Run held, Map<String, JsonValue> changes) {
        held.parameters(Parameters.unset(project.document())
                .with(held.parameters())
                .withKnown(changes)
                .json());
    }

    /** For each input, the parameters that its loads have set together under this worker. */
    Map<String, Map<String, JsonValue>> setByInputs() {
        return setByInputs;
    }

    /** By record, the most files that it may share a job with. It outlasts a wait for memory, or a group would be split for ever. */
    Map<Long, Integer> largestGroup() {
        return largestGroup;
    }

    /** What a run's sessions are called in target databases, so that a later worker can end them. */
    static String label(Run run) {
        return "filebus run " + run.id() + " " + Long.toString(run.createdAt().toEpochMilli(), Character.MAX_RADIX);
    }

    void stop(Reason reason) {
        if (stop != Reason.LOST) {
            stop = reason;
        }
        if (reason != Reason.CANCELLED) {
            activity.cancelSessions(host.threads());
        }
    }

    /** Notes progress, and throws if the work should end here. Cheap enough to call for every block. */
    void check() {
        activity.progressed();
        checkLease();
        if (stop == Reason.CANCELLED) {
            throw new StoppedException(Reason.CANCELLED);
        }
    }

    /** For a wait, and for work that finishes a commit, which a cancel does not end. It notes no progress. */
    void checkLease() {
        if (stop == Reason.LOST) {
            throw new StoppedException(Reason.LOST);
        }
        if (stop == Reason.SHUTDOWN || host.stopping()) {
            throw new StoppedException(Reason.SHUTDOWN);
        }
    }

    /** For a worker whose thread does not come back: other loads would wait for its memory for ever. */
    void giveUpMemory() {
        Optional.ofNullable(memory).ifPresent(Share::close);
    }

    /** What the work of this attempt draws on. */
    Share memory() {
        return Objects.requireNonNull(memory);
    }

    void drawOn(Share share) {
        memory = share;
    }

    /** Waits for its turn at the memory budget, after it has been stopped for the lack of it. */
    Share awaitMemory(Budget budget) {
        // The crash has been counted, and this stop was none.
        afterCrash = false;
        resumed = true;
        log(Level.INFO, "waits for memory", null);
        try (Activity.Scope ignored = activity.waitingFor("memory")) {
            return budget.awaitTurn(this::checkLease);
        }
    }

    /** Runs the batch job on the run's open loads, and throws what stopped it. */
    void runJob() {
        try {
            runJobKeepingMemory();
        } finally {
            memory().empty();
        }
    }

    /** For a job that only clears the way. If it gave up the turn at the memory, the next job might lack it for ever. */
    void runJobKeepingMemory() {
        jobFault = new SQLException("The store could not take the rows. The log has the cause.");
        host.runJob(run.id(), epoch);
        Throwable fault = jobFault;
        if (fault != null) {
            throw ExceptionUtils.asRuntimeException(fault);
        }
    }

    /** The batch runtime tells only that a job failed, so the job leaves the cause here; null if it came to its end. */
    void jobEnded(@Nullable Throwable fault) {
        jobFault = fault;
    }

    /** The next job does this share of the flow's work, after that much is done. */
    void nextGroup(double doneSoFar, double ofAll) {
        groupProgress = () -> 0;
        done = doneSoFar;
        share = ofAll;
    }

    void showProgress(DoubleSupplier ofGroup) {
        groupProgress = ofGroup;
    }

    double progress() {
        return done + share * groupProgress.getAsDouble();
    }

    void log(Level level, String message, @Nullable Throwable fault) {
        LOG.log(
                level,
                "Run " + run.id() + " of " + project.name() + ": " + message,
                fault != null && Faults.unexpected(fault) ? fault : null);
    }
}
