package io.filebus.read;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keys that have been met, each with its line, in a hash table that moves to a file once it outgrows its memory. A key
 * is known by 127 bits of its SHA-256, so each takes the same room and time however many there are.
 */
public final class Keys implements Closeable {
    private static final int MEMORY = 16 << 20;
    private static final int FIRST_SLOTS = 64;
    private static final int CHUNK_SLOTS = 1 << 20;

    /** A slot is the two halves of a digest, the second never 0, and a line. */
    private static final int SLOT_LONGS = 3;

    private final long memory;
    private final Supplier<Path> scratch;
    private final MessageDigest sha256 = DigestUtils.getSha256Digest();
    private final Hold held = Memory.hold();
    private LongBuffer[] chunks = {LongBuffer.allocate(FIRST_SLOTS * SLOT_LONGS)};
    private long slots = FIRST_SLOTS;
    private long count;
    private @Nullable FileChannel file;

    public Keys() {
        this(MEMORY, () -> Path.of(System.getProperty("java.io.tmpdir")));
    }

    /** Holds about {@code memory} bytes as far as they are spare, and beyond that a file in the scratch folder. */
    public Keys(long memory, Supplier<Path> scratch) {
        this.memory = memory;
        this.scratch = scratch;
    }

    /** The line that has the key, or null if none has. */
    public @Nullable Long line(String key) {
        ByteBuffer digest = digest(key);
        long slot = find(digest.getLong(), digest.getLong() | 1);
        return get(slot, 1) == 0 ? null : get(slot, 2);
    }

    /** Adds a key that is not there yet. */
    public void add(String key, long line) throws IOException {
        if (++count > slots / 4 * 3) {
            grow();
        }
        ByteBuffer digest = digest(key);
        put(digest.getLong(), digest.getLong() | 1, line);
    }

    @Override
    public void close() throws IOException {
        chunks = new LongBuffer[0];
        held.close();
        discard(file);
    }

    private ByteBuffer digest(String key) {
        return ByteBuffer.wrap(sha256.digest(key.getBytes(StandardCharsets.UTF_8)));
    }

    /** The slot that has the digest, or the empty one where it belongs. */
    private long find(long high, long low) {
        long slot = high & (slots - 1);
        while (get(slot, 1) != 0 && (get(slot, 1) != low || get(slot, 0) != high)) {
            slot = (slot + 1) & (slots - 1);
        }
        return slot;
    }

    private long get(long slot, int part) {
        return chunks[(int) (slot / CHUNK_SLOTS)].get((int) (slot % CHUNK_SLOTS) * SLOT_LONGS + part);
    }

    private void put(long high, long low, long line) {
        long slot = find(high, low);
        int at = (int) (slot % CHUNK_SLOTS) * SLOT_LONGS;
        chunks[(int) (slot / CHUNK_SLOTS)].put(at, high).put(at + 1, low).put(at + 2, line);
    }

    private void grow() throws IOException {
        LongBuffer[] old = chunks;
        FileChannel oldFile = file;
        try {
            slots *= 2;
            long bytes = slots * SLOT_LONGS * Long.BYTES;
            // The old table, of half the size, is needed until the new one is filled.
            file = oldFile == null && bytes <= memory && held.wish(bytes + bytes / 2)
                    ? null
                    : FileChannel.open(
                            Files.createTempFile(scratch.get(), "filebus-keys", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
            chunks = new LongBuffer[(int) Math.ceilDiv(slots, CHUNK_SLOTS)];
            int longs = (int) Math.min(slots, CHUNK_SLOTS) * SLOT_LONGS;
            for (int chunk = 0; chunk < chunks.length; chunk++) {
                chunks[chunk] = file == null ? LongBuffer.allocate(longs) : extend(file, longs * Long.BYTES);
            }
            for (LongBuffer chunk : old) {
                for (int at = 0; at < chunk.capacity(); at += SLOT_LONGS) {
                    if (chunk.get(at + 1) != 0) {
                        put(chunk.get(at), chunk.get(at + 1), chunk.get(at + 2));
                    }
                }
            }
            held.wish(file == null ? bytes : 0);
        } finally {
            discard(oldFile);
        }
    }

    /** Writes the zeros first, so that a full disk is an exception here and not a fault in mapped memory. */
    private static LongBuffer extend(FileChannel file, int bytes) throws IOException {
        long start = file.size();
        ByteBuffer zeros = ByteBuffer.allocate(Math.min(bytes, 1 << 16));
        while (file.position() < start + bytes) {
            file.write(zeros.clear());
        }
        return file.map(FileChannel.MapMode.READ_WRITE, start, bytes).asLongBuffer();
    }

    /** A mapping keeps its file's room until it is collected, unless the file is emptied. */
    private static void discard(@Nullable FileChannel file) throws IOException {
        try (file) {
            if (file != null && file.isOpen() && !System.getProperty("os.name").startsWith("Windows")) {
                file.truncate(0);
            }
        }
    }
}
