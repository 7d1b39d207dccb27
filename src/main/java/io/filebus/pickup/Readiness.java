package io.filebus.pickup;

import io.filebus.folder.Folder;
import io.filebus.folder.Marker;
import io.filebus.folder.Stamp;
import io.filebus.ledger.LedgerFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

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

    /** It will be ready at the given time, unless it changes. */
    record Settling(Instant until, Duration settle) implements Readiness {
        @Override
        public String reason() {
            return "It may still be growing: its size and time must stand still for " + settle.toSeconds() + " s.";
        }
    }

    /** Its marker has not come. */
    record NoMarker(String name) implements Readiness {
        @Override
        public String reason() {
            return "No marker file " + name + " yet.";
        }
    }

    /** {@code blocking} has the names of the refused files that hold the feed back. */
    static Readiness of(Pickup pickup, LedgerFile file, List<String> blocking, Instant now) throws IOException {
        if (!blocking.isEmpty() && !blocking.contains(file.name())) {
            return new Behind(blocking.getFirst());
        }
        return of(pickup, Objects.requireNonNull(file.location()), file, now);
    }

    /** For the file at a location of this pickup, whichever input's record it has. */
    static Readiness of(Pickup pickup, String location, LedgerFile file, Instant now) throws IOException {
        Duration settle = pickup.input().settleTime();
        Optional<Marker> marker = pickup.marker();
        if (marker.isPresent()) {
            Optional<Path> found = marker.get().beside(pickup.folder().resolve(location));
            Optional<Stamp> stamp = found.isPresent() ? Stamp.of(found.get()) : Optional.empty();
            if (stamp.isEmpty()) {
                return new NoMarker(marker.get().nameFor(Folder.fileName(file.name())));
            }
            // A marker that is older than the file is left from an earlier one, and proves nothing.
            if (pickup.input().settleSeconds() == null
                    && !stamp.get().touched().isBefore(file.stamp().touched())) {
                return new Ready();
            }
        }
        Instant until = file.stableSince().plus(settle);
        return !settle.isZero() && until.isAfter(now) ? new Settling(until, settle) : new Ready();
    }
}
