package io.filebus.run.pickup;

import io.filebus.fault.Backoff;
import io.filebus.fault.Failpoint;
import io.filebus.fault.Faults;
import io.filebus.folder.Stamp;
import io.filebus.ledger.FileAction.Stage;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Run;
import io.filebus.project.AfterRead;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.store.Batches;
import io.filebus.store.Ledger;
import io.filebus.store.NameLocks;
import io.filebus.store.Page;
import io.filebus.store.ProjectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/** Moves, renames and deletes files once their outcome is on disk. An action that fails is tried again by itself. */
@ApplicationScoped
public class AfterReads {
    private static final Logger LOG = Logger.getLogger(AfterReads.class.getName());

    /** The run's own worker acts at once; anyone else waits this long for it. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private static final Duration WAIT_FOR_OTHERS = Duration.ofSeconds(3);

    /** Free names are chosen before they are used, so one folder's actions take turns. */
    private final Map<String, Object> turns = new ConcurrentHashMap<>();

    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

    @Inject
    private ProjectStore projects;

    @Inject
    private Pickups pickups;

    @Inject
    private GrowthWatch growth;

    @Inject
    private NameLocks nameLocks;

    /** Owes the file its action, in the transaction that gives it its outcome. */
    public static void schedule(LedgerFile file, InputFile input, Instant now) {
        if (input.afterReadInForce().actionInForce() != AfterRead.Action.NONE) {
            file.action().reach(Stage.PENDING, now.plus(GRACE), null);
        }
    }

    /** Does the actions that are due, of any project. */
    public void performDue() {
        Instant now = store.now();
        var page = new Page(0, 5 * Batches.SIZE);
        performAll(ledger.withAction(Stage.PENDING, now, page));
        performAll(ledger.withAction(Stage.HOLDING, now, page));
    }

    /** Does what the worker before this one left undone. */
    public void performLeftBy(Run run) {
        performAll(ledger.withAction(Stage.PENDING).stream()
                .filter(file -> Objects.equals(file.run(), run.id()))
                .toList());
    }

    private void performAll(List<LedgerFile> files) {
        var groups = files.stream()
                .collect(Collectors.groupingBy(file -> List.of(file.feed(), Objects.requireNonNull(file.run()))));
        for (List<LedgerFile> group : groups.values()) {
            try {
                Pickup pickup = pickups.of(group.getFirst());
                Batches.of(group)
                        .forEach(batch ->
                                perform(pickup, batch, group.getFirst().action().stage()));
            } catch (IOException | InvalidException e) {
                update(group, (file, now) -> retry(file, e, now));
            }
        }
    }

    /** Acts on those of the files whose action is now in the given state. Returns all, as it found them. */
    List<LedgerFile> perform(Pickup pickup, List<LedgerFile> wanted, Stage owed) {
        synchronized (turns.computeIfAbsent(pickup.folder().base().toString(), base -> new Object())) {
            Map<Long, LedgerFile> fresh =
                    ledger.byId(wanted.stream().map(LedgerFile::id).toList());
            List<LedgerFile> found = wanted.stream()
                    .map(file -> fresh.get(file.id()))
                    .filter(Objects::nonNull)
                    .toList();
            List<LedgerFile> files =
                    found.stream().filter(file -> file.action().stage() == owed).toList();
            try {
                if (!files.isEmpty()) {
                    store.force();
                    act(pickup, files);
                }
            } catch (SQLException e) {
                update(files, (file, now) -> retry(file, e, now));
            }
            return found;
        }
    }

