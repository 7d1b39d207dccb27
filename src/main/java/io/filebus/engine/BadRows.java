package io.filebus.engine;

import io.filebus.bus.Reject;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The bad rows of one load, held against the number that it may have. */
final class BadRows {
    /** Bad rows that are listed beyond those allowed, before the reading of a refused file stops. */
    private static final int MOST_LISTED = 10_000;

    private final long allowed;
    private final AtomicLong count = new AtomicLong();
    private volatile long earlier;
    private @Nullable Reject first;

    BadRows(long allowed) {
        this.allowed = allowed;
    }

    void add(List<Reject> rejects) {
        count.addAndGet(rejects.size());
        if (first == null && !rejects.isEmpty()) {
            first = rejects.getFirst();
        }
    }

    long count() {
        return count.get();
    }

    /** For an amendment: those that its file has had before count too, but only once there is a new one. */
    void countEarlier(long rows) {
        earlier = rows;
    }

    boolean tooMany() {
        return tooMany(count());
    }

    boolean tooMany(long rows) {
        return rows > 0 && rows + earlier > allowed;
    }

    /** A file with too many bad rows is read on, to list them, but not for ever. */
    boolean worthReading() {
        return count() - MOST_LISTED < allowed;
    }

    /** Given that there are too many. */
    String refusal() {
        Reject reject = Objects.requireNonNull(first);
        return (worthReading() ? "" : "At least ") + (count() == 1 ? "1 bad row" : count() + " bad rows")
                + (allowed > 0 && earlier > 0 ? " (" + (count() + earlier) + " in the whole file)" : "")
                + (allowed > 0 ? ", and maxRejects allows " + allowed : "")
                + (count() == 1 ? ", on line " : ". The first is on line ") + reject.line()
                + (reject.column() == null ? "" : ", column " + reject.column()) + ": " + reject.reason();
    }
}
