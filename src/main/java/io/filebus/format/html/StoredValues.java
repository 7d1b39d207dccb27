package io.filebus.format.html;

import io.filebus.format.Cells;
import io.filebus.format.Cells.Kind;
import io.filebus.format.Unit;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/** The value that a spreadsheet writes beside a cell's shown text, which may be rounded. */
final class StoredValues {
    private static final Pattern STORED =
            Pattern.compile("-?([0-9]{1,40}(\\.[0-9]{0,40})?|\\.[0-9]{1,40})([eE][-+]?[0-9]{1,2})?");
    private static final Pattern SHOWN =
            Pattern.compile("[^0-9]*?(?<digits>[.,]?[0-9][0-9.,'’\\h]{0,60}?)(?<power>[eE][-+]?[0-9]++)?[^0-9]*+");
    private static final Pattern NO_WORD = Pattern.compile("[^\\p{L}0-9]*+");
    private static final Pattern NO_DIGIT = Pattern.compile("[^0-9]");
    private static final Pattern CODE = Pattern.compile("0[0-9]");
    private static final Pattern MONTH = Pattern.compile("\\p{L}{3}");

    /** The digits that a binary number is sure to keep, and how far a print of those may be from it. */
    private static final int SURE_DIGITS = 15;

    private static final double PRECISION = 1e-14;

    private StoredValues() {}

    static boolean isIn(Element cell) {
        return cell.attributesSize() > 0
                && !(number(cell).isEmpty() && cell.attr("x:str").isEmpty());
    }

    /** A date, a time and a code with leading zeros are stored as numbers too, but only their text says what they are. */
    static void add(Cells cells, Element cell, String shown) {
        String number = number(cell);
        String text = cell.attr("x:str");
        Matcher parts = SHOWN.matcher(shown);
        boolean hasDigits = STORED.matcher(number).matches() && parts.matches();
        int power = hasDigits ? power(shown, parts, Double.parseDouble(number)) : -1;
        if (power >= 0) {
            addNumber(cells, number, shown, parts, power > 0);
        } else if (STORED.matcher(number).matches() && NO_WORD.matcher(shown).matches()) {
            // A dash or ##### stands for the number.
            cells.add(Kind.NUMBER, plain(stored(number)));
        } else {
            // An apostrophe in front is how Excel marks text.
            cells.add(Kind.TEXT, text.isEmpty() ? shown : text.substring(text.startsWith("'") ? 1 : 0));
        }
    }

    private static String number(Element cell) {
        return cell.attr(cell.hasAttr("sdval") ? "sdval" : "x:num").strip();
    }

    private static void addNumber(Cells cells, String number, String shown, Matcher parts, boolean scaled) {
        BigDecimal stored = stored(number);
        BigDecimal digits =
                new BigDecimal(NO_DIGIT.matcher(parts.group("digits")).replaceAll("")).stripTrailingZeros();
        // The shown digits, with the stored number's sign and size.
        var inFull = new BigDecimal(
                stored.signum() < 0 ? digits.unscaledValue().negate() : digits.unscaledValue(),
                digits.precision() - stored.precision() + stored.scale());
        boolean finer = digits.precision() > Math.max(SURE_DIGITS, stored.precision())
                && Math.abs(inFull.doubleValue() / stored.doubleValue() - 1) < PRECISION;
        String value = plain(finer ? inFull : stored);
        cells.add(Kind.NUMBER, value);
        int end = parts.end(parts.group("power") == null ? "digits" : "power");
        String around = shown.substring(0, parts.start("digits")) + " " + shown.substring(end);
        Unit unit = around.isBlank() ? null : Unit.in(around, scaled);
        if (unit != null) {
            cells.markUnit(unit, finer || inFull.compareTo(stored) == 0 ? shown : unit.after(value));
        }
    }

    /** A binary number that is printed with too many digits, as 4.0999999999999996 is, becomes its shortest decimal. */
    private static BigDecimal stored(String number) {
        BigDecimal written = new BigDecimal(number).stripTrailingZeros();
        if (written.precision() <= SURE_DIGITS || !number.contains(".")) {
            return written;
        }
        double binary = Double.parseDouble(number);
        BigDecimal printed = new BigDecimal(binary).round(new MathContext(written.precision()));
        return printed.compareTo(written) == 0 ? BigDecimal.valueOf(binary).stripTrailingZeros() : written;
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    /** 0 if the text is the number, rounded or in per cent; 3 or 6 if it is in thousands or millions; else -1. */
    private static int power(String text, Matcher shown, double number) {
        String digits = shown.group("digits");
        if (CODE.matcher(digits).lookingAt()) {
            return -1;
        }
        double whole = Double.parseDouble(NO_DIGIT.matcher(digits).replaceAll(""));
        int decimals = digits.length() - 1 - Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
        double size = Math.abs(number) * (text.contains("%") ? 100 : 1);
        for (int power = 0; power <= (MONTH.matcher(text).find() ? 0 : 6); power += 3) {
            double scaled = size / Math.pow(10, power);
            if (isNear(whole, scaled)
                    || (decimals < digits.length() && isNear(whole, scaled * Math.pow(10, decimals)))) {
                return power;
            }
        }
        return shown.group("power") == null ? -1 : 0;
    }

    private static boolean isNear(double shown, double number) {
        return Math.abs(shown - number) <= 0.51 + number * PRECISION;
    }
}
