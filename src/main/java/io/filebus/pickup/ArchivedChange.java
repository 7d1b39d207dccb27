package io.filebus.pickup;

import io.filebus.detect.Ending;
import io.filebus.folder.Fingerprint;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.ledger.AfterReadStep.Original;
import io.filebus.ledger.AfterReadStep.Stage;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.FileRecords.Archived;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Storage;
import io.filebus.ledger.Waiver;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One change to an archived file. If its writer has completed it, it waits for a run. Otherwise it waits for a person. */
final class ArchivedChange {
    /** Where the changed file is, and its stamp. */
    record Found(String location, Stamp stamp) {}

    private final Storage storage;
    private final Pickups pickups;
    private final Pickup pickup;
    private final LedgerFile seen;
    private final Found found;
    private final @Nullable Ending ending;
    private final Path path;

    /** Whether it is the original that has changed, and not the copy on the archive's own file system. */
    private final boolean inOriginal;

    ArchivedChange(
            Storage storage, Pickups pickups, Pickup pickup, LedgerFile seen, Found found, @Nullable Ending ending)
            throws IOException {
        this.storage = storage;
        this.pickups = pickups;
        this.pickup = pickup;
        this.seen = seen;
        this.found = found;
        this.ending = ending;
        this.path = pickup.folder().resolve(found.location());
        this.inOriginal = !found.location().equals(seen.location());
    }

    /** Brings the records of all the file's inputs up to date. False if one of them is in use, or the file has changed again. */
    boolean record(Clock clock) throws IOException {
        Optional<Fingerprint> read = seen.fingerprint();
        if (read.isPresent() ? read.get().matches(path) : found.stamp().resembles(seen.stamp())) {
            return storage.fromTransaction(this::restamp);
        }
        Fingerprint completed = read.isPresent() && read.get().isCompletedBy(path)
                ? Fingerprint.of(path, found.stamp().size())
                : null;
        boolean bySender = inOriginal || seen.action().leftAlone();
        boolean mayBeFixed = seen.state() == State.REFUSED
                || (seen.state() == State.WITHDRAWN && seen.action().stage() != Stage.HOLDING);
        if (completed == null && mayBeFixed && !bySender) {
            // A person may be fixing it where it lies. It stays as it is until they retry it.
            return true;
        }
        Map<Long, Pickup> inputs = new HashMap<>();
        for (LedgerFile record : storage.files().byId(seen.unit()).values()) {
            inputs.put(record.id(), record.id() == seen.id() ? pickup : pickups.of(record));
        }
        boolean recorded = Stamp.of(path).equals(Optional.of(found.stamp()))
                && storage.fromTransaction(() -> succeed(inputs, completed, clock.instant()));
        if (recorded && inOriginal && completed != null) {
            FileMove.removeCopy(pickup, seen);
        }
        return recorded;
    }

    /** The record under the project's lock, unless something has happened to it since it was seen. */
    private Optional<LedgerFile> lock() {
        storage.lockProject(seen.project());
        return Optional.ofNullable(storage.files().byId(List.of(seen.id())).get(seen.id()))
                .filter(file ->
                        file.state() == seen.state() && Archived.of(file).equals(Archived.of(seen)));
    }

    private boolean restamp() {
        Optional<LedgerFile> file = lock();
        if (inOriginal) {
            file.ifPresent(same -> same.action().keep(new Original(found.location(), found.stamp())));
        } else {
            file.ifPresent(same -> same.restamp(found.stamp()));
        }
        return file.isPresent();
    }

    private boolean succeed(Map<Long, Pickup> inputs, @Nullable Fingerprint completed, Instant now) {
        LedgerFile own = lock().orElse(null);
        Map<Long, LedgerFile> records = storage.files().byId(seen.unit());
        List<LedgerFile> unit = seen.unit().stream()
                .map(records::get)
                .filter(old ->
                        old != null && old.stamp().resembles(seen.stamp()) && (inOriginal || old.location() != null))
                .toList();
        if (own == null || !unit.stream().allMatch(old -> old.state().settled() && !OtherReaders.isMoving(old))) {
            return false;
        }
        if (inOriginal) {
            own.action().forgetOriginal(now);
        }
        boolean loads = completed != null && unit.stream().allMatch(ArchivedChange::isWanted);
        List<LedgerFile> successors = new ArrayList<>();
        for (LedgerFile old : unit) {
            Pickup input = Objects.requireNonNull(inputs.get(old.id()));
            String location = inOriginal ? input.folder().locate(path) : Objects.requireNonNull(old.location());
            LedgerFile file = loads && old.state() == State.REFUSED ? old : successor(old, location, now);
            if (completed != null && old.isLoadedWithRecords()) {
                file.grewFrom(old);
                file.markPause();
            }
            if (loads) {
                file.moved(location, found.stamp());
                String why = "Its writer completed it after run " + old.run() + " read it. It is to be read again.";
                file.apply(new FileEvent.Grew(found.stamp(), now, why), now);
                file.identify(found.stamp(), Objects.requireNonNull(completed));
                file.endsWith(ending);
            } else {
                String why = (completed == null ? "It changed in " : "Its writer completed it in ")
                        + Folder.parent(location) + " after run " + old.run() + " read it"
                        + (old.state() == State.LOADED
                                ? "."
                                : ", and it is " + old.state().word() + ".");
                file.apply(new FileEvent.Held(FileCause.CHANGED, why), now);
            }
            file.inScannedFolder(input.covers(location));
            if (file.id() != old.id() && (!inOriginal || completed != null)) {
                old.displace();
            }
            successors.add(file);
        }
        successors.forEach(
                file -> file.uniteWith(successors.stream().map(LedgerFile::id).toList()));
        return true;
    }

    /** Nobody has decided against the file, and no later one has taken its place. */
    private static boolean isWanted(LedgerFile file) {
        return file.state() == State.LOADED
                || file.state() == State.REFUSED
                || file.cause() == FileCause.ABANDONED
                || (file.state() == State.SKIPPED && file.cause() == FileCause.REPEATS);
    }

    /** It has the old record's run, which knows the parameters, and its place in the feed's order. */
    private LedgerFile successor(LedgerFile old, String location, Instant now) {
        var file = new LedgerFile(old.feed(), old.name(), location, found.stamp(), now);
        storage.add(file);
        file.seenJustAfter(old);
        if (old.waives(Waiver.REPEAT)) {
            file.apply(new FileEvent.Requested(Set.of(Waiver.REPEAT), found.stamp()), now);
        }
        file.apply(
                new FileEvent.Claimed(
                        Objects.requireNonNull(old.run()),
                        old.orderTime().orElse(old.stamp().modified()),
                        List.of(file.id())),
                now);
        return file;
    }
}
