package io.filebus.format;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Objects;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Numbered chunks of characters in a temporary file, which is made on first use and is gone after closing. */
public final class Spill implements Closeable {
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.nativeOrder());
    private @Nullable FileChannel file;
    private long[] starts = new long[16];
    private int size;

    public int size() {
        return size;
    }

    public void add(char[] chars, int length) throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile(PathUtils.getTempDirectory(), "filebus", ".spill"),
                    READ,
                    WRITE,
                    DELETE_ON_CLOSE);
        }
        long position = starts[size];
        for (int done = 0; done < length; done += buffer.limit() / 2) {
            window(length - done).asCharBuffer().put(chars, done, buffer.limit() / 2);
            while (buffer.hasRemaining()) {
                position += file.write(buffer, position);
            }
        }
        if (++size == starts.length) {
            starts = Arrays.copyOf(starts, size * 2);
        }
        starts[size] = position;
    }

    public char[] get(int chunk) throws IOException {
        long position = starts[chunk];
        char[] chars = new char[(int) ((starts[chunk + 1] - position) / 2)];
        for (int done = 0; done < chars.length; done += buffer.limit() / 2) {
            for (window(chars.length - done); buffer.hasRemaining(); ) {
                int count = Objects.requireNonNull(file).read(buffer, position);
                if (count < 0) {
                    throw new EOFException("A temporary file lost its end");
                }
                position += count;
            }
            buffer.flip().asCharBuffer().get(chars, done, buffer.limit() / 2);
        }
        return chars;
    }

    /** Forgets every chunk, and uses their space again. */
    public void clear() {
        size = 0;
    }

    private ByteBuffer window(int chars) {
        return buffer.clear().limit(2 * Math.min(chars, buffer.capacity() / 2));
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
