package io.filebus.project;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * When a cron trigger fires. Across a change of daylight saving, one that runs every hour follows real time, without a
 * gap. One that names its hours follows the wall clock: once in a repeated hour, and an hour later in a skipped one.
 */
public final class Schedule {
    private static final int UNIX_FIELDS = 5;

    private final ExecutionTime times;
    private final ZoneId zone;
    private final boolean everyHour;

    /** Throws an {@link InvalidException} for the field {@code expression} or {@code zone}. */
    public Schedule(Trigger.Cron trigger) {
        try {
            zone = trigger.zone() == null ? ZoneId.systemDefault() : ZoneId.of(trigger.zone());
        } catch (DateTimeException e) {
            throw new InvalidException("zone", "expected a time zone such as Europe/Warsaw, found " + trigger.zone());
        }
        String[] fields = trigger.expression().strip().split("\\s+", -1);
        CronType type = fields.length == UNIX_FIELDS ? CronType.UNIX : CronType.SPRING53;
        try {
            times = ExecutionTime.forCron(
                    new CronParser(CronDefinitionBuilder.instanceDefinitionFor(type)).parse(String.join(" ", fields)));
        } catch (RuntimeException e) {
            throw new InvalidException(
                    "expression", "expected five cron fields, or six with seconds first: " + e.getMessage());
        }
        everyHour = fields.length < UNIX_FIELDS
                ? fields[0].equals("@hourly")
                : fields[fields.length - 4].matches("\\*(/1)?|0-23|0/1");
        if (after(Instant.EPOCH).isEmpty()) {
            throw new InvalidException("expression", "there is no such day");
        }
    }

    public ZoneId zone() {
        return zone;
    }

    /** The first firing that is later than the given time. */
    public Optional<Instant> after(Instant time) {
        return everyHour ? byRealTime(time, zone.getRules().getOffset(time)) : byWallClock(time);
    }

    /** The next so many firings. */
    public List<ZonedDateTime> next(Instant time, int count) {
        return Stream.iterate(after(time), Optional::isPresent, firing -> after(firing.orElseThrow()))
                .limit(count)
                .map(firing -> firing.orElseThrow().atZone(zone))
                .toList();
    }

    private Optional<Instant> byRealTime(Instant time, ZoneOffset offset) {
        Optional<Instant> next = local(LocalDateTime.ofInstant(time, offset)).map(local -> local.toInstant(offset));
        ZoneOffsetTransition change = zone.getRules().nextTransition(time.plusSeconds(1));
        if (next.isPresent() && change != null && !next.get().isBefore(change.getInstant())) {
            return byRealTime(change.getInstant().minusSeconds(1), change.getOffsetAfter());
        }
        return next;
    }

    private Optional<Instant> byWallClock(Instant time) {
        // From before any skipped hour, whose firings come late.
        Optional<LocalDateTime> local =
                local(LocalDateTime.ofInstant(time, zone.getRules().getOffset(time.minus(Duration.ofHours(1))))
                        .minusHours(1));
        while (local.isPresent() && !local.get().atZone(zone).toInstant().isAfter(time)) {
            local = local(local.get());
        }
        return local.map(firing -> firing.atZone(zone).toInstant());
    }

    private Optional<LocalDateTime> local(LocalDateTime after) {
        return times.nextExecution(after.withNano(0).atZone(ZoneOffset.UTC)).map(ZonedDateTime::toLocalDateTime);
    }
}
