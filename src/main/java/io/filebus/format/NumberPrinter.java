package io.filebus.format;

import io.filebus.bus.NumberPattern;
import io.filebus.bus.NumberPattern.Subpattern;
import java.math.BigDecimal;
import org.apache.commons.lang3.StringUtils;

/**
 * Writes numbers by a pattern. It never rounds: a value with more decimals than the pattern keeps them.
 *
 * @param thousandsMark "" for none
 * @param implied the decimals that are written without a mark, if the number has no more
 */
record NumberPrinter(NumberPattern pattern, String decimalMark, String thousandsMark, int implied) {
    private static final int GROUP = 3;

    String text(BigDecimal number) {
        BigDecimal size = pattern.isPercent() ? number.abs().movePointRight(2) : number.abs();
        String power = "";
        if (pattern.exponent() > 0) {
            int shift = size.signum() == 0 ? 0 : size.precision() - size.scale() - pattern.digits();
            size = size.movePointLeft(shift);
            power = (shift < 0 ? "E-" : "E")
                    + StringUtils.leftPad(Integer.toString(Math.abs(shift)), pattern.exponent(), '0');
        }
        BigDecimal least = size.stripTrailingZeros();
        if (implied > 0 && least.scale() <= implied) {
            size = least.movePointRight(implied);
        } else if (!pattern.equals(NumberPattern.PLAIN)) {
            size = least.setScale(Math.max(least.scale(), pattern.decimals()));
        }
        String plain = size.toPlainString();
        String whole = StringUtils.leftPad(StringUtils.substringBefore(plain, '.'), pattern.digits(), '0');
        var text = new StringBuilder(whole);
        for (int at = whole.length() - GROUP; at > 0 && whole.charAt(0) != '0'; at -= GROUP) {
            text.insert(at, thousandsMark);
        }
        if (plain.contains(".")) {
            text.append(decimalMark).append(StringUtils.substringAfter(plain, '.'));
        }
        Subpattern around = number.signum() < 0 ? pattern.negative() : pattern.positive();
        return around.prefix() + text + power + around.suffix();
    }
}
