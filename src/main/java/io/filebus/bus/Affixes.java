package io.filebus.bus;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What may stand around a number's digits, on either side and in any order: one sign, and the text of its pattern. A word
 * that only the part after the pattern's semicolon has is a minus, as DR is in {@code 0.00 CR;0.00 DR}. Immutable.
 */
final class Affixes {
    private static final int MOST_UNITS = Long.SIZE;

    /** The place of the digits in a text, and what stood around them. */
    static final class Digits {
        int from;
        int to;
        boolean negative;
        private int signs;
        private int brackets;

        /** A bit for each unit that was found. */
        private long units;
    }

    private final String example;
    private final String[] units;
    private final String[] plusWords;
    private final String[] minusWords;
    private final boolean percent;

    /** Whether a text that ends in a digit may still end in a unit, such as m2. */
    private final boolean hasDigit;

    Affixes(NumberPattern pattern) {
        String prefix = pattern.positive().prefix().strip();
        String suffix = pattern.positive().suffix().strip();
        NumberPattern.Subpattern negative = pattern.negative();
        List<String> own = words(prefix + " " + suffix);
        List<String> other = words(negative.prefix() + " " + negative.suffix());
        List<String> minus = without(other, own);
        List<String> plus = minus.isEmpty() ? List.of() : without(own, other);
        Stream<String> shared = minus.isEmpty() ? Stream.of(prefix, suffix) : without(own, plus).stream();
        this.units = shared.filter(unit -> !unit.isEmpty()).limit(MOST_UNITS).toArray(String[]::new);
        this.plusWords = plus.toArray(String[]::new);
        this.minusWords = minus.toArray(String[]::new);
        this.percent = pattern.isPercent();
        this.hasDigit = Stream.concat(own.stream(), other.stream()).anyMatch(word -> word.matches(".*\\d.*"));
        this.example = (own.isEmpty() && minus.isEmpty() ? "" : " such as " + prefix + "12" + suffix)
                + (minus.isEmpty() ? "" : " or " + negative.prefix() + "12" + negative.suffix());
    }

    private static List<String> words(String text) {
        return Arrays.stream(text.split("[-+()\\s\u00a0]+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static List<String> without(List<String> words, List<String> others) {
        List<String> rest = new ArrayList<>(words);
        rest.removeAll(others);
        return rest;
    }

    /** Empty, or words to follow the name of a type. */
    String example() {
        return example;
    }

    /** Whether the text has nothing around its digits, and needs nothing there. */
    boolean isBare(char[] text, int from, int to) {
        return Numbers.isDigit(text[from]) && Numbers.isDigit(text[to - 1]) && !hasDigit && !percent;
    }

    /**
     * Null if the signs do not agree. The digits are none for a dash beside a currency, which is how a spreadsheet's
     * accounting format shows zero.
     */
    @Nullable
    Digits strip(char[] text, int from, int to, int decimalMark) {
        var digits = new Digits();
        digits.from = from;
        digits.to = to;
        for (int taken = 1; taken > 0 && digits.from < digits.to; digits.from += taken) {
            taken = take(text, digits, true);
        }
        for (int taken = 1; taken > 0 && digits.from < digits.to; digits.to -= taken) {
            taken = noCents(text, digits, decimalMark);
            taken = taken > 0 ? taken : take(text, digits, false);
        }
        boolean dash = digits.negative && digits.units != 0 && minusWords.length == 0 && !percent;
        boolean sound = digits.signs <= 1 && digits.brackets == 0 && (!percent || digits.units != 0);
        return sound && (digits.from < digits.to || dash) ? digits : null;
    }

    /** The length of the mark and the dashes that stand for no cents, as in {@code 12,-}; 0 if there are none. */
    private static int noCents(char[] text, Digits digits, int decimalMark) {
        int at = digits.to - 1;
        while (at > digits.from && (sign(text[at]) < 0 || text[at] == '—')) {
            at--;
        }
        boolean found = at < digits.to - 1 && at > digits.from && text[at] == decimalMark;
        return found && Numbers.isDigit(text[at - 1]) ? digits.to - at : 0;
    }

    /** Notes what stands at one end, and gives its length; 0 if it is nothing that may stand there. */
    private int take(char[] text, Digits digits, boolean leading) {
        char c = text[leading ? digits.from : digits.to - 1];
        if (Numbers.isDigit(c) && !hasDigit) {
            return 0;
        }
        int minus = word(minusWords, text, digits, leading);
        int plus = word(plusWords, text, digits, leading);
        for (int unit = 0; unit < units.length; unit++) {
            int length = units[unit].length();
            if ((digits.units >>> unit & 1) == 0
                    && length > Math.max(minus, plus)
                    && standsAt(units[unit], text, digits, leading ? digits.from : digits.to - length, false)) {
                digits.units |= 1L << unit;
                // The point in Rs.50 is no decimal mark.
                int end = digits.from + length;
                boolean dotted = leading && end < digits.to && text[end] == '.' && Character.isLowerCase(text[end - 1]);
                return dotted ? length + 1 : length;
            }
        }
        if (minus + plus > 0 || sign(c) != 0 || (leading && c == '(')) {
            digits.signs++;
            digits.negative = minus + plus > 0 ? minus > plus : sign(c) <= 0;
            digits.brackets += c == '(' ? 1 : 0;
            return Math.max(1, Math.max(minus, plus));
        }
        if (!leading && c == ')') {
            digits.brackets--;
            return 1;
        }
        return Character.isSpaceChar(c) ? 1 : 0;
    }

    /** The length of the longest of the words at one end, in any letter case and with the point that may follow it. */
    private static int word(String[] words, char[] text, Digits digits, boolean leading) {
        int longest = 0;
        for (String word : words) {
            int length = word.length();
            int after = digits.from + length;
            if (standsAt(word, text, digits, leading ? digits.from : digits.to - length, true)) {
                boolean dotted = leading && after + 1 < digits.to && text[after] == '.' && text[after + 1] == ' ';
                longest = Math.max(longest, dotted ? length + 1 : length);
            } else if (!leading
                    && text[digits.to - 1] == '.'
                    && standsAt(word, text, digits, digits.to - length - 1, true)) {
                longest = Math.max(longest, length + 1);
            }
        }
        return longest;
    }

    private static boolean standsAt(String word, char[] text, Digits within, int at, boolean anyCase) {
        if (at < within.from || at + word.length() > within.to) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            char c = text[at + i];
            char wanted = word.charAt(i);
            if (c != wanted && !(anyCase && Character.toLowerCase(c) == Character.toLowerCase(wanted))) {
                return false;
            }
        }
        return true;
    }

    /** 1, -1, or 0 for a character that is no sign. */
    static int sign(char c) {
        return c == '-' || c == '\u2212' || c == '\u2013' ? -1 : c == '+' ? 1 : 0;
    }
}
