package io.filebus.pickup;

import io.filebus.detect.Ending;
import io.filebus.folder.Fingerprint;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that a scan asks the folder about one location. It is asked outside any transaction, since a folder may be slow.
 *
 * @param known the location's record, as it was before the folder was asked
 * @param stamp empty if there is no file, or if there is a {@code fault}
 * @param sameContent whether a file with an outcome has a new stamp, but still its content
 */
record Sighting(
        String location,
        @Nullable LedgerFile known,
        Optional<Stamp> stamp,
        Optional<Stamp> marker,
        @Nullable Ending ending,
        boolean sameContent,
        @Nullable String fault) {

    static Sighting take(Pickup pickup, String location, @Nullable LedgerFile known) {
        try {
            Path path = pickup.covers(location) ? pickup.folder().resolve(location) : null;
            Optional<Stamp> stamp = path == null ? Optional.empty() : Stamp.of(path);
            if (path == null || stamp.isEmpty()) {
                return none(
                        location,
                        known,
                        location.contains("\uFFFD") ? "its name is not valid in the server's locale" : null);
            }
            Optional<Stamp> marker = pickup.markerOf(location);
            // A file that is still changing is not opened.
            boolean judge = known != null
                    && known.state() == State.WAITING
                    && known.ending() == null
                    && known.stamp().equals(stamp.get())
                    && (pickup.marker().isEmpty()
                            || (marker.isPresent() && !Readiness.vouchesFor(marker, stamp.get())));
            return new Sighting(
                    location,
                    known,
                    stamp,
                    marker,
                    judge ? pickup.endingOf(path) : null,
                    known != null && hasSameContent(known, path, stamp.get()),
                    null);
        } catch (IOException e) {
            return none(location, known, Folder.explain(e));
        }
    }

    private static Sighting none(String location, @Nullable LedgerFile known, @Nullable String fault) {
        return new Sighting(location, known, Optional.empty(), Optional.empty(), null, false, fault);
    }

    /** Its owner or mode may have changed, or it was written again with its old size and time. */
    private static boolean hasSameContent(LedgerFile known, Path path, Stamp stamp) {
        if (!known.hasOutcome() || stamp.equals(known.stamp()) || !stamp.resembles(known.stamp())) {
            return false;
        }
        try {
            Optional<Fingerprint> read = known.fingerprint();
            return read.isEmpty() || read.get().matches(path);
        } catch (IOException e) {
            return false;
        }
    }

    /** Whether a run or an after-read action has come in between, so that this may no longer be what is there. */
    boolean isOutdatedBy(@Nullable LedgerFile current) {
        return (known == null || current == null)
                ? (known != null || current != null)
                : known.id() != current.id()
                        || known.state() != current.state()
                        || !known.stamp().equals(current.stamp());
    }
}
