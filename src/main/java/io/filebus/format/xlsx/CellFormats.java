package io.filebus.format.xlsx;

import static java.util.Map.entry;

import io.filebus.bus.ColumnType;
import io.filebus.bus.NumberPattern;
import io.filebus.layout.Column;
import io.filebus.layout.Layouts;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A column's pattern as the number format of its cells, which stay numbers and dates. */
final class CellFormats {
    private static final Pattern TOKEN = Pattern.compile("'((?:[^']|'')*)'|([A-Za-z])\\2*|\\.S{1,3}(?!S)|(?s:.)");

    /** The letters of java.time that a spreadsheet has too. */
    private static final Map<String, String> LETTERS = Map.ofEntries(
            entry("yyyy", "yyyy"),
            entry("uuuu", "yyyy"),
            entry("yy", "yy"),
            entry("uu", "yy"),
            entry("M", "m"),
            entry("MM", "mm"),
            entry("MMM", "mmm"),
            entry("MMMM", "mmmm"),
            entry("d", "d"),
            entry("dd", "dd"),
            entry("EEE", "ddd"),
            entry("EEEE", "dddd"),
            entry("H", "h"),
            entry("HH", "hh"),
            entry("h", "h"),
            entry("hh", "hh"),
            entry("a", "AM/PM"),
            entry("m", "m"),
            entry("mm", "mm"),
            entry("s", "s"),
            entry("ss", "ss"),
            entry(".S", ".0"),
            entry(".SS", ".00"),
            entry(".SSS", ".000"));

    private CellFormats() {}

    /** Null if the column has no pattern, or one that a spreadsheet cannot show. */
    static @Nullable String of(Column column) {
        ColumnType type = Layouts.type(column);
        if (column.pattern() == null || type == ColumnType.INSTANT) {
            return null;
        }
        if (type.isNumber()) {
            return ofNumber(NumberPattern.of(column.pattern()));
        }
        return type.isTime() && column.locale() == null ? ofTime(column.pattern()) : null;
    }

    private static String ofNumber(NumberPattern pattern) {
        var digits = new StringBuilder("0".repeat(pattern.digits()));
        if (!pattern.groupMark().isEmpty()) {
            digits.insert(0, "#".repeat(Math.max(0, 4 - digits.length()))).insert(digits.length() - 3, ',');
        }
        if (pattern.mostDecimals() > 0) {
            digits.append('.').repeat('0', pattern.decimals()).repeat('#', pattern.mostDecimals() - pattern.decimals());
        }
        if (pattern.exponent() > 0) {
            digits.append("E+").repeat('0', pattern.exponent());
        }
        String positive = affix(pattern.positive().prefix(), pattern)
                + digits
                + affix(pattern.positive().suffix(), pattern);
        String negative = affix(pattern.negative().prefix(), pattern)
                + digits
                + affix(pattern.negative().suffix(), pattern);
        return negative.equals("\\-" + positive) ? positive : positive + ";" + negative;
    }

    private static String affix(String text, NumberPattern pattern) {
        return pattern.isPercent() ? literal(text).replace("\\%", "%") : literal(text);
    }

    private static @Nullable String ofTime(String pattern) {
        var code = new StringBuilder();
        for (Matcher token = TOKEN.matcher(pattern); token.find(); ) {
            String letters = LETTERS.get(token.group());
            if (letters != null) {
                code.append(letters);
            } else if (token.group(2) != null || "[]".contains(token.group())) {
                return null;
            } else {
                code.append(literal(
                        token.group(1) == null ? token.group() : token.group(1).replace("''", "'")));
            }
        }
        return code.toString();
    }

    private static String literal(String text) {
        return text.replaceAll("[^:\\p{Cntrl}]", "\\\\$0").replaceAll("\\p{Cntrl}", "");
    }
}
