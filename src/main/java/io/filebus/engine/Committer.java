package io.filebus.engine;

import io.filebus.bus.RefusedException;
import io.filebus.database.Databases;
import io.filebus.database.NotCommittedException;
import io.filebus.database.Targets;
import io.filebus.detect.Ending;
import io.filebus.fault.Failpoint;
import io.filebus.fault.Faults;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.ledger.Storage;
import io.filebus.output.HeldException;
import io.filebus.output.LoadOutputs;
import io.filebus.output.Output;
import io.filebus.output.Output.Ability;
import io.filebus.output.Placement.Purpose;
import io.filebus.pickup.Archiver;
import io.filebus.project.InputFile;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Level;
import java.util.stream.Collectors;

/**
 * Commits staged loads. The first database decides: once it has committed, the others and the store follow, however
 * many tries that takes. Without a database, the store's own transaction decides.
 */
final class Committer {
    /**
     * @param toPublish the loads that have committed and are not yet called loaded
     * @param withOutcome those whose files are to be archived
     */
    record Result(List<Load> toPublish, List<Load> withOutcome) {}

    private final Ports ports;
    private final Storage storage;
    private final Leases leases;
    private final Flows flows;
    private final LoadPlanner planner;
    private final Completion completion;
    private final FirstParts firstParts;

    Committer(
            Ports ports,
            Leases leases,
            Flows flows,
            LoadPlanner planner,
            Completion completion,
            FirstParts firstParts) {
        this.firstParts = firstParts;
        this.ports = ports;
        this.storage = ports.storage();
        this.leases = leases;
        this.flows = flows;
        this.planner = planner;
        this.completion = completion;
    }

    Result commit(Execution execution, Staging staging, Targets targets) throws SQLException {
        staging.flush();
        List<StagedLoad> good = new ArrayList<>();
        List<List<StagedLoad>> failed = new ArrayList<>();
        List<List<StagedLoad>> changed = new ArrayList<>();
        boolean mustSplit = staging.mustSplit();
        for (List<StagedLoad> unit : mustSplit ? List.<List<StagedLoad>>of() : staging.units()) {
            if (unit.stream().filter(StagedLoad::sourceChanged).count() > 0) {
                changed.add(unit);
            } else if (unit.stream().allMatch(StagedLoad::canCommit)) {
                good.addAll(unit);
            } else {
                failed.add(unit);
            }
        }
        mustSplit |= !good.isEmpty()
                && (changed.stream().anyMatch(unit -> forcesSplit(unit, true))
                        || failed.stream()
                                .anyMatch(unit ->
                                        forcesSplit(unit, isFault(blamed(unit).fault()))));
        if (mustSplit) {
            leases.fenced(execution, this::discardStaged);
            return new Result(List.of(), List.of());
        }
        List<String> databases = staging.databases();
        boolean publishes = good.stream().anyMatch(load -> Output.any(load.outputs(), Ability.PUBLISH));
        List<Load> loads = new ArrayList<>();
        List<Load> withOutcome = new ArrayList<>();
        List<FirstParts.Fate> parts =
                failed.stream().map(unit -> firstPartOf(execution, unit)).toList();
        leases.fenced(execution, run -> {
            execution.check();
            staging.refusedRows().forEach(storage::add);
            changed.forEach(unit -> recordChanged(run, unit));
            for (int at = 0; at < failed.size(); at++) {
                withOutcome.addAll(recordFailed(execution, run, failed.get(at), parts.get(at)));
            }
            loads.addAll(storage.loads()
                    .get(good.stream().map(load -> load.plan().load().id()).toList()));
            for (int at = 0; at < loads.size(); at++) {
                good.get(at).record(loads.get(at), databases);
            }
            if (!databases.isEmpty()) {
                loads.forEach(load -> load.become(Load.State.COMMITTING));
            } else if (publishes) {
                completion.decide(loads);
            } else {
                completion.complete(execution, run, loads);
            }
        });
        withOutcome.addAll(loads);
        if (loads.isEmpty() || (databases.isEmpty() && !publishes)) {
            return new Result(List.of(), withOutcome);
        }
        storage.force();
        Failpoint.BEFORE_COMMIT.reach();
        for (String database : databases) {
            try {
                targets.commit(database, loads.stream().map(Load::loadId).toList(), execution.epoch());
            } catch (NotCommittedException e) {
                if (database.equals(databases.getFirst())) {
                    leases.fenced(execution, run -> loads.forEach(this::discard));
                }
                throw e;
            }
            Failpoint.AFTER_COMMIT.reach();
            if (database.equals(databases.getFirst()) && (databases.size() > 1 || publishes)) {
                decide(execution, loads);
            }
        }
        return new Result(loads, withOutcome);
    }

