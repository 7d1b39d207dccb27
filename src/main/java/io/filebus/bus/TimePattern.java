package io.filebus.bus;

import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A date or time pattern as a list of steps. It knows the common pattern letters only. */
final class TimePattern {
    private TimePattern() {}

    /** What a step reads. */
    enum Part {
        LITERAL,
        YEAR,
        SHORT_YEAR,
        MONTH,
        MONTH_NAME,
        DAY,
        HOUR,
        CLOCK_HOUR,
        MINUTE,
        SECOND,
        FRACTION,
        HALF_DAY,
        OFFSET
    }

    /** Reads from {@code least} to {@code most} digits, if {@code most} is not 0. */
    record Step(Part part, char literal, int least, int most) {}

    /** The steps of a pattern, or null if it has a rare letter or lacks a part, and is thus left to the JDK. */
    static @Nullable List<Step> steps(String pattern) {
        List<Step> steps = new ArrayList<>();
        boolean quoted = false;
        int at = 0;
        while (at < pattern.length()) {
            char c = pattern.charAt(at);
            int end = at + 1;
            if (c == '\'') {
                quoted = !quoted;
            } else if (quoted || !((c < 0x80 && Character.isLetter(c)) || "[]{}#".indexOf(c) >= 0)) {
                steps.add(new Step(Part.LITERAL, c, 0, 0));
            } else {
                while (end < pattern.length() && pattern.charAt(end) == c) {
                    end++;
                }
                Step step = step(c, end - at);
                if (step == null) {
                    return null;
                }
                steps.add(step);
            }
            at = end;
        }
        return quoted || pattern.contains("''") || !isWhole(steps) ? null : tightened(steps);
    }

    /** Every name of each month in English and the locale, twelve to a style. */
    static Words monthNames(Locale locale) {
        List<String> names = new ArrayList<>();
        for (Month month : Month.values()) {
            names.add(month.name());
        }
        for (int length = 3; length <= 4; length++) {
            for (Month month : Month.values()) {
                names.add(month.name().substring(0, month == Month.SEPTEMBER ? length : 3));
            }
        }
        if (!locale.equals(Locale.ENGLISH)) {
            for (TextStyle style :
                    List.of(TextStyle.FULL, TextStyle.FULL_STANDALONE, TextStyle.SHORT, TextStyle.SHORT_STANDALONE)) {
                for (Month month : Month.values()) {
                    names.add(month.getDisplayName(style, locale).replace(".", ""));
                }
            }
        }
        if (locale.getLanguage().equals("de")) {
            // As Windows and Excel shorten them.
            names.addAll(List.of("Jän Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dez".split(" ")));
        }
        return new Words(names);
    }

    private static @Nullable Step step(char letter, int count) {
        return switch (letter) {
            case 'y', 'u' -> count == 2 ? new Step(Part.SHORT_YEAR, letter, 2, 2) : new Step(Part.YEAR, letter, 4, 4);
            case 'M', 'L' -> new Step(count > 2 ? Part.MONTH_NAME : Part.MONTH, letter, 1, count > 2 ? 0 : 2);
            case 'd' -> new Step(Part.DAY, letter, 1, 2);
            case 'H' -> new Step(Part.HOUR, letter, 1, 2);
            case 'h' -> new Step(Part.CLOCK_HOUR, letter, 1, 2);
            case 'm' -> new Step(Part.MINUTE, letter, Math.min(count, 2), 2);
            case 's' -> new Step(Part.SECOND, letter, Math.min(count, 2), 2);
            case 'S' -> new Step(Part.FRACTION, letter, 1, 9);
            case 'a' -> new Step(Part.HALF_DAY, letter, 0, 0);
            case 'X', 'x', 'Z' -> new Step(Part.OFFSET, letter, 0, 0);
            default -> null;
        };
    }

    private static boolean isWhole(List<Step> steps) {
        List<Part> all = steps.stream()
                .map(Step::part)
                .filter(part -> part != Part.LITERAL)
                .toList();
        Set<Part> parts = Set.copyOf(all);
        boolean year = parts.contains(Part.YEAR) || parts.contains(Part.SHORT_YEAR);
        boolean month = parts.contains(Part.MONTH) || parts.contains(Part.MONTH_NAME);
        boolean hour = parts.contains(Part.HOUR) || parts.contains(Part.CLOCK_HOUR);
        return parts.size() == all.size()
                && year == month
                && month == parts.contains(Part.DAY)
                && parts.contains(Part.CLOCK_HOUR) == parts.contains(Part.HALF_DAY)
                && (hour || !parts.contains(Part.MINUTE));
    }

    /** Numbers that touch, as in {@code yyyyMMdd}, need all their digits. */
    private static List<Step> tightened(List<Step> steps) {
        List<Step> tight = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            boolean touches = (i > 0 && steps.get(i - 1).most() > 0)
                    || (i + 1 < steps.size() && steps.get(i + 1).most() > 0);
            tight.add(touches && step.most() == 2 ? new Step(step.part(), step.literal(), 2, 2) : step);
        }
        return tight;
    }
}
