package io.filebus.format;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * How a pattern such as {@code $#,##0.00} dresses a number. It never rounds: a value with more decimals keeps them.
 *
 * @param digits the least digits before the decimal mark
 * @param decimals the least digits after it
 * @param mostDecimals those that the pattern has places for
 * @param groupMark the pattern's own mark between thousands, or "" if it has none
 * @param exponent the least digits of an exponent, or 0 for none
 */
public record NumberPattern(
        Affixes positive,
        Affixes negative,
        int digits,
        int decimals,
        int mostDecimals,
        String groupMark,
        int exponent) {
    /** Writes a number as it is. */
    static final NumberPattern PLAIN = of("0");

    private static final int GROUP = 3;

    /** The text around the digits. */
    public record Affixes(String prefix, String suffix) {}

    /** Holds the expression, which {@link #PLAIN} needs before the record's own fields are set. */
    private static final class Syntax {
        static final Pattern PART = Pattern.compile("([^#0]*)([#0](?:[#0,. ]*[#0])?)(?:E(0+))?([^#0]*)");

        private Syntax() {}
    }

    /** A part after a semicolon gives the text around negative numbers. */
    public static NumberPattern of(String pattern) {
        String[] parts = pattern.replace("'", "").split(";", -1);
        Matcher first = Syntax.PART.matcher(parts[0]);
        if (!first.matches()) {
            throw new IllegalArgumentException("expected a number pattern such as $#,##0.00");
        }
        var positive = new Affixes(first.group(1), first.group(4));
        var negative = new Affixes("-" + positive.prefix(), positive.suffix());
        Matcher second = Syntax.PART.matcher(parts.length > 1 ? parts[1] : "");
        if (second.matches() && !new Affixes(second.group(1), second.group(4)).equals(positive)) {
            negative = new Affixes(second.group(1), second.group(4));
        }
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

    public boolean isPercent() {
        return positive.suffix().strip().equals("%");
    }

    /**
     * @param thousandsMark "" for none
     * @param implied the decimals that are written without a mark, if the number has no more
     */
    String text(BigDecimal number, String decimalMark, String thousandsMark, int implied) {
        BigDecimal size = isPercent() ? number.abs().movePointRight(2) : number.abs();
        String power = "";
        if (exponent > 0) {
            int shift = size.signum() == 0 ? 0 : size.precision() - size.scale() - digits;
            size = size.movePointLeft(shift);
            power = (shift < 0 ? "E-" : "E") + StringUtils.leftPad(Integer.toString(Math.abs(shift)), exponent, '0');
        }
        BigDecimal least = size.stripTrailingZeros();
        if (implied > 0 && least.scale() <= implied) {
            size = least.movePointRight(implied);
        } else if (!equals(PLAIN)) {
            size = least.setScale(Math.max(least.scale(), decimals));
        }
        String plain = size.toPlainString();
        String whole = StringUtils.leftPad(StringUtils.substringBefore(plain, '.'), digits, '0');
        var text = new StringBuilder(whole);
        for (int at = whole.length() - GROUP; at > 0 && whole.charAt(0) != '0'; at -= GROUP) {
            text.insert(at, thousandsMark);
        }
        if (plain.contains(".")) {
            text.append(decimalMark).append(StringUtils.substringAfter(plain, '.'));
        }
        Affixes around = number.signum() < 0 ? negative : positive;
        return around.prefix() + text + power + around.suffix();
    }
}
