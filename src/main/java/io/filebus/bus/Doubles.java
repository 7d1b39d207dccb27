package io.filebus.bus;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** What a Double can hold. */
public final class Doubles {
    private static final Words NOT_FINITE =
            new Words(List.of("nan", "infinity", "inf", "+infinity", "+inf", "-infinity", "-inf"));

    private static final int SURE_DIGITS = 15;
    private static final int LONG_DIGITS = 18;

    private Doubles() {}

    /** Whether the text is NaN or one of the infinities. */
    public static boolean isNotFinite(char[] text, int from, int to) {
        return NOT_FINITE.has(text, from, to);
    }

    /** Whether the nearest double gives every digit of the number back, as it does for 0.1 and 0.10000000000000001. */
    public static boolean holds(double near, BigDecimal number) {
        if (!Double.isFinite(near)) {
            return false;
        }
        int digits = number.precision();
        if (digits <= SURE_DIGITS && Math.abs(near) >= Double.MIN_NORMAL) {
            return true;
        }
        if (digits <= LONG_DIGITS && number.scale() >= 0 && number.scale() <= LONG_DIGITS) {
            // The product and its error are exact, which spares the 17 digits that programs print the slow way below.
            double ten = (double) Numbers.tenTo(number.scale());
            double product = near * ten;
            long unscaled = number.scaleByPowerOfTen(number.scale()).longValue();
            double off = (double) (unscaled - (long) product) - (product - (double) (long) product);
            if (Math.abs(off - Math.fma(near, ten, -product)) < 0.5) {
                return true;
            }
        }
        var written = new MathContext(digits, RoundingMode.HALF_EVEN);
        return BigDecimal.valueOf(near).compareTo(number) == 0
                || new BigDecimal(near).round(written).compareTo(number) == 0;
    }
}
