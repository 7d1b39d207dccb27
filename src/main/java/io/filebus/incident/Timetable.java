package io.filebus.incident;

import io.filebus.ledger.Batches;
import io.filebus.project.Deadline;
import io.filebus.project.InvalidException;
import io.filebus.project.Schedule;
import io.filebus.project.Trigger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** The times of a {@link Deadline}, and which file counts for which of them. */
public final class Timetable {
    /** A late delivery of several files is taken to be over after this long. */
    private static final Duration DELIVERY = Duration.ofHours(1);

    private static final int MOST_HOLIDAYS_IN_A_ROW = 1000;

    /**
     * How a feed stands.
     *
     * @param passed the latest deadline that has been judged, or when the watch began
     * @param since files that came after this are not yet used up by an earlier deadline
     * @param lateSince the first deadline that is still without a file
     */
    public record Standing(
            Instant passed, Instant since, @Nullable Instant lateSince) {
        Standing waived() {
            return lateSince == null ? this : new Standing(passed, passed, null);
        }
    }

    private final Schedule schedule;
    private final @Nullable Duration within;
    private final Set<Object> holidays = new HashSet<>();

    /** Throws an {@link InvalidException} for the field at fault. */
    Timetable(Deadline deadline) {
        schedule = new Schedule(new Trigger.Cron(deadline.expression(), deadline.zone(), null));
        within = deadline.withinMinutes() == null ? null : Duration.ofMinutes(deadline.withinMinutes());
        if (within != null && within.isZero()) {
            throw new InvalidException("withinMinutes", "expected at least 1, found 0");
        }
        List<String> days = Objects.requireNonNullElse(deadline.holidays(), List.of());
        for (int i = 0; i < days.size(); i++) {
            String day = days.get(i);
            try {
                holidays.add(day.matches("\\d\\d-\\d\\d") ? MonthDay.parse("--" + day) : LocalDate.parse(day));
            } catch (DateTimeParseException e) {
                throw new InvalidException(
                        "holidays[" + i + "]",
                        "expected a day such as 2027-03-29, or 12-25 for every year, found " + day);
            }
        }
    }

    /** The first deadline that is later than the given time. */
    Optional<Instant> after(Instant time) {
        Optional<Instant> next = schedule.after(time);
        for (int skipped = 0; next.isPresent() && skipped < MOST_HOLIDAYS_IN_A_ROW; skipped++) {
            LocalDate day = LocalDate.ofInstant(next.get(), schedule.zone());
            if (!holidays.contains(day) && !holidays.contains(MonthDay.from(day))) {
                return next;
            }
            next = schedule.after(
                    day.plusDays(1).atStartOfDay(schedule.zone()).toInstant().minusSeconds(1));
        }
        return Optional.empty();
    }

    /** A file that came before the watch began counts for the first deadline, if it is no older than one interval. */
    Standing begin(Instant now) {
        Instant since = after(now)
                .flatMap(first -> after(first).map(second -> first.minus(Duration.between(first, second))))
                .filter(now::isAfter)
                .orElse(now);
        return new Standing(now, since, null);
    }

    /**
     * Judges the deadlines that have passed. A late file makes up for the deadlines that were missed, and counts for the
     * next as well only if it is nearer to that.
     *
     * @param firstAfter when the first file after a given time came
     */
    Standing judge(Standing before, Instant now, Function<Instant, Optional<Instant>> firstAfter) {
        Standing standing = settle(before, firstAfter);
        Optional<Instant> due = after(standing.passed());
        for (int judged = 0;
                judged < Batches.SIZE && due.filter(time -> !time.isAfter(now)).isPresent();
                judged++) {
            Instant since = within == null
                    ? standing.since()
                    : ObjectUtils.max(standing.since(), due.get().minus(within));
            standing = settle(
                    new Standing(due.get(), since, Objects.requireNonNullElse(standing.lateSince(), due.get())),
                    firstAfter);
            due = after(standing.passed());
        }
        return standing;
    }

    private Standing settle(Standing standing, Function<Instant, Optional<Instant>> firstAfter) {
        Optional<Instant> came = standing.lateSince() == null ? Optional.empty() : firstAfter.apply(standing.since());
        if (came.isEmpty()) {
            return standing;
        }
        Instant passed = standing.passed();
        Instant halfway = passed.plus(
                Duration.between(passed, after(passed).orElse(passed)).dividedBy(2));
        boolean usedUp = came.get().isAfter(passed) && came.get().isBefore(halfway);
        return new Standing(passed, usedUp ? ObjectUtils.min(came.get().plus(DELIVERY), halfway) : passed, null);
    }

    String show(Instant time) {
        return DateTimeFormatter.ofPattern("EEEE uuuu-MM-dd HH:mm VV", Locale.ENGLISH)
                .format(time.atZone(schedule.zone()));
    }
}
