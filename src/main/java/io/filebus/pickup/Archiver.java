package io.filebus.pickup;

import io.filebus.fault.Backoff;
import io.filebus.fault.Failpoint;
import io.filebus.fault.Faults;
import io.filebus.folder.NameLock;
import io.filebus.folder.Stamp;
import io.filebus.ledger.AfterReadStep.Original;
import io.filebus.ledger.AfterReadStep.Stage;
import io.filebus.ledger.Batches;
import io.filebus.ledger.Feed;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.ledger.Storage;
import io.filebus.project.AfterRead;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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
import java.util.stream.Stream;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.jspecify.annotations.Nullable;

/** Moves, renames and deletes files once their outcome is on disk. An action that fails is tried again by itself. */
public final class Archiver {
    private static final Logger LOG = Logger.getLogger(Archiver.class.getName());

    /** The run's own worker acts at once; anyone else waits this long for it. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    /** The note on a file that changed before its action had ended. */
    private static final String LEFT_ALONE = "It changed after it was read, and was left alone.";

    private static final Duration WAIT_FOR_OTHERS = Duration.ofSeconds(3);

    /** Free names are chosen before they are used, so one folder's actions take turns. */
    private final Map<String, Object> turns = new ConcurrentHashMap<>();

    private final Storage storage;
    private final Pickups pickups;
    private final ArchiveWatch watch;
    private final NameLock nameLock;
    private final Clock clock;

    public Archiver(Storage storage, Pickups pickups, ArchiveWatch watch, NameLock nameLock, Clock clock) {
        this.storage = storage;
        this.pickups = pickups;
        this.watch = watch;
        this.nameLock = nameLock;
        this.clock = clock;
    }

    /** Notes that the file's action is due, in the transaction that gives it its outcome. */
    public static void schedule(LedgerFile file, InputFile input, Instant now) {
        if (input.afterReadInForce().actionInForce() != AfterRead.Action.NONE) {
            file.action().reach(Stage.PENDING, now.plus(GRACE), null);
        } else if (isInArchive(file)) {
            // An earlier action has put it there, so it is watched as any archived file is.
            file.action().reach(Stage.DONE, now, null);
        }
    }

    private static boolean isInArchive(LedgerFile file) {
        String location = file.location();
        return location != null
                && !location.equals(file.name())
                && !location.contains(Pickup.UPLOADS)
                && !file.present();
    }

    /** The files of any project whose action is due. */
    public List<LedgerFile> due() {
        Instant now = clock.instant();
        return Stream.of(Stage.PENDING, Stage.HOLDING)
                .flatMap(stage -> storage.files().withAction(stage, now).stream())
                .toList();
    }

    /** Does what the worker before this one left undone. */
    public void performLeftBy(Run run) {
        perform(storage
                .files()
                .withAction(Stage.PENDING, clock.instant().plus(GRACE).plus(GRACE))
                .stream()
                .filter(file -> Objects.equals(file.run(), run.id()))
                .toList());
    }

    /** Every node finds the same files due, so each is first put off for the others. */
    public void performDue(List<LedgerFile> due) {
        List<LedgerFile> claimed = new ArrayList<>();
        due.stream()
                .collect(Collectors.groupingBy(LedgerFile::project))
                .values()
                .forEach(files -> update(files, (file, now) -> {
                    if (file.action().claim(now, now.plus(GRACE))) {
                        claimed.add(file);
                    }
                }));
        perform(claimed);
    }

    private void perform(List<LedgerFile> files) {
        var groups = files.stream()
                .collect(Collectors.groupingBy(file -> List.of(
                        file.feed(),
                        Objects.requireNonNull(file.run()),
                        file.action().stage())));
        for (List<LedgerFile> group : groups.values()) {
            try {
                Pickup pickup = pickups.of(group.getFirst());
                for (List<LedgerFile> batch : Batches.of(group)) {
                    List<Long> ids = batch.stream().map(LedgerFile::id).toList();
                    if (group.getFirst().action().stage() == Stage.HOLDING) {
                        delete(pickup, ids);
                    } else {
                        perform(pickup, ids);
                    }
                }
            } catch (IOException | InvalidException e) {
                update(group, (file, now) -> retry(file, e, now));
            }
        }
    }

    /** For files that a run has just given their outcome. What cannot be done now is left to {@link #due}. */
    public void performFor(Saved<Project> project, String operator, Parameters parameters, List<Long> ids) {
        Optional<InputFile> input = Pickups.input(project.document(), operator)
                .filter(found -> found.afterReadInForce().actionInForce() != AfterRead.Action.NONE);
        try {
            if (input.isPresent()) {
                perform(pickups.of(project.name(), input.get(), parameters), ids);
            }
        } catch (IOException e) {
            LOG.warning("The files of " + project.name() + " cannot be archived now: " + Faults.explain(e));
        }
    }

    private Object turn(Pickup pickup) {
        return turns.computeIfAbsent(pickup.folder().base().toString(), base -> new Object());
    }

