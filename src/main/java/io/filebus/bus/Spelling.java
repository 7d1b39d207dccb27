package io.filebus.bus;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a column are written.
 *
 * @param pattern for times, a {@link java.time.format.DateTimeFormatter} pattern, or null for ISO 8601; for numbers, a
 *     pattern such as {@code $#,##0.00}, of which the text before and after the digits counts
 * @param decimalMark "." or ",", or "" if no number may have one
 * @param thousandsMarks each character that may stand between groups of digits, unless it is the decimal mark
 * @param scale the implied decimal places of a number that is written without a decimal mark
 * @param nullWords texts that mean no value, besides the empty one
 * @param trim whether space around unquoted text is dropped; around other values it always is
 * @param locale the language of month names, besides English
 * @param zone the zone of an instant that is written without an offset
 * @param firstYear the first of the hundred years that a year of two digits stands for
 * @param excelDates 1900 or 1904 if a date or time may be a spreadsheet's count of days since then, else 0
 * @param excelText whether {@code ="007"} stands for the text in its quotes
 * @param roundsDoubles whether a Double takes a fraction with more digits than it holds
 * @param refusesZeros whether a text with a leading zero is no number
 * @param refusesCodes whether a text that has the form of one of the {@link Codes} is no number
 */
@RecordBuilder
public record Spelling(
        @Nullable String pattern,
        String decimalMark,
        String thousandsMarks,
        int scale,
        List<String> trueWords,
        List<String> falseWords,
        List<String> nullWords,
        boolean trim,
        Locale locale,
        @Nullable ZoneId zone,
        int firstYear,
        int excelDates,
        boolean excelText,
        boolean roundsDoubles,
        boolean refusesZeros,
        boolean refusesCodes)
        implements SpellingBuilder.With {

    /** The thousands marks that no one takes for a decimal mark: spaces and apostrophes. */
    public static final String SPACING_MARKS = " \u00A0\u202F\u2009'\u2019";

    public static final String ALL_MARKS = ",." + SPACING_MARKS;

    /** Reads what {@link Values#text} writes. */
    public static final Spelling PLAIN = new Spelling(
            null,
            ".",
            "",
            0,
            List.of("true", "yes", "t", "y", "1"),
            List.of("false", "no", "f", "n", "0"),
            List.of(),
            true,
            Locale.ENGLISH,
            null,
            ShortYears.USUAL_FIRST,
            0,
            false,
            true,
            false,
            false);
}
