package io.filebus.format.csv;

import java.io.IOException;
import java.io.Reader;

/**
 * Rewrites quoting that FastCSV does not know into quoting that it does: an escape character, no escape, spaces around
 * quotes, and text after a closing quote. A delimiter, quote or escaped line break that is data becomes a mask, which
 * {@link #unmask} turns back. Masks are lone low surrogates, which decoded text never holds.
 */
final class Masking extends Reader {
    private static final char QUOTE = '\uDC01';
    private static final char DELIMITER = '\uDC02';
    private static final char STRAY_QUOTE = '\uDC03';
    private static final char LINE_FEED = '\uDC05';
    private static final char RETURN = '\uDC06';
    private static final int MOST_SPACES = 1024;

    private enum Place {
        FIELD_START,
        BARE,
        QUOTED,
        AFTER_STRAY_QUOTE
    }

    private final Reader in;
    private final Dialect dialect;
    private final int quote;
    private final int escape;
    private final int delimiter;
    private final char[] ahead;
    private final StringBuilder out = new StringBuilder();
    private int position;
    private int limit;
    private Place place = Place.FIELD_START;

    Masking(Reader in, Dialect dialect) {
        this.in = in;
        this.dialect = dialect;
        this.quote = dialect.quote().isEmpty() ? -2 : dialect.quoteChar();
        this.escape = dialect.escapes() ? dialect.escape().charAt(0) : -2;
        this.delimiter =
                dialect.delimiter().isEmpty() ? -2 : dialect.delimiter().charAt(0);
        this.ahead = new char[2 * MOST_SPACES + dialect.delimiter().length()];
    }

    /** Where a field had a closing quote with text after it, or -1. */
    static int strayQuote(char[] field, int offset, int length) {
        for (int at = offset; at < offset + length; at++) {
            if (field[at] == STRAY_QUOTE && (at == offset || !Character.isHighSurrogate(field[at - 1]))) {
                return at - offset;
            }
        }
        return -1;
    }

    /** The line breaks in a field that the parser has not counted, as they are masked. */
    static int lineBreaks(char[] field, int offset, int length) {
        int breaks = 0;
        for (int at = offset; at < offset + length; at++) {
            boolean ends = field[at] == LINE_FEED
                    || (field[at] == RETURN && (at + 1 == offset + length || field[at + 1] != LINE_FEED));
            breaks += ends && (at == offset || !Character.isHighSurrogate(field[at - 1])) ? 1 : 0;
        }
        return breaks;
    }

    /** Turns the masks in a field back, in place, and gives its new length: less if it had a stray quote. */
    static int unmask(char[] field, int offset, int length, Dialect dialect) {
        int to = offset;
        for (int at = offset; at < offset + length; at++) {
            char c = field[at];
            if (c < QUOTE || c > RETURN || (to > offset && Character.isHighSurrogate(field[to - 1]))) {
                field[to++] = c;
            } else if (c >= LINE_FEED) {
                field[to++] = c == RETURN ? '\r' : '\n';
            } else if (c != STRAY_QUOTE) {
                field[to++] =
                        c == QUOTE ? dialect.quoteChar() : dialect.delimiter().charAt(0);
            }
        }
        return to - offset;
    }

    @Override
    public int read(char[] chars, int offset, int length) throws IOException {
        // Stops where the text in hand ends, so that a bad byte further on is not met before its record.
        while (out.length() < length && (out.isEmpty() || position < limit) && peek(0) >= 0) {
            step();
        }
        if (out.isEmpty() && place == Place.AFTER_STRAY_QUOTE) {
            step();
        }
        int count = Math.min(length, out.length());
        out.getChars(0, count, chars, offset);
        out.delete(0, count);
        return count == 0 ? -1 : count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private void step() throws IOException {
        int c = peek(0);
        if (c == escape && dialect.isEscapable(peek(1))) {
            int escaped = peek(1);
            put(escaped == quote ? QUOTE : escaped == delimiter ? DELIMITER : (char) escaped, 2);
            place = place == Place.FIELD_START ? Place.BARE : place;
        } else if (c == escape && (peek(1) == '\n' || peek(1) == '\r')) {
            escapedLineBreak();
        } else if (c == escape && place == Place.FIELD_START && peek(1) == 'N' && endsField(2)) {
            // A database's dump writes null so.
            position += 2;
            place = Place.BARE;
        } else if (place == Place.QUOTED) {
            if (c == quote) {
                quoteWithinQuotes();
            } else {
                put((char) c, 1);
            }
        } else if (endsField(0)) {
            endField(c);
        } else if (place == Place.FIELD_START && peek(spaces(0)) == quote) {
            put((char) quote, spaces(0) + 1);
            place = Place.QUOTED;
        } else {
            put(c == quote ? QUOTE : (char) c, 1);
            place = place == Place.FIELD_START ? Place.BARE : place;
        }
    }

    private void escapedLineBreak() throws IOException {
        boolean hasReturn = peek(1) == '\r';
        put(hasReturn ? RETURN : LINE_FEED, 2);
        if (hasReturn && peek(0) == '\n') {
            put(LINE_FEED, 1);
        }
        place = place == Place.FIELD_START ? Place.BARE : place;
    }

    private void quoteWithinQuotes() throws IOException {
        int spaces = spaces(1);
        if (endsField(1 + spaces)) {
            put((char) quote, 1 + spaces);
            place = Place.BARE;
        } else if (dialect.escape().isEmpty()) {
            put(QUOTE, 1);
        } else if (peek(1) == quote) {
            put(QUOTE, 2);
        } else {
            put(STRAY_QUOTE, 1);
            place = Place.AFTER_STRAY_QUOTE;
        }
    }

    private void endField(int c) {
        if (place == Place.AFTER_STRAY_QUOTE) {
            out.append((char) quote);
        }
        if (c == delimiter) {
            out.append(dialect.delimiter());
            position += dialect.delimiter().length();
        } else if (c >= 0) {
            put((char) c, 1);
        }
        place = Place.FIELD_START;
    }

    private boolean endsField(int offset) throws IOException {
        int c = peek(offset);
        if (c != delimiter) {
            return c < 0 || c == '\n' || c == '\r';
        }
        for (int i = 1; i < dialect.delimiter().length(); i++) {
            if (peek(offset + i) != dialect.delimiter().charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private int spaces(int offset) throws IOException {
        int count = 0;
        while (dialect.spaced()
                && count < MOST_SPACES
                && Dialect.isBlank(peek(offset + count))
                && !endsField(offset + count)) {
            count++;
        }
        return count;
    }

    private void put(char c, int consumed) {
        out.append(c);
        position += consumed;
    }

    private int peek(int offset) throws IOException {
        while (position + offset >= limit) {
            System.arraycopy(ahead, position, ahead, 0, limit - position);
            limit -= position;
            position = 0;
            int count = in.read(ahead, limit, ahead.length - limit);
            if (count < 0) {
                return -1;
            }
            limit += count;
        }
        return ahead[position + offset];
    }
}
