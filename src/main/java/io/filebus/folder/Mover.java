package io.filebus.folder;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;

/** Moves files without ever replacing one, also to another file system. */
public final class Mover {
    private Mover() {}

    /** The path itself if it is free, or else the first free one with a number before its extension. */
    public static Path freePath(Path wanted, Set<Path> promised) {
        Predicate<Path> free = path -> !promised.contains(path) && !Files.exists(path, LinkOption.NOFOLLOW_LINKS);
        if (free.test(wanted)) {
            return wanted;
        }
        // A daily file leaves thousands of numbered copies, so the end of them is found by doubling and halving.
        int taken = 0;
        int open = 1;
        for (; !free.test(numbered(wanted, open)); open *= 2) {
            taken = open;
        }
        while (open - taken > 1) {
            int middle = (taken + open) >>> 1;
            if (free.test(numbered(wanted, middle))) {
                open = middle;
            } else {
                taken = middle;
            }
        }
        return numbered(wanted, open);
    }

    private static Path numbered(Path path, int number) {
        String name = String.valueOf(path.getFileName());
        String stem = FilenameUtils.removeExtension(name);
        return path.resolveSibling(stem + "-" + number + name.substring(stem.length()));
    }

    /** Moves a file that nobody writes any more, with its time, to a path that is free; fails if it is not. */
    public static void move(Path from, Path to, NameLock lock) throws IOException {
        if (!renameOrCopy(from, to, lock)) {
            Files.delete(from);
        }
    }

    /** The same, but a file on another file system is only copied. Returns whether it was renamed. */
    public static boolean renameOrCopy(Path from, Path to, NameLock lock) throws IOException {
        Path folder = Objects.requireNonNull(to.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        boolean renames = sameFileSystem(from, folder);
        if (renames) {
            rename(from, to, lock);
        } else {
            copy(from, to, lock);
        }
        return renames;
    }

    /** Moves a file to the wanted path or, if that is taken, to a numbered one. */
    public static void moveToFree(Path from, Path wanted, NameLock lock) throws IOException {
        while (true) {
            Path free = freePath(wanted, Set.of());
            try {
                move(from, free, lock);
                return;
            } catch (FileAlreadyExistsException e) {
                if (!Files.exists(free, LinkOption.NOFOLLOW_LINKS)) {
                    throw e;
                }
            }
        }
    }

    /** The lock is on the name alone and ignores case, since several paths may lead to one folder. */
    private static void rename(Path from, Path to, NameLock lock) throws IOException {
        if (Folder.isLocal(to)) {
            lock.holding(String.valueOf(to.getFileName()).toLowerCase(Locale.ROOT), () -> Files.move(from, to));
        } else {
            // An SFTP server refuses a taken name by itself.
            Files.move(from, to);
        }
    }

    /** Whether a move was cut off after its copy was in place. Otherwise {@code to} is some other file. */
    public static boolean isCopied(Path from, Path to) throws IOException {
        return Files.size(from) == Files.size(to) && Files.mismatch(from, to) < 0;
    }

    private static boolean sameFileSystem(Path file, Path folder) throws IOException {
        return !file.getFileSystem().supportedFileAttributeViews().contains("unix")
                || Files.getAttribute(file, "unix:dev", LinkOption.NOFOLLOW_LINKS)
                        .equals(Files.getAttribute(folder, "unix:dev"));
    }

    private static void copy(Path from, Path to, NameLock lock) throws IOException {
        Path draft =
                to.resolveSibling(".filebus-" + Digests.of(from + "\n" + to).substring(0, 16) + ".part");
        Optional<Stamp> before = Stamp.of(from);
        try {
            Files.copy(from, draft, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
            force(draft);
            if (Files.mismatch(from, draft) >= 0 || !before.equals(Stamp.of(from))) {
                throw new IOException("the copy of " + from + " differs from it");
            }
            rename(draft, to, lock);
        } finally {
            Files.deleteIfExists(draft);
        }
        force(Objects.requireNonNull(to.getParent()));
    }

    /** Returns once a file, or the names in a folder, are on disk. */
    public static void force(Path path) throws IOException {
        if (!Folder.isLocal(path)) {
            // A file on an SFTP server is forced when it is closed, and a folder cannot be.
            return;
        }
        try (var channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
