package io.filebus.bus;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text to Integer, Decimal and Double. */
final class Numbers {
    /** Bounds the length and the exponent, since work on a wide number grows with the square of its digits. */
    private static final int MOST_DIGITS = 1000;

    private static final int LONG_DIGITS = 18;
    private static final int NO_MARK = -1;
    private static final long EXACT_IN_DOUBLE = 1L << 53;
    private static final long[] TENS = tens();
    private static final Pattern AFFIXES = Pattern.compile("([^#0]*)[#0](?:[#0,. ]*[#0])?(?:E0+)?([^#0;]*)(?:;.*)?");
    private static final Words NOT_FINITE = new Words(List.of("nan", "infinity", "inf", "-infinity", "-inf"));

    private final ColumnType type;
    private final int decimalMark;
    private final String thousandsMarks;
    private final int impliedScale;
    private final String prefix;
    private final String suffix;
    private final int percentScale;
    private final boolean refusesCodes;

    Numbers(ColumnType type, Spelling spelling) {
        this.type = type;
        this.decimalMark = spelling.decimalMark().isEmpty()
                ? NO_MARK
                : spelling.decimalMark().charAt(0);
        this.thousandsMarks = spelling.thousandsMarks().replace(spelling.decimalMark(), "");
        this.impliedScale = spelling.scale();
        this.refusesCodes = spelling.refusesCodes();
        String pattern = spelling.pattern();
        if (pattern == null) {
            this.prefix = "";
            this.suffix = "";
        } else {
            Matcher parts = AFFIXES.matcher(pattern.replace("'", ""));
            if (!parts.matches()) {
                throw new IllegalArgumentException("expected a number pattern such as $#,##0.00");
            }
            this.prefix = parts.group(1).strip();
            this.suffix = parts.group(2).strip();
        }
        this.percentScale = suffix.equals("%") ? 2 : 0;
    }

    String expected() {
        String around = prefix.isEmpty() && suffix.isEmpty() ? "" : " such as " + prefix + "12" + suffix;
        if (type == ColumnType.INTEGER) {
            return "an Integer" + around + " (a whole number of at most 64 bits)";
        }
        String mark = decimalMark == NO_MARK ? "" : " with the decimal mark '" + (char) decimalMark + "'";
        return "a " + type.word() + around + mark;
    }

    /** Takes digits with a minus and a decimal mark itself, and leaves every other form to {@link #dressed}. */
    boolean read(char[] text, int from, int to, Vector vector, int row) {
        int first = text[from] == '-' ? from + 1 : from;
        if (to - first > LONG_DIGITS || first == to || percentScale != 0) {
            return dressed(text, from, to, vector, row);
        }
        if (refusesCodes && text[first] == '0' && Codes.hasLeadingZero(text, first, to)) {
            return false;
        }
        long digits = 0;
        int mark = -1;
        for (int at = first; at < to; at++) {
            char c = text[at];
            if (isDigit(c)) {
                digits = digits * 10 + (c - '0');
            } else if (c == decimalMark && mark < 0 && at + 1 < to && type != ColumnType.INTEGER) {
                mark = at;
            } else {
                return dressed(text, from, to, vector, row);
            }
        }
        return store(first > from ? -digits : digits, mark < 0 ? impliedScale : to - mark - 1, vector, row);
    }

    /** Takes off the sign, in any of its styles, and the pattern's text. */
    private boolean dressed(char[] text, int start, int end, Vector vector, int row) {
        if (refusesCodes
                && (Codes.hasLeadingZero(text, start, end)
                        || (type == ColumnType.INTEGER && Codes.form(text, start, end) != Codes.Form.NUMBER))) {
            return false;
        }
        if (type == ColumnType.DOUBLE && NOT_FINITE.has(text, start, end)) {
            double infinity = text[start] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            vector.set(row, Character.toLowerCase(text[start]) == 'n' ? Double.NaN : infinity);
            return true;
        }
        int from = start;
        int to = end;
        int sign = 0;
        if (text[from] == '(' && text[to - 1] == ')') {
            sign = -1;
            from++;
            to--;
        } else if (sign(text[from]) != 0) {
            sign = sign(text[from++]);
        } else if (sign(text[to - 1]) != 0) {
            sign = sign(text[--to]);
        }
        if (standsAt(prefix, text, from, to)) {
            from += prefix.length();
            while (from < to && Conversion.isSpace(text[from])) {
                from++;
            }
            if (sign == 0 && from < to && sign(text[from]) != 0) {
                sign = sign(text[from++]);
            }
        }
        if (to - from >= suffix.length() && standsAt(suffix, text, to - suffix.length(), to)) {
            to -= suffix.length();
            while (from < to && Conversion.isSpace(text[to - 1])) {
                to--;
            }
        } else if (percentScale != 0) {
            return false;
        }
        return to - from <= MOST_DIGITS && unsigned(text, from, to, sign < 0 ? -1 : 1, vector, row);
    }

