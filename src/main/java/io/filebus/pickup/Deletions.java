package io.filebus.pickup;

import io.filebus.folder.OpenFiles;
import io.filebus.folder.Stamp;
import io.filebus.ledger.AfterReadStep.Original;
import io.filebus.ledger.AfterReadStep.Stage;
import io.filebus.ledger.LedgerFile;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/** Deletes files whose holding period is over, unless they have changed or are known to be open. */
final class Deletions {
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(10);

    private final Pickup pickup;
    private final ArchiveWatch watch;
    private final OpenFiles open = OpenFiles.now();

    Deletions(Pickup pickup, ArchiveWatch watch) {
        this.pickup = pickup;
        this.watch = watch;
    }

    /** Deletes the file's original if it has one, and otherwise the file itself if that is to go. */
    RecordChange delete(LedgerFile file) throws IOException {
        Original original = file.action().original();
        String location = original == null ? file.location() : original.location();
        if (location == null || !Pickup.isToBeDeleted(location)) {
            return (record, now) -> record.action().reach(Stage.DONE, now, null);
        }
        Path path = pickup.folder().resolve(location);
        if (open.has(path)) {
            return putOff("A program still has it open. It is deleted once that has closed it.");
        }
        Optional<Stamp> stamp = Stamp.of(path);
        if (stamp.isEmpty() && !Files.isDirectory(pickup.folder().base())) {
            throw new NoSuchFileException(pickup.folder().base().toString());
        }
        if (stamp.isPresent() && !stamp.get().equals(original == null ? file.stamp() : original.stamp())) {
            watch.notice(file);
            return putOff("It has changed since it was read, and is not deleted yet.");
        }
        Files.deleteIfExists(path);
        try {
            Files.deleteIfExists(Objects.requireNonNull(path.getParent()));
        } catch (DirectoryNotEmptyException e) {
            // Other files are still waiting out their holding period.
        }
        return original != null
                ? (record, now) -> record.action().forgetOriginal(now)
                : (record, now) -> Archiver.gone(record, "Deleted.", now);
    }

    private static RecordChange putOff(String why) {
        return (record, now) -> record.action().reach(Stage.HOLDING, now.plus(LOOK_AGAIN), why);
    }
}
