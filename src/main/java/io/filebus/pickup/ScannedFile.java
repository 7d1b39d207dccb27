package io.filebus.pickup;

import io.filebus.folder.Stamp;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Storage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One look at one location, applied to its record inside the scan's transaction. */
final class ScannedFile {
    private static final Stamp UNREADABLE = new Stamp(0, 0, 0, 0);

    /**
     * What a scan knows before it looks at each file.
     *
     * @param blocking the names of the refused files that others wait for
     * @param lineEnds whether the feed's files end in a line end, or may do so
     */
    record View(
            Pickup pickup,
            Storage storage,
            ArchiveWatch archive,
            Set<String> listed,
            List<String> blocking,
            boolean lineEnds,
            Instant now) {}

    private final View view;
    private final String location;
    private @Nullable LedgerFile record;
    private @Nullable Readiness readiness;
    private boolean arrived;
    private boolean troubled;

    ScannedFile(View view, Sighting sighting, @Nullable LedgerFile known) {
        this.view = view;
        this.location = sighting.location();
        this.record = known;
        if (known != null && known.state() == State.LOADING) {
            return;
        }
        if (sighting.stamp().isPresent()) {
            see(sighting, sighting.stamp().get());
        } else if (sighting.fault() != null && view.listed().contains(location)) {
            cannotUse(sighting.fault());
        } else {
            miss();
        }
    }

    private boolean hasOutcome() {
        return record != null && record.hasOutcome();
    }

    private void see(Sighting sighting, Stamp stamp) {
        LedgerFile known = record;
        if (known != null && known.hasOutcome()) {
            if (sighting.sameContent()) {
                known.restamp(stamp);
            }
            if (stamp.equals(known.stamp())) {
                return;
            }
            if (!known.name().equals(location) && known.run() != null) {
                // It was archived by renaming, so a change to it is no new arrival.
                view.archive().notice(known);
                return;
            }
        }
        LedgerFile file = openRecord(stamp);
        Optional<String> objection =
                view.pickup().objection(location).filter(why -> file.name().equals(location));
        if (objection.isPresent()) {
            ignore(file, objection.get());
            return;
        }
        if (!file.stamp().equals(stamp) || file.ignored()) {
            file.apply(new FileEvent.Changed(stamp, ""), view.now());
        } else if (sighting.ending() != null) {
            file.endsWith(sighting.ending());
        }
        readiness = view.blocking().isEmpty() || view.blocking().contains(file.name())
                ? Readiness.of(view.pickup(), file, sighting.marker(), view.lineEnds(), view.now())
                : new Readiness.Behind(view.blocking().getFirst());
        if (file.retryAt() == null && !readiness.reason().equals(file.reason())) {
            file.apply(new FileEvent.Waits(readiness.reason()), view.now());
        }
    }

    /** A file that has changed since its outcome is a new arrival, and its old record stays as history. */
    private LedgerFile openRecord(Stamp stamp) {
        LedgerFile known = record;
        if (known != null && !hasOutcome()) {
            return known;
        }
        if (known != null) {
            known.displace();
        }
        var file = new LedgerFile(
                view.pickup().feed(), known == null ? location : known.name(), location, stamp, view.now());
        view.storage().add(file);
        record = file;
        arrived = true;
        return file;
    }

    private void ignore(LedgerFile file, String why) {
        arrived = false;
        if (!file.ignored() || !why.equals(file.reason())) {
            file.apply(new FileEvent.Ignored(why), view.now());
        }
    }

    /** One that is meant for this input waits as after any fault, so that a person hears of it. */
    private void cannotUse(String cause) {
        if (hasOutcome()) {
            return;
        }
        LedgerFile file = openRecord(UNREADABLE);
        Optional<String> objection = view.pickup().objection(location);
        if (objection.isPresent()) {
            ignore(file, objection.get());
        } else if (!file.stamp().equals(UNREADABLE) || file.retryAt() == null) {
            String why = "It cannot be read: " + cause + ".";
            file.apply(new FileEvent.Changed(UNREADABLE, why), view.now());
            file.apply(new FileEvent.Postponed(why), view.now());
            troubled = true;
        }
    }

    /** A file with an outcome is not forgotten when it is missing, since a share may be empty for a while. */
    private void miss() {
        LedgerFile known = record;
        if (known == null || hasOutcome()) {
            return;
        }
        troubled = known.retryAt() != null;
        if (known.run() == null) {
            view.storage().remove(known);
        } else {
            known.apply(new FileEvent.Vanished(), view.now());
        }
        record = null;
    }

    String location() {
        return location;
    }

    /** The record for what is there now, which may be a new one. */
    @Nullable
    LedgerFile record() {
        return record;
    }

    /** Null unless the file is waiting. */
    @Nullable
    Readiness readiness() {
        return readiness;
    }

    boolean arrived() {
        return arrived;
    }

    /** Whether it has begun or ceased to wait for a retry. */
    boolean troubled() {
        return troubled;
    }
}