    private boolean unsigned(char[] text, int from, int to, int sign, Vector vector, int row) {
        int at = wholePartEnd(text, from, to);
        if (at < 0) {
            return false;
        }
        boolean anyDigit = at > from;
        int scale = impliedScale;
        if (at < to && text[at] == decimalMark) {
            int fraction = ++at;
            at = digitsEnd(text, at, to);
            scale = at - fraction;
            anyDigit |= scale > 0;
            if (type == ColumnType.INTEGER && scale == 3 && at == to) {
                // 1.000 is more likely a thousand under the other mark than a one.
                return false;
            }
        }
        int digitsEnd = at;
        if (at + 1 < to && (text[at] == 'e' || text[at] == 'E')) {
            int exponentSign = sign(text[++at]);
            at += Math.abs(exponentSign);
            if (at == to || to - at > 3 || digitsEnd(text, at, to) != to) {
                return false;
            }
            scale -= (exponentSign < 0 ? -1 : 1) * (int) digits(text, at, to);
            at = to;
        }
        if (at != to || !anyDigit) {
            return false;
        }
        scale += percentScale;
        if (digitsEnd - from <= LONG_DIGITS) {
            return store(sign * digits(text, from, digitsEnd), scale, vector, row);
        }
        var wide = new StringBuilder(sign < 0 ? "-" : "");
        for (int i = from; i < digitsEnd; i++) {
            if (isDigit(text[i])) {
                wide.append(text[i]);
            }
        }
        return store(new BigDecimal(new BigInteger(wide.toString()), scale), vector, row);
    }

    /** The end of the digits before the decimal mark, or -1 if they are grouped wrongly. */
    private int wholePartEnd(char[] text, int from, int to) {
        int at = digitsEnd(text, from, to);
        if (at == to || thousandsMarks.indexOf(text[at]) < 0) {
            return at;
        }
        int lead = at - from;
        if (lead == 0 || lead > 3 || text[from] == '0') {
            return -1;
        }
        char mark = text[at];
        int inner = 0;
        while (true) {
            int end = digitsEnd(text, at + 1, to);
            int group = end - at - 1;
            if (end == to || text[end] != mark) {
                return group == 3 ? end : -1;
            }
            // Inner groups are all threes, or all twos as in the Indian 12,34,567.
            boolean indian = group == 2 && mark == ',' && lead <= 2;
            if ((group != 3 && !indian) || (inner != 0 && group != inner)) {
                return -1;
            }
            inner = group;
            at = end;
        }
    }

    private boolean store(long unscaled, int scale, Vector vector, int row) {
        if (type == ColumnType.INTEGER && scale == 0) {
            vector.setPacked(row, unscaled);
        } else if (type == ColumnType.DECIMAL && scale >= 0) {
            vector.setPacked(row, unscaled, scale);
        } else if (type == ColumnType.DOUBLE
                && scale >= 0
                && scale < TENS.length
                && Math.abs(unscaled) <= EXACT_IN_DOUBLE) {
            // Both operands are exact, so the quotient is the nearest double.
            vector.setPacked(row, Double.doubleToRawLongBits((double) unscaled / (double) TENS[scale]));
        } else {
            return store(BigDecimal.valueOf(unscaled, scale), vector, row);
        }
        return true;
    }

    private boolean store(BigDecimal number, Vector vector, int row) {
        if (type == ColumnType.DECIMAL) {
            vector.set(row, number.scale() < 0 ? number.setScale(0) : number);
        } else if (type == ColumnType.DOUBLE) {
            double near = number.doubleValue();
            if (Double.isInfinite(near) || (near == 0 && number.signum() != 0)) {
                return false;
            }
            vector.set(row, near);
        } else {
            BigInteger whole = number.toBigInteger();
            if (whole.bitLength() >= Long.SIZE || new BigDecimal(whole).compareTo(number) != 0) {
                return false;
            }
            vector.setPacked(row, whole.longValue());
        }
        return true;
    }

    private static boolean standsAt(String affix, char[] text, int from, int to) {
        for (int i = 0; i < affix.length(); i++) {
            if (from + i >= to || text[from + i] != affix.charAt(i)) {
                return false;
            }
        }
        return !affix.isEmpty();
    }

    private static int sign(char c) {
        return c == '-' || c == '\u2212' ? -1 : c == '+' ? 1 : 0;
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static int digitsEnd(char[] text, int from, int to) {
        int at = from;
        while (at < to && isDigit(text[at])) {
            at++;
        }
        return at;
    }

    /** The number that the digits in a stretch make, whatever stands between them. */
    static long digits(char[] text, int from, int to) {
        long number = 0;
        for (int at = from; at < to; at++) {
            if (isDigit(text[at])) {
                number = number * 10 + (text[at] - '0');
            }
        }
        return number;
    }

    static long tenTo(int power) {
        return TENS[power];
    }

    private static long[] tens() {
        long[] tens = new long[LONG_DIGITS + 1];
        tens[0] = 1;
        for (int i = 1; i < tens.length; i++) {
            tens[i] = tens[i - 1] * 10;
        }
        return tens;
    }
}
