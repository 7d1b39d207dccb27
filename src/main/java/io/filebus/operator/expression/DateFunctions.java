package io.filebus.operator.expression;

import static io.filebus.bus.ColumnType.DATE;
import static io.filebus.bus.ColumnType.DATE_TIME;
import static io.filebus.bus.ColumnType.INSTANT;
import static io.filebus.bus.ColumnType.INTEGER;
import static io.filebus.bus.ColumnType.STRING;
import static io.filebus.bus.ColumnType.TIME;

import io.filebus.bus.ColumnType;
import io.filebus.bus.ShortYears;
import io.filebus.bus.ZoneNames;
import io.filebus.project.BadValue;
import io.filebus.project.Casts;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Functions of dates and times. Where an Instant meets a local type and no zone is given, the zone is UTC. */
final class DateFunctions {
    private static final List<ColumnType> TWO_TEXTS = List.of(STRING, STRING);

    private DateFunctions() {}

    static Stream<Signature> all() {
        return Stream.of(
                        conversions(),
                        field("year", ChronoField.YEAR, DATE_TIME),
                        field("month", ChronoField.MONTH_OF_YEAR, DATE_TIME),
                        field("day", ChronoField.DAY_OF_MONTH, DATE_TIME),
                        field("dayOfWeek", ChronoField.DAY_OF_WEEK, DATE_TIME),
                        field("hour", ChronoField.HOUR_OF_DAY, DATE_TIME, TIME),
                        field("minute", ChronoField.MINUTE_OF_HOUR, DATE_TIME, TIME),
                        field("second", ChronoField.SECOND_OF_MINUTE, DATE_TIME, TIME),
                        unit(ChronoUnit.YEARS, DATE, DATE_TIME),
                        unit(ChronoUnit.MONTHS, DATE, DATE_TIME),
                        unit(ChronoUnit.DAYS, DATE, DATE_TIME, INSTANT),
                        unit(ChronoUnit.HOURS, DATE_TIME, INSTANT),
                        unit(ChronoUnit.MINUTES, DATE_TIME, INSTANT),
                        unit(ChronoUnit.SECONDS, DATE_TIME, INSTANT),
                        Stream.of(DATE_TIME, TIME, INSTANT).map(DateFunctions::format))
                .flatMap(Function.identity());
    }

    private static Stream<Signature> conversions() {
        return Stream.of(
                Signature.of(
                        "date", DATE, List.of(DATE_TIME), a -> a.dateTime(0).toLocalDate()),
                Signature.of(
                        "date", DATE, List.of(INSTANT), a -> LocalDate.ofInstant((Instant) a.get(0), ZoneOffset.UTC)),
                Signature.of(
                        "date",
                        DATE,
                        List.of(INTEGER, INTEGER, INTEGER),
                        a -> LocalDate.of(a.small(0), a.small(1), a.small(2))),
                Signature.of(
                        "time", TIME, List.of(DATE_TIME), a -> a.dateTime(0).toLocalTime()),
                Signature.of(
                        "dateTime",
                        DATE_TIME,
                        List.of(DATE, TIME),
                        a -> ((LocalDate) a.get(0)).atTime((LocalTime) a.get(1))),
                zoned("dateTime", INSTANT, DATE_TIME),
                zoned("instant", DATE_TIME, INSTANT),
                parse("date", DATE, LocalDate::from),
                parse("time", TIME, LocalTime::from),
                parse("dateTime", DATE_TIME, LocalDateTime::from),
                parse("instant", INSTANT, Instant::from));
    }

    private static Stream<Signature> field(String name, ChronoField field, ColumnType... types) {
        return Stream.of(types)
                .map(type -> Signature.of(name, INTEGER, List.of(type), a -> ((Temporal) a.get(0)).getLong(field)));
    }

    /** {@code addDays} and {@code daysBetween}, and their like. */
    private static Stream<Signature> unit(ChronoUnit unit, ColumnType... types) {
        String between = unit.toString().toLowerCase(Locale.ROOT) + "Between";
        return Stream.of(types)
                .flatMap(type -> Stream.of(
                        Signature.of(
                                "add" + unit,
                                type,
                                List.of(type, INTEGER),
                                a -> ((Temporal) a.get(0)).plus(a.whole(1), unit)),
                        Signature.of(
                                between,
                                INTEGER,
                                List.of(type, type),
                                a -> unit.between((Temporal) a.get(0), (Temporal) a.get(1)))));
    }

    private static Signature zoned(String name, ColumnType from, ColumnType to) {
        return Signature.prepared(name, to, List.of(from, STRING), id -> {
            ZoneId zone = ZoneId.of(id);
            return a -> Casts.exact(a.get(0), to, zone);
        });
    }

    private static Signature format(ColumnType type) {
        return Signature.prepared("format", STRING, List.of(type, STRING), pattern -> {
            DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
            DateTimeFormatter zoned = type == INSTANT ? format.withZone(ZoneOffset.UTC) : format;
            return a -> zoned.format((Temporal) a.get(0));
        });
    }

    private static Signature parse(String name, ColumnType type, Function<TemporalAccessor, Object> query) {
        return Signature.prepared(name, type, TWO_TEXTS, pattern -> {
            DateTimeFormatter format = ShortYears.parser(pattern, ShortYears.USUAL_FIRST)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
            DateTimeFormatter zoned = type == INSTANT ? format.withZone(ZoneOffset.UTC) : format;
            boolean shortYears = ShortYears.areIn(pattern);
            boolean namesZone = type == INSTANT && ZoneNames.areIn(pattern);
            return a -> {
                TemporalAccessor parsed = zoned.parse(a.text(0).strip());
                if (shortYears && parsed.get(ChronoField.YEAR) >= ShortYears.FIRST_IN_DOUBT) {
                    throw BadValue.expected(
                            "a year whose century is clear (give the column a pattern and firstYear in its layout)",
                            a.text(0));
                }
                return query.apply(namesZone ? atNamedOffset(parsed, a.text(0)) : parsed);
            };
        });
    }

    private static TemporalAccessor atNamedOffset(TemporalAccessor parsed, String text) {
        LocalDateTime time = LocalDateTime.from(parsed);
        return parsed.isSupported(ChronoField.OFFSET_SECONDS)
                ? parsed
                : time.atOffset(ZoneNames.offset(text, time, ZoneId.from(parsed), null, Locale.ENGLISH)
                        .orElseThrow(() -> BadValue.expected("a zone name that has only one meaning", text)));
    }
}
