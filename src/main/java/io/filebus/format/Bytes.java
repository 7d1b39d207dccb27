package io.filebus.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches through bytes, eight at a time. Each gives the index that it finds, or else {@code to}. */
public final class Bytes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long HIGH_BITS = EACH_BYTE << 7;

    private Bytes() {}

    /** The first byte beyond ASCII. */
    public static int asciiEnd(byte[] bytes, int from, int to) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long high = word(bytes, at) & HIGH_BITS;
            if (high != 0) {
                return at + Long.numberOfTrailingZeros(high) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] >= 0) {
            at++;
        }
        return at;
    }

    /** The start of sixteen bytes of ASCII, looked for in steps of eight. */
    static int asciiStart(byte[] bytes, int from, int to) {
        for (int at = from; at + 2 * Long.BYTES <= to; at += Long.BYTES) {
            if (((word(bytes, at) | word(bytes, at + Long.BYTES)) & HIGH_BITS) == 0) {
                return at;
            }
        }
        return to;
    }

    /** The first line feed or carriage return. */
    public static int lineEnd(byte[] bytes, int from, int to) {
        int at = nextControl(bytes, from, to);
        while (at < to && bytes[at] != '\n' && bytes[at] != '\r') {
            at = nextControl(bytes, at + 1, to);
        }
        return at;
    }

    /** The first byte that is a carriage return or less, or else the first of the last few. */
    private static int nextControl(byte[] bytes, int from, int to) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long word = word(bytes, at);
            long controls = (word - ('\r' + 1) * EACH_BYTE) & ~word & HIGH_BITS;
            if (controls != 0) {
                return at + Long.numberOfTrailingZeros(controls) / Byte.SIZE;
            }
        }
        return at;
    }

    private static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }
}
