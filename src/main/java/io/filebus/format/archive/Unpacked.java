package io.filebus.format.archive;

import io.filebus.bus.RefusedException;
import io.filebus.format.Limit;
import io.filebus.layout.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacked bytes, held to the expansion limit. Damage is a refusal, while a fault of the disk stays an IOException. */
final class Unpacked extends InputStream {
    static final int BUFFER = 1 << 16;

    /** So few bytes do no harm, however well they were packed. */
    private static final long HARMLESS = 16 << 20;

    private final String name;
    private final long packedSize;
    private final Limits limits;
    private final InputStream packed;
    private final IOFunction<InputStream, InputStream> unpacker;
    private @Nullable InputStream unpacked;
    private long size;

    Unpacked(
            String name,
            long packedSize,
            Limits limits,
            InputStream packed,
            IOFunction<InputStream, InputStream> unpacker) {
        this.name = name;
        this.packedSize = packedSize;
        this.limits = limits;
        this.packed = packed;
        this.unpacker = unpacker;
    }

    static void checkExpansion(long size, long packedSize, Limits limits) {
        if (size > HARMLESS && size / Math.max(1, packedSize) >= limits.maxExpansion()) {
            throw Limit.EXPANSION.exceeded(limits, 0);
        }
    }

    static RefusedException damaged(String name, IOException cause) {
        String detail = cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")";
        return new RefusedException(
                name + " is damaged or cut off, and cannot be unpacked" + detail + ". Ask for the file again.", cause);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            if (unpacked == null) {
                unpacked = unpacker.apply(new ProxyInputStream(packed) {
                    @Override
                    protected void handleIOException(IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
            }
            int count = unpacked.read(into, offset, length);
            size += Math.max(0, count);
            checkExpansion(size, packedSize, limits);
            return count;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (IOException e) {
            throw damaged(name, e);
        }
    }

    @Override
    public void close() throws IOException {
        (unpacked == null ? packed : unpacked).close();
    }
}
