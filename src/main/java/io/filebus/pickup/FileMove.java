package io.filebus.pickup;

import io.filebus.folder.Digests;
import io.filebus.folder.Fingerprint;
import io.filebus.folder.Folder;
import io.filebus.folder.Marker;
import io.filebus.folder.Mover;
import io.filebus.folder.NameLock;
import io.filebus.folder.Stamp;
import io.filebus.ledger.AfterReadStep.Original;
import io.filebus.ledger.LedgerFile;
import io.filebus.project.AfterRead;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What the after-read action does on disk for one file. Each step can be repeated after a crash at any point. */
final class FileMove {
    private static final Logger LOG = Logger.getLogger(FileMove.class.getName());
    private static final String REASON = ".reason.txt";

    private final Pickup pickup;
    private final LedgerFile file;
    private final NameLock lock;
    private final Path source;
    private Path target;

    /** Whether an earlier try has put the file at the target, perhaps as a copy. */
    private boolean copied;

    private @Nullable Original original;

    FileMove(Pickup pickup, LedgerFile file, NameLock lock) throws IOException {
        this.lock = lock;
        this.pickup = pickup;
        this.file = file;
        this.source = pickup.folder().resolve(Objects.requireNonNull(file.location()));
        this.target = file.action().destination() == null
                ? source
                : pickup.folder().resolve(file.action().destination());
    }

    LedgerFile file() {
        return file;
    }

    Path source() {
        return source;
    }

    Path target() {
        return target;
    }

    String destination() {
        return pickup.folder().locate(target);
    }

    /** The file's stamp; empty if it is gone, but an error if its whole folder is. */
    Optional<Stamp> look() throws IOException {
        Optional<Stamp> stamp = Stamp.of(source);
        if (stamp.isEmpty() && !Files.isDirectory(pickup.folder().base())) {
            throw new NoSuchFileException(pickup.folder().base().toString());
        }
        return stamp;
    }

    /** Away from where it came, a file may have another time: some file systems round that of a copy. */
    boolean isAsRead(Stamp stamp) throws IOException {
        Optional<Fingerprint> read = file.fingerprint();
        return stamp.equals(file.stamp())
                || ((stamp.resembles(file.stamp()) || !file.present())
                        && read.isPresent()
                        && read.get().matches(source));
    }

    /** Whether an earlier try has put the file where it planned to. */
    boolean wasMoved() throws IOException {
        return !target.equals(source) && Stamp.of(target).isPresent();
    }

    void chooseTarget(Set<Path> promised) throws IOException {
        if (wasMoved() && (Files.notExists(source) || Mover.isCopied(source, target))) {
            copied = true;
            return;
        }
        Path wanted = pickup.destination(file);
        boolean there =
                wanted.equals(source) || (!file.present() && Objects.equals(wanted.getParent(), source.getParent()));
        target = there ? source : Mover.freePath(wanted, promised);
        promised.add(target);
    }

    /** Moves the file, with its reason and its marker, and returns the stamp that it has there. */
    Stamp carryOut() throws IOException {
        if (!target.equals(source) && Files.exists(source, LinkOption.NOFOLLOW_LINKS)) {
            if (Stamp.of(source).filter(file.stamp()::resembles).isEmpty()) {
                throw new IOException(source + " has changed since it was read");
            }
            if (copied || !Mover.renameOrCopy(source, target, lock)) {
                putOriginalAside();
            }
        } else if (copied) {
            noteOriginal();
        }
        if (file.failed()) {
            Files.writeString(
                    reasonBeside(target),
                    file.reason() + "\nRun " + file.run() + " of " + file.project() + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    LinkOption.NOFOLLOW_LINKS);
        } else if (!file.present()) {
            Files.deleteIfExists(reasonBeside(source));
        }
        Optional<Marker> marker = pickup.marker().filter(own -> !own.forFolder());
        if (marker.isPresent()) {
            follow(marker.get());
        }
        return Stamp.of(target).orElse(file.stamp());
    }

    /** A writer may still have the file that was copied, unless Filebus itself wrote that one. */
    private void putOriginalAside() throws IOException {
        if (file.action().original() != null || String.valueOf(file.location()).contains(Pickup.UPLOADS)) {
            Files.delete(source);
        } else {
            Mover.move(source, aside(), lock);
            noteOriginal();
        }
    }

    /** It is on the source's file system. Its name follows from the record, so a try after a crash finds it. */
    private Path aside() {
        String name = Digests.of(
                        file.project() + " " + file.id() + " " + file.seenAt().toEpochMilli())
                .substring(0, 16);
        return Pickup.isToBeDeleted(String.valueOf(file.location()))
                ? source.resolveSibling(name)
                : source.resolveSibling(Pickup.DELETING + name);
    }

    private void noteOriginal() throws IOException {
        // If it has changed since it was copied, the stamp as it was read shows that.
        original = Stamp.of(aside())
                .map(stamp -> new Original(
                        pickup.folder().locate(aside()), stamp.resembles(file.stamp()) ? stamp : file.stamp()))
                .orElse(null);
    }

    /** What {@link #carryOut} has left on the source's file system. */
    Optional<Original> original() {
        return Optional.ofNullable(original);
    }

    /** Removes the copy of an original that has been completed since, unless somebody has changed the copy too. */
    static void removeCopy(Pickup pickup, LedgerFile file) throws IOException {
        String location = file.location();
        Path copy = location == null ? null : pickup.folder().resolve(location);
        if (copy != null && Stamp.of(copy).filter(file.stamp()::resembles).isPresent()) {
            Files.delete(copy);
            if (file.failed()) {
                Files.deleteIfExists(reasonBeside(copy));
            }
        }
    }

    private static Path reasonBeside(Path file) {
        return file.resolveSibling(file.getFileName() + REASON);
    }

    private void follow(Marker marker) throws IOException {
        Optional<Path> found = target.equals(source) ? Optional.empty() : marker.beside(source);
        if (found.isEmpty()) {
            return;
        }
        if (pickup.input().afterReadInForce().actionInForce() == AfterRead.Action.DELETE && !file.failed()) {
            Files.delete(found.get());
            return;
        }
        boolean sameName = Objects.equals(source.getFileName(), target.getFileName()) || marker.forFolder();
        Path wanted = target.resolveSibling(
                sameName
                        ? String.valueOf(found.get().getFileName())
                        : marker.nameFor(String.valueOf(target.getFileName())));
        Mover.moveToFree(found.get(), wanted, lock);
    }

    /** A folder's marker follows the last of its data files. */
    static void followWithFolderMarker(FileMove last) {
        Optional<Marker> marker = last.pickup.marker().filter(Marker::forFolder);
        String folder = Folder.parent(last.file.name());
        try {
            if (marker.isPresent()
                    && last.pickup.list().keySet().stream()
                            .noneMatch(other -> Folder.parent(other).equals(folder) && last.pickup.takes(other))) {
                last.follow(marker.get());
            }
        } catch (IOException e) {
            LOG.warning("The marker of " + last.file.project() + " could not be archived: " + Folder.explain(e));
        }
    }
}
