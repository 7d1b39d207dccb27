package io.filebus.engine;

import io.filebus.bus.Block;
import io.filebus.bus.BlockCodec;
import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.database.Targets;
import io.filebus.layout.Column;
import io.filebus.layout.Layout;
import io.filebus.ledger.BusBlock;
import io.filebus.ledger.Counts;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.Waiver;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import io.filebus.memory.NoMemoryException;
import io.filebus.operator.Delivery;
import io.filebus.operator.Processed;
import io.filebus.output.Extent;
import io.filebus.output.LoadOutputs;
import io.filebus.output.Output;
import io.filebus.output.Output.Ability;
import io.filebus.output.Placement;
import io.filebus.output.Placement.Purpose;
import io.filebus.project.Parameters;
import io.filebus.read.Reading;
import io.filebus.read.TargetType;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** A load on its way through the operators and into its outputs. Only {@link #worthReading} and the progress are for other threads. */
final class StagedLoad {
    private final LoadPlan plan;
    private final Flows flows;
    private final BadRows bad;
    private final Map<String, JsonValue> parametersSet = new HashMap<>();
    private final Map<String, Output> outputs = new LinkedHashMap<>();
    private final Future<String> digest;
    private Parameters given;
    private @Nullable FlowPass pass;
    private @Nullable Amendment amendment;
    private @Nullable RowDigest rows;
    private @Nullable LoadOutputs writers;
    private Map<String, Extent> extents = Map.of();
    private boolean begun;
    private long accepted;
    private long lastLine;
    private Load.Outcome outcome =
            new Load.Outcome(List.of(), Map.of(), Map.of(), Map.of(), List.of(), null, null, null);
    private volatile @Nullable Reading reading;
    private volatile boolean ended;
    private volatile @Nullable Throwable fault;

    /** {@code digest} is that of the file, which may still be being worked out. */
    StagedLoad(LoadPlan plan, Flows flows, Future<String> digest) {
        this.plan = plan;
        this.flows = flows;
        this.digest = digest;
        this.given = plan.parameters();
        this.bad = new BadRows(plan.rejectsAllowed());
    }

    LoadPlan plan() {
        return plan;
    }

    /** Binds the operators. {@code fromUnit} has the parameters that other inputs have set from the same file. */
    void open(RowSource.Opened opened, Map<String, JsonValue> fromUnit, Runnable check)
            throws IOException, SQLException {
        Reading read = opened.reading();
        reading = read;
        rows = read == null ? null : new RowDigest(read);
        given = given.withKnown(fromUnit);
        parametersSet.putAll(FlowPass.prepare(plan.flow(), plan.source(), given, check));
        pass = new FlowPass(plan.flow(), plan.source(), opened, parameters());
        flows.outputs(plan.flow(), parameters()).forEach(output -> outputs.put(output.name(), output));
    }

    private Parameters parameters() {
        return parametersSet.isEmpty() ? given : given.with(parametersSet);
    }

    /** A file without records shows no types, and its header may be cut off. So no table is made from what was detected in it. */
    void leaveOutNewTables(Targets targets) throws SQLException {
        if (plan.file() != null
                && plan.knownLayout() == null
                && !statesTypes(Flows.input(plan.flow()).columns())) {
            for (Output output : outputs()) {
                if (output.awaitsColumns(targets)) {
                    outputs.remove(output.name());
                }
            }
        }
    }

    private static boolean statesTypes(@Nullable List<Column> columns) {
        return columns != null
                && !columns.isEmpty()
                && columns.stream().allMatch(column -> column.type() != null || column.origin() != null);
    }

    boolean connected() {
        return writers != null;
    }

    /** Finds or creates the tables. For an amendment, it then works out which rows each output is to get. */
    void connect(Targets targets, Runnable check) throws IOException, SQLException {
        FlowPass own = Objects.requireNonNull(pass);
        own.check(outputs(), targets);
        Placement placement = plan.placement();
        LoadedFile.Content content = plan.content();
        if (content != null) {
            try (FlowPass before = content.pass(outputs(), targets, check);
                    FlowPass after = FlowPass.open(plan.flow(), plan.source(), parameters())) {
                after.check(outputs(), targets);
                amendment = new Amendment(content, before, after, check);
            }
            bad.countEarlier(amendment.earlierRejects());
            // Only rows at the very end of a file can simply be added after its others.
            placement = amendment.acceptedUnasked().isEmpty() ? placement : placement.withPurpose(Purpose.REPLAY);
        }
        writers = new LoadOutputs(outputs(), own.columns(), targets, plan.load().loadId(), placement);
        if (placement.purpose().amends()) {
            extents = writers.plan(toTakeBack());
        }
    }

    /** The outputs that have a row which the file no longer gives, except where a person has agreed that it stays. */
    private Set<String> toTakeBack() {
        Set<String> changed = new HashSet<>(amendment == null ? Set.of() : amendment.changed());
        LedgerFile file = plan.file();
        if (file != null && file.waives(Waiver.PUBLISHED)) {
            outputs().stream()
                    .filter(output -> output.can(Ability.PUBLISH))
                    .map(Output::name)
                    .forEach(changed::remove);
        }
        return changed;
    }

    List<Output> outputs() {
        return List.copyOf(outputs.values());
    }

    /** Without the rejects that an earlier load of the file has listed. */
    Processed process(Portion portion) {
        FlowPass own = Objects.requireNonNull(pass);
        if (rows != null) {
            rows.add(portion);
        }
        Processed all = own.process(portion);
        Amendment change = amendment;
        List<Reject> rejects = change == null
                ? all.rejects()
                : all.rejects().stream()
                        .filter(reject -> change.isNewReject(reject.record()))
                        .toList();
        bad.add(rejects);
        accepted = own.accepted() - (change == null ? 0 : change.acceptedBefore());
        lastLine = own.lastLine();
        return new Processed(all.deliveries(), rejects, all.accepted());
    }

    /**
     * Tables get their rows at once, so that the database works while the next block is parsed. Returns the blocks
     * that must wait in the store: a later database may be down when its turn to commit comes.
     */
    List<BusBlock> deliver(int portion, List<Delivery> deliveries, Optional<String> firstDatabase)
            throws IOException, SQLException {
        List<BusBlock> blocks = new ArrayList<>();
        if (amendment != null && bad.tooMany(amendment.newRejects())) {
            return blocks;
        }
        // Outputs that get the same rows share their encoding.
        IdentityHashMap<Block, byte[]> encoded = new IdentityHashMap<>();
        try (Hold earlier = Memory.hold()) {
            for (Delivery delivery : deliveries) {
                Output output =
                        Objects.requireNonNull(outputs.get(delivery.output().name()));
                Block block = amendment != null && extents.get(output.name()) == Extent.ADDED
                        ? amendment.added(output.name(), delivery.block())
                        : delivery.block();
                if (block.size() > 0) {
                    if (!encoded.containsKey(block)) {
                        earlier.need(encoded.values().stream()
                                .mapToLong(bytes -> bytes.length)
                                .sum());
                    }
                    Block toKeep = begin().write(output, block);
                    boolean kept = output.can(Ability.STORE);
                    if (kept
                            || output.can(Ability.PUBLISH)
                            || (output.database().isPresent()
                                    && !output.database().equals(firstDatabase))) {
                        byte[] content = encoded.computeIfAbsent(toKeep, BlockCodec::encode);
                        blocks.add(
                                new BusBlock(plan.load().id(), output.name(), kept, portion, toKeep.size(), content));
                    }
                }
            }
        }
        return blocks;
    }

    private LoadOutputs begin() throws IOException, SQLException {
        LoadOutputs all = Objects.requireNonNull(writers);
        if (!begun) {
            begun = true;
            all.begin(extents, database -> true);
        }
        return all;
    }

    /** After the last portion: holds the rows against the control totals, and sums up. */
    void conclude() throws IOException, SQLException {
        FlowPass own = Objects.requireNonNull(pass);
        if (canCommit()) {
            verifyTotals(own);
        }
        parametersSet.putAll(own.parametersSet());
        Reading read = reading;
        boolean amends = plan.placement().purpose().amends();
        Layout learned = read == null || accepted == 0 || amends ? null : read.learned();
        Map<String, String> given = new HashMap<>();
        extents.forEach((output, extent) -> given.put(output, extent.name()));
        outcome = new Load.Outcome(
                List.of(),
                own.columns(),
                amendment == null ? own.counts() : amendment.more(own.counts()),
                parametersSet,
                read == null ? List.of() : read.notes(),
                null,
                Objects.equals(learned, plan.knownLayout()) ? null : learned,
                new Load.Details(
                        given,
                        amendment == null ? List.of() : amendment.acceptedUnasked(),
                        read == null ? List.of() : read.leftOut(),
                        List.of(),
                        Math.max(0, -accepted),
                        rowDigest(),
                        read == null ? null : read.keptAsText(),
                        read == null ? null : TargetType.toKeep(read.layout())));
    }

    /** Of the records as they were sent, since a file that is saved again lacks the corrections. */
    private @Nullable String rowDigest() throws IOException {
        Optional<FileSource> sent = plan.source().asSent();
        if (rows == null
                || sent.isEmpty()
                || Objects.equals(plan.load().amends(), plan.load().file())) {
            return rows == null ? null : rows.toKeep();
        }
        try (var records = new RecordDigests(sent.get(), plan.flow(), parameters(), () -> {})) {
            return records.sampleToKeep();
        }
    }

    /** The sender's totals may count a bad value as it stands in the file, or as it should have been. */
    private void verifyTotals(FlowPass own) throws IOException, SQLException {
        try {
            own.verifyTotals();
        } catch (RefusedException e) {
            try (FlowPass sent =
                    FlowPass.open(plan.flow(), plan.source().asSent().orElseThrow(() -> e), parameters())) {
                sent.readToEnd(() -> {});
                sent.verifyTotals();
            }
        }
    }

    /** Ends the writing of a load that can commit. An output may still refuse or hold it here. */
    void finishOutputs() throws IOException, SQLException {
        List<String> dropped = begin().finish();
        if (!dropped.isEmpty()) {
            outcome = outcome.withNotes(ListUtils.union(outcome.notes(), dropped))
                    .withDetails(outcome.detailsInForce().withDropped(dropped));
        }
    }

    /** Lets go of the reader and the operators, whose buffers would add up over a group. */
    void release() {
        Reading read = reading;
        if (read != null && bad.count() > 0) {
            outcome = outcome.withLayout(read.layout());
        }
        ended = true;
        reading = null;
        amendment = null;
        writers = null;
        Optional.ofNullable(pass).ifPresent(FlowPass::release);
        pass = null;
    }

    /** The first fault is the one that counts. A lack of memory refuses the load, or stops the job until its turn. */
    void fail(Throwable cause) {
        NoMemoryException.in(cause).ifPresent(lack -> {
            lack.throwIfTemporary();
            fault = Objects.requireNonNullElse(fault, new RefusedException(String.valueOf(lack.getMessage())));
        });
        if (fault == null) {
            fault = cause;
        }
    }

    /** A database has refused a row that had passed every check. */
    void countRefused(Reject reject) {
        bad.add(List.of(reject));
        accepted--;
    }

    /** Whether its source has changed. One that is out of reach is a fault: what looked like a damaged file may have been its sign. */
    boolean sourceChanged() {
        try {
            // The digest first, so that it is of the very bytes that were loaded.
            digest.get();
            return !plan.source().unchanged();
        } catch (IOException | ExecutionException e) {
            fault = e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            fault = e;
        }
        return false;
    }

    /** Whether nothing so far stands against committing it. */
    boolean canCommit() {
        return fault == null && !bad.tooMany();
    }

    boolean worthReading() {
        return fault == null && bad.worthReading();
    }

    /** Given that it cannot commit. A {@link RefusedException} or a {@link HeldException} is no fault of the system. */
    Throwable fault() {
        return Objects.requireNonNullElseGet(fault, () -> new RefusedException(bad.refusal()));
    }

    boolean wroteTables() {
        return begun && !Output.databases(outputs()).isEmpty();
    }

    Map<String, JsonValue> parametersSet() {
        return parametersSet;
    }

    Counts counts() {
        return new Counts(Math.max(0, accepted), bad.count());
    }

    /** Writes what it came to. The columns are kept only where blocks wait to be published. */
    void record(Load stored, List<String> databases) {
        if (digest.state() == Future.State.SUCCESS && !digest.resultNow().isEmpty()) {
            stored.identify(digest.resultNow());
        }
        boolean waits = databases.size() > 1 || Output.any(outputs(), Ability.PUBLISH);
        stored.parameters(given.json());
        stored.conclude(
                counts(),
                lastLine,
                outcome.withConnections(databases).withColumns(waits ? outcome.columns() : Map.of()));
    }

    double progress() {
        Reading read = reading;
        return read != null ? read.progress() : ended ? 1 : 0;
    }
}
