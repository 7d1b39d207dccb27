package io.filebus.format.fixed;

import io.filebus.bus.RefusedException;
import io.filebus.format.Text;
import io.filebus.layout.Format;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;

/** Cuts text into lines, at line ends of any kind or at a fixed width. A position counts code points, from 0. */
final class Lines implements Closeable {
    /** EBCDIC has two line feeds, and Java decodes one of them as this. */
    private static final char NEXT_LINE = '\u0085';

    private final Reader in;
    private final int width;
    private final int longest;
    private final boolean ebcdic;
    private final char otherSpace;
    private final Hold memory = Memory.hold();
    private char[] chars;
    private int start;
    private int end;
    private int next;
    private int limit;
    private int length;
    private long number;
    private boolean terminated;
    private boolean afterReturn;

    /** @param width the length of every line, or 0 if they end in line feeds */
    Lines(Reader in, Format format, int bufferSize, int width, long firstLine) {
        this.in = in;
        this.chars = new char[bufferSize];
        this.width = width;
        this.longest = format.limitsInForce().maxRecordSize();
        this.ebcdic = Text.isEbcdic(format.charset());
        // Where lines are read a character a byte, the byte of a no-break space is also part of many a letter.
        this.otherSpace = format.widthUnit() == Format.WidthUnit.BYTES ? ' ' : '\u00A0';
        this.number = firstLine - 1;
    }

    boolean next() throws IOException {
        number++;
        start = next;
        end = next;
        if (afterReturn && (end < limit || fill()) && chars[end] == '\n') {
            start = ++end;
        }
        return width == 0 ? toLineEnd() : toWidth();
    }

    char[] chars() {
        return chars;
    }

    long number() {
        return number;
    }

    int length() {
        return length;
    }

    /** Whether the line is known to be whole: a line feed follows it, or it has the fixed width. */
    boolean isTerminated() {
        return terminated;
    }

    /** The index in {@link #chars} of a position, or of the line's end if that comes first. */
    int index(int position) {
        if (position >= length) {
            return end;
        }
        return length == end - start
                ? start + position
                : Character.offsetByCodePoints(chars, start, end - start, start, position);
    }

    boolean has(String text, int position) {
        int from = index(position);
        for (int i = 0; i < text.length(); i++) {
            if ((from + i < end ? chars[from + i] : ' ') != text.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Whether text runs up to a position and on from it. */
    boolean runsAcross(int position) {
        return position > 0 && position < length && isText(index(position) - 1) && isText(index(position));
    }

    boolean isBlankFrom(int position) {
        for (int at = index(position); at < end; at++) {
            if (isText(at)) {
                return false;
            }
        }
        return true;
    }

    String text() {
        return new String(chars, start, end - start);
    }

    @Override
    public void close() throws IOException {
        memory.close();
        in.close();
    }

    private boolean isText(int index) {
        return chars[index] > ' ' && chars[index] != otherSpace;
    }

    private boolean toLineEnd() throws IOException {
        boolean wide = false;
        terminated = false;
        while (!terminated && (end < limit || fill())) {
            end = plainEnd(chars, end, limit);
            if (end < limit) {
                char c = chars[end];
                terminated = c == '\n' || c == '\r';
                wide |= Character.isSurrogate(c);
                end += terminated ? 0 : 1;
            }
        }
        checkSize();
        afterReturn = terminated && chars[end] == '\r';
        next = terminated ? end + 1 : end;
        length = wide ? Character.codePointCount(chars, start, end - start) : end - start;
        return terminated || end > start;
    }

    /** Skips to a control or a surrogate, with one comparison a character. */
    private static int plainEnd(char[] text, int from, int to) {
        int at = from;
        while (at < to && (char) (text[at] - ' ') < Character.MIN_SURROGATE - ' ') {
            at++;
        }
        return at;
    }

    private boolean toWidth() throws IOException {
        length = 0;
        while (length < width && (end < limit || fill())) {
            length += Character.isHighSurrogate(chars[end++]) ? 0 : 1;
        }
        next = end;
        terminated = length == width;
        if (length > 0 && (chars[start] == '\n' || chars[start] == '\r') && !isBlankFrom(0)) {
            throw new RefusedException("Record " + number + " starts with a line feed, but the layout says that"
                    + " there are none. Check format.lineFeeds and format.lineWidth.");
        }
        return length > 0;
    }

    private boolean fill() throws IOException {
        checkSize();
        if (start == 0 && limit == chars.length) {
            int capacity = (int) Math.min(2L * chars.length, (long) longest + Text.BUFFER_SIZE);
            memory.need((long) Character.BYTES * capacity);
            chars = Arrays.copyOf(chars, capacity);
        }
        if (start > 0) {
            System.arraycopy(chars, start, chars, 0, limit - start);
            limit -= start;
            end -= start;
            start = 0;
        }
        int count = in.read(chars, limit, chars.length - limit);
        if (ebcdic) {
            for (int at = limit; at < limit + count; at++) {
                chars[at] = chars[at] == NEXT_LINE ? '\n' : chars[at];
            }
        }
        limit += Math.max(count, 0);
        return count > 0;
    }

    private void checkSize() {
        if (end - start > longest) {
            throw new RefusedException("Line " + number + " has more than " + longest + " characters, the limit"
                    + " format.limits.recordSize. If the file has no line feeds, set format.lineFeeds to false.");
        }
    }
}
