package io.filebus.engine;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.database.Targets;
import io.filebus.folder.Fingerprint;
import io.filebus.folder.Stamp;
import io.filebus.layout.Column;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.FileRecords.Place;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.Saved;
import io.filebus.operator.Delivery;
import io.filebus.operator.Flow;
import io.filebus.operator.Processed;
import io.filebus.output.HeldException;
import io.filebus.output.NewerFiles;
import io.filebus.output.Output;
import io.filebus.output.Output.Ability;
import io.filebus.output.StandingFile;
import io.filebus.pickup.FeedOrder;
import io.filebus.pickup.Pickups;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.read.Correction;
import io.filebus.read.ReadSettings;
import io.filebus.read.TargetType;
import jakarta.json.JsonValue;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/**
 * A standing file. It has a record for each time that it grew, and a load for each record and each replay. It can be read
 * again as it stands: under the project version that loaded it, with its corrections, and without its bad rows.
 */
final class LoadedFile implements StandingFile {
    private final FeedHistory history;
    private final Ports ports;
    private final List<LedgerFile> lineage;
    private final List<LedgerFile> records;
    private final List<Load> committed;
    private final List<Load> standing;
    private @Nullable List<Output> outputs;
    private @Nullable NewerFiles newer;
    private @Nullable Path found;

    LoadedFile(FeedHistory history, List<LedgerFile> lineage, List<Load> loads) {
        this(
                history,
                lineage,
                loads,
                record -> record.state() == LedgerFile.State.LOADED,
                load -> load.state() == Load.State.LOADED);
    }

    /** As it stood with some of its records and loads. */
    LoadedFile(
            FeedHistory history,
            List<LedgerFile> lineage,
            List<Load> loads,
            Predicate<LedgerFile> hasRecord,
            Predicate<Load> hasLoad) {
        this.history = history;
        this.ports = history.ports;
        this.lineage = lineage;
        this.records = lineage.stream().filter(hasRecord).toList();

        this.standing = loads.stream().filter(hasLoad).toList();
        this.committed = committed(lineage, loads).stream()
                .filter(old -> old.state() == Load.State.LOADED
                        || standing.isEmpty()
                        || history.flows.numberRecordsAlike(old, standing.getLast()))
                .toList();
    }

    /** The loads whose corrections hold. Those of a withdrawn load do unless its file has been changed since. */
    static List<Load> committed(List<LedgerFile> records, List<Load> loads) {
        return loads.stream()
                .filter(load -> load.state() == Load.State.LOADED
                        || (load.state() == Load.State.WITHDRAWN
                                && records.stream()
                                        .anyMatch(record -> Objects.equals(load.file(), record.id())
                                                && Objects.equals(load.sha256(), record.sha256()))))
                .toList();
    }

    /** The record that gives it its place in the feed's order. */
    LedgerFile first() {
        return records.getFirst();
    }

    /** The record of its latest content. */
    LedgerFile head() {
        return records.getLast();
    }

    List<LedgerFile> records() {
        return records;
    }

    List<Load> standingLoads() {
        return standing;
    }

    long rows() {
        return records.stream().mapToLong(LedgerFile::rows).sum();
    }

    @Override
    public String name() {
        return head().name();
    }

    @Override
    public List<UUID> loads() {
        boolean known = records.stream()
                .allMatch(record -> standing.stream().anyMatch(load -> Objects.equals(record.loadId(), load.id())));
        return known ? standing.stream().map(load -> load.loadId().id()).toList() : List.of();
    }

    @Override
    public List<UUID> loadsOfAllInputs() {
        return head().unit().size() == 1
                ? loads()
                : FileUnit.around(head(), ports.storage().files()).records().stream()
                        .flatMap(record -> history.of(record).loads().stream())
                        .toList();
    }

    /** The values that its flow's {@link Flow#carriedParameters carried parameters} had before it was read. */
    Map<String, JsonValue> carriedBefore() {
        Map<String, JsonValue> values = new HashMap<>();
        standing.stream()
                .findFirst()
                .ifPresent(load -> history.flows
                        .of(load)
                        .carriedParameters()
                        .forEach(name -> values.put(name, load.parameters().getOrDefault(name, JsonValue.NULL))));
        return values;
    }

    /** Where retention has removed its loads, the present version stands in. */
    int version() {
        return standing.isEmpty() ? project().version() : standing.getLast().projectVersion();
    }

