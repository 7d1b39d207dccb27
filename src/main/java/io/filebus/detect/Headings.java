package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import java.util.ArrayList;
import java.util.Currency;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Signs in a row's own words that it heads a table. */
public final class Headings {
    private static final Pattern UNIT =
            Pattern.compile("[(\\[].{1,20}[)\\]]|(?i:in )?(\\p{Sc}|%|(°|deg ?)[CF]?|[A-Z]{3}"
                    + "|(?i:[kmcµnd]?(g|m|l|s|wh?|v|a|pa|hz|j|n)[23²³]?|t|h|min|sec|pcs?|ea|units?|days?|years?|hours?|lbs?|oz|ft|bar|ppm))"
                    + "(/\\p{L}{1,4}[23²³]?)?|-|(?i:[ymdh]{2,4}([-/.:][ymdhs]{2,4}){1,2})");

    private Headings() {}

    /** The names of a header of two rows. An upper heading also stands above the unnamed columns to its right. */
    public static List<String> joined(List<String> upper, List<String> lower) {
        List<String> names = new ArrayList<>();
        String group = "";
        for (int column = 0; column < Math.max(upper.size(), lower.size()); column++) {
            String above = column < upper.size() ? upper.get(column).strip() : "";
            String own = column < lower.size() ? lower.get(column).strip() : "";
            group = above.isEmpty() && !own.isEmpty() ? group : above;
            names.add((group + " " + own).strip());
        }
        return names;
    }

    /** Whether a row has words under just those headings that span several columns, and under all of their columns. */
    static boolean isLowerHalf(Row lower, Row upper, Body body) {
        int width = Math.max(upper.reach(), lower.reach());
        for (int column = 0; column < width; column++) {
            boolean spans = upper.text(column).isEmpty()
                    || (column + 1 < width && upper.text(column + 1).isEmpty());
            if (spans == lower.text(column).isEmpty()) {
                return false;
            }
        }
        return lower.position() == upper.position() + 1
                && !upper.text(0).isEmpty()
                && !body.hasValue(lower)
                && (body.labels(lower) > 0 || lower.filled() < body.filled());
    }

    /** Whether the lower row repeats its names under each heading of the upper, as Units and Sales under each year. */
    static boolean needEachOther(Row upper, Row lower, Body body) {
        List<String> names = joined(upper.texts(), lower.texts());
        boolean spans = IntStream.range(1, lower.reach())
                .anyMatch(column -> !upper.text(column - 1).isEmpty()
                        && (upper.text(column).isEmpty() || upper.text(column).equals(upper.text(column - 1))));
        int distinct = new HashSet<>(lower.words()).size();
        return spans
                && distinct > 1
                && distinct < lower.filled()
                && !lower.hasValue()
                && !lower.isRule()
                && body.labels(lower) > 1
                && upper.words().stream().allMatch(word -> Shapes.of(word) != Shape.NUMBER || isYear(word))
                && new HashSet<>(names).size() == names.size();
    }

    /** Whether the only values of the upper row are years, with words under them where the rows have numbers. */
    static boolean areYearsAbove(Row upper, Row lower, Body body) {
        return upper.hasValue()
                && upper.words().stream().allMatch(word -> Shapes.of(word) == Shape.TEXT || isYear(word))
                && body.labels(lower) > 1
                && isLowerHalf(lower, upper, body);
    }

    /** Whether a row counts the columns from 1, also those of words, as official forms do under their header. */
    static boolean numbersColumns(Row row, Body body) {
        return row.reach() > 2
                && IntStream.range(0, row.reach())
                        .allMatch(cell -> row.text(cell).equals(String.valueOf(cell + 1)))
                && row.reach() >= body.filled()
                && body.has(Shape.TEXT);
    }

