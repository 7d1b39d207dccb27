package io.filebus.run.load;

import io.filebus.bus.Block;
import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.layout.Layout;
import io.filebus.ledger.Counts;
import io.filebus.ledger.Load;
import io.filebus.ledger.RejectedRow;
import io.filebus.operator.Flow;
import io.filebus.operator.Pipeline;
import io.filebus.operator.Processed;
import io.filebus.project.Parameters;
import io.filebus.read.Reading;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A load while a worker has it: its input, its counts, and whatever has gone wrong. The batch job's thread works on it,
 * and then the worker's.
 */
public final class Loading {
    /** Bad rows that are listed beyond those allowed, before the reading of a refused file stops. */
    private static final int MOST_LISTED = 10_000;

    private final Load load;
    private final Input input;
    private final long rejectsAllowed;
    private final Map<String, JsonValue> parametersSet = new HashMap<>();
    private Parameters parameters;
    private volatile Counts counts = Counts.NONE;
    private long lastLine;
    private @Nullable Reject firstReject;
    private @Nullable Pipeline pipeline;
    private Load.@Nullable Outcome outcome;
    private Totals totals = Totals.NONE;
    private boolean wroteTables;
    private @Nullable Future<String> comingDigest;
    private @Nullable String digest;
    private volatile Input.@Nullable Opened opened;
    private @Nullable Layout layout;
    private volatile boolean closed;
    private volatile @Nullable Throwable fault;

    public Loading(Load load, Input input, Parameters parameters, long rejectsAllowed) {
        this.load = load;
        this.input = input;
        this.parameters = parameters;
        this.rejectsAllowed = rejectsAllowed;
    }

    /** The load as it was when this began. */
    public Load load() {
        return load;
    }

    /** For a file whose digest is worked out beside its load. */
    public void expectDigest(Future<String> coming) {
        comingDigest = coming;
    }

