package io.filebus.bus;

import static io.filebus.bus.Numbers.digits;
import static io.filebus.bus.Numbers.digitsEnd;
import static io.filebus.bus.Numbers.isDigit;

import io.filebus.bus.TimePattern.Part;
import io.filebus.bus.TimePattern.Step;
import java.text.ParsePosition;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Text to Date, Time, DateTime and Instant. A part that the text lacks or spells wrongly is {@link #NONE}. */
final class Times {
    private static final int NONE = Integer.MIN_VALUE;
    private static final long NANOS = 1_000_000_000L;
    private static final int DAY_SECONDS = 86_400;
    private static final int DATE_LENGTH = 10;

    private static final Words HALF_DAYS =
            new Words(List.of("am", "pm", "a.m.", "p.m.", "a. m.", "p. m.", "午前", "午後", "上午", "下午", "오전", "오후"));
    private static final Words UTC = new Words(List.of("z", "utc", "gmt"));

    private final ColumnType type;
    private final @Nullable String pattern;
    private final @Nullable ZoneId zone;
    private final int firstYear;
    private final int excelDates;
    private final boolean namesZone;
    private final Step[] steps;
    private final Words monthNames;
    private final @Nullable DateTimeFormatter rare;

    Times(ColumnType type, Spelling spelling) {
        this.type = type;
        this.pattern = spelling.pattern();
        this.zone = pattern != null && pattern.endsWith("'Z'") ? ZoneOffset.UTC : spelling.zone();
        this.firstYear = spelling.firstYear();
        this.excelDates = spelling.excelDates();
        this.namesZone = pattern != null && ZoneNames.areIn(pattern);
        List<Step> common = pattern == null ? List.of() : TimePattern.steps(pattern);
        this.steps = common == null ? new Step[0] : common.toArray(new Step[0]);
        boolean named =
                pattern != null && common != null && common.stream().anyMatch(step -> step.part() == Part.MONTH_NAME);
        this.monthNames = named ? TimePattern.monthNames(spelling.locale()) : Words.NONE;
        this.rare = pattern == null || common != null
                ? null
                : ShortYears.parser(pattern, firstYear)
                        .toFormatter(spelling.locale())
                        .withResolverStyle(ResolverStyle.STRICT);
    }

    String expected() {
        String iso = switch (type) {
            case DATE -> "yyyy-MM-dd";
            case TIME -> "HH:mm:ss";
            default -> "yyyy-MM-dd'T'HH:mm:ss" + (type == ColumnType.INSTANT && zone == null ? "XXX" : "");
        };
        return "a valid " + type.word() + " written as " + (pattern == null ? iso : pattern)
                + (namesZone ? " (a name such as BST, CST or IST needs the column's zone and the type Instant)" : "");
    }

    boolean read(char[] text, int from, int to, Vector vector, int row) {
        if (pattern == null) {
            return iso(text, from, to, vector, row);
        }
        return rare == null
                ? stepwise(text, from, to, vector, row)
                : formatted(rare, new String(text, from, to - from), vector, row);
    }

    /** Reads a spreadsheet's count of days, if the column allows that. */
    boolean readSerial(char[] text, int from, int to, Vector vector, int row) {
        ExcelDates.Moment moment = excelDates == 0
                ? null
                : ExcelDates.moment(new String(text, from, to - from), excelDates == ExcelDates.FROM_1904);
        if (moment == null) {
            return false;
        }
        LocalDate date = moment.date();
        return store(date == null ? NONE : date.toEpochDay(), moment.time().toNanoOfDay(), NONE, vector, row);
    }

    /** ISO 8601, where a space may stand for the T, and the seconds or the whole time may be left out. */
    private boolean iso(char[] text, int from, int to, Vector vector, int row) {
        int at = from;
        long day = NONE;
        if (type != ColumnType.TIME) {
            if (to - at < DATE_LENGTH || text[at + 4] != '-' || text[at + 7] != '-') {
                return false;
            }
            int century = pair(text, at);
            int year = pair(text, at + 2);
            day = (century | year) < 0 ? NONE : day(century * 100 + year, pair(text, at + 5), pair(text, at + 8));
            at += DATE_LENGTH;
            if (at == to) {
                return store(day, NONE, NONE, vector, row);
            }
            if (text[at] != 'T' && text[at] != ' ') {
                return false;
            }
            at++;
        }
        int colon = at + 1 < to && text[at + 1] == ':' ? at + 1 : at + 2;
        if (colon + 3 > to || text[colon] != ':') {
            return false;
        }
        int hour = colon == at + 2 ? pair(text, at) : isDigit(text[at]) ? text[at] - '0' : -1;
        int minute = pair(text, colon + 1);
        int second = 0;
        int nano = 0;
        at = colon + 3;
        if (at + 3 <= to && text[at] == ':') {
            second = pair(text, at + 1);
            at += 3;
            if (at < to && (text[at] == '.' || text[at] == ',')) {
                int end = digitsEnd(text, at + 1, to);
                nano = nano(text, at + 1, end);
                at = end;
            }
        }
        long time = time(hour, minute, second, nano);
        int offset = at == to ? NONE : offset(text, text[at] == ' ' ? at + 1 : at, to);
        return time != NONE && (at == to || offset != NONE) && store(day, time, offset, vector, row);
    }

    private boolean stepwise(char[] text, int from, int to, Vector vector, int row) {
        int year = NONE;
        int month = 0;
        int day = 0;
        int hour = NONE;
        int minute = 0;
        int second = 0;
        int nano = 0;
        int afternoon = 0;
        int offset = NONE;
        int at = from;
        for (Step step : steps) {
            int start = at;
            int number = 0;
            for (int end = Math.min(to, at + step.most()); at < end && isDigit(text[at]); at++) {
                number = number * 10 + (text[at] - '0');
            }
            if (at - start < step.least() && step.most() > 0) {
                return false;
            }
            switch (step.part()) {
                case LITERAL -> {
                    if (at < to && text[at] == step.literal()) {
                        at++;
                    } else if (step.literal() != ' ' || at == from || text[at - 1] != ' ') {
                        return false;
                    }
                    // Some programs pad a day or an hour with a second space, which a pattern may have or lack.
                    at += step.literal() == ' ' && at + 1 < to && text[at] == ' ' && isDigit(text[at + 1]) ? 1 : 0;
                }
                case YEAR -> year = number;
                case SHORT_YEAR -> year = firstYear + Math.floorMod(number - firstYear, 100);
                case MONTH -> month = number;
                case DAY -> day = number;
                case HOUR -> hour = number;
                case CLOCK_HOUR -> hour = number >= 1 && number <= 12 ? number % 12 : 24;
                case MINUTE -> minute = number;
                case SECOND -> second = number;
                case FRACTION -> nano = nano(text, start, at);
                case MONTH_NAME -> {
                    int name = monthNames.longest(text, at, to);
                    if (name < 0) {
                        return false;
                    }
                    month = name % 12 + 1;
                    at += monthNames.length(name);
                    at += at + 1 < to && text[at] == '.' && " -/".indexOf(text[at + 1]) >= 0 ? 1 : 0;
                }
                case HALF_DAY -> {
                    int half = HALF_DAYS.longest(text, at, to);
                    if (half < 0) {
                        return false;
                    }
                    afternoon = half % 2 * 12;
                    at += HALF_DAYS.length(half);
                }
                case OFFSET -> {
                    while (at < to && (at == start || text[at] != ' ')) {
                        at++;
                    }
                    offset = offset(text, start, at);
                    if (offset == NONE) {
                        return false;
                    }
                }
            }
        }
        long date = year == NONE ? NONE : day(year, month, day);
        long time = hour == NONE ? NONE : time(hour + afternoon, minute, second, nano);
        boolean valid = at == to && (year == NONE) == (date == NONE) && (hour == NONE) == (time == NONE);
        return valid && store(date, time, offset, vector, row);
    }

    private boolean formatted(DateTimeFormatter formatter, String text, Vector vector, int row) {
        var position = new ParsePosition(0);
        if (!(formatter.toFormat().parseObject(text, position) instanceof TemporalAccessor parsed)
                || position.getIndex() != text.length()) {
            return false;
        }
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time == null
                && (parsed.isSupported(ChronoField.HOUR_OF_AMPM) || parsed.isSupported(ChronoField.MINUTE_OF_HOUR))) {
            return false;
        }
        int offset = NONE;
        ZoneId named = namesZone && !parsed.isSupported(ChronoField.OFFSET_SECONDS)
                ? parsed.query(TemporalQueries.zoneId())
                : null;
        if (date != null && time != null && named != null) {
            offset = ZoneNames.offset(text, date.atTime(time), named, zone, formatter.getLocale())
                    .map(ZoneOffset::getTotalSeconds)
                    .orElse(NONE);
            if (offset == NONE) {
                return false;
            }
        } else if (date != null && time != null && parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
            long local = date.atTime(time).toEpochSecond(ZoneOffset.UTC);
            offset = (int) (local - parsed.getLong(ChronoField.INSTANT_SECONDS));
        }
        return store(
                date == null ? NONE : date.toEpochDay(), time == null ? NONE : time.toNanoOfDay(), offset, vector, row);
    }

    /** Fails where the type has no room for a part that was read. */
    private boolean store(long day, long time, int offset, Vector vector, int row) {
        if ((type == ColumnType.TIME) != (day == NONE) || (offset != NONE && type != ColumnType.INSTANT)) {
            return false;
        }
        if (type == ColumnType.DATE || type == ColumnType.TIME) {
            if (type == ColumnType.DATE ? time > 0 : time == NONE) {
                return false;
            }
            vector.setPacked(row, type == ColumnType.DATE ? day : time);
            return true;
        }
        long nanos = time == NONE ? 0 : time;
        long second = day * DAY_SECONDS + nanos / NANOS;
        int shift = type == ColumnType.DATE_TIME ? 0 : offset == NONE ? zoneOffset(second) : offset;
        if (shift == NONE) {
            return false;
        }
        vector.setPacked(row, second - shift, (int) (nanos % NANOS));
        return true;
    }

    /** A local time that the zone skips or repeats has no one offset. */
    private int zoneOffset(long localSecond) {
        if (zone == null) {
            return NONE;
        }
        List<ZoneOffset> offsets =
                zone.getRules().getValidOffsets(LocalDateTime.ofEpochSecond(localSecond, 0, ZoneOffset.UTC));
        return offsets.size() == 1 ? offsets.getFirst().getTotalSeconds() : NONE;
    }

    /** Two digits, or a negative number. */
    private static int pair(char[] text, int at) {
        return isDigit(text[at]) && isDigit(text[at + 1]) ? (text[at] - '0') * 10 + (text[at + 1] - '0') : -1;
    }

    private static long day(int year, int month, int day) {
        if (month < 1
                || month > 12
                || day < 1
                || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
            return NONE;
        }
        // Counts in years that start in March, so that the leap day comes last; 400 more keep the year positive.
        int years = year + 400 - (month <= 2 ? 1 : 0);
        int sinceMarch = (153 * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + day - 1;
        return years * 365L + years / 4 - years / 100 + years / 400 + sinceMarch - 719_468 - 146_097;
    }

    private static long time(int hour, int minute, int second, int nano) {
        boolean valid = (hour | minute | second | nano) >= 0 && hour < 24 && minute < 60 && second < 60;
        return valid ? ((hour * 60L + minute) * 60 + second) * NANOS + nano : NONE;
    }

    private static int nano(char[] text, int from, int to) {
        int count = to - from;
        return count < 1 || count > 9 ? -1 : (int) (digits(text, from, to) * Numbers.tenTo(9 - count));
    }

    /** The seconds of Z, UTC, +01, +0100 or +01:00. */
    private static int offset(char[] text, int from, int to) {
        if (UTC.has(text, from, to)) {
            return 0;
        }
        int length = to - from;
        boolean shaped = length == 3 || length == 5 || (length == 6 && text[from + 3] == ':');
        if (!shaped || (text[from] != '+' && text[from] != '-')) {
            return NONE;
        }
        int hours = pair(text, from + 1);
        int minutes = length == 3 ? 0 : pair(text, to - 2);
        if ((hours | minutes) < 0 || hours > 18 || minutes > 59) {
            return NONE;
        }
        return (text[from] == '-' ? -60 : 60) * (hours * 60 + minutes);
    }
}
