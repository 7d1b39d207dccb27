package io.filebus.format.fixed;

import static java.util.Objects.requireNonNullElse;

import io.filebus.format.Bytes;
import io.filebus.format.Source;
import io.filebus.format.Text;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a file into stretches of whole lines, as far as they are asked for, without decoding it. Threads may share one. */
public final class Stretches {
    private static final int MOST_BYTES = 1 << 20;

    /** The bytes from {@code start} up to {@code end}, which hold at most {@code lines} lines. */
    public record Stretch(String name, Path file, long start, long end, long firstLine, int lines, boolean isLast)
            implements Source {
        @Override
        public InputStream open() throws IOException {
            return BoundedInputStream.builder()
                    .setInputStream(
                            Channels.newInputStream(Files.newByteChannel(file).position(start)))
                    .setMaxCount(end - start)
                    .get();
        }
    }

    private final Source source;
    private final long size;
    private final int width;
    private final int mostLines;
    private final List<Stretch> found = new ArrayList<>();
    private final ByteBuffer buffer = ByteBuffer.allocate(64 << 10);

    private Stretches(Source source, int width, int mostLines) throws IOException {
        this.source = source;
        this.size = Files.size(source.file());
        this.width = width;
        this.mostLines = mostLines;
    }

    /** Null if the bytes alone do not show where a line starts. */
    public static @Nullable Stretches of(Source.Plain source, Format format, List<Column> columns, int mostLines)
            throws IOException {
        Charset charset = format.charset();
        boolean singleByte = Cutter.isSingleByte(charset);
        if (Boolean.FALSE.equals(format.lineFeeds())) {
            int width = requireNonNullElse(format.lineWidth(), Field.end(Field.of(columns)));
            return singleByte ? new Stretches(source, width, mostLines) : null;
        }
        boolean likeAscii = singleByte && !Text.isEbcdic(charset);
        return likeAscii || charset.equals(StandardCharsets.UTF_8) ? new Stretches(source, 0, mostLines) : null;
    }

    public long size() {
        return size;
    }

    /** The stretch with an index, or null past the last. That one is never short, so it holds all of a footer. */
    public synchronized @Nullable Stretch get(int index) throws IOException {
        while (found.size() <= index + 2 && (found.isEmpty() || !found.getLast().isLast())) {
            Stretch before = found.isEmpty() ? null : found.getLast();
            Stretch next = before == null ? cut(0, 1) : cut(before.end(), before.firstLine() + before.lines());
            if (next.isLast() && before != null) {
                found.removeLast();
                next = stretch(before.start(), size, before.firstLine(), before.lines() + next.lines());
            }
            found.add(next);
        }
        return index < found.size() ? found.get(index) : null;
    }

    private Stretch cut(long start, long firstLine) throws IOException {
        if (width > 0) {
            int lines = Math.clamp(MOST_BYTES / width, 1, mostLines);
            return stretch(start, Math.min(size, start + (long) lines * width), firstLine, lines);
        }
        int lines = 0;
        try (SeekableByteChannel channel = Files.newByteChannel(source.file())) {
            long offset = start;
            // The last byte of a read is looked at with the next, where the line feed after a return may be.
            while (channel.position(offset).read(buffer.clear()) > 1) {
                int limit = buffer.position() - 1;
                byte[] bytes = buffer.array();
                for (int at = Bytes.lineEnd(bytes, 0, limit); at < limit; at = Bytes.lineEnd(bytes, at + 1, limit)) {
                    boolean ends = bytes[at] == '\n' || bytes[at + 1] != '\n';
                    if (ends && (++lines == mostLines || offset + at - start >= MOST_BYTES)) {
                        return stretch(start, offset + at + 1, firstLine, lines);
                    }
                }
                offset += limit;
            }
        }
        return stretch(start, size, firstLine, lines + 1);
    }

    private Stretch stretch(long start, long end, long firstLine, int lines) {
        return new Stretch(source.name(), source.file(), start, end, firstLine, lines, end == size);
    }
}
