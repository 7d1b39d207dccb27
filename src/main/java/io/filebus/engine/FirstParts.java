package io.filebus.engine;

import io.filebus.database.Targets;
import io.filebus.fault.Faults;
import io.filebus.ledger.Action;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Run;
import io.filebus.ledger.Storage;
import io.filebus.output.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * The part of a file that was loaded while its writer paused. If the completed file cannot be added to it, that part is
 * withdrawn, and the file is read again as if the writer had never paused.
 */
final class FirstParts {
    private static final String WHO = "Filebus";

    /**
     * What becomes of the loaded part of a file that is refused or held.
     *
     * @param words go before the reason
     * @param obstacle why it cannot be withdrawn
     * @param toWithdraw null if it stays
     */
    record Fate(
            String words,
            @Nullable String obstacle,
            @Nullable LoadedFile toWithdraw) {
        static final Fate NONE = new Fate("", null, null);

        /** {@code namesObstacle} says that the cause tells by itself which output is in the way. */
        String reason(String cause, boolean namesObstacle) {
            return obstacle == null
                    ? words + cause
                    : words + Strings.CS.appendIfMissing(cause, ".") + " The first part stays in the outputs"
                            + (namesObstacle ? "" : " (" + obstacle + ")")
                            + ". If no action here can fix them, make a partial withdrawal of that part, correct the outputs that keep its rows by hand, and retry this file.";
        }
    }

    private final Ports ports;
    private final Storage storage;
    private final Leases leases;
    private final FeedHistory history;
    private final Withdrawals withdrawals;
    private final RunQueue queue;

    FirstParts(Ports ports, Leases leases, FeedHistory history, Withdrawals withdrawals, RunQueue queue) {
        this.ports = ports;
        this.storage = ports.storage();
        this.leases = leases;
        this.history = history;
        this.withdrawals = withdrawals;
        this.queue = queue;
    }

    /**
     * Asks the folder and the databases. Rows that were loaded before a sender added more to a finished file stay.
     *
     * @param resent whether the whole file repeats a loaded one, which shows that the part was no file of its own
     */
    Fate examine(Execution execution, LedgerFile file, boolean resent) {
        LoadedFile part = history.grownFrom(file).orElse(null);
        if (part == null) {
            return Fate.NONE;
        }
        if (!resent && !file.followsPause()) {
            return new Fate("It grew after it was loaded, and its earlier rows stay. ", null, null);
        }
        String loaded = "Run " + part.head().run() + " loaded its first part while its writer paused"
                + (isCutOff(part.head(), file) ? ", and line " + part.head().lastLine() + " was cut off. " : ". ");
        Optional<String> obstacle = resent || part.records().stream().skip(1).allMatch(LedgerFile::followsPause)
                ? obstacle(execution, part)
                : Optional.of("it also has the rows of an earlier, finished version of the file");
        return obstacle.map(why -> new Fate(loaded, why, null))
                .orElseGet(() -> new Fate(
                        loaded + "That part must be withdrawn, and Filebus has started a run for that. ", null, part));
    }

    private boolean isCutOff(LedgerFile part, LedgerFile whole) {
        try {
            Path path = history.pickups.of(whole).folder().resolve(Objects.requireNonNull(whole.location()));
            return AdmissionRules.isCutOff(part, path);
        } catch (IOException e) {
            // The reason then only lacks the line.
            return false;
        }
    }

    private Optional<String> obstacle(Execution execution, LoadedFile part) {
        if (part.loads().isEmpty()) {
            return Optional.of("retention has removed its run");
        }
        try (var targets = new Targets(execution.databases(), "filebus")) {
            Map<Output, String> obstacles = withdrawals.obstacles(withdrawals.unitOf(part.head()), targets);
            return obstacles.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", obstacles.values()));
        } catch (IOException | SQLException e) {
            execution.log(Level.INFO, "The withdrawal will look at the outputs again. " + Faults.explain(e), null);
            return Optional.empty();
        }
    }

    /** In the fenced transaction that gives the completed file its outcome. The run's end wakes the withdrawal. */
    void schedule(Fate fate) {
        LoadedFile part = fate.toWithdraw();
        if (part == null) {
            return;
        }
        List<Long> records = FileUnit.around(part.head(), storage.files()).ids();
        if (storage.runs().open(part.head().project()).stream()
                .noneMatch(
                        run -> run.kind() == Run.Kind.WITHDRAW && run.subject().equals(records))) {
            var wishes = new Run.Wishes(Action.WITHDRAW, null, false, Map.of());
            queue.record(
                    ports.projects().version(part.head().project(), part.version()),
                    new Run.Request(Run.Kind.WITHDRAW, Run.Cause.COMPLETION, WHO, records, wishes),
                    Map.of());
        }
    }

    /** Returns what is left to do in the transaction that ends the run. */
    Consumer<Run> withdraw(Execution execution) throws IOException, SQLException {
        List<Long> subject = execution.run().subject();
        LedgerFile part = storage.files().get(subject.getFirst());
        if (part.state() != State.LOADED || history.of(part).head().id() != part.id()) {
            return run -> leases.end(
                    run,
                    Run.Status.CANCELLED,
                    "No longer needed, since the first part of " + part.name() + " has been completed or withdrawn.");
        }
        Consumer<Run> rest;
        try {
            rest = withdrawals.takeFromDatabases(execution);
        } catch (IOException | SQLException e) {
            // Nobody waits to ask for it again. The second try outlasts an outage, and fails at a lasting error.
            if (!execution.resumed()) {
                throw new UnfinishedException(e);
            }
            throw e;
        }
        return run -> {
            List<LoadedFile> unit = withdrawals.unitOf(storage.files().get(part.id()));
            List<LoadedFile> teachers =
                    unit.stream().filter(this::aloneTaughtLayout).toList();
            rest.accept(run);
            if (run.failure() == null) {
                teachers.forEach(file ->
                        history.memory.forgetLayout(run.project(), file.head().operator()));
                unit.forEach(this::readAgain);
            }
        };
    }

    private boolean aloneTaughtLayout(LoadedFile part) {
        return part.standingLoads().stream()
                        .anyMatch(load -> load.outcome().orElseThrow().learned() != null)
                && history.places(part.head().feed())
                        .allMatch(place -> part.records().stream().anyMatch(record -> record.id() == place.id()));
    }

    private void readAgain(LoadedFile part) {
        Long superseded = part.standingLoads().getFirst().supersedes();
        Optional.ofNullable(superseded)
                .map(storage.files()::get)
                .filter(old -> old.state() == State.WITHDRAWN && old.cause() == FileCause.REPLACED)
                .ifPresent(
                        old -> reopen(old, "The file that superseded it was not finished. It is to be loaded again."));
        for (LedgerFile whole : storage.files().laterCopies(part.first())) {
            if (part.records().stream().anyMatch(record -> Objects.equals(whole.grewFrom(), record.id()))
                    && (whole.state() == State.REFUSED || whole.state() == State.HELD)) {
                FileUnit.around(whole, storage.files())
                        .records()
                        .forEach(record -> reopen(
                                record, "Its first part has been withdrawn. It is to be read again as a whole."));
            }
        }
    }

    private void reopen(LedgerFile file, String why) {
        if (file.location() != null) {
            file.apply(new FileEvent.Reopened(why), ports.now());
        }
    }
}
