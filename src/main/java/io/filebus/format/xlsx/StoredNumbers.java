package io.filebus.format.xlsx;

import io.filebus.format.Cells;
import io.filebus.format.Cells.Kind;
import io.filebus.format.xlsx.Styles.Shown;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.regex.Pattern;
import tools.jackson.core.io.NumberInput;

/** Turns what a sheet stores for a number or date into a cell. */
final class StoredNumbers {
    /** The digits that a spreadsheet's binary number is sure to keep. */
    static final int EXACT_DIGITS = 15;

    private static final int PLAIN_SCALE = 40;
    private static final Pattern NUMBER = Pattern.compile("[-+]?([0-9]++\\.?[0-9]*+|\\.[0-9]++)([eE][-+]?[0-9]{1,3})?");
    private static final Pattern WHOLE = Pattern.compile("-?[1-9][0-9]*+");

    private StoredNumbers() {}

    /** Adds a date or time if the style shows one, and else the shortest decimal that is the same binary number. */
    static void add(Cells cells, char[] text, int written, CellStyle style, Styles styles) {
        Shown shown = style.shown();
        // Java programs write every whole number as 12.0.
        int length = written > 2 && text[written - 2] == '.' && text[written - 1] == '0' ? written - 2 : written;
        boolean plain = isPlain(text, length);
        if (plain
                && shown == Shown.NUMBER
                && length <= EXACT_DIGITS
                && style.masks().isEmpty()) {
            cells.add(Kind.NUMBER, text, 0, length);
            cells.markUnit(style.unit());
            return;
        }
        double value =
                plain ? NumberInput.parseDouble(text, 0, length, true) : parse(new String(text, 0, written).strip());
        Object moment = shown == Shown.NUMBER ? null : styles.moment(value, shown);
        if (moment != null) {
            cells.addValue(moment);
            return;
        }
        String stored = new String(text, 0, written).strip();
        if (!Double.isFinite(value)) {
            cells.add(Kind.TEXT, stored);
        } else if (stored.indexOf('.') < 0 && WHOLE.matcher(stored).matches()) {
            style.add(cells, stored);
        } else {
            BigDecimal shortest = BigDecimal.valueOf(value).stripTrailingZeros();
            style.add(
                    cells, Math.abs(shortest.scale()) <= PLAIN_SCALE ? shortest.toPlainString() : shortest.toString());
        }
    }

    private static double parse(String text) {
        return NUMBER.matcher(text).matches() ? NumberInput.parseDouble(text, true) : Double.NaN;
    }

    /** Whether the text is digits with at most a minus and a point, and no zero that could be left out. */
    private static boolean isPlain(char[] text, int length) {
        int start = text[0] == '-' ? 1 : 0;
        int point = -1;
        for (int at = start; at < length; at++) {
            if (text[at] == '.' && point < 0) {
                point = at;
            } else if (text[at] < '0' || text[at] > '9') {
                return false;
            }
        }
        int wholeDigits = (point < 0 ? length : point) - start;
        return wholeDigits > 0 && (wholeDigits == 1 || text[start] != '0') && (point < 0 || text[length - 1] > '0');
    }

    /** A whole number that is not negative, or -1. */
    static int whole(char[] digits, int start, int end) {
        long number = -1;
        for (int at = start; at < end; at++) {
            char digit = digits[at];
            if (digit > ' ') {
                number = Math.max(0, number) * 10 + digit - '0';
                if (digit < '0' || digit > '9' || number > Integer.MAX_VALUE) {
                    return -1;
                }
            }
        }
        return (int) number;
    }

    /** Adds a cell of a strict workbook, which stores dates as ISO 8601 text. */
    static void addIsoDate(Cells cells, String text, Shown shown) {
        try {
            if (!text.contains("-")) {
                cells.addValue(toMillis(LocalDate.EPOCH.atTime(LocalTime.parse(text.replace("T", ""))))
                        .toLocalTime());
            } else if (!text.contains("T")) {
                cells.addValue(LocalDate.parse(text));
            } else {
                TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text);
                LocalDateTime time = toMillis(LocalDateTime.from(parsed));
                ZoneOffset offset = parsed.query(TemporalQueries.offset());
                boolean dateOnly = shown == Shown.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT);
                cells.addValue(dateOnly ? time.toLocalDate() : offset == null ? time : time.toInstant(offset));
            }
        } catch (DateTimeException e) {
            cells.add(Kind.TEXT, text);
        }
    }

    private static LocalDateTime toMillis(LocalDateTime time) {
        return time.plusNanos(500_000).truncatedTo(ChronoUnit.MILLIS);
    }
}