    private void delete(Pickup pickup, List<Long> ids) {
        synchronized (turn(pickup)) {
            List<LedgerFile> files = storage.files().byId(ids).values().stream()
                    .filter(file -> file.action().stage() == Stage.HOLDING)
                    .toList();
            var deletions = new Deletions(pickup, watch);
            Map<Long, RecordChange> results = new HashMap<>();
            for (LedgerFile file : files) {
                try {
                    results.put(file.id(), deletions.delete(file));
                } catch (IOException e) {
                    results.put(file.id(), (record, now) -> retry(record, e, now));
                }
            }
            update(
                    files,
                    (record, now) ->
                            Objects.requireNonNull(results.get(record.id())).apply(record, now));
        }
    }

    /** Moves or renames those of the files whose action is pending. */
    public void perform(Pickup pickup, List<Long> ids) {
        synchronized (turn(pickup)) {
            List<Pickup> beside = pickups.beside(pickup);
            List<LedgerFile> files = new ArrayList<>();
            Set<Path> promised = new HashSet<>();
            OtherReaders others = storage.fromTransaction(() -> {
                // A move that was cut off knows its file by the name that it planned, so no other may take that.
                storage.files()
                        .destinations(pickup.feed())
                        .forEach(planned -> promised.add(pickup.folder().base().resolve(planned)));
                Map<Long, LedgerFile> fresh = storage.files().byId(ids);
                ids.stream()
                        .map(fresh::get)
                        .filter(file -> file != null && file.action().stage() == Stage.PENDING)
                        .forEach(files::add);
                return new OtherReaders(pickup, beside, files, storage.files());
            });
            try {
                addUnited(files, others);
                act(pickup, files, others, promised);
            } catch (IOException | SQLException | InvalidException e) {
                update(files, (file, now) -> retry(file, e, now));
            }
        }
    }

    private void addUnited(List<LedgerFile> files, OtherReaders others) throws IOException {
        List<LedgerFile> united =
                files.stream().filter(file -> file.unit().size() > 1).toList();
        Map<Long, LedgerFile> records = united.isEmpty()
                ? Map.of()
                : storage.files()
                        .byId(united.stream()
                                .flatMap(file -> file.unit().stream())
                                .toList());
        Map<Feed, Pickup> places = new HashMap<>();
        for (LedgerFile file : united) {
            for (long id : file.unit()) {
                LedgerFile theirs = records.get(id);
                if (id != file.id() && theirs != null && theirs.location() != null) {
                    if (!places.containsKey(theirs.feed())) {
                        places.put(theirs.feed(), pickups.of(theirs));
                    }
                    others.addUnited(file, Objects.requireNonNull(places.get(theirs.feed())), theirs);
                }
            }
        }
    }

    private void act(Pickup pickup, List<LedgerFile> files, OtherReaders others, Set<Path> promised)
            throws SQLException {
        Map<Long, RecordChange> results = new HashMap<>();
        Map<Long, FileMove> moves = new LinkedHashMap<>();
        for (LedgerFile file : files) {
            try {
                var move = new FileMove(pickup, file, nameLock);
                Optional<Stamp> stamp = move.look();
                Optional<String> awaited = others.awaited(
                        file, stamp.filter(file.stamp()::resembles).isPresent());
                if (awaited.isPresent()) {
                    results.put(
                            file.id(),
                            (record, now) -> record.action()
                                    .reach(
                                            Stage.PENDING,
                                            now.plus(WAIT_FOR_OTHERS),
                                            "It stays until " + awaited.get() + " has read it too."));
                } else {
                    plan(pickup, move, stamp, promised)
                            .ifPresentOrElse(
                                    result -> results.put(file.id(), result), () -> moves.put(file.id(), move));
                }
            } catch (IOException | InvalidException e) {
                results.put(file.id(), (record, now) -> retry(record, e, now));
            }
        }
        update(
                moves.values().stream().map(FileMove::file).toList(),
                (record, now) -> record.action()
                        .planMove(Objects.requireNonNull(moves.get(record.id())).destination()));
        if (!moves.isEmpty()) {
            // The outcome and the destination must outlast a power cut before the file leaves its place.
            storage.force();
        }
        for (FileMove move : moves.values()) {
            try {
                Failpoint.BEFORE_MOVE.reach();
                Stamp stamp = move.carryOut();
                Failpoint.AFTER_MOVE.reach();
                results.put(move.file().id(), (record, now) -> recordMove(pickup, record, move, stamp, now));
                Stamp asRead = move.file().stamp();
                others.moved(move.file(), move.target(), stamp.resembles(asRead) ? stamp : asRead);
            } catch (IOException e) {
                results.put(move.file().id(), (record, now) -> retry(record, e, now));
            }
        }
        // The other readers first, so that none is left with a file that has gone if this is cut off.
        others.changes().keySet().stream()
                .collect(Collectors.groupingBy(LedgerFile::project))
                .values()
                .forEach(theirs -> {
                    Map<Long, RecordChange> changes = new HashMap<>();
                    theirs.forEach(
                            record -> changes.put(record.id(), others.changes().get(record)));
                    update(
                            theirs,
                            (record, now) -> Objects.requireNonNull(changes.get(record.id()))
                                    .apply(record, now));
                });
        update(
                files,
                (record, now) ->
                        Objects.requireNonNull(results.get(record.id())).apply(record, now));
        if (!moves.isEmpty()) {
            FileMove.followWithFolderMarker(List.copyOf(moves.values()).getLast());
        }
    }

