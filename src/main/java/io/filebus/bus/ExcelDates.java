package io.filebus.bus;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times as a spreadsheet counts them: in days since 1900 or 1904, with the time as a fraction. */
public final class ExcelDates {
    public static final int FROM_1900 = 1900;
    public static final int FROM_1904 = 1904;

    /** The day before serial 1, for serials from March 1900 on. */
    public static final long DAY_ZERO = LocalDate.of(1899, 12, 30).toEpochDay();

    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final int DAYS_TO_1904 = 1462;

    /** The 29th of February 1900, which spreadsheets count though it never was. */
    public static final int FALSE_LEAP_DAY = 60;

    private static final int DAY_SECONDS = 86_400;
    private static final Pattern SERIAL = Pattern.compile("\\d{1,7}(?:[.,]\\d{1,20})?");

    /** From 1927 to 2091, or a time of day alone. */
    private static final Pattern LIKELY = Pattern.compile("[1-6]\\d{4}(?:[.,]\\d+)?|0[.,]\\d+");

    /** The date is null for a time alone. */
    record Moment(@Nullable LocalDate date, LocalTime time) {}

    private ExcelDates() {}

    public static boolean isLikely(String text) {
        return LIKELY.matcher(text).matches();
    }

    /** The narrowest type that holds a serial, or null if the text is none. */
    public static @Nullable ColumnType typeOf(String text) {
        Moment moment = moment(text, false);
        if (moment == null) {
            return null;
        }
        return moment.date() == null
                ? ColumnType.TIME
                : moment.time().equals(LocalTime.MIDNIGHT) ? ColumnType.DATE : ColumnType.DATE_TIME;
    }

    /** Null for a day that is none in the calendar. */
    public static @Nullable LocalDate date(long serial, boolean from1904) {
        long day = DAY_ZERO + serial + (from1904 ? DAYS_TO_1904 : serial < FALSE_LEAP_DAY ? 1 : 0);
        boolean none = day > LAST_DAY || (!from1904 && (serial == 0 || serial == FALSE_LEAP_DAY));
        return none ? null : LocalDate.ofEpochDay(day);
    }

    /** To the second if the digits that are written allow that, and otherwise to the millisecond. Null if it is none. */
    static @Nullable Moment moment(String text, boolean from1904) {
        if (!SERIAL.matcher(text).matches()) {
            return null;
        }
        var serial = new BigDecimal(text.replace(',', '.'));
        BigDecimal seconds = serial.multiply(BigDecimal.valueOf(DAY_SECONDS));
        BigDecimal whole = seconds.setScale(0, RoundingMode.HALF_UP);
        boolean finer =
                seconds.subtract(whole).abs().doubleValue() > serial.ulp().doubleValue() * DAY_SECONDS / 2;
        long millis = (finer ? seconds : whole)
                .movePointRight(3)
                .setScale(0, RoundingMode.HALF_UP)
                .longValue();
        long day = millis / (DAY_SECONDS * 1000L);
        LocalDate date = day == 0 ? null : date(day, from1904);
        LocalTime time = LocalTime.ofNanoOfDay(millis % (DAY_SECONDS * 1000L) * 1_000_000);
        return date == null && day > 0 ? null : new Moment(date, time);
    }
}
