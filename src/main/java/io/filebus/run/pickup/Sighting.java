package io.filebus.run.pickup;

import io.filebus.folder.Digests;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One look at one location, applied to the record that the ledger has for it. */
final class Sighting {
    private static final Stamp UNREADABLE = new Stamp(0, 0, 0, 0);

    /** What a sweep knows before it looks at each file: the locations that it listed, and the names that block others. */
    record View(Pickup pickup, Set<String> listed, List<String> blocking, Instant now) {}

    private final Pickup pickup;
    private final String location;
    private final List<String> blocking;
    private final Instant now;
    private @Nullable LedgerFile record;
    private @Nullable Readiness readiness;
    private boolean news;
    private boolean leavesNoTrace;

    /** Looks at the file now, after the record was read, so that a file just archived is not taken for a new one. */
    Sighting(View view, String location, @Nullable LedgerFile known) {
        this.blocking = view.blocking();
        this.pickup = view.pickup();
        this.location = location;
        this.now = view.now();
        this.record = known;
        if (known != null && known.state() == State.LOADING) {
            return;
        }
        try {
            Optional<Stamp> stamp =
                    pickup.covers(location) ? Stamp.of(pickup.folder().resolve(location)) : Optional.empty();
            if (stamp.isPresent()) {
                see(stamp.get());
            } else if (location.contains("\uFFFD") && view.listed().contains(location)) {
                cannotUse("its name is not valid in the server's locale");
            } else if (known != null) {
                miss(known);
            }
        } catch (IOException e) {
            if (view.listed().contains(location)) {
                cannotUse(Folder.explain(e));
            } else if (known != null) {
                miss(known);
            }
        }
    }

    /** The new stamp of a settled file whose owner or mode has changed, or which was written again as it was. */
    static Optional<Stamp> touchedOnly(Pickup pickup, LedgerFile file) {
        if (!file.state().settled() || file.ignored()) {
            return Optional.empty();
        }
        try {
            Path path = pickup.folder().resolve(Objects.requireNonNull(file.location()));
            Optional<Stamp> stamp =
                    Stamp.of(path).filter(found -> !found.equals(file.stamp()) && found.resembles(file.stamp()));
            boolean same = stamp.isPresent()
                    && (file.sha256() == null
                            || Digests.of(path, stamp.get().size()).equals(file.sha256()));
            return same ? stamp : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private void see(Stamp stamp) throws IOException {
        LedgerFile file = recordFor(stamp);
        Optional<String> objection =
                pickup.objection(location).filter(why -> file.name().equals(location));
        if (file.state().settled() && !file.ignored()) {
            return;
        }
        if (objection.isPresent()) {
            ignore(file, objection.get());
            return;
        }
        if (!file.stamp().equals(stamp) || file.ignored()) {
            file.changed(stamp, now);
            news = true;
        }
        readiness = Readiness.of(pickup, file, blocking, now);
        if (file.retryAt() == null && !readiness.reason().equals(file.reason())) {
            file.become(State.WAITING, readiness.reason(), now);
            news = true;
        }
    }

    /** A settled file that has changed is a new arrival, and its old record stays as history. */
    private LedgerFile recordFor(Stamp stamp) {
        LedgerFile known = record;
        if (known != null
                && (!known.state().settled() || known.ignored() || known.stamp().equals(stamp))) {
            return known;
        }
        if (known != null) {
            known.displace();
        }
        news = true;
        record = new LedgerFile(pickup.feed(), known == null ? location : known.name(), location, stamp, now);
        return record;
    }

    private void ignore(LedgerFile file, String why) {
        if (!file.ignored() || !why.equals(file.reason())) {
            file.ignore(why, now);
            news = true;
        }
    }

    /** One that is meant for this operator waits as after any fault, so that a person hears of it. */
    private void cannotUse(String cause) {
        if (record != null && record.state().settled() && !record.ignored()) {
            return;
        }
        LedgerFile file = recordFor(UNREADABLE);
        String why = "It cannot be read: " + cause + ".";
        Optional<String> objection = pickup.objection(location);
        if (objection.isPresent()) {
            ignore(file, objection.get());
        } else if (!file.stamp().equals(UNREADABLE) || file.retryAt() == null) {
            file.restamp(UNREADABLE);
            file.postpone(why, now, now);
            news = true;
        }
    }

    /** A settled file is not forgotten when it is missing, since a share may be empty for a while. */
    private void miss(LedgerFile known) {
        if (known.state().settled() && !known.ignored()) {
            return;
        }
        leavesNoTrace = known.run() == null;
        known.vanish(now);
        record = null;
        news = true;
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

    /** Whether a record was made or changed. */
    boolean news() {
        return news;
    }

    /** Whether the file has gone without any run having met it, so that its record can go too. */
    boolean leavesNoTrace() {
        return leavesNoTrace;
    }
}
