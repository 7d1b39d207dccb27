package io.filebus.run.pickup;

import io.filebus.fault.Backoff;
import io.filebus.fault.Faults;
import io.filebus.folder.Stamp;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.LedgerFile.Waiver;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.operator.Flow;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Recognition;
import io.filebus.project.InvalidException;
import io.filebus.project.OutputParameters;
import io.filebus.project.Project;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.store.Batches;
import io.filebus.store.Ledger;
import io.filebus.store.ProjectStore;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Chooses a run's files and marks them as its own, and lets go of those it does not get to. */
@ApplicationScoped
public class Claims {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
    private static final Duration NAP = Duration.ofMillis(100);

    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

    @Inject
    private RunStore runs;

    @Inject
    private ProjectStore projects;

    @Inject
    private Leases leases;

    @Inject
    private Sweeper sweeper;

    @Inject
    private Turns turns;

    /** The files that the run has still to load for this operator, in order. They are chosen once, by its first worker. */
    List<LedgerFile> claim(Execution execution, Flow flow, Pickup pickup) throws IOException {
        Run run = execution.run();
        if (!runs.get(run.id()).claimed()) {
            boolean asked = ledger.byId(run.subject()).values().stream()
                    .anyMatch(file -> file.feed().equals(pickup.feed()));
            Optional<String> named = asked ? Optional.empty() : named(execution, pickup);
            if (named.isPresent()) {
                claimNamed(execution, pickup, named.get());
            } else {
                claimAll(execution, pickup, run.subject().isEmpty() ? found(execution, flow, pickup) : run.subject());
            }
        }
        return ledger.claimedBy(run).stream()
                .sorted(Pickup.order(pickup.input()))
                .toList();
    }

    /** The file that is read on every run, whatever the ledger says of it. */
    private static Optional<String> named(Execution execution, Pickup pickup) throws IOException {
        InputFile input = pickup.input();
        Run.Cause cause = execution.run().cause();
        if ((cause == Run.Cause.FILE || cause == Run.Cause.RETRY)
                && execution.project().document().fileTrigger(input).isPresent()) {
            return Optional.empty();
        }
        if (execution.parameters().value(input.pathParameter()) instanceof String path
                && !path.isBlank()
                && input.recognition() != Recognition.TEMPLATE) {
            return Optional.of(pickup.locate(path));
        }
        if (cause != Run.Cause.FILE && mustBeNamed(execution.project().document(), input)) {
            throw unnamed(input);
        }
        return pickup.template();
    }

    /** Whether a run must be given the file's path. An operator that sets it may also find that there is no file. */
    public static boolean mustBeNamed(Project project, InputFile input) {
        return input.recognition() == Recognition.PARAMETER
                && project.operatorsOf(OutputParameters.class).stream()
                        .flatMap(output -> output.parameters().stream())
                        .noneMatch(setting -> setting.name().equals(input.pathParameter()));
    }

    /** For an operator that reads the file that its parameter names, when that has no value. */
    public static InvalidException unnamed(InputFile input) {
        return new InvalidException("parameters." + input.pathParameter(), "is required: it names the file to read");
    }

    private List<Long> found(Execution execution, Flow flow, Pickup pickup) throws IOException {
        Run.Cause cause = execution.run().cause();
        if (pickup.input().recognition() == Recognition.PARAMETER) {
            return List.of();
        }
        Sweeper.Sweep sweep = sweeper.sweep(pickup);
        // No sweep may have been watching, so a run gives the files it has just met their time to settle.
        if (sweep.settling() != null && cause != Run.Cause.FILE) {
            pause(execution, Duration.between(store.now(), sweep.settling()));
            sweep = sweeper.sweep(pickup);
        }
        return turns.next(pickup, flow, sweep.ready(), cause).stream()
                .map(LedgerFile::id)
                .toList();
    }

