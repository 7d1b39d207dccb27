package io.filebus.detect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.filebus.format.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** The distinct words of a file that hold a byte beyond ASCII: all that tells one charset from another. */
final class Accents {
    private static final int ENOUGH_BYTES = 4096;
    private static final int LONGEST_WORD = 512;

    /** How far past the first such word more of them are looked for. */
    private static final long FOLLOW_UP = 4 << 20;

    /** A Latin letter or a punctuation mark in UTF-8 after a small letter, which no legacy text spells by chance. */
    private static final Pattern SURELY_UTF_8 = Pattern.compile("[a-z]([\\xc3-\\xc5][\\x80-\\xbf]|\\xe2\\x80)");

    /** Each byte as the character of the same number. */
    private final Set<String> words = new LinkedHashSet<>();

    private int size;
    private boolean surelyUtf8;

    /** Reads until it has enough words, or about {@code limit} bytes. A word that the limit cuts is left out. */
    static Accents in(InputStream in, long limit) throws IOException {
        var accents = new Accents();
        byte[] buffer = new byte[8192];
        int kept = 0;
        long left = limit;
        while (left > 0 && !accents.areEnough()) {
            int end = kept + in.readNBytes(buffer, kept, buffer.length - kept);
            if (end < buffer.length) {
                accents.collect(buffer, end);
                break;
            }
            int cut = lastBreak(buffer);
            accents.collect(buffer, cut);
            kept = end - cut;
            byte[] next = buffer.length < 1 << 16 ? new byte[1 << 16] : buffer;
            System.arraycopy(buffer, cut, next, 0, kept);
            buffer = next;
            left = (accents.isEmpty() ? left : Math.min(left, FOLLOW_UP)) - cut;
        }
        return accents;
    }

    boolean isEmpty() {
        return words.isEmpty();
    }

    /** Whether the words are UTF-8, but for a few bad bytes that reading will then point to. */
    boolean areUtf8() {
        return surelyUtf8 || words.stream().filter(Accents::isUtf8).count() * 2 > words.size();
    }

    private boolean areEnough() {
        return surelyUtf8 || size >= ENOUGH_BYTES;
    }

    private static boolean isUtf8(String word) {
        return !UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(word.getBytes(ISO_8859_1)), CharBuffer.allocate(word.length()), true)
                .isError();
    }

    /** The words, with a space between them. */
    byte[] bytes() {
        return String.join(" ", words).getBytes(ISO_8859_1);
    }

    /** Where to cut a full buffer: between words or, failing that, between characters of UTF-8. */
    private static int lastBreak(byte[] buffer) {
        for (int i = buffer.length; i > buffer.length - LONGEST_WORD; i--) {
            if (!inWord(buffer[i - 1])) {
                return i;
            }
        }
        return characterStart(buffer, buffer.length - 1);
    }

    private static int characterStart(byte[] buffer, int position) {
        int start = position;
        while (start > position - 3 && (buffer[start] & 0xc0) == 0x80) {
            start--;
        }
        return start;
    }

    private void collect(byte[] buffer, int length) {
        int next = 0;
        while (!areEnough()) {
            int start = Bytes.asciiEnd(buffer, next, length);
            if (start == length) {
                return;
            }
            int end = start;
            int earliest = Math.max(next, start - 32);
            while (start > earliest && inWord(buffer[start - 1])) {
                start--;
            }
            while (end < length && inWord(buffer[end]) && end - start < LONGEST_WORD) {
                end++;
            }
            int stop = end < length && inWord(buffer[end]) ? characterStart(buffer, end) : end;
            // A digit beside a byte speaks for a sign such as £ or °, and against a letter.
            String before = start > 0 && isDigit(buffer[start - 1]) ? "0" : "";
            String after = stop < length && isDigit(buffer[stop]) ? "0" : "";
            String word = before + new String(buffer, start, stop - start, ISO_8859_1) + after;
            if (words.add(word)) {
                surelyUtf8 = SURELY_UTF_8.matcher(word).find() && isUtf8(word);
                size += stop - start;
            }
            next = stop;
        }
    }

    private static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    /** The second byte of an East Asian character can be anything from {@code @} up. */
    private static boolean inWord(byte b) {
        return b < 0 || b >= '@';
    }
}
