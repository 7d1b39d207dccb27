package io.filebus.folder;

import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.InfiniteCircularInputStream;

/**
 * The bytes that a file had when it was read. They can be told, and read again, after its writer has completed it.
 *
 * @param zeros how many of the last bytes were zero. A writer that gives a file its size first may fill them later.
 */
public record Fingerprint(long size, long zeros, String sha256) {
    private static final int BUFFER_BYTES = 1 << 16;

    /** Two bytes on each side of a place. In UTF-16 a line end has a zero byte, and a gzip file grows by a new member. */
    private static final Pattern BETWEEN_LINES =
            Pattern.compile("[\\r\\n]\\x00|.[\\r\\n]|..\\x00?[\\r\\n]|..\\x1f\\x8b", Pattern.DOTALL);

    public static Fingerprint of(Path file, long size) throws IOException {
        return new Fingerprint(size, zerosBefore(file, size), Digests.of(file, size));
    }

    /** How many zero bytes come directly before a place in a file, or before its end if that is earlier. */
    public static long zerosBefore(Path file, long place) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            long end = Math.min(place, channel.size());
            // Most files end in another byte, so the first read is short.
            for (long from = end, step = 16; from > 0; step = BUFFER_BYTES) {
                var bytes = ByteBuffer.allocate((int) Math.min(step, from));
                from -= bytes.capacity();
                IOUtils.read(channel.position(from), bytes);
                for (int at = bytes.capacity() - 1; at >= 0; at--) {
                    if (bytes.get(at) != 0) {
                        return end - (from + at + 1);
                    }
                }
            }
            return end;
        }
    }

    private long written() {
        return size - zeros;
    }

    /** Whether the file starts with these bytes, zeros aside. */
    public boolean isStartOf(Path file) throws IOException {
        if (Files.size(file) < written()) {
            return false;
        }
        try (InputStream in = readFrom(file)) {
            return Digests.of(in, size).equals(sha256);
        }
    }

    /** For a file that starts with these bytes: whether it has others now, after them or in place of the zeros. */
    public boolean isExceededBy(Path file) throws IOException {
        return Files.size(file) != size || isFilledIn(file);
    }

    /** Whether the file is what its writer has made of these bytes by writing on. */
    public boolean isCompletedBy(Path file) throws IOException {
        return isExceededBy(file) && isStartOf(file);
    }

    public boolean matches(Path file) throws IOException {
        return !isExceededBy(file) && isStartOf(file);
    }

    private boolean isFilledIn(Path file) throws IOException {
        return zeros > 0 && zerosBefore(file, size) < zeros;
    }

    /** These bytes, from a file that starts with them. */
    public InputStream readFrom(Path file) throws IOException {
        return new SequenceInputStream(
                first(written(), Files.newInputStream(file)),
                first(zeros, new InfiniteCircularInputStream(new byte[1])));
    }

    private static InputStream first(long bytes, InputStream in) throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(in)
                .setMaxCount(bytes)
                .get();
    }

    /** For a file that starts with these bytes: whether it goes on in the middle of their last line. */
    public boolean lineGoesOnIn(Path file) throws IOException {
        if (isFilledIn(file)) {
            return true;
        }
        if (size < 2 || Files.size(file) <= size) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(size - 2);
            return !BETWEEN_LINES
                    .matcher(new String(in.readNBytes(4), StandardCharsets.ISO_8859_1))
                    .lookingAt();
        }
    }
}
