package io.filebus.layout;

import static io.filebus.layout.Trait.DELIMITERS;
import static io.filebus.layout.Trait.GRID;
import static io.filebus.layout.Trait.NODES;
import static io.filebus.layout.Trait.SHEETS;
import static io.filebus.layout.Trait.WIDTHS;
import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.ExcelDates;
import io.filebus.bus.Spelling;
import io.filebus.layout.Layouts.Problem;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds the keys of a layout against each other. */
final class LayoutCheck {
    private static final int MOST_FOOTER_ROWS = 10_000;
    private static final int MOST_HEADER_ROWS = 10;
    private static final int MOST_SCALE = 100;

    private final Layout layout;
    private final Format format;
    private final List<Problem> problems = new ArrayList<>();
    private final Set<String> recordTypes = new HashSet<>();
    private String path = "format.";

    LayoutCheck(Layout layout) {
        this.layout = layout;
        this.format = Layouts.format(layout);
    }

    List<Problem> problems() {
        encoding();
        dialect();
        rows();
        fixedWidth();
        marks(format.decimalSeparator(), format.thousandsSeparator());
        check(
                format.lineEnd() == null || format.lineEnd().matches("\r?\n"),
                "lineEnd",
                "expected \"\\n\" or \"\\r\\n\"");
        only("sheet", format.sheet(), SHEETS);
        only("rowPath", format.rowPath(), NODES);
        Set<String> names = new HashSet<>();
        List<Column> columns = Layouts.columns(layout);
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            path = "columns[" + i + "].";
            check(!column.name().isBlank(), "name", "is empty");
            check(names.add(column.name()), "name", "another column is already named \"" + column.name() + "\"");
            place(column);
            spelling(column);
            rules(column);
        }
        return problems;
    }

    private void encoding() {
        try {
            Charset charset = format.charset();
            check(
                    format.widthUnit() != Format.WidthUnit.BYTES
                            || !charset.name().matches("(?i).*UTF-(16|32).*"),
                    "widthUnit",
                    "widths in " + charset.name() + " count characters, not bytes");
        } catch (IllegalArgumentException e) {
            add(
                    "encoding",
                    "expected a Java charset name, such as UTF-8 or windows-1250, found \"" + format.encoding() + "\"");
        }
    }

    private void dialect() {
        only("delimiter", format.delimiter(), DELIMITERS);
        only("quote", format.quote(), DELIMITERS);
        only("escape", format.escape(), DELIMITERS);
        String delimiter = requireNonNullElse(format.delimiter(), "");
        String quote = requireNonNullElse(format.quote(), "\"");
        String escape = requireNonNullElse(format.escape(), "");
        check(!delimiter.matches("(?s).*[\r\n].*"), "delimiter", "cannot hold a line break");
        check(
                !delimiter.equals("\\t"),
                "delimiter",
                "is a backslash and a t; in JSON a tab is \"\\t\", with one backslash");
        check(quote.matches("[^\r\n\\x{10000}-\\x{10FFFF}]?"), "quote", "expected one character, or \"\" for none");
        check(escape.matches("[^\r\n\\x{10000}-\\x{10FFFF}]?"), "escape", "expected one character, or \"\" for none");
        check(quote.isEmpty() || !delimiter.contains(quote), "delimiter", "cannot hold the quote");
        check(escape.isEmpty() || !delimiter.contains(escape), "delimiter", "cannot hold the escape");
    }

    private void rows() {
        only("headerRow", format.headerRow(), GRID);
        only("skipRows", format.skipRows(), GRID);
        only("footerRows", format.footerRows(), GRID);
        only("headerRows", format.headerRows(), GRID);
        only("skipPattern", format.skipPattern(), GRID);
        only("allRows", format.allRows(), GRID);
        regex("skipPattern", format.skipPattern());
        String table = format.table();
        only("table", table, GRID);
        if (table != null) {
            check(!format.has(WIDTHS), "table", "does not apply to fixed widths");
            check(!table.matches("\\s*|0+"), "table", "expected a heading, a title, or a position from \"1\"");
            check(!Boolean.FALSE.equals(format.header()), "table", "needs a header");
        }
        check(!"".equals(format.skipPattern()), "skipPattern", "is empty, and would leave out every row");
        between("headerRows", format.headerRows(), 1, MOST_HEADER_ROWS);
        Format stated = format.stated();
        check(stated.headerRows() == null || !Boolean.FALSE.equals(format.header()), "headerRows", "needs a header");
        check(
                !Boolean.TRUE.equals(format.allRows())
                        || requireNonNullElse(format.footerRows(), 0) == 0
                        || stated.footerRows() != null,
                "footerRows",
                "was only detected, and allRows finds no footer. Set it to 0 if the last lines are rows, or else remove"
                        + " it from format.detected");
        between("headerRow", format.headerRow(), 1, Integer.MAX_VALUE);
        between("footerRows", format.footerRows(), 0, MOST_FOOTER_ROWS);
        check(
                stated.headerRow() == null || format.hasHeader(),
                "headerRow",
                "needs a header; to skip rows in a file without one, use skipRows");
    }

    private void fixedWidth() {
        only("widthUnit", format.widthUnit(), WIDTHS);
        only("lineFeeds", format.lineFeeds(), WIDTHS);
        only("lineWidth", format.lineWidth(), WIDTHS);
        only("spaced", format.spaced(), WIDTHS);
        only("bufferSize", format.bufferSize(), WIDTHS);
        only("recordTypes", format.recordTypes(), WIDTHS);
        between("lineWidth", format.lineWidth(), 1, format.limitsInForce().maxRecordSize());
        between("bufferSize", format.bufferSize(), 16, 16 << 20);
        List<RecordType> types = requireNonNullElse(format.recordTypes(), List.of());
        for (int i = 0; i < types.size(); i++) {
            RecordType type = types.get(i);
            String key = "recordTypes[" + i + "].";
            check(!type.name().isEmpty() && recordTypes.add(type.name()), key + "name", "is empty or taken");
            between(key + "start", type.start(), 1, Integer.MAX_VALUE);
            for (RecordType earlier : types.subList(0, i)) {
                boolean hidden = requireNonNullElse(earlier.start(), 1).equals(requireNonNullElse(type.start(), 1))
                        && type.code().startsWith(earlier.code());
                check(
                        !hidden,
                        key + "code",
                        "never applies, as \"" + earlier.name() + "\" matches first; list it earlier");
            }
        }
        check(
                types.isEmpty() || types.stream().anyMatch(type -> type.role() == RecordType.Role.DETAIL),
                "recordTypes",
                "needs a type with the role detail");
        check(types.isEmpty() || !Layouts.fileColumns(layout).isEmpty(), "recordTypes", "needs columns");
    }

    private void place(Column column) {
        Column.Origin origin = column.origin();
        if (origin != null) {
            check(
                    Layouts.type(column) == origin.type(),
                    "type",
                    "the origin " + origin.word() + " has the type "
                            + origin.type().word());
            check(column.source() == null && column.width() == null, "origin", "goes with no source or width");
            return;
        }
        int longest =
                requireNonNullElse(format.lineWidth(), format.limitsInForce().maxRecordSize());
        only("start", column.start(), WIDTHS);
        only("width", column.width(), WIDTHS);
        between("start", column.start(), 1, longest);
        between("width", column.width(), 1, Math.max(1, longest - requireNonNullElse(column.start(), 1) + 1));
        check(column.start() == null || column.width() != null, "width", "is required with start");
        check(column.pad() == null || column.pad().length() == 1, "pad", "expected one character");
        check(
                !("0".equals(column.pad())
                        && column.align() == Column.Align.LEFT
                        && Layouts.type(column).isNumber()),
                "pad",
                "zeros after a number cannot be told from its digits; use scale for implied decimals");
        check(
                column.recordType() == null || recordTypes.contains(column.recordType()),
                "recordType",
                "is not in format.recordTypes");
    }

    private void spelling(Column column) {
        marks(column.decimalSeparator(), column.thousandsSeparator());
        between("scale", column.scale(), 0, MOST_SCALE);
        ColumnType type = column.type();
        check(type == null || type.isNumber() || requireNonNullElse(column.scale(), 0) == 0, "scale", "is for numbers");
        between("firstYear", column.firstYear(), 1000, 9900);
        check(
                column.firstYear() == null || type == null || (type.isTime() && type != ColumnType.TIME),
                "firstYear",
                "is for dates");
        Integer excelDates = column.excelDates();
        check(
                excelDates == null || excelDates == ExcelDates.FROM_1900 || excelDates == ExcelDates.FROM_1904,
                "excelDates",
                "expected 1900 or 1904, found " + excelDates);
        check(excelDates == null || type == null || type.isTime(), "excelDates", "needs a type of date or time");
        check(column.excelText() == null || type != ColumnType.BLOB, "excelText", "does not apply to a Blob");
        check(
                column.locale() == null
                        || !Locale.forLanguageTag(column.locale()).getLanguage().isEmpty(),
                "locale",
                "expected a language tag, such as pl or pt-BR");
        try {
            if (column.zone() != null) {
                var unused = ZoneId.of(column.zone());
                check(type == ColumnType.INSTANT, "zone", "is for the type Instant");
            }
        } catch (DateTimeException e) {
            add("zone", "expected a time zone, such as Europe/Warsaw, found \"" + column.zone() + "\"");
        }
        if (column.pattern() == null) {
            return;
        }
        if (type == null || !(type.isNumber() || type.isTime())) {
            add("pattern", "needs a type of number, date or time; to check the form of text, use regex");
            return;
        }
        try {
            var unused = new Conversion(type, Spelling.PLAIN.withPattern(column.pattern()));
        } catch (IllegalArgumentException e) {
            add("pattern", "is not valid: " + e.getMessage());
        }
        String letters = column.pattern().replaceAll("'[^']*'", "");
        if (type.isTime()) {
            boolean dated = letters.matches(".*[yuYdDE].*");
            check(
                    dated != (type == ColumnType.TIME),
                    "pattern",
                    dated ? "has a date, and a Time has none" : "has no date");
            check(
                    type == ColumnType.INSTANT || !letters.matches(".*[XxZzVO].*"),
                    "pattern",
                    "has an offset or zone, which only an Instant has");
            boolean weekly = letters.contains("w");
            check(weekly || !letters.contains("Y"), "pattern", "has Y, the year of a week; the year is yyyy");
            check(
                    !(letters.contains("D") && letters.contains("M")),
                    "pattern",
                    "has D, the day of the year; the day is dd");
            check(
                    !letters.contains("m") || letters.matches(".*[HhKk].*"),
                    "pattern",
                    "has minutes but no hour; the month is MM");
            check(
                    !letters.contains("h") || letters.matches(".*[aB].*"),
                    "pattern",
                    "has h but no a for AM or PM; the hour of the day is HH");
        }
    }

    private void rules(Column column) {
        bound("min", column, column.min());
        bound("max", column, column.max());
        requireNonNullElse(column.allowed(), List.of()).forEach(value -> bound("allowed", column, value));
        regex("regex", column.regex());
    }

    private void regex(String key, @Nullable String regex) {
        try {
            if (regex != null) {
                Pattern.compile(regex);
            }
        } catch (PatternSyntaxException e) {
            add(key, "is not valid: " + e.getMessage());
        }
    }

    private void bound(String key, Column column, @Nullable Object written) {
        ColumnType type = column.type();
        if (written == null) {
            return;
        }
        if (type == null || type == ColumnType.BLOB) {
            add(key, "needs the column to have a type, other than Blob");
        } else if (Layouts.ruleValue(type, written) == null) {
            add(key, "expected " + new Conversion(type, Spelling.PLAIN).expected() + ", found " + written);
        }
    }

    private void marks(@Nullable String decimal, @Nullable String thousands) {
        check(decimal == null || decimal.matches("[.,]"), "decimalSeparator", "expected \".\" or \",\"");
        check(
                thousands == null || (thousands.matches("[^\\p{Alnum}+-]?") && !thousands.equals(decimal)),
                "thousandsSeparator",
                "expected one character other than the decimal separator, or \"\" for none");
    }

    private void only(String key, @Nullable Object value, Trait needed) {
        FormatType type = format.type();
        if (value != null && type != null && !type.has(needed)) {
            add(key, "does not apply to the format " + type.word());
        }
    }

    private void between(String key, @Nullable Integer value, int least, int most) {
        check(
                value == null || (value >= least && value <= most),
                key,
                "expected " + least + " to " + most + ", found " + value);
    }

    private void check(boolean holds, String key, String otherwise) {
        if (!holds) {
            add(key, otherwise);
        }
    }

    private void add(String key, String message) {
        problems.add(new Problem(path + key, message));
    }
}
