package io.filebus.run;

import io.filebus.home.Node;
import io.filebus.ledger.Run;
import io.filebus.run.StoppedException.Reason;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** A worker's right to work on a run, for as long as it is renewed and nobody has a higher epoch. */
public final class Lease {
    private final Run run;
    private final boolean afterCrash;
    private volatile @Nullable Reason stop;
    private volatile DoubleSupplier progress = () -> 0;

    Lease(Run run, Run.Status before) {
        this.run = run;
        this.afterCrash = before == Run.Status.RUNNING;
    }

    /** The run as it was when the lease was taken. */
    public Run run() {
        return run;
    }

    /** Whether the worker before this one died, and did not hand the run back. */
    public boolean afterCrash() {
        return afterCrash;
    }

    void stop(Reason reason) {
        if (stop != Reason.LOST) {
            stop = reason;
        }
    }

    /** Throws if the work should end here. Cheap enough to call for every block. */
    public void check() {
        Reason reason = stop == null && Node.current().stopping() ? Reason.SHUTDOWN : stop;
        if (reason != null) {
            throw new StoppedException(reason);
        }
    }

    public void showProgress(DoubleSupplier fraction) {
        progress = fraction;
    }

    double progress() {
        return progress.getAsDouble();
    }
}
