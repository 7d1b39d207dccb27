package io.filebus.engine;

import io.filebus.bus.RefusedException;
import io.filebus.database.Targets;
import io.filebus.ledger.BusBlock;
import io.filebus.ledger.RejectedRow;
import io.filebus.memory.NoMemoryException;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.operator.Processed;
import io.filebus.output.HeldException;
import io.filebus.output.Output;
import io.filebus.project.InputFile;
import io.filebus.project.Parameters;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes the items of a group through the operators. Rows go into open transactions, or into blocks that nobody sees yet. */
final class Staging {
    /** The portions of a small file. One that is packed may have any number. */
    private static final int MOST_HELD = 4;

    private static final int MOST_HELD_BYTES = 4 << 20;

    /** A portion after the operators. */
    private record Ready(int number, Processed processed) {}

    /** Work on the databases, where a refusal may be due to any load of the group. */
    private interface TargetWork {
        void run() throws IOException, SQLException;
    }

    private final Execution execution;
    private final Flows flows;
    private final Endpoints endpoints;
    private final Targets targets;
    private final Map<Long, List<StagedLoad>> units;
    private final List<String> databases = new ArrayList<>();
    private final List<Ready> waiting = new ArrayList<>();
    private final List<RejectedRow> refusedRows = new ArrayList<>();
    private long waitingBytes;
    private boolean mustSplit;

    Staging(Execution execution, Flows flows, Endpoints endpoints, Targets targets, List<StagedLoad> loads) {
        this.execution = execution;
        this.flows = flows;
        this.endpoints = endpoints;
        this.targets = targets;
        this.units = loads.stream()
                .collect(Collectors.groupingBy(load -> load.plan().unit(), LinkedHashMap::new, Collectors.toList()));
    }

    /** The loads, by the file that they read. */
    Collection<List<StagedLoad>> units() {
        return units.values();
    }

    /** In the order in which they commit. */
    List<String> databases() {
        return databases;
    }

    /** The row that a database refused, if it named one. */
    List<RejectedRow> refusedRows() {
        return refusedRows;
    }

    /** Whether a file has broken the transactions that it shares with others, so that none of them has an outcome. */
    boolean mustSplit() {
        return mustSplit;
    }

    /** What the chunk's transaction is to store for an item, if anything. */
    Optional<Staged> process(GroupReader.Item item) throws SQLException {
        StagedLoad load = item.load();
        try {
            switch (item) {
                case GroupReader.Opening opening -> open(load, opening.opened());
                case GroupReader.Read read -> operate(load, read);
                case GroupReader.End end -> end(load, end.fault());
            }
        } catch (RefusedException | HeldException | NoMemoryException | IOException e) {
            load.fail(e);
        }
        boolean last = item instanceof GroupReader.End;
        // A small file is held back until it is whole, so that it can be refused without splitting its group.
        if (!last && units.size() > 1 && waiting.size() <= MOST_HELD && waitingBytes <= MOST_HELD_BYTES) {
            return Optional.empty();
        }
        Staged staged = deliverWaiting(load, last);
        if (last) {
            load.release();
        }
        return staged.bytes() == 0 ? Optional.empty() : Optional.of(staged);
    }

    private void open(StagedLoad load, RowSource.Opened opened) throws IOException, SQLException {
        List<StagedLoad> unit = Objects.requireNonNull(units.get(load.plan().unit()));
        List<StagedLoad> before = unit.subList(0, unit.indexOf(load));
        Optional<StagedLoad> failed =
                before.stream().filter(other -> !other.worthReading()).findFirst();
        if (failed.isPresent()) {
            load.fail(failed.get().fault());
            return;
        }
        load.open(opened, parametersFrom(before, load), execution::check);
    }

    /** With the first record, or else at the end. */
    private void connect(StagedLoad load, boolean hasRecords) throws SQLException {
        if (load.connected() || !load.canCommit()) {
            return;
        }
        onTargets(load, () -> {
            if (!hasRecords) {
                load.leaveOutNewTables(targets);
            }
            load.connect(targets, execution::check);
        });
        if (load.canCommit()) {
            Output.databases(load.outputs()).stream()
                    .filter(name -> !databases.contains(name))
                    .forEach(databases::add);
        }
    }

