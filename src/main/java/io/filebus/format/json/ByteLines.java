package io.filebus.format.json;

import io.filebus.format.Bytes;
import io.filebus.format.Limit;
import io.filebus.layout.Limits;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The lines of UTF-8 bytes, each in place in a buffer. A line ends at LF, CR or CRLF. */
final class ByteLines implements AutoCloseable {

    private final InputStream in;
    private final Limits limits;
    private final Hold memory = Memory.hold();
    private byte[] bytes = new byte[1 << 16];
    private int filled;
    private int start;
    private int end = -1;
    private boolean afterReturn;
    private long number;

    ByteLines(InputStream in, Limits limits) {
        this.in = in;
        this.limits = limits;
    }

    boolean next() throws IOException {
        start = Math.min(end + 1, filled);
        if (afterReturn && (start < filled || fill()) && bytes[start] == '\n') {
            start++;
        }
        number++;
        int length = 0;
        do {
            length = Bytes.lineEnd(bytes, start + length, filled) - start;
            Limit.RECORD_SIZE.check(length, limits, number);
        } while (start + length == filled && fill());
        end = start + length;
        afterReturn = end < filled && bytes[end] == '\r';
        return length > 0 || end < filled;
    }

    /** Reads on, keeping the bytes from the line's start. */
    private boolean fill() throws IOException {
        if (start > 0) {
            System.arraycopy(bytes, start, bytes, 0, filled - start);
            filled -= start;
            start = 0;
        } else if (filled == bytes.length) {
            memory.need(filled + filled / 2);
            bytes = Arrays.copyOf(bytes, filled + filled / 2);
        }
        int count = in.read(bytes, filled, bytes.length - filled);
        filled += Math.max(0, count);
        return count >= 0;
    }

    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    int length() {
        return end - start;
    }

    /** From 1. */
    long number() {
        return number;
    }

    String text() {
        return new String(bytes, start, length(), StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        memory.close();
    }
}
