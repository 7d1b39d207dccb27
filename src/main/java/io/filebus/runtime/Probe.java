package io.filebus.runtime;

import io.filebus.fault.Faults;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.LongSupplier;

/** One check of the node's health, with its last result. Reading the result never waits. */
final class Probe {
    /** A probe that hangs is no proof of health, so an older result counts as a failure. */
    static final Duration RESULT_LASTS = Duration.ofSeconds(20);

    /** Returns what it found, or throws. */
    interface Work {
        String run() throws IOException, SQLException;
    }

    private record Result(Health.Check check, long nanos) {}

    private final String name;
    private final Work work;
    private final LongSupplier timer;
    private volatile Result last;

    Probe(String name, Work work, LongSupplier timer) {
        this.name = name;
        this.work = work;
        this.timer = timer;
        this.last = new Result(new Health.Check(name, false, "It has not answered yet."), timer.getAsLong());
    }

    void run() {
        Health.Check check;
        try {
            check = new Health.Check(name, true, work.run());
        } catch (IOException | SQLException | RuntimeException | OutOfMemoryError e) {
            check = new Health.Check(name, false, Faults.explain(e));
        }
        last = new Result(check, timer.getAsLong());
    }

    Health.Check check() {
        Result result = last;
        Duration age = Duration.ofNanos(timer.getAsLong() - result.nanos());
        return age.compareTo(RESULT_LASTS) > 0
                ? new Health.Check(name, false, "It has not answered for " + age.toSeconds() + " s.")
                : result.check();
    }
}