    /** Before {@link #inputChanged}, so that the digest is of the very bytes that were loaded. */
    void awaitDigest() {
        try {
            digest = comingDigest == null ? load.sha256() : comingDigest.get();
        } catch (ExecutionException e) {
            fault = Objects.requireNonNullElse(e.getCause(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            fault = e;
        }
    }

    @Nullable
    String digest() {
        return digest;
    }

    Input input() {
        return input;
    }

    Parameters parameters() {
        return parameters;
    }

    void set(Map<String, JsonValue> values) {
        if (!values.isEmpty()) {
            parametersSet.putAll(values);
            parameters = parameters.with(values);
        }
    }

    /** Works out the parameters that the flow both sets and uses. The check runs before each portion. */
    void runPreliminaries(Flow flow, Runnable check) throws IOException, SQLException {
        for (Flow pass : flow.preliminaries()) {
            Input.Opened reading = input.open(pass, parameters);
            try (Portions portions = reading.portions();
                    var operators = Pipeline.apart(pass, reading.columns(), reading.header(), parameters)) {
                for (Portion portion = portions.next(); portion != null; portion = portions.next()) {
                    check.run();
                    operators.process(portion);
                }
                set(operators.finish());
            }
        }
    }

    void begin(Input.Opened reading, Pipeline operators) {
        opened = reading;
        pipeline = operators;
        totals = input.totals(reading.columns());
    }

    Processed process(Portion whole) {
        Reading reading = reading();
        if (reading != null) {
            totals.add(whole, reading.layout());
        }
        Block block = whole.block();
        lastLine = Math.max(lastLine, block.size() == 0 ? 0 : block.line(block.size() - 1));
        lastLine = Math.max(
                lastLine,
                whole.rejects().isEmpty() ? 0 : whole.rejects().getLast().line());
        Processed processed = Objects.requireNonNull(pipeline).process(after(input.afterLine(), whole));
        counts = counts.plus(processed.accepted(), processed.rejects().size());
        if (firstReject == null && !processed.rejects().isEmpty()) {
            firstReject = processed.rejects().getFirst();
        }
        return processed;
    }

    private static Portion after(long line, Portion portion) {
        if (line == 0) {
            return portion;
        }
        Block block = portion.block();
        int[] rows = IntStream.range(0, block.size())
                .filter(row -> block.line(row) > line)
                .toArray();
        return new Portion(
                block.select(rows, rows.length),
                portion.rejects().stream()
                        .filter(reject -> reject.line() > line)
                        .toList());
    }

    /** After the last portion: holds the rows against the control totals, and sums up. */
    void conclude(Flow flow) throws IOException {
        Pipeline operators = Objects.requireNonNull(pipeline);
        Reading reading = reading();
        if (reading != null && sound()) {
            totals.verify(reading, parameters);
        }
        set(operators.finish());
        Layout learned = reading == null || counts.accepted() == 0 ? null : reading.learned();
        boolean known =
                input instanceof FileInput file && Objects.equals(file.opener().learned(), learned);
        outcome = new Load.Outcome(
                Commits.connections(flow, parameters),
                Publisher.stages(flow) ? operators.outputColumns() : Map.of(),
                operators.counts(),
                parametersSet,
                reading == null ? List.of() : reading.notes(),
                reading == null || counts.rejected() == 0 ? null : reading.layout(),
                known ? null : learned);
    }

    private @Nullable Reading reading() {
        Input.Opened current = opened;
        return current == null ? null : current.reading();
    }

    /** Lets go of the reader and the operators, whose buffers would add up over a group. */
    void close() {
        Reading reading = reading();
        layout = reading == null ? layout : reading.layout();
        closed = true;
        opened = null;
        totals = Totals.NONE;
        if (pipeline != null) {
            pipeline.close();
            pipeline = null;
        }
    }

    /** Ends the load's chances. The first fault is the one that counts. */
    void fail(Throwable cause) {
        if (fault == null) {
            fault = cause;
        }
    }

    /** If the input is out of reach by now, that is the fault: what looked like a damaged file may have been its sign. */
    boolean inputChanged() {
        try {
            return !input.unchanged();
        } catch (IOException e) {
            fault = e;
            return false;
        }
    }

    /** A database has refused what had passed every check. Returns the row to list, if it named one. */
    Optional<RejectedRow> refuse(RefusedException refusal) {
        fail(refusal);
        Optional<RejectedRow> row = Optional.ofNullable(refusal.reject()).map(reject -> new RejectedRow(load, reject));
        row.ifPresent(listed -> counts = counts.plus(-1, 1));
        return row;
    }

    /** Whether nothing so far stands against committing it. */
    boolean sound() {
        return fault == null && counts.rejected() <= rejectsAllowed;
    }

    /** A file with too many bad rows is read on, to list them, but not for ever. */
    boolean worthReading() {
        return fault == null && counts.rejected() - MOST_LISTED < rejectsAllowed;
    }

    /** What stopped it, if that was not the input's own fault. */
    Optional<Throwable> systemFault() {
        return Optional.ofNullable(fault).filter(cause -> !(cause instanceof RefusedException));
    }

    /** Why it is refused, given that it is not sound and met no fault of the system. */
    String refusal() {
        if (fault != null) {
            return String.valueOf(fault.getMessage());
        }
        Reject first = Objects.requireNonNull(firstReject);
        long bad = counts.rejected();
        return (worthReading() ? "" : "At least ") + (bad == 1 ? "1 bad row" : bad + " bad rows")
                + (rejectsAllowed > 0 ? ", and maxRejects allows " + rejectsAllowed : "")
                + (bad == 1 ? ", on line " : ". The first is on line ") + first.line()
                + (first.column() == null ? "" : ", column " + first.column()) + ": " + first.reason();
    }

    void markWroteTables() {
        wroteTables = true;
    }

    boolean wroteTables() {
        return wroteTables;
    }

    Counts counts() {
        return counts;
    }

    /** Writes the counts, and the outcome if it came that far, to the managed load. */
    void record(Load managed) {
        Optional.ofNullable(digest).ifPresent(managed::identify);
        managed.conclude(
                counts,
                lastLine,
                Objects.requireNonNullElseGet(
                        outcome,
                        () -> new Load.Outcome(List.of(), Map.of(), Map.of(), Map.of(), List.of(), layout, null)));
    }

    Load.Outcome outcome() {
        return Objects.requireNonNull(outcome);
    }

    public double progress() {
        Reading reading = reading();
        return reading != null ? reading.progress() : closed ? 1 : 0;
    }
}
