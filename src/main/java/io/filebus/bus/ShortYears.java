package io.filebus.bus;

import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Years of two digits, which stand for one of a hundred years in a row. */
public final class ShortYears {
    /** The first of the hundred, unless a column states it. */
    public static final int USUAL_FIRST = 1969;

    /** From this one on, a year of the usual hundred may as well be a century earlier, as in a date of birth. */
    public static final int FIRST_IN_DOUBT = 2040;

    private static final Pattern QUOTED_OR_YEAR = Pattern.compile("'[^']*'|y+|u+");

    private ShortYears() {}

    public static boolean areIn(String pattern) {
        return QUOTED_OR_YEAR.matcher(pattern).results().anyMatch(part -> isShort(part.group()));
    }

    /** Parses a pattern in any letter case. By itself, Java would put every short year after 1999. */
    public static DateTimeFormatterBuilder parser(String pattern, int firstYear) {
        var parser = new DateTimeFormatterBuilder().parseCaseInsensitive();
        int done = 0;
        for (Matcher part = QUOTED_OR_YEAR.matcher(pattern); part.find(); ) {
            if (isShort(part.group())) {
                parser.appendPattern(pattern.substring(done, part.start()))
                        .appendValueReduced(ChronoField.YEAR, 2, 2, firstYear);
                done = part.end();
            }
        }
        return parser.appendPattern(pattern.substring(done)).parseDefaulting(ChronoField.ERA, 1);
    }

    private static boolean isShort(String part) {
        return part.equals("yy") || part.equals("uu");
    }
}
