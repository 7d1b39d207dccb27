package io.filebus.bus;

import java.nio.CharBuffer;
import java.util.regex.Pattern;

/** Tells codes from numbers, among texts that read as a number. Each text lies from {@code from} to {@code to}. */
public final class Codes {
    private static final Pattern PHONE = Pattern.compile("\\s*\\+\\d[\\d ]{6,}\\d\\s*");
    private static final Pattern WITH_E = Pattern.compile("\\s*\\d+[eE]\\d+\\s*");

    /** How a spreadsheet shows, and then saves, a number of 12 to 20 digits. */
    private static final Pattern ROUNDED = Pattern.compile("\\s*[1-9](?:[.,]\\d{1,5})?E\\+1[1-9]\\s*");

    private static final Pattern OR_MORE = Pattern.compile("\\s*\\d+\\+\\s*");

    /** What a whole number may really be. */
    public enum Form {
        NUMBER,
        PHONE,
        /** Such as {@code 12E3}. */
        WITH_E,
        /** Such as {@code 5.90123E+12}. */
        ROUNDED,
        /** Such as {@code 65+}. */
        OR_MORE
    }

    private Codes() {}

    /** A look at a few characters, without a loop, that clears most numbers. The text is not empty. */
    public static boolean isSurelyNumber(char[] text, int from, int to) {
        // An E is among the last four, and any letter has a bit that no digit or mark has.
        int ending = text[Math.max(from, to - 2)] | text[Math.max(from, to - 3)] | text[Math.max(from, to - 4)];
        return text[from] > '0' && text[from] <= '9' && ending < '@' && text[to - 1] >= '0';
    }

    /** As {@code 007} and {@code -007.5} have, and {@code 0.07} has not. */
    public static boolean hasLeadingZero(char[] text, int from, int to) {
        for (int at = from; at + 1 < to; at++) {
            char c = text[at];
            if (Numbers.isDigit(c) || c == '.' || c == ',') {
                return c == '0' && Numbers.isDigit(text[at + 1]);
            }
        }
        return false;
    }

    /** Whether the text has a form that may be something else than the number that it reads as under the type. */
    static boolean mayBeCode(ColumnType type, char[] text, int from, int to) {
        return type == ColumnType.INTEGER
                ? form(text, from, to) != Form.NUMBER
                : to - from > 4 && text[to - 4] == 'E' && form(text, from, to) == Form.ROUNDED;
    }

    public static Form form(char[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            char c = text[at];
            if (c == '+' || ((c == 'E' || c == 'e') && at > from && Numbers.isDigit(text[at - 1]))) {
                return form(CharBuffer.wrap(text, from, to - from));
            }
        }
        return Form.NUMBER;
    }

    private static Form form(CharSequence text) {
        if (PHONE.matcher(text).matches()) {
            return Form.PHONE;
        }
        if (WITH_E.matcher(text).matches()) {
            return Form.WITH_E;
        }
        if (OR_MORE.matcher(text).matches()) {
            return Form.OR_MORE;
        }
        return ROUNDED.matcher(text).matches() ? Form.ROUNDED : Form.NUMBER;
    }
}
