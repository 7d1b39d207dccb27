package io.filebus.pickup;

import io.filebus.folder.Digests;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One look at one location, applied to its record inside the scan's transaction. */
final class ScannedFile {
    private static final Stamp UNREADABLE = new Stamp(0, 0, 0, 0);

    /**
     * What a scan knows before it looks at each file.
     *
     * @param same for the files that were in doubt, whether their content is still that of their records
     * @param blocking the names of the refused files that others wait for
     */
    record View(
            Pickup pickup,
            Storage storage,
            Set<String> listed,
            Map<String, Boolean> same,
            List<String> blocking,
            Instant now) {}

    private final View view;
    private final String location;
    private @Nullable LedgerFile record;
    private @Nullable Readiness readiness;
    private boolean inDoubt;
    private boolean arrived;
    private boolean troubled;

    /** Looks at the file now, after the record was read, so that a file just archived is not taken for a new one. */
    ScannedFile(View view, String location, @Nullable LedgerFile known) {
        this.view = view;
        this.location = location;
        this.record = known;
        if (known != null && known.state() == State.LOADING) {
            return;
        }
        try {
            Optional<Stamp> stamp = view.pickup().covers(location) ? Stamp.of(path()) : Optional.empty();
            if (stamp.isPresent()) {
                see(stamp.get());
            } else if (location.contains("\uFFFD") && view.listed().contains(location)) {
                cannotUse("its name is not valid in the server's locale");
            } else {
                miss();
            }
        } catch (IOException e) {
            if (view.listed().contains(location)) {
                cannotUse(Folder.explain(e));
            } else {
                miss();
            }
        }
    }

    private Path path() throws IOException {
        return view.pickup().folder().resolve(location);
    }

    private boolean hasOutcome() {
        return record != null && record.state().settled() && !record.ignored();
    }

    private void see(Stamp stamp) throws IOException {
        LedgerFile known = record;
        if (known != null && hasOutcome() && !stamp.equals(known.stamp()) && stamp.resembles(known.stamp())) {
            // Its owner or mode has changed, or it was written again with its old size and time.
            Boolean same = view.same().get(location);
            inDoubt = same == null;
            if (Boolean.TRUE.equals(same)) {
                known.restamp(stamp);
            }
        }
        if (inDoubt || (known != null && hasOutcome() && stamp.equals(known.stamp()))) {
            return;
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
        }
        readiness = Readiness.of(view.pickup(), file, view.blocking(), view.now());
        if (file.retryAt() == null && !readiness.reason().equals(file.reason())) {
            file.apply(new FileEvent.Waits(readiness.reason()), view.now());
        }
    }

    boolean hasSameContent() {
        LedgerFile file = Objects.requireNonNull(record);
        try {
            return file.sha256() == null
                    || Digests.of(path(), file.stamp().size()).equals(file.sha256());
        } catch (IOException e) {
            return false;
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

    /** Whether it must be looked at again once {@link #hasSameContent} is known. */
    boolean inDoubt() {
        return inDoubt;
    }

    boolean arrived() {
        return arrived;
    }

    /** Whether it has begun or ceased to wait for a retry. */
    boolean troubled() {
        return troubled;
    }
}
