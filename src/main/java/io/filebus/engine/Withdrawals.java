package io.filebus.engine;

import io.filebus.database.LoadId;
import io.filebus.database.Targets;
import io.filebus.fault.Failpoint;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.FileWarning;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.ledger.Storage;
import io.filebus.output.HeldException;
import io.filebus.output.Output;
import io.filebus.output.Output.Ability;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Takes a file's rows back: from the databases first and from the store last, so that a crash only repeats it. */
final class Withdrawals {
    private final Ports ports;
    private final Storage storage;
    private final FeedHistory history;
    private final FileWarnings warnings;
    private final AbandonedLoads abandoned;

    Withdrawals(Ports ports, FeedHistory history, FileWarnings warnings, AbandonedLoads abandoned) {
        this.ports = ports;
        this.storage = ports.storage();
        this.history = history;
        this.warnings = warnings;
        this.abandoned = abandoned;
    }

    /** The file as each of the inputs that read it has it. */
    List<LoadedFile> unitOf(LedgerFile record) {
        return FileUnit.around(history.of(record).head(), storage.files()).records().stream()
                .map(history::of)
                .toList();
    }

    /** The outputs that would keep the file's rows, each with the reason. */
    Map<Output, String> obstacles(List<LoadedFile> unit, Targets targets) throws IOException, SQLException {
        Map<Output, String> obstacles = new LinkedHashMap<>();
        for (LoadedFile file : unit) {
            for (Output output : file.outputs()) {
                output.obstacle(targets, file).ifPresent(why -> obstacles.put(output, output.name() + ": " + why));
            }
        }
        return obstacles;
    }

    static String refusal(Collection<String> obstacles) {
        return "Nothing was withdrawn, because not all of it can be: " + String.join("; ", obstacles)
                + ". Ask for a partial withdrawal to take back the rest.";
    }

    /** Returns what is left to do in the transaction that ends the run. */
    Consumer<Run> takeFromDatabases(Execution execution) throws IOException, SQLException {
        Run run = execution.run();
        LedgerFile record = storage.files().get(run.subject().getFirst());
        if (record.state() != LedgerFile.State.LOADED) {
            return held -> held.fail(record.name() + " is no longer loaded.");
        }
        List<LoadedFile> unit = unitOf(record);
        Optional<String> doubt =
                unit.stream().flatMap(file -> abandoned.doubt(file).stream()).findFirst();
        if (doubt.isPresent()) {
            return held -> held.fail("Nothing was withdrawn. " + doubt.get());
        }
        String label = Execution.label(run);
        // It is recorded and fenced like a load, since taking rows back may also write those of newer files.
        List<LoadId> id = List.of(new LoadId(
                UUID.nameUUIDFromBytes(label.getBytes(StandardCharsets.UTF_8)),
                run.project(),
                "withdrawal of " + record.name()));
        List<String> databases = new ArrayList<>(Output.databases(
                unit.stream().flatMap(file -> file.outputs().stream()).toList()));
        boolean begun = execution.resumed();
        try (var targets = new Targets(execution.databases(), label)) {
            int all = databases.size();
            for (String database : begun ? List.copyOf(databases) : List.<String>of()) {
                if (!Targets.fence(execution.databases(), database, label, id, execution.epoch())
                        .isEmpty()) {
                    databases.remove(database);
                }
            }
            begun = databases.size() < all;
            Map<Output, String> remaining = obstacles(unit, targets);
            if (!run.wishes().partial()) {
                // A database that has committed has given up all of its rows, whatever would be in the way now.
                remaining
                        .keySet()
                        .removeIf(output -> output.database()
                                .filter(name -> !databases.contains(name))
                                .isPresent());
            }
            if (databases.size() > 1) {
                putReadersFirst(databases, unit, targets, remaining);
            }
            if (remaining.isEmpty() || run.wishes().partial() || begun) {
                takeBack(unit, databases, targets, remaining);
            }
            if (!remaining.isEmpty() && !run.wishes().partial() && !begun) {
                return held -> held.fail(refusal(remaining.values()));
            }
            targets.flush();
            storage.force();
            for (String database : databases) {
                begun = true;
                targets.commit(database, id, execution.epoch());
                Failpoint.AFTER_COMMIT.reach();
            }
            boolean doubles = remaining.keySet().stream().anyMatch(output -> output.can(Ability.APPEND));
            var event = new FileEvent.Withdrawn(
                    doubles ? FileCause.ROWS_REMAIN : null,
                    "Withdrawn by " + run.startedBy() + " in run " + run.id() + "."
                            + (run.cause() == Run.Cause.COMPLETION
                                    ? " It was only the first part of a file, which its writer has since completed."
                                    : "")
                            + (remaining.isEmpty()
                                    ? ""
                                    : " Its rows remain in " + String.join("; ", remaining.values()) + "."));
            return held -> unitOf(storage.files().get(record.id())).forEach(file -> {
                setBackParameters(file);
                takeFromStore(file, event);
            });
        } catch (IOException | SQLException | RuntimeException e) {
            if (begun) {
                throw new UnfinishedException(e);
            }
            throw e;
        }
    }

