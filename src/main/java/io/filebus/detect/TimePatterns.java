package io.filebus.detect;

import io.filebus.bus.ColumnType;
import io.filebus.bus.ZoneNames;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The patterns that a date or time may be written in, going by its form alone. */
final class TimePatterns {
    private static final String CLOCK = "(?<early>(?:午前|午後|上午|下午|오전|오후) ?)?"
            + "(?<clock>\\d{1,2}(?<colon>[:.])\\d\\d(?<seconds>\\k<colon>\\d\\d(?<fraction>[.,]\\d{1,9}|:\\d{3})?)?"
            + "(?<half> ?[AaPp](?:\\. ?)?[Mm]\\.?)?(?<offset> ?(?:Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?))?"
            + "(?<zone> [A-Z]{3,4}| [A-Z][A-Za-z]+/[A-Za-z_/]+)?(?<word> Uhr)?)";
    private static final Pattern TIME = Pattern.compile(
            "(?:(?<date>.{6,40}?)(?<gap>T|,? {1,2}| - | at |(?<=\\d{4}):|(?<=-\\d\\d)-(?=\\d\\d\\.)))?" + CLOCK);
    private static final Pattern NUMBERS =
            Pattern.compile("(\\d{1,4})([-/.] ?)(\\d{1,2})\\2(\\d{1,4})(\\.?| ?[гr]\\.)");
    private static final Pattern DAY_FIRST = Pattern.compile(
            "\\d{1,2}(\\.? | de |[-/.]|)(\\p{L}{3,12})\\.?(,? | de |[-/.]|)(\\d{4}|\\d\\d)( ?[гr]\\.)?");
    private static final Pattern MONTH_FIRST = Pattern.compile("(\\p{L}{3,12})\\.?([- ]) ?\\d{1,2}(,? |-)\\d{4}");
    private static final Pattern YEAR_FIRST = Pattern.compile("\\d{4}([-/ ])\\p{L}{3,12}\\1\\d{1,2}");
    private static final Pattern EAST_ASIAN = Pattern.compile("\\d{4}([年년] ?)\\d{1,2}([月월] ?)\\d{1,2}([日일])");
    private static final Pattern WEEKDAY = Pattern.compile("(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)([a-z]*)(,? )(.+)");

    /** From one time to another, which only looks like a time with an offset. */
    private static final Pattern SPAN = Pattern.compile("\\d+[:.]\\d\\d ?-\\d\\d:\\d\\d");

    private static final Pattern UNIX = Pattern.compile("\\w{3} \\w{3} \\d\\d [\\d:]{8} ([A-Z]{3,4}) \\d{4}");
    private static final Pattern ZERO_DATE =
            Pattern.compile("(0000[-/.]00[-/.]00|00[-/.]00[-/.]0000|00000000)([ T]00:00(:00(\\.0+)?)?)?");
    private static final String ISO_DATE = "yyyy-MM-dd";

    /** Without a pattern it is ISO 8601. */
    record Guess(ColumnType type, @Nullable String pattern) {}

    private TimePatterns() {}

    /** The usual order first; none if the text is not like a date or a time. */
    static List<Guess> of(String text) {
        List<Guess> guesses = new ArrayList<>();
        Matcher unix = UNIX.matcher(text);
        if (unix.matches() && ZoneNames.isFixed(unix.group(1))) {
            return List.of(new Guess(ColumnType.INSTANT, "EEE MMM dd HH:mm:ss z yyyy"));
        }
        Matcher time = TIME.matcher(text);
        // Points part the hours from the minutes only after a date.
        if (!time.matches()
                || (time.group("date") == null && time.group("colon").equals("."))) {
            dates(text).forEach(date -> guesses.add(new Guess(ColumnType.DATE, date.equals(ISO_DATE) ? null : date)));
            return guesses;
        }
        String clock = clock(time);
        boolean iso = clock.matches("HH:mm(:ss([.,]S+)?)?( ?XXX)?");
        String zone = time.group("zone");
        if (zone != null && (time.group("date") == null || !(zone.contains("/") || ZoneNames.isFixed(zone.strip())))) {
            return guesses;
        }
        if (time.group("date") == null) {
            return List.of(new Guess(ColumnType.TIME, iso ? null : clock));
        }
        ColumnType type = time.group("offset") == null && zone == null ? ColumnType.DATE_TIME : ColumnType.INSTANT;
        String gap = time.group("gap");
        if (!gap.equals("T") && SPAN.matcher(time.group("clock")).matches()) {
            return guesses;
        }
        for (String date : dates(time.group("date"))) {
            boolean standard = iso && date.equals(ISO_DATE) && (gap.equals("T") || gap.equals(" "));
            // With the day of the week, a pattern takes only the one form of an offset that it names.
            String exact = date.startsWith("E") && text.matches(".*[-+]\\d{4}")
                    ? clock.replace("XXX", "xx")
                    : date.startsWith("E") && text.matches(".*(GMT|UTC)") ? clock.replace("XXX", "z") : clock;
            guesses.add(new Guess(type, standard ? null : date + quoted(gap) + exact));
        }
        return guesses;
    }

