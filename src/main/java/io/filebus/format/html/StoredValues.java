package io.filebus.format.html;

import io.filebus.format.Cells;
import io.filebus.format.Cells.Kind;
import java.math.BigDecimal;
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

    private StoredValues() {}

    static boolean isIn(Element cell) {
        return cell.attributesSize() > 0
                && !(number(cell).isEmpty() && cell.attr("x:str").isEmpty());
    }

    /** A date, a time and a code with leading zeros are stored as numbers too, but only their text says what they are. */
    static void add(Cells cells, Element cell, String shown) {
        String number = number(cell);
        String text = cell.attr("x:str");
        if (STORED.matcher(number).matches() && shows(shown, Double.parseDouble(number))) {
            BigDecimal value =
                    number.contains(".") ? BigDecimal.valueOf(Double.parseDouble(number)) : new BigDecimal(number);
            cells.add(Kind.NUMBER, value.stripTrailingZeros().toPlainString());
        } else {
            // An apostrophe in front is how Excel marks text.
            cells.add(Kind.TEXT, text.isEmpty() ? shown : text.substring(text.startsWith("'") ? 1 : 0));
        }
    }

    private static String number(Element cell) {
        return cell.attr(cell.hasAttr("sdval") ? "sdval" : "x:num").strip();
    }

    /** Whether the text is the number: rounded, in per cent or thousands, or replaced by a dash or #####. */
    private static boolean shows(String text, double number) {
        Matcher shown = SHOWN.matcher(text);
        if (!shown.matches()) {
            return NO_WORD.matcher(text).matches();
        }
        String digits = shown.group("digits");
        if (CODE.matcher(digits).lookingAt()) {
            return false;
        }
        double whole = Double.parseDouble(NO_DIGIT.matcher(digits).replaceAll(""));
        int decimals = digits.length() - 1 - Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
        double size = Math.abs(number) * (text.contains("%") ? 100 : 1);
        for (int power = 0; power <= (MONTH.matcher(text).find() ? 0 : 6); power += 3) {
            double scaled = size / Math.pow(10, power);
            if (isNear(whole, scaled)
                    || (decimals < digits.length() && isNear(whole, scaled * Math.pow(10, decimals)))) {
                return true;
            }
        }
        return shown.group("power") != null;
    }

    private static boolean isNear(double shown, double number) {
        return Math.abs(shown - number) <= 0.51 + number * 1e-14;
    }
}