    private void decide(Execution execution, List<Load> loads) {
        leases.fenced(
                execution,
                run -> completion.decide(
                        storage.loads().get(loads.stream().map(Load::id).toList())));
    }

    /** Its rows are in a transaction that others share, or the later files must wait until it is tried again. */
    private boolean forcesSplit(List<StagedLoad> unit, boolean comesAgain) {
        return unit.stream()
                .anyMatch(load -> load.wroteTables()
                        || (comesAgain && flows.keepsOrder(load.plan().flow())));
    }

    private static StagedLoad blamed(List<StagedLoad> unit) {
        return unit.stream().filter(load -> !load.canCommit()).findFirst().orElseThrow();
    }

    private static boolean isFault(Throwable cause) {
        return !(cause instanceof RefusedException || cause instanceof HeldException);
    }

    /** The record that shares a load's outcome. A replay that fails leaves its file as it was. */
    Optional<LedgerFile> fileOf(Run run, Load load) {
        return Optional.ofNullable(load.file())
                .filter(id -> run.kind() == Run.Kind.LOAD)
                .map(storage.files()::get);
    }

    private FirstParts.Fate firstPartOf(Execution execution, List<StagedLoad> unit) {
        return unit.stream()
                .map(StagedLoad::plan)
                .filter(plan -> plan.placement().purpose() == Purpose.GROWTH
                        && !isFault(blamed(unit).fault()))
                .findFirst()
                .map(plan -> firstParts.examine(execution, Objects.requireNonNull(plan.file()), false))
                .orElse(FirstParts.Fate.NONE);
    }

    private void recordChanged(Run run, List<StagedLoad> unit) {
        for (StagedLoad staged : unit) {
            discard(staged.plan().load());
            fileOf(run, staged.plan().load())
                    .ifPresent(file -> file.apply(
                            new FileEvent.Changed(
                                    file.stamp(), "It changed while it was being read, and must settle again."),
                            ports.now()));
        }
        if (run.cause() != Run.Cause.FILE) {
            run.fail(unit.getFirst().plan().load().name() + " changed while it was being read, and was not loaded.");
        }
    }

    /** None of the file's rows stays anywhere, whichever of its inputs is at fault. Returns the loads that are kept. */
    private List<Load> recordFailed(Execution execution, Run run, List<StagedLoad> unit, FirstParts.Fate firstPart) {
        Instant now = ports.now();
        Load first = blamed(unit).plan().load();
        Throwable cause = blamed(unit).fault();
        String subject = first.name().isEmpty() ? first.operator() : first.name();
        if (isFault(cause)) {
            execution.log(Level.WARNING, subject + ": " + Faults.explain(cause), cause);
            for (StagedLoad staged : unit) {
                discard(staged.plan().load());
                fileOf(run, staged.plan().load()).ifPresent(file -> Claims.postpone(file, cause, true, now));
            }
            run.fail(subject + ": " + Faults.explain(cause));
            return List.of();
        }
        LedgerFile file = unit.getFirst().plan().file();
        firstParts.schedule(firstPart);
        String why = firstPart.reason(
                (file != null && file.ending() == Ending.ZEROS
                                ? "It ends in zeros, so its writer may not have finished it. "
                                : "")
                        + (unit.size() > 1 ? "For the input " + first.operator() + ": " : "")
                        + cause.getMessage(),
                cause instanceof HeldException);
        List<Load> kept = new ArrayList<>();
        for (StagedLoad staged : unit) {
            Load load = storage.loads().get(staged.plan().load().id());
            staged.record(load, List.of());
            load.end(cause instanceof HeldException ? Load.State.HELD : Load.State.REFUSED, why, now);
            storage.blocks().deleteAll(load.id());
            kept.add(load);
            fileOf(run, load).ifPresent(record -> {
                InputFile input = Flows.input(staged.plan().flow());
                record.identify(record.stamp(), load.sha256());
                if (cause instanceof HeldException held) {
                    record.apply(new FileEvent.Held(held.why(), why), now);
                } else {
                    record.apply(new FileEvent.Refused(why, Boolean.TRUE.equals(input.strictOrder())), now);
                    Archiver.schedule(record, input, now);
                }
            });
        }
        if (cause instanceof RefusedException) {
            run.fail(subject + (run.kind() == Run.Kind.REPLAY ? " was not changed. " : " was refused. ") + why);
        } else if (run.kind() == Run.Kind.REPLAY
                || file == null
                || !file.waivers().isEmpty()) {
            run.fail(subject + (run.kind() == Run.Kind.REPLAY ? " was not changed. " : " is held. ") + why);
        }
        return kept;
    }