    private Saved<Project> project() {
        return ports.projects()
                .find(head().project())
                .filter(project ->
                        Pickups.input(project.document(), head().operator()).isPresent())
                .orElseThrow(() -> new ConflictException(
                        "Retention has removed the run of " + name() + ", and its input is gone."));
    }

    Flow flow() {
        return standing.isEmpty()
                ? history.flows.of(project()).flow(head().operator())
                : history.flows.of(standing.getLast());
    }

    /** Those that its last load was read with. */
    Parameters parameters() {
        if (!standing.isEmpty()) {
            return history.flows.given(standing.getLast());
        }
        JsonValue name = Documents.JSON.createValue(name());
        return Pickups.lenient(flow().project(), Map.of(Flows.input(flow()).pathParameter(), name));
    }

    /** The time that its rows have as that of their load. */
    Instant time() {
        return standing.isEmpty() ? head().updatedAt() : standing.getFirst().startedAt();
    }

    @Override
    public List<Output> outputs() {
        if (outputs == null) {
            Map<Integer, Load> byVersion = new TreeMap<>();
            standing.forEach(load -> byVersion.put(load.projectVersion(), load));
            outputs = standing.isEmpty()
                    ? history.flows.outputs(flow(), parameters())
                    : byVersion.values().stream()
                            .flatMap(load -> history.flows.outputs(load).stream())
                            .toList();
        }
        return outputs;
    }

    @Override
    public long rowsGiven(Output output) {
        return loads().isEmpty()
                ? rows()
                : standing.stream()
                        .mapToLong(load -> load.outcome().orElseThrow().counts().getOrDefault(output.name(), 0L))
                        .sum();
    }

    private InputFile orderedBy() {
        return history.input(head().feed()).orElseGet(() -> Flows.input(flow()));
    }

    @Override
    public NewerFiles newer() {
        if (newer == null) {
            newer = history.forOutputs(
                    head().feed(),
                    history.newerThan(
                            head().feed(),
                            orderedBy(),
                            FeedOrder.place(orderedBy(), first()),
                            Output.any(outputs(), Ability.ORDERED)));
        }
        return newer;
    }

    @Override
    public boolean hasOlder() {
        Comparator<Place> order = FeedOrder.of(orderedBy());
        Place own = FeedOrder.place(orderedBy(), first());
        return history.places(head().feed())
                .anyMatch(other -> order.compare(other, own) < 0
                        && records.stream().noneMatch(record -> record.id() == other.id()));
    }

    @Override
    public Optional<String> unreadable() throws IOException {
        return find().isPresent()
                ? Optional.empty()
                : Optional.of(name() + " is gone or has changed since it was loaded");
    }

    /** A file that starts with its bytes: itself, a longer version, or a re-send that has taken its place. */
    private Optional<Path> find() throws IOException {
        LedgerFile head = head();
        if (found == null) {
            for (LedgerFile copy :
                    ListUtils.union(List.of(head), ports.storage().files().laterCopies(head))) {
                String location = copy.location();
                if (found == null && location != null) {
                    Path path = history.pickups.of(copy).folder().resolve(location);
                    Optional<Stamp> stamp = Stamp.of(path);
                    boolean same = stamp.isPresent()
                            && ((stamp.get().equals(head.stamp()) && stamp.get().changedNanos() != 0)
                                    || head.fingerprint().orElseThrow().isStartOf(path));
                    found = same ? path : null;
                }
            }
        }
        return Optional.ofNullable(found);
    }

    boolean keptAsText(Column column) {
        return records.stream().anyMatch(record -> record.keptAsText().contains(column.name()));
    }

    /** How it is read, without its corrections. */
    ReadSettings settings(Parameters parameters) {
        ReadSettings settings = settingsUnder(Flows.input(flow()), parameters);
        return standing.reversed().stream()
                .flatMap(load -> load.outcome().map(Load.Outcome::layout).stream())
                .findFirst()
                .map(settings::asReadWith)
                .orElse(settings);
    }