    /** As MySQL and SAP write a date that is not set. */
    static boolean isZeroDate(String text) {
        return text.startsWith("00") && ZERO_DATE.matcher(text).matches();
    }

    private static String quoted(String literal) {
        return literal.replaceAll("[A-Za-z]+", "'$0'");
    }

    /** Digits alone, which are a date or time only in a column that is stated to be one. */
    static List<Guess> compact(String text, ColumnType type) {
        String pattern = switch (Shapes.mask(text) + text.length()) {
            case "96" -> type == ColumnType.TIME ? "HHmmss" : null;
            case "98" -> "yyyyMMdd";
            case "912" -> "yyyyMMddHHmm";
            case "914" -> "yyyyMMddHHmmss";
            case "9A915" -> "yyyyMMdd'T'HHmmss";
            default -> null;
        };
        return pattern == null ? List.of() : List.of(new Guess(type, pattern));
    }

    /** One pattern for two of which one only leaves out the other's time or seconds, as some exports do; else null. */
    static @Nullable Guess joined(Guess one, Guess other) {
        String first = one.pattern();
        String second = other.pattern();
        if (first == null || second == null || first.length() == second.length()) {
            return null;
        }
        if (first.length() > second.length()) {
            return joined(other, one);
        }
        if (other.type() != ColumnType.DATE_TIME
                || !second.startsWith(first)
                || !first.contains("yyyy")
                || first.contains("MMM")) {
            return null;
        }
        // With an optional part, a doubled letter insists on two digits.
        String pattern = first + "[" + second.substring(first.length()) + "]";
        return new Guess(
                other.type(), pattern.replace("dd", "d").replace("MM", "M").replace("HH", "H"));
    }

    private static String clock(Matcher time) {
        String fraction = time.group("fraction");
        String half = time.group("half");
        String offset = time.group("offset");
        String early = time.group("early");
        String zone = time.group("zone");
        String colon = time.group("colon");
        return (early == null ? "" : early.endsWith(" ") ? "a " : "a")
                + (half == null && early == null ? "HH" : "h") + colon + "mm"
                + (time.group("seconds") == null ? "" : colon + "ss")
                + (fraction == null ? "" : fraction.charAt(0) + "S".repeat(fraction.length() - 1))
                + (half == null ? "" : half.startsWith(" ") ? " a" : "a")
                + (offset == null ? "" : offset.startsWith(" ") ? " XXX" : "XXX")
                + (zone == null ? "" : " z")
                + (time.group("word") == null ? "" : quoted(time.group("word")));
    }

    private static List<String> dates(String text) {
        Matcher parts = NUMBERS.matcher(text);
        if (parts.matches()) {
            return numeric(parts);
        }
        parts = DAY_FIRST.matcher(text);
        if (parts.matches()) {
            String year = "y".repeat(parts.group(4).length());
            String end = parts.group(5) == null ? "" : quoted(parts.group(5));
            return List.of("d" + quoted(parts.group(1)) + month(parts.group(2)) + quoted(parts.group(3)) + year + end);
        }
        parts = EAST_ASIAN.matcher(text);
        if (parts.matches()) {
            return List.of("yyyy" + parts.group(1) + "M" + parts.group(2) + "d" + parts.group(3));
        }
        Matcher weekday = WEEKDAY.matcher(text);
        if (weekday.matches() && weekday.group(1).matches("|.*day")) {
            String start = (weekday.group(1).isEmpty() ? "EEE" : "EEEE") + weekday.group(2);
            return dates(weekday.group(3)).stream().map(date -> start + date).toList();
        }
        parts = MONTH_FIRST.matcher(text);
        if (parts.matches()) {
            return List.of(month(parts.group(1)) + parts.group(2) + "d" + parts.group(3) + "yyyy");
        }
        parts = YEAR_FIRST.matcher(text);
        return parts.matches() ? List.of("yyyy" + parts.group(1) + "MMM" + parts.group(1) + "d") : List.of();
    }

    private static String month(String name) {
        return name.length() > 4 ? "MMMM" : "MMM";
    }

    private static List<String> numeric(Matcher parts) {
        String gap = parts.group(2);
        String end = quoted(parts.group(5));
        int first = parts.group(1).length();
        int last = parts.group(4).length();
        if (first == 4 && last <= 2) {
            boolean padded = parts.group(3).length() == 2 && last == 2;
            return List.of(String.join(gap, "yyyy", padded ? "MM" : "M", padded ? "dd" : "d") + end);
        }
        // With a short year, 1.2.10 is more likely a version than a day.
        boolean shortYear =
                last == 2 && (gap.equals("/") || (first == 2 && parts.group(3).length() == 2));
        if (first > 2 || (last != 4 && !shortYear)) {
            return List.of();
        }
        String year = "y".repeat(last) + end;
        return List.of(String.join(gap, "dd", "MM", year), String.join(gap, "MM", "dd", year));
    }
}
