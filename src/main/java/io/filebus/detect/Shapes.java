package io.filebus.detect;

import io.filebus.bus.WideDigits;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** What a text looks like at a glance: enough to tell a heading from a value, not to read it. */
final class Shapes {
    enum Shape {
        EMPTY,
        /** A word that stands for no value, such as {@code n/a}. */
        MISSING,
        NUMBER,
        MOMENT,
        FLAG,
        TEXT;

        boolean isValue() {
            return this == NUMBER || this == MOMENT || this == FLAG;
        }
    }

    private static final int LONGEST_VALUE = 48;
    private static final String DAY =
            "(\\d{1,4}[-/.] ?\\d{1,2}[-/.] ?\\d{1,4}|\\d{1,2}[-/. ]{1,2}\\p{L}{3,12}[-/., ]{1,2}\\d{2,4}"
                    + "|\\p{L}{3,12}\\.? \\d{1,2},? \\d{4})";
    private static final String TIME = "\\d{1,2}:\\d\\d[\\d:.,]*( ?[AaPp][Mm])?( ?(Z|UTC|[-+][\\d:]+))?";
    private static final Pattern MOMENT = Pattern.compile(DAY + "([T ,]+" + TIME + ")?|" + TIME);
    private static final Pattern DATE_AND_TIME = Pattern.compile(DAY + " " + TIME);
    private static final Pattern NUMBER =
            Pattern.compile("[-+−(]?\\p{Sc}? ?[-−]?[.,]?\\d[\\d.,'’ \u00a0\u202f]*([eE][-+]?\\d+)? ?[%\\p{Sc}]?[-)]?");
    private static final Pattern DRAWN = Pattern.compile("[^ |]{3}");
    private static final Set<String> MISSING = Set.of(
            "na", "n/a", "#n/a", "n.a.", "null", "nil", "none", "nan", "-", "--", "–", "—", "?", ".", "\\n", "(null)",
            "<null>", "[null]", "<na>", "nat", "n.a", "n/d", "n.d.", "n.v.", "k.a.", "#nv", "#n/d", "#н/д", "---",
            "..");
    private static final Set<String> FLAGS = Set.of("true", "false", "yes", "no");

    private Shapes() {}

    /** The shape of a text that has no space around it. */
    static Shape of(String text) {
        if (text.isEmpty()) {
            return Shape.EMPTY;
        }
        if (text.length() > LONGEST_VALUE) {
            return Shape.TEXT;
        }
        int digits = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') {
                digits++;
            } else if (c > Byte.MAX_VALUE && Character.isDigit(c)) {
                return of(WideDigits.narrowed(text));
            }
        }
        if (digits == text.length()) {
            return Shape.NUMBER;
        }
        if (digits == 0) {
            String word = text.length() > 6 ? "" : text.toLowerCase(Locale.ROOT);
            return MISSING.contains(word) ? Shape.MISSING : FLAGS.contains(word) ? Shape.FLAG : Shape.TEXT;
        }
        if (digits == text.length() - 1 && text.indexOf('.') > 0) {
            return Shape.NUMBER;
        }
        boolean isoTime = digits == 14 && text.length() == 19 && text.charAt(13) == ':' && text.charAt(16) == ':';
        if ((isoTime || (digits == 8 && text.length() == 10)) && text.charAt(4) == '-' && text.charAt(7) == '-') {
            return Shape.MOMENT;
        }
        if (digits > 2 && MOMENT.matcher(text).matches()) {
            return Shape.MOMENT;
        }
        return NUMBER.matcher(text).matches() || AmountWords.sign(text) != 0 ? Shape.NUMBER : Shape.TEXT;
    }

    static boolean isDateAndTime(String text) {
        return text.length() <= LONGEST_VALUE && DATE_AND_TIME.matcher(text).matches();
    }

    /** A line drawn with dashes or the like. */
    static boolean isRule(String text) {
        return StringUtils.containsOnly(text, "-=_+|*~` ─━═│┼┌┐└┘├┤┬┴")
                && (StringUtils.containsAny(text, "-=_`─━═") || text.contains("*** ***"))
                && DRAWN.matcher(text).find();
    }

    /** The text with each run of digits as 9, of capitals as A and of other letters as a. */
    static String mask(String text) {
        var mask = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            char kind = Character.isDigit(c) ? '9' : Character.isUpperCase(c) ? 'A' : Character.isLetter(c) ? 'a' : c;
            if (mask.isEmpty() || mask.charAt(mask.length() - 1) != kind) {
                mask.append(kind);
            }
        }
        return mask.toString();
    }
}
