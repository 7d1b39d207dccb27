package io.filebus.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the file system says of a file, in nanoseconds since 1970. While it stays the same, so does the content.
 *
 * @param changedNanos when anything about the file last changed, which a writer cannot set; 0 where it is not known
 */
public record Stamp(long size, long modifiedNanos, long changedNanos, long createdNanos) {
    private static final String UNIX = "unix:size,lastModifiedTime,ctime,creationTime,isRegularFile";

    /** The stamp of a regular file, or of the one that a link leads to; empty if there is no such file. */
    public static Optional<Stamp> of(Path file) throws IOException {
        try {
            return Optional.ofNullable(read(file));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    public static Stamp of(BasicFileAttributes basic) {
        return new Stamp(
                basic.isRegularFile() ? basic.size() : 0,
                nanos(basic.lastModifiedTime()),
                0,
                nanos(basic.creationTime()));
    }

    static @Nullable Stamp read(Path file, LinkOption... options) throws IOException {
        if (!file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            var basic = Files.readAttributes(file, BasicFileAttributes.class, options);
            return basic.isRegularFile() ? of(basic) : null;
        }
        Map<String, Object> unix = Files.readAttributes(file, UNIX, options);
        if (!Boolean.TRUE.equals(unix.get("isRegularFile"))) {
            return null;
        }
        return new Stamp(
                (Long) Objects.requireNonNull(unix.get("size")),
                nanos(unix.get("lastModifiedTime")),
                nanos(unix.get("ctime")),
                nanos(unix.get("creationTime")));
    }

    private static long nanos(@Nullable Object time) {
        return time instanceof FileTime known ? known.to(TimeUnit.NANOSECONDS) : 0;
    }

    /** The same size and modification time, which is all that a move or a change of owner leaves as it was. */
    public boolean resembles(Stamp other) {
        return size == other.size && modifiedNanos == other.modifiedNanos;
    }

    public Instant modified() {
        return Instant.EPOCH.plusNanos(modifiedNanos);
    }

    public Instant created() {
        return Instant.EPOCH.plusNanos(createdNanos);
    }

    /** The last time that the file is known to have been touched. */
    public Instant touched() {
        return Instant.EPOCH.plusNanos(Math.max(modifiedNanos, changedNanos));
    }
}