    private void act(Pickup pickup, List<LedgerFile> files) {
        var others = new OtherReaders(pickup, pickups.beside(pickup), files, ledger);
        Map<Long, Change> results = new HashMap<>();
        Map<Long, Filing> filings = new LinkedHashMap<>();
        Set<Path> promised = new HashSet<>();
        for (LedgerFile file : files) {
            try {
                Optional<String> awaited =
                        file.action().stage() == Stage.PENDING ? others.awaited(file) : Optional.empty();
                if (awaited.isPresent()) {
                    results.put(
                            file.id(),
                            (record, now) -> record.action()
                                    .reach(
                                            Stage.PENDING,
                                            now.plus(WAIT_FOR_OTHERS),
                                            "It stays until " + awaited.get() + " has read it too."));
                } else {
                    var filing = new Filing(pickup, file, nameLocks);
                    plan(filing, promised)
                            .ifPresentOrElse(
                                    result -> results.put(file.id(), result), () -> filings.put(file.id(), filing));
                }
            } catch (IOException | InvalidException e) {
                results.put(file.id(), (record, now) -> retry(record, e, now));
            }
        }
        update(
                filings.values().stream().map(Filing::file).toList(),
                (record, now) -> record.action()
                        .planMove(
                                Objects.requireNonNull(filings.get(record.id())).destination()));
        for (Filing filing : filings.values()) {
            try {
                Failpoint.BEFORE_MOVE.reach();
                Stamp stamp = filing.carryOut();
                Failpoint.AFTER_MOVE.reach();
                results.put(
                        filing.file().id(), (record, now) -> filed(pickup, record, filing.destination(), stamp, now));
                others.moved(filing.file(), filing.target(), stamp);
            } catch (IOException e) {
                results.put(filing.file().id(), (record, now) -> retry(record, e, now));
            }
        }
        update(
                files,
                (record, now) ->
                        Objects.requireNonNull(results.get(record.id())).apply(record, now));
        others.changes().forEach((record, change) -> update(List.of(record), change));
        if (!filings.isEmpty()) {
            Filing.followWithFolderMarker(List.copyOf(filings.values()).getLast());
        }
    }

    /** Empty if the file is to be moved; otherwise what has become of it. */
    private Optional<Change> plan(Filing filing, Set<Path> promised) throws IOException {
        LedgerFile file = filing.file();
        Optional<Stamp> stamp = filing.look();
        if (stamp.isPresent() && !filing.isAsRead(stamp.get())) {
            if (!file.present()) {
                growth.changed(file, filing.source(), stamp.get());
            }
            return Optional.of((record, now) ->
                    record.action().reach(Stage.NONE, now, "It changed after it was read, and was left alone."));
        }
        if (file.action().stage() == Stage.HOLDING) {
            filing.delete();
            return Optional.of((record, now) -> gone(record, "Deleted.", now));
        }
        if (stamp.isEmpty() && !filing.wasMoved()) {
            return Optional.of((record, now) -> gone(record, "It was gone before it could be put away.", now));
        }
        filing.chooseTarget(promised);
        return Optional.empty();
    }

    private static void gone(LedgerFile file, String note, Instant now) {
        file.displace();
        file.action().reach(Stage.DONE, now, note);
    }

    private static void filed(Pickup pickup, LedgerFile file, String location, Stamp stamp, Instant now) {
        AfterRead after = pickup.input().afterReadInForce();
        file.moved(location, stamp);
        file.sweepable(pickup.covers(location));
        if (after.actionInForce() == AfterRead.Action.DELETE && file.state() != State.REFUSED) {
            file.action()
                    .reach(
                            Stage.HOLDING,
                            now.plus(after.holdTime()),
                            "It is deleted once it has stood still for "
                                    + after.holdTime().toSeconds() + " s.");
        } else {
            file.action().reach(Stage.DONE, now, null);
        }
    }

    private static void retry(LedgerFile file, Exception fault, Instant now) {
        int tries = file.action().fail();
        String note = "The after-read action failed, and is to be tried again: " + Faults.explain(fault);
        file.action().reach(file.action().stage(), now.plus(Backoff.after(tries)), note);
        LOG.warning("Run " + file.run() + " of " + file.project() + ": " + file.name() + ": " + note);
    }

    /** Changes records of one project, but not one that a person has reopened meanwhile. */
    private void update(List<LedgerFile> files, Change change) {
        if (!files.isEmpty()) {
            store.inTransaction(() -> {
                projects.lock(files.getFirst().project());
                Instant now = store.now();
                ledger.byId(files.stream().map(LedgerFile::id).toList()).values().stream()
                        .filter(file -> file.state().settled())
                        .forEach(file -> change.apply(file, now));
            });
        }
    }
}