    /** What the file's earlier inputs have set, and what follows from that for the inputs in between that read no file. */
    private Map<String, JsonValue> parametersFrom(List<StagedLoad> before, StagedLoad load)
            throws IOException, SQLException {
        Map<String, JsonValue> values = new HashMap<>();
        before.forEach(other -> values.putAll(other.parametersSet()));
        LoadPlan plan = load.plan();
        boolean asBefore = plan.placement().purpose().amends()
                && plan.parameters()
                        .withKnown(values)
                        .json()
                        .equals(plan.parameters().json());
        if (plan.flow().awaited().isEmpty() || asBefore) {
            return values;
        }
        Graph graph = flows.of(plan.load().project(), plan.load().projectVersion());
        List<String> inputs =
                graph.flows().stream().map(flow -> flow.input().name()).toList();
        int first = inputs.indexOf(
                before.isEmpty()
                        ? plan.load().operator()
                        : before.getFirst().plan().load().operator());
        int from = plan.placement().purpose().amends()
                ? first
                : Math.min(first, execution.run().flow());
        Set<String> needed = graph.awaitedBy(plan.flow());
        for (Flow flow : graph.flows().subList(Math.max(0, from), inputs.size())) {
            if (needed.contains(flow.input().name()) && !(flow.input() instanceof InputFile)) {
                var source = new OtherInputs(endpoints, execution.databases());
                Parameters given = plan.parameters().withKnown(values);
                values.putAll(FlowPass.measure(
                        flow,
                        source,
                        given.with(FlowPass.prepare(flow, source, given, execution::check)),
                        execution::check));
            }
        }
        return values;
    }

    private void operate(StagedLoad load, GroupReader.Read read) throws SQLException {
        connect(load, true);
        if (load.worthReading()) {
            Processed processed = load.process(read.portion());
            // A resumed load reads its first portions again, for the operators that remember rows, but has stored them.
            if (read.number() >= load.plan().load().portionsStaged()) {
                waiting.add(new Ready(read.number(), processed));
                waitingBytes += read.bytes();
            }
        }
    }

    private void end(StagedLoad load, @Nullable Throwable readFault) throws IOException, SQLException {
        if (readFault instanceof StoppedException stopped) {
            throw stopped;
        }
        if (readFault != null) {
            load.fail(readFault);
        }
        connect(load, false);
        if (load.worthReading()) {
            load.conclude();
        }
    }

    private Staged deliverWaiting(StagedLoad load, boolean last) throws SQLException {
        List<BusBlock> blocks = new ArrayList<>();
        List<RejectedRow> rejects = new ArrayList<>();
        waiting.forEach(ready -> ready.processed()
                .rejects()
                .forEach(reject -> rejects.add(new RejectedRow(load.plan().load(), reject))));
        if (Objects.requireNonNull(units.get(load.plan().unit())).stream().allMatch(StagedLoad::canCommit)
                && !mustSplit) {
            onTargets(load, () -> {
                for (Ready ready : waiting) {
                    blocks.addAll(load.deliver(
                            ready.number(),
                            ready.processed().deliveries(),
                            databases.stream().findFirst()));
                }
                if (last) {
                    load.finishOutputs();
                }
            });
        }
        // Only a long load is worth resuming, and not one that has been denied some of its blocks.
        boolean resumable = units.size() == 1 && load.canCommit() && !waiting.isEmpty();
        var checkpoint = new Checkpoint(
                load.plan().load().id(),
                resumable ? waiting.getLast().number() + 1 : 0,
                load.counts().accepted(),
                load.counts().rejected());
        waiting.clear();
        waitingBytes = 0;
        return new Staged(checkpoint, blocks, rejects);
    }

    /** Has the databases check every row. After it only a fault of the system can fail a commit. */
    void flush() throws SQLException {
        Optional<List<StagedLoad>> good = units().stream()
                .filter(unit -> unit.stream().allMatch(StagedLoad::canCommit))
                .findAny();
        if (good.isPresent() && !mustSplit) {
            onTargets(good.get().getLast(), targets::flush);
        }
    }

    private void onTargets(StagedLoad load, TargetWork work) throws SQLException {
        try {
            work.run();
        } catch (IOException e) {
            load.fail(e);
        } catch (RefusedException | HeldException | NoMemoryException e) {
            mustSplit = units.size() > 1;
            load.fail(e);
            if (e instanceof RefusedException refusal && refusal.reject() != null) {
                load.countRefused(refusal.reject());
                refusedRows.add(new RejectedRow(load.plan().load(), refusal.reject()));
            }
        }
    }
}
