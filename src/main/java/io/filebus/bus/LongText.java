package io.filebus.bus;

import io.filebus.memory.Memory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/** Work on texts that may have millions of characters, without a copy of the whole. */
public final class LongText {
    /** A text up to this length is simply copied. */
    public static final int PIECE = 32 << 10;

    /** Takes the pieces of a text in order. */
    public interface Pieces<X extends Exception> {
        void accept(String piece) throws X;
    }

    private LongText() {}

    /** No piece ends within a surrogate pair, so each can be encoded by itself. */
    public static <X extends Exception> void inPieces(String text, Pieces<X> pieces) throws X {
        for (int from = 0, to; from < text.length(); from = to) {
            to = end(text, from, PIECE);
            pieces.accept(text.substring(from, to));
        }
    }

    private static int end(String text, int from, int most) {
        if (text.length() - from <= most) {
            return text.length();
        }
        return Character.isHighSurrogate(text.charAt(from + most - 1)) ? from + most - 1 : from + most;
    }

    static String start(String text, int most) {
        return text.substring(0, end(text, 0, most));
    }

    /** The JDK's own way would make a draft of two bytes for each byte. */
    public static String ofUtf8(byte[] bytes, int start, int end) {
        if (end - start <= PIECE) {
            return new String(bytes, start, end - start, StandardCharsets.UTF_8);
        }
        List<String> pieces = new ArrayList<>();
        for (int from = start, to; from < end; from = to) {
            to = from + Math.min(PIECE, end - from);
            while (to < end && (bytes[to] & 0xC0) == 0x80) {
                to++;
            }
            pieces.add(new String(bytes, from, to - from, StandardCharsets.UTF_8));
        }
        return joined(pieces, bytes.length);
    }

    /** The pieces as one text. {@code besides} is the memory of what they were made from. */
    public static String joined(List<String> pieces, long besides) {
        long characters = pieces.stream().mapToLong(String::length).sum();
        long held = pieces.stream().mapToLong(LongText::heapBytes).sum();
        Memory.step(besides + held + (held > characters ? 2 : 1) * characters);
        return String.join("", pieces);
    }

    public static int utf8Length(String text) {
        int[] length = {0};
        inPieces(text, piece -> length[0] = Math.addExact(length[0], piece.getBytes(StandardCharsets.UTF_8).length));
        return length[0];
    }

    /** The JVM keeps a character in one byte, unless the text has one beyond Latin-1. */
    static long heapBytes(String text) {
        int all = 0;
        for (int at = 0; at < text.length(); at++) {
            all |= text.charAt(at);
        }
        return (all > 0xFF ? 2L : 1L) * text.length();
    }

    static String sha256(String text) {
        var digest = DigestUtils.getSha256Digest();
        inPieces(text, piece -> digest.update(piece.getBytes(StandardCharsets.UTF_8)));
        return HexFormat.of().formatHex(digest.digest());
    }
}