    /** How some version of its input would read it now. */
    ReadSettings settingsUnder(InputFile input, Parameters parameters) {
        Map<String, ColumnType> targetTypes = new HashMap<>();
        records.forEach(record -> targetTypes.putAll(record.targetTypes()));
        return FileSource.settings(
                        input,
                        history.memory
                                .layout(head().project(), input.withName(head().operator()))
                                .orElse(null),
                        ports.endpoints().encodingHint(parameters.fill(input.connection())),
                        parameters)
                .withAsText(this::keptAsText)
                .withTargetTypes(TargetType.kept(targetTypes))
                .withUncheckedLines(records.stream()
                        .mapToLong(LedgerFile::uncheckedLines)
                        .max()
                        .orElse(0));
    }

    /**
     * The file as it was loaded. Close it after use.
     *
     * @param chosen the ids of the rejects that are being replayed
     */
    Content open(Instant time, Set<Long> chosen) throws IOException {
        Optional<String> why = unreadable();
        if (why.isPresent()) {
            throw HeldException.blocked(
                    "Its rows cannot be put in their place without reading an earlier load again, and " + why.get()
                            + ".");
        }
        return new Content(find().orElseThrow(), parameters().at(time), chosen);
    }

    @Override
    public void read(Output output, Targets targets, Blocks blocks) throws IOException, SQLException {
        try (Content content = open(time(), Set.of());
                FlowPass pass = content.pass(List.of(output), targets, () -> {})) {
            List<BusColumn> columns = Objects.requireNonNull(pass.columns().get(output.name()));
            for (Processed processed = pass.next(); processed != null; processed = pass.next()) {
                for (Delivery delivery : processed.deliveries()) {
                    if (delivery.output().name().equals(output.name())) {
                        blocks.accept(delivery.block(), columns);
                    }
                }
            }
            content.verify(pass);
        } catch (RefusedException e) {
            throw HeldException.blocked(
                    "The rows of " + name() + " cannot be read and written again. " + e.getMessage());
        }
    }

    /** Its bytes, copied if the file has grown since, with what its stored rejects say. */
    final class Content implements Closeable {
        private final Parameters parameters;
        private final Path path;
        private final Stamp stamp;
        private final boolean copied;
        final ReadSettings settings;
        final StoredRejects rejects;

        private Content(Path file, Parameters parameters, Set<Long> chosen) throws IOException {
            this.parameters = parameters;
            Fingerprint loaded = head().fingerprint().orElseThrow();
            this.copied = loaded.isExceededBy(file);
            this.path = copied ? Files.createTempFile(ports.host().scratch(), "loaded", "") : file;
            try {
                if (copied) {
                    try (InputStream in = loaded.readFrom(file)) {
                        Files.copy(in, path, StandardCopyOption.REPLACE_EXISTING);
                    }
                }
                this.stamp = Stamp.of(path).orElseThrow(() -> new NoSuchFileException(file.toString()));
                this.settings = settings(parameters);
                this.rejects = new StoredRejects(ports.storage().rejects(), committed, chosen, lineage, path, settings);
            } catch (IOException | RuntimeException e) {
                close();
                throw e;
            }
        }

        FileSource with(Map<Long, Correction> corrections) {
            return under(settings.withCorrections(corrections));
        }

        FileSource under(ReadSettings other) {
            return FileSource.unchecked(path, stamp, other);
        }

        /** Gives the rows that its outputs have got. Those of the given outputs are as their destinations take them. */
        FlowPass pass(List<Output> checked, Targets targets, Runnable check) throws IOException, SQLException {
            FileSource source = with(rejects.corrections());
            FlowPass pass =
                    FlowPass.open(flow(), source, parameters.with(FlowPass.prepare(flow(), source, parameters, check)));
            try {
                pass.check(checked, targets);
            } catch (IOException | SQLException | RuntimeException e) {
                pass.close();
                throw e;
            }
            pass.omit(rejects.unloaded());
            return pass;
        }

        /** After the pass's last portion. */
        void verify(FlowPass pass) {
            if (pass.accepted() != rows()) {
                throw HeldException.blocked(name() + " gave " + Output.rows(rows()) + " when it was loaded, and gives "
                        + pass.accepted() + " now, so it is not known which rows the outputs have. "
                        + (loads().isEmpty()
                                ? "Retention has removed its run and its corrections. Drop the new rows in a file of their own."
                                : "Withdraw it and load it again."));
            }
        }

        @Override
        public void close() throws IOException {
            if (copied) {
                Files.deleteIfExists(path);
            }
        }
    }
}
