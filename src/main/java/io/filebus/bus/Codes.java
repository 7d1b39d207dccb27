package io.filebus.bus;

import java.nio.CharBuffer;
import java.util.regex.Pattern;

/** Tells codes from numbers, among texts that read as a number. Each text lies from {@code from} to {@code to}. */
public final class Codes {
    private static final Pattern PHONE = Pattern.compile("\\s*\\+\\d[\\d ]{6,}\\d\\s*");
    private static final Pattern WITH_E = Pattern.compile("\\s*\\d+[eE]\\d+\\s*");

    /** How a spreadsheet shows, and then saves, a number of 12 to 20 digits. */
    private static final Pattern ROUNDED = Pattern.compile("\\s*[1-9](?:[.,]\\d{1,5})?E\\+1[1-9]\\s*");

    /** What a whole number may really be. */
    public enum Form {
        NUMBER,
        PHONE,
        /** Such as {@code 12E3}. */
        WITH_E,
        /** Such as {@code 5.90123E+12}. */
        ROUNDED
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

    public static Form form(char[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            char c = text[at];
            if (c == '+' || c == 'E' || c == 'e') {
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
        return ROUNDED.matcher(text).matches() ? Form.ROUNDED : Form.NUMBER;
    }
}
