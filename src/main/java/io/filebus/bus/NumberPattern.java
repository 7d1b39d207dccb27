package io.filebus.bus;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * A parsed pattern such as {@code $#,##0.00}, for both reading and writing.
 *
 * @param digits the least digits before the decimal mark
 * @param decimals the least digits after it
 * @param mostDecimals those that the pattern has places for
 * @param groupMark the pattern's own mark between thousands, or "" if it has none
 * @param exponent the least digits of an exponent, or 0 for none
 */
public record NumberPattern(
        Subpattern positive,
        Subpattern negative,
        int digits,
        int decimals,
        int mostDecimals,
        String groupMark,
        int exponent) {
    private static final Pattern SYNTAX =
            Pattern.compile("([^#0]*)([#0](?:[#0,. ]*[#0])?)(?:E(0+))?([^#0;]*)(?:;([^;]*).*)?");

    /** A number as it is. */
    public static final NumberPattern PLAIN = of("0");

    /** The text before and after the digits, for numbers of one sign. */
    public record Subpattern(String prefix, String suffix) {}

    /**
     * A part after a semicolon gives the text around negative numbers. Throws {@link IllegalArgumentException} if the
     * pattern is none for numbers.
     */
    public static NumberPattern of(String pattern) {
        Matcher first = SYNTAX.matcher(pattern.replace("'", ""));
        if (!first.matches()) {
            throw new IllegalArgumentException("expected a number pattern such as $#,##0.00");
        }
        var positive = new Subpattern(first.group(1), first.group(4));
        Matcher second = SYNTAX.matcher(StringUtils.defaultString(first.group(5)));
        Subpattern stated = second.matches() ? new Subpattern(second.group(1), second.group(4)) : positive;
        Subpattern negative =
                stated.equals(positive) ? new Subpattern("-" + positive.prefix(), positive.suffix()) : stated;
        String body = first.group(2);
        int mark = decimalMark(body);
        String whole = mark < 0 ? body : body.substring(0, mark);
        String fraction = mark < 0 ? "" : body.substring(mark + 1);
        return new NumberPattern(
                positive,
                negative,
                Math.max(1, StringUtils.countMatches(whole, '0')),
                StringUtils.countMatches(fraction, '0'),
                fraction.length(),
                StringUtils.left(whole.replaceAll("[#0]", ""), 1),
                first.group(3) == null ? 0 : first.group(3).length());
    }

    /** The last mark is the decimal one, unless it groups thousands as in {@code #,##0} and {@code #.##0}. */
    private static int decimalMark(String body) {
        int last = Math.max(body.lastIndexOf('.'), body.lastIndexOf(','));
        boolean groups = body.matches("[#0]+(,[#0]{2,3})*,[#0]{3}|#+(\\.#{3})*\\.##0") && !body.matches("0,0+");
        return groups ? -1 : last;
    }

    /** Whether the digits are hundredths, as in {@code 0%}. A percent sign before them is only text. */
    public boolean isPercent() {
        return positive.suffix().strip().equals("%");
    }
}
