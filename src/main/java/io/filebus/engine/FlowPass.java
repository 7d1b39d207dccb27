package io.filebus.engine;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.database.Targets;
import io.filebus.operator.Flow;
import io.filebus.operator.Pipeline;
import io.filebus.operator.Processed;
import io.filebus.output.Output;
import io.filebus.project.Parameters;
import io.filebus.read.Reading;
import jakarta.json.JsonValue;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One pass of a source's records through a flow. It numbers and counts them, and writes nothing. */
final class FlowPass implements Closeable {
    private final RowSource.Opened opened;
    private final Parameters parameters;
    private final Pipeline pipeline;
    private final ControlTotals totals;
    private BitSet omitted = new BitSet();
    private long records;
    private long accepted;
    private long lastLine;

    /** For a caller that reads the portions itself. {@code parameters} are {@link #prepare prepared}. */
    FlowPass(Flow flow, RowSource source, RowSource.Opened opened, Parameters parameters) {
        this.opened = opened;
        this.parameters = parameters;
        this.pipeline = Pipeline.open(flow, opened.columns(), opened.header(), parameters);
        this.totals = source.totals(opened.columns());
    }

    static FlowPass open(Flow flow, RowSource source, Parameters parameters) throws IOException, SQLException {
        RowSource.Opened opened = source.open(flow, parameters);
        try {
            return new FlowPass(flow, source, opened, parameters);
        } catch (RuntimeException e) {
            opened.portions().close();
            throw e;
        }
    }

    /** Works out the parameters that the flow both sets and uses. The check runs before each portion. */
    static Map<String, JsonValue> prepare(Flow flow, RowSource source, Parameters given, Runnable check)
            throws IOException, SQLException {
        Map<String, JsonValue> set = new HashMap<>();
        for (Flow preliminary : flow.preliminaries()) {
            set.putAll(measure(preliminary, source, given.with(set), check));
        }
        return set;
    }

    /** The parameters that the flow would set. */
    static Map<String, JsonValue> measure(Flow flow, RowSource source, Parameters parameters, Runnable check)
            throws IOException, SQLException {
        try (FlowPass pass = open(flow, source, parameters)) {
            pass.readToEnd(check);
            return pass.pipeline.finish();
        }
    }

    /** Holds the rows against what the outputs' destinations can take. */
    void check(List<Output> outputs, Targets targets) throws IOException, SQLException {
        for (Output output : outputs) {
            output.check(targets, Objects.requireNonNull(columns().get(output.name())))
                    .ifPresent(check -> pipeline.fit(output.name(), check));
        }
    }

    /** Leaves out the records with these numbers, good or bad. */
    void omit(BitSet numbers) {
        omitted = numbers;
    }

    void readToEnd(Runnable check) throws IOException {
        while (next() != null) {
            check.run();
        }
    }

    /** Null after the last portion. */
    @Nullable
    Processed next() throws IOException {
        Portion portion = opened.portions().next();
        return portion == null ? null : process(portion);
    }

    /** Each reject gets its number among the records of the whole source. */
    Processed process(Portion portion) {
        Reading reading = opened.reading();
        if (reading != null) {
            totals.add(portion, reading.layout());
        }
        Block block = portion.block();
        lastLine = Math.max(lastLine, block.size() == 0 ? 0 : block.line(block.size() - 1));
        lastLine = Math.max(
                lastLine,
                portion.rejects().isEmpty() ? 0 : portion.rejects().getLast().line());
        long first = records;
        records += portion.records();
        Processed processed = pipeline.process(
                portion, omitted.isEmpty() ? omitted : omitted.get(Math.toIntExact(first), Math.toIntExact(records)));
        accepted += processed.accepted();
        return processed.rejects().isEmpty()
                ? processed
                : new Processed(
                        processed.deliveries(),
                        processed.rejects().stream()
                                .map(reject -> reject.record() < 0 ? reject : reject.at(first + reject.record()))
                                .toList(),
                        processed.accepted());
    }

    /** After the last portion. A total that is not met is a {@link RefusedException}. */
    void verifyTotals() throws IOException {
        Reading reading = opened.reading();
        if (reading != null) {
            totals.verify(reading, parameters);
        }
    }

    Map<String, JsonValue> parametersSet() {
        return pipeline.finish();
    }

    Map<String, List<BusColumn>> columns() {
        return pipeline.outputColumns();
    }

    /** The accepted rows so far out of each operator, and into each output. */
    Map<String, Long> counts() {
        return pipeline.counts();
    }

    long records() {
        return records;
    }

    long accepted() {
        return accepted;
    }

    long lastLine() {
        return lastLine;
    }

    /** Frees the operators, and leaves the source to its reader. */
    void release() {
        pipeline.close();
    }

    @Override
    public void close() throws IOException {
        try (Portions ignored = opened.portions()) {
            release();
        }
    }
}
