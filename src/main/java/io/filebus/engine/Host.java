package io.filebus.engine;

import io.filebus.ledger.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;

/** The node that the engine runs on. */
public interface Host {
    /** The same at every start from one home. */
    String id();

    boolean stopping();

    /** Asks a worker of any node to take the run. False if the request could not be sent. One that is lost is made again. */
    boolean wake(String project, long run);

    /** Takes the run's open loads through the steps of a {@link LoadGroup}, and returns when that has ended in any way. */
    void runJob(long run, long epoch);

    /** A run has ended on this node. */
    void ended(Run run);

    /** Records of the project have changed in a way that may open or end an incident. */
    void changed(String project);

    /** For work beside a load, such as reading ahead. */
    ExecutorService threads();

    /** Does work that its caller must not wait for. */
    default void inBackground(Runnable work) {
        threads().execute(work);
    }

    void pause(Duration time);

    /** A folder for temporary files. */
    Path scratch();
}