    private void claimAll(Execution execution, Pickup pickup, List<Long> ids) {
        List<List<Long>> batches = Batches.of(ids);
        for (List<Long> batch : batches) {
            leases.fencedWithProject(execution.lease(), (project, run) -> {
                Instant now = store.now();
                ledger.byId(batch).values().stream()
                        .filter(file -> file.state() == State.WAITING
                                && file.operator().equals(pickup.input().name()))
                        .forEach(file -> file.claim(run.id(), now));
                if (batch.equals(batches.getLast())) {
                    run.markClaimed();
                }
            });
        }
    }

    private void claimNamed(Execution execution, Pickup pickup, String location) throws IOException {
        Path path = pickup.folder().resolve(location);
        Stamp stamp = Stamp.of(path).orElseThrow(() -> new IOException(path + " is not there, or is not a file"));
        Duration settle = pickup.input().settleTime();
        Duration age = Duration.between(stamp.touched(), Instant.now());
        pause(execution, age.isNegative() ? settle : settle.minus(age));
        leases.fencedWithProject(execution.lease(), (project, run) -> {
            Instant now = store.now();
            LedgerFile file = ledger.presentAt(pickup.feed(), List.of(location)).get(location);
            if (file == null || (file.state().settled() && !file.ignored())) {
                Optional.ofNullable(file).ifPresent(LedgerFile::displace);
                file = new LedgerFile(pickup.feed(), location, location, stamp, now);
                store.add(file);
            }
            file.changed(stamp, now);
            file.reopen(Waiver.ANYWAY, now);
            file.claim(run.id(), now);
            run.markClaimed();
        });
    }

    private static void pause(Execution execution, Duration wanted) {
        long end = System.nanoTime()
                + Collections.min(List.of(wanted.isNegative() ? Duration.ZERO : wanted.plusMillis(2), LONGEST_WAIT))
                        .toNanos();
        for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
            execution.lease().check();
            LockSupport.parkNanos(Math.min(left, NAP.toNanos()));
        }
    }

    /** The fault was not the files' own: they stay where they are, and are tried again. Only one being read can be to blame. */
    public void releaseFailed(Execution execution, Throwable fault, List<Load> reading) {
        Set<Long> suspects =
                reading.stream().map(Load::file).filter(Objects::nonNull).collect(Collectors.toSet());
        release(execution, (file, now) -> {
            if (suspects.contains(file.id())) {
                postpone(file, fault, now);
            } else {
                putOff(file, fault, now);
            }
        });
    }

    /** A trigger would pick a cancelled file up again at once, so in such a project it waits for a person. */
    public void releaseCancelled(Execution execution) {
        boolean triggered = projects.find(execution.project().name())
                .filter(project -> project.document().triggered())
                .isPresent();
        String why = "Run " + execution.run().id() + " was cancelled.";
        release(execution, (file, now) -> file.become(triggered ? State.HELD : State.WAITING, why, now));
    }

    /** Lets go of the files behind one that must load before them. */
    void releaseBehind(Execution execution, String first) {
        release(
                execution,
                (file, now) -> file.become(State.WAITING, "Waiting for " + first + ", which must load first.", now));
    }

    public static void postpone(LedgerFile file, Throwable fault, Instant now) {
        if (Faults.unexpected(fault)) {
            file.countCrash();
        }
        putOff(file, fault, now);
    }

    private static void putOff(LedgerFile file, Throwable fault, Instant now) {
        file.postpone(
                "Not loaded yet, and to be tried again: " + Faults.explain(fault),
                now,
                now.plus(Backoff.after(file.tries() + 1L)));
    }

    private void release(Execution execution, Change change) {
        for (List<Long> batch : Batches.of(
                ledger.claimedBy(execution.run()).stream().map(LedgerFile::id).toList())) {
            leases.fenced(execution.lease(), run -> {
                Instant now = store.now();
                ledger.byId(batch).values().forEach(file -> change.apply(file, now));
            });
        }
    }
}
