package io.filebus.connection.sftp;

import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Local copies of the remote files that are being loaded, so that the digest, the sample and the rows cost one transfer. */
public final class Copies {
    private final Map<String, Copy> wanted = new ConcurrentHashMap<>();

    Copies() {}

    /** Until the result is closed, each of the files is fetched at its first use, and then read from its copy. */
    public static Closeable of(Folder folder, List<String> locations, Runnable progress) {
        if (!(folder.base().getFileSystem().provider() instanceof Remote remote)) {
            return () -> {};
        }
        Map<String, Copy> wanted = remote.copies().wanted;
        List<String> own = new ArrayList<>();
        for (String location : locations) {
            String path = folder.base().resolve(location).normalize().toString();
            if (wanted.putIfAbsent(path, new Copy(progress)) == null) {
                own.add(path);
            }
        }
        return () -> IOUtils.close(own.stream().map(wanted::remove).toArray(Closeable[]::new));
    }

    /** Empty if the file is to be read from the server: it is not being loaded, has changed, or would fill the disk. */
    Optional<FileChannel> open(Path file, IOSupplier<InputStream> content) throws IOException {
        Copy copy = wanted.get(file.toString());
        return copy == null ? Optional.empty() : copy.open(file, content);
    }

    private static final class Copy implements Closeable {
        private final Runnable progress;
        private @Nullable Path local;
        private @Nullable Stamp fetched;
        private boolean closed;

        Copy(Runnable progress) {
            this.progress = progress;
        }

        synchronized Optional<FileChannel> open(Path file, IOSupplier<InputStream> content) throws IOException {
            Stamp now = closed ? null : Stamp.of(file).orElse(null);
            Path scratch = PathUtils.getTempDirectory();
            if (now != null && local == null && now.size() < scratch.toFile().getUsableSpace() / 4) {
                local = Files.createTempFile(scratch, "sftp", "");
                try (InputStream in = BoundedInputStream.builder()
                        .setInputStream(content.get())
                        .setAfterRead(count -> progress.run())
                        .get()) {
                    Files.copy(in, local, StandardCopyOption.REPLACE_EXISTING);
                }
                fetched = now;
            }
            return local != null && now != null && now.equals(fetched)
                    ? Optional.of(FileChannel.open(local))
                    : Optional.empty();
        }

        @Override
        public synchronized void close() throws IOException {
            closed = true;
            if (local != null) {
                Files.deleteIfExists(local);
            }
        }
    }
}
