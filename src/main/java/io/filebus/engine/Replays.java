package io.filebus.engine;

import io.filebus.database.Targets;
import io.filebus.fault.Faults;
import io.filebus.folder.Folder;
import io.filebus.layout.Column;
import io.filebus.layout.Layout;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.RejectedRow;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.ledger.Storage;
import io.filebus.output.Output;
import io.filebus.project.InvalidException;
import io.filebus.project.Project;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Loads corrected rejects of a standing file, as an amendment of it. All of them load, or none. */
public final class Replays {
    private final Ports ports;
    private final Storage storage;
    private final Leases leases;
    private final FeedHistory history;
    private final AbandonedLoads abandoned;
    private final RunQueue queue;

    Replays(Ports ports, Leases leases, FeedHistory history, AbandonedLoads abandoned, RunQueue queue) {
        this.abandoned = abandoned;
        this.ports = ports;
        this.storage = ports.storage();
        this.leases = leases;
        this.history = history;
        this.queue = queue;
    }

    /** The columns that a correction may name. */
    public static List<String> columns(Load load) {
        return load.outcome().map(Load.Outcome::layout).map(Layout::columns).orElse(List.of()).stream()
                .map(Column::name)
                .toList();
    }

    /**
     * Starts a run for rejects of one load.
     *
     * @param corrections for each reject's id, the cells to change, by column
     * @param alongside is done in the transaction that records the run
     */
    public Run request(long run, Map<Long, Map<String, String>> corrections, String user, Consumer<Run> alongside) {
        List<Long> ids = corrections.keySet().stream().sorted().toList();
        List<RejectedRow> rows = storage.rejects().get(ids);
        if (rows.isEmpty() || rows.size() < ids.size() || rows.stream().anyMatch(row -> row.run() != run)) {
            throw new InvalidException("rejects", "expected the ids of one or more rejects of run " + run);
        }
        Load origin = storage.loads().get(rows.getFirst().loadId());
        if (rows.stream().anyMatch(row -> row.loadId() != origin.id())) {
            throw new InvalidException("rejects", "replay the rejects of one file at a time");
        }
        try {
            toAmend(rows, origin);
        } catch (IOException e) {
            throw new ConflictException(origin.name() + " cannot be read: " + Folder.explain(e));
        }
        List<String> columns = columns(origin);
        corrections.values().stream()
                .flatMap(cells -> cells.keySet().stream())
                .filter(name -> !columns.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new InvalidException(
                            "row." + name, "there is no such column; there are " + String.join(", ", columns));
                });
        Saved<Project> project = ports.projects().version(origin.project(), origin.projectVersion());
        return queue.start(
                project,
                new Run.Request(Run.Kind.REPLAY, Run.Cause.MANUAL, user, ids),
                origin.parameters(),
                recorded -> {
                    boolean underWay = storage.runs().open(origin.project()).stream()
                            .anyMatch(other -> other.id() != recorded.id()
                                    && other.kind() == Run.Kind.REPLAY
                                    && !Collections.disjoint(other.subject(), Set.copyOf(ids)));
                    List<RejectedRow> stored = storage.rejects().get(ids);
                    if (underWay || stored.stream().anyMatch(row -> row.replayLoad() != null)) {
                        throw new ConflictException("Some of these rows are being replayed.");
                    }
                    // The new cells would take the place of those that a database may have.
                    abandoned.undecidedReplay(origin.project(), ids).ifPresent(why -> {
                        throw new ConflictException(why + " Retry the file first.");
                    });
                    stored.forEach(row -> row.correct(Objects.requireNonNull(corrections.get(row.id()))));
                    alongside.accept(recorded);
                });
    }

    /** @param fromRejects whether the file is gone, so that the stored rejects are all that is read */
    private record Subject(List<LoadedFile> files, boolean fromRejects) {}

    /** The file, and if it sets parameters, the file as the inputs after it have it. A {@link ConflictException} if it cannot be amended. */
    private Subject toAmend(List<RejectedRow> rows, Load origin) throws IOException {
        if (origin.state() != Load.State.LOADED) {
            throw new ConflictException(origin.name() + " is " + origin.state().word()
                    + ". Only the rejects of a loaded file can be replayed: load its good rows first.");
        }
        if (rows.stream().anyMatch(row -> row.replayLoad() != null)) {
            throw new ConflictException("Some of these rows have already been replayed.");
        }
        LoadedFile file = history.of(storage.files().get(Objects.requireNonNull(origin.file())));
        List<LoadedFile> unit = new ArrayList<>(List.of(file));
        if (Output.any(file.outputs(), Output.Ability.SET_PARAMETERS)) {
            FileUnit.around(file.head(), storage.files()).records().stream()
                    .dropWhile(record -> record.id() != file.head().id())
                    .skip(1)
                    .map(history::of)
                    .forEach(unit::add);
        }
        checkNotRestored(file);
        refuseIf(unit, abandoned::incompleteness);
        Optional<String> gone = file.unreadable();
        if (gone.isPresent() && (unit.size() > 1 || file.flow().needsWholeFile())) {
            throw new ConflictException("The rows cannot be replayed: " + gone.get()
                    + ", and what becomes of a row here depends on the file's other rows."
                    + " Withdraw the file, and drop a corrected one.");
        }
        return new Subject(unit, gone.isPresent());
    }

    private static void refuseIf(List<LoadedFile> unit, Function<LoadedFile, Optional<String>> obstacle) {
        unit.forEach(file -> obstacle.apply(file).ifPresent(why -> {
            throw new ConflictException("The rows cannot be replayed. " + why);
        }));
    }

    /** The backup may be from before a replay of the same rows. */
    private void checkNotRestored(LoadedFile file) throws IOException {
        List<Output> tables = file.outputs().stream()
                .filter(output -> output.database().isPresent() && output.can(Output.Ability.APPEND))
                .toList();
        try (var targets = new Targets(ports.endpoints(), "filebus")) {
            RestoreCheck.doubt(
                            history.memory
                                    .restored(file.head().project())
                                    .filter(restored -> file.time().isBefore(restored.restoredAt())),
                            file.head(),
                            tables,
                            targets)
                    .ifPresent(doubt -> {
                        throw new ConflictException(
                                doubt + " Look there, and drop the rows that it lacks in a new file.");
                    });
        } catch (SQLException e) {
            throw new IOException(Faults.explain(e), e);
        }
    }

    void replay(Execution execution) throws IOException {
        Run run = execution.run();
        if (run.failure() != null || storage.loads().anyLoaded(run.id())) {
            return;
        }
        Subject subject;
        try {
            List<RejectedRow> rows = storage.rejects().get(run.subject());
            if (rows.size() < run.subject().size()) {
                throw new ConflictException("Retention has removed these rejects.");
            }
            subject = toAmend(rows, storage.loads().get(rows.getFirst().loadId()));
            refuseIf(subject.files(), abandoned::doubt);
        } catch (ConflictException e) {
            leases.fenced(execution, held -> held.fail(String.valueOf(e.getMessage())));
            return;
        }
        leases.fenced(execution, held -> {
            for (LoadedFile file : subject.files()) {
                LedgerFile head = file.head();
                var read = new Load.Subject(
                        file.flow().input().name(),
                        head.id(),
                        head.name(),
                        head.sha256(),
                        subject.fromRejects() ? LoadPlanner.FROM_REJECTS : "");
                var load =
                        new Load(held, file.version(), read, file.parameters().json(), ports.now());
                load.amend(head.id());
                storage.add(load);
            }
        });
        execution.runJob();
    }
}