    /** The run's loads that are in the middle of their commit. They are all at the same step. */
    List<Load> unfinished(Run run) {
        return storage.loads().ofRun(run.id(), Load.State.COMMITTING, Load.State.PUBLISHING);
    }

    /** Finishes the commit that an earlier worker began. Returns the loads that have committed. */
    List<Load> recover(Execution execution, List<Load> loads, List<Closeable> resources)
            throws IOException, SQLException {
        if (loads.getFirst().state() == Load.State.COMMITTING) {
            String first =
                    loads.getFirst().outcome().orElseThrow().connections().getFirst();
            if (!fence(execution.databases(), execution.run(), first, loads)) {
                leases.fenced(execution, run -> loads.forEach(this::discard));
                return List.of();
            }
            decide(execution, loads);
        }
        commitOthers(execution, execution.run(), loads, resources);
        return loads;
    }

    /** Gives the run's loads to each database after the first that does not have them. */
    void commitOthers(Execution execution, Run run, List<Load> loads, List<Closeable> resources)
            throws IOException, SQLException {
        Databases databases = execution.databases();
        List<String> all = loads.getFirst().outcome().orElseThrow().connections();
        for (String database : all.stream().skip(1).toList()) {
            if (!fence(databases, run, database, loads)) {
                try (var targets = new Targets(databases, Execution.label(run))) {
                    for (Load load : loads) {
                        writeAgain(load, Optional.of(database), targets, resources);
                    }
                    targets.flush();
                    // The epoch in the database is that of the loads' own run, so it does not stop a later run that was
                    // cancelled.
                    leases.fenced(execution, held -> {});
                    targets.commit(database, loads.stream().map(Load::loadId).toList(), run.epoch());
                }
            }
        }
    }

    /** Whether the database has committed them. If not, a worker that was only frozen can no longer do so. */
    static boolean fence(Databases databases, Run run, String database, List<Load> loads) throws SQLException {
        return !Targets.fence(
                        databases,
                        database,
                        Execution.label(run),
                        loads.stream().map(Load::loadId).toList(),
                        run.epoch())
                .isEmpty();
    }

    /** From the staged blocks, so that the file is no longer needed. */
    private void writeAgain(Load load, Optional<String> database, Targets targets, List<Closeable> resources)
            throws IOException, SQLException {
        List<Output> outputs = flows.outputs(load).stream()
                .filter(output -> output.database().equals(database))
                .toList();
        var writers = new LoadOutputs(
                outputs,
                load.outcome().orElseThrow().columns(),
                targets,
                load.loadId(),
                planner.placementAfterCommit(load, resources));
        writers.begin(completion.extents(load), database::equals);
        for (Output output : outputs) {
            for (long block : storage.blocks().staged(load.id(), output.name())) {
                writers.write(output, storage.blocks().read(block));
            }
        }
        writers.finish();
    }

    /** A file's load with only stored outputs is kept, to resume at its checkpoint. Any other starts from its first row. */
    void sortOutStaged(Execution execution) {
        List<Load> staged = storage.loads().ofRun(execution.run().id(), Load.State.STAGING);
        if (staged.isEmpty()) {
            return;
        }
        leases.endSessions(execution.run());
        leases.fenced(execution, run -> {
            for (Load load : staged) {
                Optional<LedgerFile> file = fileOf(run, load);
                file.filter(read -> execution.afterCrash()).ifPresent(LedgerFile::countCrash);
                boolean resumable = file.isPresent()
                        && load.portionsStaged() > 0
                        && load.amends() == null
                        && Output.databases(flows.outputs(load)).isEmpty();
                if (!resumable) {
                    discard(load);
                }
            }
        });
    }

    /** In the caller's fenced transaction. Returns the files that were being read. */
    Set<Long> discardStaged(Run run) {
        List<Load> staged = storage.loads().ofRun(run.id(), Load.State.STAGING);
        staged.forEach(this::discard);
        return staged.stream().map(Load::file).filter(Objects::nonNull).collect(Collectors.toSet());
    }

    /** Deletes a load that never committed, in the caller's fenced transaction. */
    void discard(Load load) {
        storage.blocks().deleteAll(load.id());
        storage.rejects().deleteAll(load.id());
        storage.remove(storage.loads().get(load.id()));
    }
}