    /** Whether both rows have words above the numbers, as headings of two lines do. */
    static boolean areWrapped(Row upper, Row lower, Body body) {
        return !lower.hasValue()
                && body.labels(lower) > 0
                && body.labels(upper) > 0
                && !areUnits(lower, body)
                && !lower.isRule()
                && !lower.texts().equals(upper.texts());
    }

    /** Whether each of the words starts with a small letter, as its heading does and the cell of a row does not. */
    static boolean areSpelledAs(Row words, Row names, Row row) {
        return words.filled() == names.filled()
                && IntStream.range(0, words.reach())
                        .allMatch(cell ->
                                startsSmall(words, cell) && startsSmall(names, cell) && !startsSmall(row, cell));
    }

    private static boolean startsSmall(Row row, int cell) {
        return !row.text(cell).isEmpty() && Character.isLowerCase(row.text(cell).charAt(0));
    }

    private static boolean isYear(String word) {
        return word.length() == 4 && word.matches("(19|20)\\d\\d");
    }

    /** 1 if the text is unlike the others in its column, -1 if it is one of them, 0 if that cannot be told. */
    static int vote(String text, int column, List<Row> below) {
        List<String> others = below.stream()
                .map(row -> row.text(column))
                .filter(other -> !other.isEmpty())
                .toList();
        if (others.contains(text)) {
            return -1;
        }
        String mask = Shapes.mask(text);
        long same = others.stream().map(Shapes::mask).filter(mask::equals).count();
        // A numbered word is as likely a heading, such as "item1" above "value1", unless the word is the same.
        boolean code = mask.contains("9")
                && (!mask.contains("a")
                        || others.stream().anyMatch(other -> stem(other).equals(stem(text))));
        boolean telling = code || mask.contains("@") || mask.contains("://");
        if (telling && same * 2 > others.size()) {
            return -1;
        }
        return same == 0 && !others.isEmpty() ? 1 : 0;
    }

    /** Three capitals are a unit only if they are a currency. */
    private static boolean isOtherCode(String text) {
        return text.matches("(?!PCS|KWH|MWH|LBS|MIN|SEC)[A-Z]{3}")
                && Currency.getAvailableCurrencies().stream()
                        .noneMatch(currency -> currency.getCurrencyCode().equals(text));
    }

    private static String stem(String text) {
        return text.replaceAll("\\d", "");
    }

    /** Whether a row is drawn under headings, with as many dashes as each has letters, or as Markdown does it. */
    static boolean underlines(Row row, Row header) {
        return row.filled() == header.filled()
                && IntStream.range(0, row.size()).allMatch(cell -> {
                    String text = row.text(cell);
                    return text.equals("-".repeat(header.text(cell).length())) || text.matches(":?-{3,}:?");
                });
    }

    /** Headings such as 2024, 2025, 2026. */
    static boolean isSeries(Row row) {
        List<String> words = row.words();
        List<String> years = words.stream().filter(Headings::isYear).toList();
        long moments = row.count(Shape.MOMENT);
        long numbers = row.count(Shape.NUMBER);
        return (years.size() > 1 && years.size() == numbers && new HashSet<>(years).size() == years.size())
                || (moments > 1 && numbers == 0);
    }

    /** Whether a row has units, such as kg, or dashes above the numbers, and no word that data would have. */
    static boolean areUnits(Row row, Body body) {
        int units = 0;
        int words = 0;
        int others = 0;
        for (int column = 0; column < row.size(); column++) {
            String text = row.text(column);
            boolean unit = UNIT.matcher(text).matches() && !isOtherCode(text);
            if (body.shape(column).isValue()) {
                units += unit ? 1 : 0;
                others += unit || text.isEmpty() ? 0 : 1;
            } else if (!text.isEmpty() && !text.matches("(?is)-|(units?|einheit|text|string):?|[(\\[].*[)\\]]")) {
                words += unit && column > 0 ? 0 : 1;
            }
        }
        return units > 0
                && words == 0
                && (others == 0 || (units > 1 && !row.has(Shape.MISSING)))
                && !body.hasValue(row);
    }
}