    /** In the transaction that abandons a withdrawal. */
    void noteAbandoned(Run run, String why) {
        LedgerFile record = storage.files().get(run.subject().getFirst());
        if (record.state() == LedgerFile.State.LOADED) {
            history.of(record).standingLoads().stream()
                    .findFirst()
                    .ifPresent(load -> warnings.noteHalfWithdrawn(load, why));
        }
    }

    /** After the first commit there is no way back, and a newer file may be gone when a later database has its turn. */
    private static void putReadersFirst(
            List<String> databases, List<LoadedFile> unit, Targets targets, Map<Output, String> remaining)
            throws SQLException {
        for (LoadedFile file : unit) {
            for (Output output : file.outputs()) {
                Optional<String> database = output.database().filter(databases::contains);
                if (database.isPresent() && !remaining.containsKey(output) && output.readsToTakeBack(targets, file)) {
                    databases.remove(database.get());
                    databases.addFirst(database.get());
                }
            }
        }
    }

    /** Lines before their headers, the reverse of the order in which they were filled. */
    private static void takeBack(
            List<LoadedFile> unit, List<String> databases, Targets targets, Map<Output, String> remaining)
            throws IOException, SQLException {
        for (LoadedFile file : unit.reversed()) {
            for (Output output : file.outputs().reversed()) {
                if (output.database().filter(databases::contains).isPresent() && !remaining.containsKey(output)) {
                    try {
                        output.takeBack(targets, file);
                    } catch (HeldException e) {
                        // It may be half done, so all is rolled back and done again without it.
                        remaining.put(output, output.name() + ": " + StringUtils.stripEnd(e.getMessage(), "."));
                        targets.close();
                        takeBack(unit, databases, targets, remaining);
                        return;
                    }
                }
            }
        }
    }

    /** The next file finds the kept values that this one found, unless a newer file or a person has changed them since. */
    private void setBackParameters(LoadedFile file) {
        file.carriedBefore().forEach((name, before) -> {
            Load last = file.standingLoads().getLast();
            JsonValue kept = history.memory
                    .parameters(ports.projects().version(last.project(), last.projectVersion()))
                    .get(name);
            boolean own = file.standingLoads().stream()
                    .flatMap(load -> Stream.of(
                            load.outcome().orElseThrow().parameters(),
                            storage.runs().get(load.run()).parameters()))
                    .anyMatch(set -> Objects.equals(set.get(name), kept));
            if (own && file.newer().isEmpty()) {
                history.memory.keepParameter(last.project(), name, before);
            }
        });
    }

    /** In the caller's fenced transaction, for a file that was found in it. A run that has nothing left is withdrawn too. */
    void takeFromStore(LoadedFile file, FileEvent.Withdrawn event) {
        Instant now = ports.now();
        for (Load load : file.standingLoads()) {
            load.end(Load.State.WITHDRAWN, event.reason(), now);
            storage.blocks().deleteAll(load.id());
            Run run = storage.runs().lock(load.run());
            if (run.status() == Run.Status.SUCCEEDED && !storage.loads().anyLoaded(run.id())) {
                run.markWithdrawn();
            }
        }
        warnings.remove(file, EnumSet.complementOf(EnumSet.of(FileWarning.Kind.COLUMNS)));
        file.records().forEach(record -> record.apply(event, now));
    }
}