    /** Empty if the file is to be moved; otherwise what has become of it. */
    private Optional<RecordChange> plan(Pickup pickup, FileMove move, Optional<Stamp> stamp, Set<Path> promised)
            throws IOException {
        LedgerFile file = move.file();
        if (stamp.isPresent() && !move.isAsRead(stamp.get())) {
            return Optional.of((record, now) -> {
                record.action().leaveAlone();
                if (record.present()) {
                    record.action().reach(Stage.NONE, now, LEFT_ALONE);
                } else {
                    // No scan sees it, so it is left to the archive's watch.
                    watch.notice(record);
                    finish(pickup, record, LEFT_ALONE, now);
                }
            });
        }
        if (stamp.isPresent() && !stamp.get().resembles(file.stamp())) {
            return Optional.of((record, now) -> {
                record.restamp(stamp.get());
                record.action().reach(Stage.PENDING, now, null);
            });
        }
        if (stamp.isEmpty() && !move.wasMoved()) {
            return Optional.of((record, now) -> {
                // Another node may have begun to move it meanwhile.
                if (Objects.equals(record.action().destination(), file.action().destination())) {
                    gone(record, "It was gone before it could be archived.", now);
                }
            });
        }
        promised.remove(move.target());
        move.chooseTarget(promised);
        return Optional.empty();
    }

    static void gone(LedgerFile file, String note, Instant now) {
        file.displace();
        file.action().reach(Stage.DONE, now, note);
    }

    private static void recordMove(Pickup pickup, LedgerFile file, FileMove move, Stamp stamp, Instant now) {
        boolean asRead = stamp.resembles(file.stamp());
        file.moved(move.destination(), asRead ? stamp : file.stamp());
        file.inScannedFolder(pickup.covers(move.destination()));
        move.original().ifPresent(file.action()::keep);
        if (asRead) {
            finish(pickup, file, null, now);
        } else {
            // It changed in the last instant. The next try finds that.
            file.action().reach(Stage.PENDING, now, null);
        }
    }

    /** The file is moved no further. What a writer may still have is deleted only after the holding period. */
    private static void finish(Pickup pickup, LedgerFile file, @Nullable String note, Instant now) {
        Duration hold = pickup.input().afterReadInForce().holdTime();
        String when = " once it has stood still for "
                + DurationFormatUtils.formatDurationWords(hold.toMillis(), true, true) + ".";
        Original original = file.action().original();
        if (Pickup.isToBeDeleted(Objects.requireNonNull(file.location()))) {
            file.action().reach(Stage.HOLDING, now.plus(hold), "It is deleted" + when);
        } else if (original != null) {
            file.action()
                    .reach(
                            Stage.HOLDING,
                            now.plus(hold),
                            "It was copied to another file system. The original, " + original.location()
                                    + ", is deleted" + when);
        } else {
            file.action().reach(Stage.DONE, now, note);
        }
    }

    private static void retry(LedgerFile file, Exception fault, Instant now) {
        int tries = file.action().fail();
        String note = "The after-read action failed, and is to be tried again: " + Faults.explain(fault);
        file.action().reach(file.action().stage(), now.plus(Backoff.after(tries)), note);
        LOG.warning("Run " + file.run() + " of " + file.project() + ": " + file.name() + ": " + note);
    }

    /** Changes records of one project, but not one that a person has reopened, or another worker moved, meanwhile. */
    private void update(List<LedgerFile> files, RecordChange change) {
        if (!files.isEmpty()) {
            storage.inTransaction(() -> {
                storage.lockProject(files.getFirst().project());
                Instant now = clock.instant();
                Map<String, List<LedgerFile>> arrivals = new HashMap<>();
                Map<Long, LedgerFile> fresh =
                        storage.files().byId(files.stream().map(LedgerFile::id).toList());
                for (LedgerFile seen : files) {
                    LedgerFile file = fresh.get(seen.id());
                    if (file != null && file.state().settled() && Objects.equals(file.location(), seen.location())) {
                        change.apply(file, now);
                        String to = file.location();
                        if (to != null && !to.equals(seen.location())) {
                            arrivals.computeIfAbsent(to, none -> new ArrayList<>())
                                    .add(file);
                        }
                    }
                }
                displaceBy(arrivals);
            });
        }
    }

    /** The names were free, so a record that still has one of them is that of a file which someone has taken away. */
    private void displaceBy(Map<String, List<LedgerFile>> arrivals) {
        if (!arrivals.isEmpty()) {
            storage.files().at(arrivals.keySet()).stream()
                    .filter(old -> old.state().settled()
                            && arrivals.getOrDefault(old.location(), List.of()).stream()
                                    .anyMatch(file -> file.feed().equals(old.feed()) && file.id() != old.id()))
                    .forEach(LedgerFile::displace);
        }
    }
}
