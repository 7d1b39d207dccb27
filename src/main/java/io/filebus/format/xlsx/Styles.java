package io.filebus.format.xlsx;

import io.filebus.bus.ExcelDates;
import io.filebus.bus.Values;
import io.filebus.format.workbook.SheetReader;
import io.filebus.format.xml.XmlEvents;
import java.io.IOException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.apache.poi.ss.usermodel.DateUtil;
import org.jspecify.annotations.Nullable;

/** How the cell styles show a number, and which date or time such a number stands for. */
final class Styles {
    /** What a number format shows. */
    enum Shown {
        NUMBER,
        DATE,
        TIME,
        DATE_TIME,
        ELAPSED
    }

    private static final int MOST_STYLES = 1 << 20;
    static final int LONGEST_CODE = 1024;
    private static final Pattern LITERALS =
            Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+\\])[^\\]]*\\]|general|standard|am/pm|a/p");

    private final boolean from1904;
    private final List<CellStyle> byStyle = new ArrayList<>();

    Styles(boolean from1904) {
        this.from1904 = from1904;
    }

    void read(XmlEvents xml) throws IOException {
        Map<String, CellStyle> byFormat = new HashMap<>();
        List<String> formatOfStyle = new ArrayList<>();
        xml.nextElement();
        while (xml.nextElement()) {
            String list = xml.name();
            while (xml.nextElement()) {
                String id = xml.attribute("numFmtId");
                if (list.equals("numFmts") && id != null) {
                    byFormat.put(id, CellStyle.of(xml.attribute("formatCode")));
                } else if (list.equals("cellXfs")) {
                    formatOfStyle.add(id == null ? "0" : id);
                }
                checkCount(byFormat.size() + formatOfStyle.size());
                xml.skip();
            }
        }
        xml.nextElement();
        formatOfStyle.forEach(id -> byStyle.add(byFormat.computeIfAbsent(id, Styles::builtIn)));
    }

    static void checkCount(int styles) {
        if (styles > MOST_STYLES) {
            throw SheetReader.damaged("it has over a million styles");
        }
    }

    private static CellStyle builtIn(String id) {
        int number = id.matches("[0-9]{1,2}") ? Integer.parseInt(id) : 0;
        // East Asian and Thai editions have formats of their own, which POI does not list.
        return switch (number) {
            case 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58, 71, 72, 73, 74, 81 -> CellStyle.of(Shown.DATE);
            case 32, 33, 34, 35, 55, 56, 75, 76, 78, 80 -> CellStyle.of(Shown.TIME);
            case 77 -> CellStyle.of(Shown.DATE_TIME);
            case 79 -> CellStyle.of(Shown.ELAPSED);
            case 5, 6, 7, 8, 42, 44 -> CellStyle.of(BuiltinFormats.getBuiltinFormat(number));
            default ->
                DateUtil.isInternalDateFormat(number)
                        ? CellStyle.of(BuiltinFormats.getBuiltinFormat(number))
                        : CellStyle.PLAIN;
        };
    }

    /** POI's own test takes a date format with quoted or escaped letters for a number. */
    static Shown shownBy(@Nullable String code) {
        if (code == null || code.length() > LONGEST_CODE) {
            return Shown.NUMBER;
        }
        String marks =
                LITERALS.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("").split(";", -1)[0];
        if (marks.contains("[h") || marks.contains("[m") || marks.contains("[s")) {
            return Shown.ELAPSED;
        }
        if (marks.replaceAll("s[.,]0+", "s").matches("(?s).*[0#?].*")) {
            return Shown.NUMBER;
        }
        boolean time = marks.contains("h") || marks.contains("s");
        boolean date =
                marks.contains("y") || marks.contains("d") || marks.contains("mmm") || (!time && marks.contains("m"));
        return date ? (time ? Shown.DATE_TIME : Shown.DATE) : time ? Shown.TIME : Shown.NUMBER;
    }

    CellStyle style(int style) {
        return style >= 0 && style < byStyle.size() ? byStyle.get(style) : CellStyle.PLAIN;
    }

    /**
     * The date or time that a serial number stands for, to the millisecond, or null if there is none. A time that the
     * format hides is kept. An elapsed time of a day or more is text, as in {@code 36:30:00}.
     */
    @Nullable
    Object moment(double serial, Shown shown) {
        if (!(Math.abs(serial) < DateUtil.MAX_EXCEL_DATE_SERIAL + 1)) {
            return null;
        }
        long millis = Math.round(Math.abs(serial) * DateUtil.DAY_MILLISECONDS);
        long day = millis / DateUtil.DAY_MILLISECONDS;
        LocalTime time = LocalTime.ofNanoOfDay(millis % DateUtil.DAY_MILLISECONDS * 1_000_000);
        if (shown == Shown.ELAPSED && (day > 0 || serial < 0)) {
            return (serial < 0 ? "-" : "")
                    + (24 * day + time.getHour())
                    + Values.text(time).substring(2);
        }
        if (serial < 0) {
            return null;
        }
        if (day == 0 && !(from1904 && (shown == Shown.DATE || shown == Shown.DATE_TIME))) {
            return time;
        }
        LocalDate date = ExcelDates.date(day, from1904);
        if (date == null) {
            return null;
        }
        return shown == Shown.DATE && time.equals(LocalTime.MIDNIGHT) ? date : date.atTime(time);
    }
}
