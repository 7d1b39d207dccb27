package io.filebus.bus;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Text to Integer, Decimal and Double. */
final class Numbers {
    /** Bounds the length and the exponent, since work on a wide number grows with the square of its digits. */
    private static final int MOST_DIGITS = 1000;

    private static final int LONG_DIGITS = 18;
    private static final int NO_MARK = -1;
    private static final long EXACT_IN_DOUBLE = 1L << 53;
    private static final long[] TENS = tens();

    private final ColumnType type;
    private final int decimalMark;
    private final String thousandsMarks;
    private final int impliedScale;
    private final Affixes affixes;
    private final int percentScale;
    private final boolean refusesZeros;
    private final boolean refusesCodes;
    private final boolean roundsDoubles;

    Numbers(ColumnType type, Spelling spelling) {
        this.type = type;
        this.decimalMark = spelling.decimalMark().isEmpty()
                ? NO_MARK
                : spelling.decimalMark().charAt(0);
        this.thousandsMarks = spelling.thousandsMarks().replace(spelling.decimalMark(), "");
        this.impliedScale = spelling.scale();
        this.refusesZeros = spelling.refusesZeros();
        this.refusesCodes = spelling.refusesCodes();
        this.roundsDoubles = spelling.roundsDoubles();
        NumberPattern pattern = spelling.pattern() == null ? NumberPattern.PLAIN : NumberPattern.of(spelling.pattern());
        this.affixes = new Affixes(pattern);
        this.percentScale = pattern.isPercent() ? 2 : 0;
    }

    String expected() {
        String around = affixes.example();
        if (type == ColumnType.INTEGER) {
            return "an Integer" + around + " (a whole number of at most 64 bits)";
        }
        String mark = decimalMark == NO_MARK ? "" : " with the decimal mark '" + (char) decimalMark + "'";
        return "a " + type.word() + around + mark
                + (type == ColumnType.DOUBLE ? " (it keeps about 16 digits; for more, use the type Decimal)" : "");
    }

    /** Takes digits with a minus and a decimal mark itself, and leaves every other form to {@link #withAffixes}. */
    boolean read(char[] text, int from, int to, Vector vector, int row) {
        int first = text[from] == '-' ? from + 1 : from;
        if (to - first > LONG_DIGITS || first == to || percentScale != 0) {
            return withAffixes(text, from, to, vector, row);
        }
        if (refusesZeros && text[first] == '0' && Codes.hasLeadingZero(text, first, to)) {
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
                return withAffixes(text, from, to, vector, row);
            }
        }
        return store(first > from ? -digits : digits, mark < 0 ? impliedScale : to - mark - 1, vector, row);
    }

    /** Takes off the sign, in any of its styles, and the pattern's text. */
    private boolean withAffixes(char[] text, int start, int end, Vector vector, int row) {
        if ((refusesZeros && Codes.hasLeadingZero(text, start, end))
                || (refusesCodes && Codes.mayBeCode(type, text, start, end))) {
            return false;
        }
        if (affixes.isBare(text, start, end)) {
            return unsigned(text, start, end, 1, vector, row);
        }
        if (type == ColumnType.DOUBLE && Doubles.isNotFinite(text, start, end)) {
            double infinity = text[start] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            vector.set(row, Character.toLowerCase(text[start]) == 'n' ? Double.NaN : infinity);
            return true;
        }
        Affixes.Digits digits = affixes.strip(text, start, end, decimalMark);
        if (digits == null) {
            return false;
        }
        return digits.from == digits.to
                ? store(0, 0, vector, row)
                : unsigned(text, digits.from, digits.to, digits.negative ? -1 : 1, vector, row);
    }

    private boolean unsigned(char[] text, int from, int to, int sign, Vector vector, int row) {
        int at = to - from > MOST_DIGITS ? -1 : wholePartEnd(text, from, to);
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
            int exponentSign = Affixes.sign(text[++at]);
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
            // A whole number may be an id, which is never rounded.
            if ((!roundsDoubles || number.scale() == 0) && !Doubles.holds(near, number)) {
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
