package io.filebus.detect;

import io.filebus.bus.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The patterns that a date or time may be written in, going by its form alone. */
final class TimePatterns {
    private static final String CLOCK =
            "(?<clock>\\d{1,2}:\\d\\d(?<seconds>:\\d\\d(?<fraction>[.,]\\d{1,9})?)?(?<half> ?[AaPp]\\.?[Mm]\\.?)?"
                    + "(?<offset> ?(?:Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?))?)";
    private static final Pattern TIME = Pattern.compile("(?:(?<date>.{6,32}?)(?<gap>T|,? {1,2}))?" + CLOCK);
    private static final Pattern NUMBERS = Pattern.compile("(\\d{1,4})([-/.] ?)(\\d{1,2})\\2(\\d{1,4})(\\.?)");
    private static final Pattern DAY_FIRST =
            Pattern.compile("\\d{1,2}(\\.? |[-/.]|)(\\p{L}{3,12})\\.?(,? |[-/.]|)(\\d{4}|\\d\\d)");
    private static final Pattern MONTH_FIRST = Pattern.compile("(\\p{L}{3,12})\\.?([- ])\\d{1,2}(,? |-)\\d{4}");
    private static final Pattern YEAR_FIRST = Pattern.compile("\\d{4}([-/ ])\\p{L}{3,12}\\1\\d{1,2}");
    private static final String ISO_DATE = "yyyy-MM-dd";

    /** Without a pattern it is ISO 8601. */
    record Guess(ColumnType type, @Nullable String pattern) {}

    private TimePatterns() {}

    /** The usual order first; none if the text is not like a date or a time. */
    static List<Guess> of(String text) {
        List<Guess> guesses = new ArrayList<>();
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            dates(text).forEach(date -> guesses.add(new Guess(ColumnType.DATE, date.equals(ISO_DATE) ? null : date)));
            return guesses;
        }
        boolean iso = time.group("half") == null;
        if (time.group("date") == null) {
            return List.of(new Guess(ColumnType.TIME, iso ? null : clock(time)));
        }
        ColumnType type = time.group("offset") == null ? ColumnType.DATE_TIME : ColumnType.INSTANT;
        String gap = time.group("gap");
        for (String date : dates(time.group("date"))) {
            boolean standard = iso && date.equals(ISO_DATE) && gap.length() == 1;
            guesses.add(new Guess(type, standard ? null : date + gap.replace("T", "'T'") + clock(time)));
        }
        return guesses;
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
        return (half == null ? "HH:mm" : "h:mm")
                + (time.group("seconds") == null ? "" : ":ss")
                + (fraction == null ? "" : fraction.charAt(0) + "S".repeat(fraction.length() - 1))
                + (half == null ? "" : half.startsWith(" ") ? " a" : "a")
                + (offset == null ? "" : offset.startsWith(" ") ? " XXX" : "XXX");
    }

    private static List<String> dates(String text) {
        Matcher parts = NUMBERS.matcher(text);
        if (parts.matches()) {
            return numeric(parts);
        }
        parts = DAY_FIRST.matcher(text);
        if (parts.matches()) {
            String year = "y".repeat(parts.group(4).length());
            return List.of("d" + parts.group(1) + month(parts.group(2)) + parts.group(3) + year);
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
        String end = parts.group(5);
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
