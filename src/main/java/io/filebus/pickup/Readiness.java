package io.filebus.pickup;

import io.filebus.detect.Ending;
import io.filebus.folder.Folder;
import io.filebus.folder.Marker;
import io.filebus.folder.Stamp;
import io.filebus.ledger.LedgerFile;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a waiting file may be read yet. */
public sealed interface Readiness {
    /** The ledger's reason for a file in this condition. */
    String reason();

    /** Nothing is in its way. */
    record Ready() implements Readiness {
        @Override
        public String reason() {
            return "Ready, and waiting for a run.";
        }
    }

    /** Under {@code strictOrder}, an earlier file was refused. Only a correction under the same name may pass it. */
    record Behind(String refused) implements Readiness {
        @Override
        public String reason() {
            return "Waiting for " + refused + ", which was refused. Retry, correct or dismiss that file.";
        }
    }

    /**
     * It will be ready at the given time, unless it changes.
     *
     * @param unfinished its ending, if that makes it wait longer
     */
    record Settling(
            Instant until, Duration settle, @Nullable Ending unfinished) implements Readiness {
        @Override
        public String reason() {
            return (unfinished == null
                            ? "It may still be growing: its"
                            : "It looks unfinished: " + unfinished.sign() + ". Its")
                    + " size and time must stand still for " + settle.toSeconds() + " s.";
        }
    }

    /** Its marker has not come. */
    record NoMarker(String name) implements Readiness {
        @Override
        public String reason() {
            return "No marker file " + name + " yet.";
        }
    }

    /**
     * For a file that this pickup reads, whichever input's record it has.
     *
     * @param marker the stamp of its marker, if that is there
     * @param lineEnds whether the feed's files end in a line end, or may do so
     */
    static Readiness of(Pickup pickup, LedgerFile file, Optional<Stamp> marker, boolean lineEnds, Instant now) {
        Optional<Marker> wanted = pickup.marker();
        if (wanted.isPresent() && marker.isEmpty()) {
            return new NoMarker(wanted.get().nameFor(Folder.fileName(file.name())));
        }
        boolean complete = vouchesFor(marker, file.stamp());
        if (complete && pickup.input().settleSeconds() == null) {
            return new Ready();
        }
        return after(pickup, file.stableSince(), complete ? null : file.ending(), lineEnds, now);
    }

    /** A marker that is older than the file is left from an earlier one, and proves nothing. */
    static boolean vouchesFor(Optional<Stamp> marker, Stamp file) {
        return marker.filter(stamp -> !stamp.touched().isBefore(file.touched())).isPresent();
    }

    /** For a file that has stood still since the given time. Its ending is null if nobody has looked at it. */
    static Readiness after(Pickup pickup, Instant since, @Nullable Ending ending, boolean lineEnds, Instant now) {
        boolean unfinished = ending != null && ending.looksUnfinished(lineEnds);
        Duration settle =
                unfinished ? pickup.input().longSettleTime() : pickup.input().settleTime();
        Instant until = since.plus(settle);
        return !settle.isZero() && until.isAfter(now)
                ? new Settling(until, settle, unfinished ? ending : null)
                : new Ready();
    }
}
