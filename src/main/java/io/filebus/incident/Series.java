package io.filebus.incident;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * How far files have counted, and which numbers they left out. Meeting a number again changes nothing.
 *
 * @param highest as it was written
 */
public record Series(String name, String highest, List<Gap> gaps) {
    private static final int MOST_GAPS = 1000;

    /** A counter of at least so many digits starts again after its last nine. */
    private static final int WRAPPING_DIGITS = 3;

    /** The numbers from one to another, both included, and when a later one came. */
    public record Gap(long from, long to, Instant since) {
        String numbers() {
            return from == to ? "Number " + from + " is" : "Numbers " + from + " to " + to + " are";
        }
    }

    Series with(String digits, Instant at) {
        long number = Long.parseLong(digits);
        long last = Long.parseLong(highest);
        long end = digits.length() == highest.length() && digits.length() >= WRAPPING_DIGITS
                ? Long.parseLong("9".repeat(digits.length()))
                : 0;
        boolean wraps = isWrap(last, number, end);
        boolean follows = wraps || (number > last && !isWrap(number, last, end));
        List<Gap> left = new ArrayList<>();
        for (Gap gap : gaps) {
            left.add(new Gap(gap.from(), Math.min(gap.to(), number - 1), gap.since()));
            left.add(new Gap(Math.max(gap.from(), number + 1), gap.to(), gap.since()));
        }
        if (wraps) {
            left.add(new Gap(last + 1, end, at));
        }
        if (follows) {
            left.add(new Gap(wraps ? 1 : last + 1, number - 1, at));
        }
        left.removeIf(gap -> gap.from() > gap.to());
        return new Series(
                name,
                follows ? digits : highest,
                List.copyOf(left.subList(Math.max(0, left.size() - MOST_GAPS), left.size())));
    }

    private static boolean isWrap(long before, long after, long end) {
        return before > end - end / 10 && after < end / 10;
    }

    Series without(Predicate<Gap> waived) {
        return new Series(name, highest, gaps.stream().filter(waived.negate()).toList());
    }
}
