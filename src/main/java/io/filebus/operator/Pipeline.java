package io.filebus.operator;

import static java.util.Objects.requireNonNull;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.Parameters;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * A flow's operators at work on one load. It writes nothing. One thread uses it at a time.
 *
 * <p>A bad row must leave no trace, not even as the first of its key in a {@code distinct}. So when a pass finds bad
 * rows, it is forgotten and the other rows are taken through again.
 */
public final class Pipeline implements AutoCloseable {
    /** Each pass may uncover one more bad row of a key. Halving after a few keeps the work near to linear. */
    private static final int PASSES = 3;

    private final Flow flow;
    private final Map<Operator.Step, Stage> stages = new LinkedHashMap<>();
    private final Map<String, Long> counts = new LinkedHashMap<>();

    private Pipeline(Flow flow, List<BusColumn> inputColumns, Stage.Context context) {
        this.flow = flow;
        Map<String, List<BusColumn>> buses = new HashMap<>(Map.of(flow.input().name(), inputColumns));
        counts.put(flow.input().name(), 0L);
        for (Operator.Step step : flow.steps()) {
            try {
                Stage stage = Stage.bind(step, requireNonNull(buses.get(step.from())), context);
                stages.put(step, stage);
                counts.put(step.name(), 0L);
                Wiring.buses(step).forEach(bus -> buses.put(bus, stage.columns()));
            } catch (InvalidException e) {
                throw new RefusedException(
                        "The rows do not go with the operator " + step.name() + ": " + e.getMessage(), e);
            }
        }
    }

    /**
     * Binds the operators to a load's columns.
     *
     * @param header the text of the file's own header record as its one element, for a transformer of lines; else empty
     * @throws RefusedException if the operators do not go with these columns
     */
    public static Pipeline open(Flow flow, List<BusColumn> inputColumns, List<String> header, Parameters parameters) {
        return new Pipeline(flow, inputColumns, new Stage.Context(flow.project(), parameters, header));
    }

    /** Holds the rows for an output against what its destination can take. To be called before the first portion. */
    public void fit(String output, OutputCheck check) {
        stages.replaceAll(
                (step, stage) -> step.name().equals(output) ? new OutputStage(step, stage.columns(), check) : stage);
    }

    public Processed process(Portion portion) {
        return process(portion, new BitSet(), (bus, block) -> {});
    }

    /** Leaves out the records at these places of the portion, good or bad. */
    public Processed process(Portion portion, BitSet omitted) {
        return process(portion, omitted, (bus, block) -> {});
    }

    /** Also shows a watcher the accepted rows on each bus, and those into each output, by its name. */
    public Processed process(Portion portion, BiConsumer<String, Block> watcher) {
        return process(portion, new BitSet(), watcher);
    }

    private Processed process(Portion portion, BitSet omitted, BiConsumer<String, Block> watcher) {
        List<Delivery> deliveries = new ArrayList<>();
        List<Reject> rejects = new ArrayList<>(portion.rejects());
        Rows rows = Rows.of(portion.block());
        if (!omitted.isEmpty()) {
            int[] places = portion.places();
            rows = rows.where(row -> !omitted.get(places[row]));
            rejects.removeIf(reject -> omitted.get((int) reject.record()));
        }
        stages.values().forEach(stage -> stage.begin(portion));
        Map<Integer, Pass.Fault> faults = new TreeMap<>();
        run(rows, faults::put, pass -> {
            deliveries.addAll(pass.deliveries);
            pass.buses.forEach((bus, passed) -> watcher.accept(bus, passed.block));
        });

        if (!faults.isEmpty()) {
            int[] places = portion.places();
            faults.forEach((row, fault) -> rejects.add(reject(portion.block(), row, fault, places[row])));

            rejects.sort(Comparator.comparingLong(Reject::line));
        }
        return new Processed(deliveries, rejects, rows.size() - faults.size());
    }

    private void run(Rows input, BiConsumer<Integer, Pass.Fault> rejected, Consumer<Pass> accepted) {
        Rows rows = input;
        for (int tries = 0; tries < PASSES; tries++) {
            Pass pass = pass(rows);
            if (pass.faults.isEmpty()) {
                accept(pass);
                accepted.accept(pass);
                return;
            }
            pass.faults.forEach(rejected);
            rows = rows.without(pass.faults.keySet());
        }
        int half = rows.size() / 2;
        run(rows.where(row -> row < half), rejected, accepted);
        run(rows.where(row -> row >= half), rejected, accepted);
    }

    private Pass pass(Rows input) {
        var pass = new Pass();
        pass.emit(flow.input().name(), input);
        stages.forEach((step, stage) -> stage.run(requireNonNull(pass.buses.get(step.from())), pass));
        return pass;
    }

    private void accept(Pass pass) {
        stages.values().forEach(Stage::accept);
        pass.buses.forEach((bus, rows) -> {
            counts.merge(bus, (long) rows.size(), Long::sum);
            if (bus.contains(".")) {
                counts.merge(bus.substring(0, bus.indexOf('.')), (long) rows.size(), Long::sum);
            }
        });
    }

    private static Reject reject(Block input, int row, Pass.Fault fault, int place) {
        Map<String, String> cells = input.texts(row);
        String raw = fault.raw() == null ? String.join(",", cells.values()) : fault.raw();
        return new Reject(input.file(), input.line(row), fault.column(), raw, fault.reason(), cells, place, true);
    }

    /** The columns that reach each output, by its name. */
    public Map<String, List<BusColumn>> outputColumns() {
        Map<String, List<BusColumn>> columns = new LinkedHashMap<>();
        stages.forEach((step, stage) -> {
            if (step instanceof Operator.Output) {
                columns.put(step.name(), stage.columns());
            }
        });
        return columns;
    }

    /** The accepted rows so far out of each operator and each case of a switch, and into each output. */
    public Map<String, Long> counts() {
        return new LinkedHashMap<>(counts);
    }

    /** The parameters that the load has set. One that its value does not fit refuses the load. */
    public Map<String, JsonValue> finish() {
        Map<String, JsonValue> values = new LinkedHashMap<>();
        for (Stage stage : stages.values()) {
            if (stage instanceof ParametersStage measured) {
                values.putAll(measured.values());
            }
        }
        return values;
    }

    @Override
    public void close() {
        try {
            for (Stage stage : stages.values()) {
                stage.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
