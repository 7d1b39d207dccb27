package io.filebus.bus;

import org.jspecify.annotations.Nullable;

/** Numbers and dates in the digits and marks of other scripts, such as full-width, Arabic or Thai ones. */
public final class WideDigits {
    /** Longer than any number or date. */
    private static final int LONGEST = 1100;

    private static final int FULL_WIDTH = '！' - '!';

    private WideDigits() {}

    /** The text with ASCII digits, marks and spaces, and without marks of direction; null if it is so already. */
    public static @Nullable String narrowed(char[] text, int from, int to) {
        int at = to - from > LONGEST ? to : from;
        while (at < to && (text[at] < 0x80 || narrowed(text[at]) == text[at])) {
            at++;
        }
        if (at == to) {
            return null;
        }
        var narrow = new StringBuilder(to - from);
        for (at = from; at < to; at++) {
            int c = narrowed(text[at]);
            if (c >= 0) {
                narrow.append((char) c);
            }
        }
        return narrow.toString().strip();
    }

    /** The same, or else the text itself. */
    public static String narrowed(String text) {
        String narrow = narrowed(text.toCharArray(), 0, text.length());
        return narrow == null ? text : narrow;
    }

    /** Negative for a character that is to be dropped. */
    private static int narrowed(char c) {
        if (c >= '！' && c <= '～') {
            return c - FULL_WIDTH;
        }
        return switch (c) {
            case '\u066B' -> '.';
            case '\u066C' -> '\'';
            case '\u066A' -> '%';
            case '\u00A0', '\u2009', '\u202F', '\u3000' -> ' ';
            case '\u200B', '\u200E', '\u200F', '\u061C', '\u202A', '\u202B', '\u202C', '\u202D' -> -1;
            default -> Character.isDigit(c) ? '0' + Character.digit(c, 10) : c;
        };
    }
}
