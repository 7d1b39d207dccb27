package io.filebus.format.xlsx;

import static java.util.Objects.requireNonNull;

import io.filebus.bus.Block;
import io.filebus.bus.ColumnType;
import io.filebus.bus.ExcelDates;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.format.BlockWriter;
import io.filebus.format.Printing;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layouts;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.poi.ss.usermodel.DateUtil;
import org.apache.poi.ss.util.CellReference;
import org.jspecify.annotations.Nullable;

/**
 * Streams a workbook with a header row, unless the format says otherwise. A full sheet is continued on the next. Text is never a formula, and a value
 * that a spreadsheet would round or cannot show is written as text.
 */
public final class XlsxWriter implements BlockWriter {
    static final int CELL_LENGTH = 32_767;

    private static final int SHEET_ROWS = 1 << 20;
    private static final int SHEET_COLUMNS = 1 << 14;
    private static final int BUFFER = 1 << 16;
    private static final int NAME_LENGTH = 31;
    private static final int USUAL = -1;
    private static final int AS_TEXT = -2;

    /** Entries bear a fixed time, so that the same rows always give the same bytes. */
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private final ZipOutputStream zip;
    private final Format format;
    private final List<Column> columns;
    private final List<String> ownFormats = new ArrayList<>();

    /** For each column, the style of its pattern; or USUAL, or AS_TEXT. */
    private final int[] styles;

    private final List<Printing> printings;
    private final List<String> letters;
    private final int sheetRows;
    private final StringBuilder xml = new StringBuilder();
    private int sheets;
    private int rows;

    public XlsxWriter(OutputStream out, Format format, List<Column> columns) throws IOException {
        this(out, format, columns, SHEET_ROWS);
    }

    XlsxWriter(OutputStream out, Format format, List<Column> columns, int sheetRows) throws IOException {
        if (columns.size() > SHEET_COLUMNS) {
            throw new RefusedException("A sheet holds " + SHEET_COLUMNS + " columns, not " + columns.size() + ".");
        }
        this.zip = new ZipOutputStream(new BufferedOutputStream(out, BUFFER));
        this.format = format;
        this.columns = columns;
        this.printings = Printing.ofEach(format, columns);
        this.styles = new int[columns.size()];
        for (int column = 0; column < styles.length; column++) {
            styles[column] = style(columns.get(column), printings.get(column));
        }
        this.letters = IntStream.range(0, columns.size())
                .mapToObj(CellReference::convertNumToColString)
                .toList();
        this.sheetRows = sheetRows;
        zip.setLevel(Deflater.BEST_SPEED);
        beginSheet();
    }

    private int style(Column column, Printing printing) {
        String code = CellFormats.of(column);
        if (code == null) {
            return printing.isPlain() || Layouts.type(column).isNumber() ? USUAL : AS_TEXT;
        }
        if (!ownFormats.contains(code)) {
            ownFormats.add(code);
        }
        return Skeleton.ownStyle(ownFormats.indexOf(code));
    }

    /** Whether a spreadsheet allows the name. */
    public static boolean isSheetName(String name) {
        return !name.isBlank()
                && name.length() <= NAME_LENGTH
                && name.matches("(?!')[^\\\\/?*\\[\\]:\\p{Cntrl}]+(?<!')");
    }

    /** The sheets that continue a named one have its name and their number. */
    private String sheetName(int number) {
        String name = format.sheet();
        if (name == null || !isSheetName(name)) {
            return "Sheet" + number;
        }
        return number == 1 ? name : StringUtils.left(name, NAME_LENGTH - 4) + " " + number;
    }

    /** Why a cell cannot hold a value, or null if it can. */
    public static @Nullable String misfit(Vector vector, int row) {
        boolean mayBeLong = !vector.isNull(row) && (!vector.isPacked(row) || vector.type() == ColumnType.DECIMAL);
        return mayBeLong ? misfit(Values.text(requireNonNull(vector.get(row)))) : null;
    }

    static @Nullable String misfit(String text) {
        return text.length() <= CELL_LENGTH
                ? null
                : "A spreadsheet's cell holds " + CELL_LENGTH + " characters, and this value has " + text.length()
                        + ".";
    }

    @Override
    public void write(Block block) throws IOException {
        for (int row = 0; row < block.size(); row++) {
            if (rows == sheetRows) {
                endSheet();
                beginSheet();
            }
            writeRow(block.row(row), block, row);
        }
    }

    private void beginSheet() throws IOException {
        beginPart("xl/worksheets/sheet" + ++sheets + ".xml");
        xml.append(Skeleton.sheetStart(columns.size()));
        rows = 0;
        if (!Boolean.FALSE.equals(format.header())) {
            writeRow(columns.stream().map(Column::heading).toList(), null, 0);
        }
    }

    private void endSheet() {
        xml.append("</sheetData></worksheet>");
    }

    private void writeRow(List<? extends @Nullable Object> values, @Nullable Block block, int row) throws IOException {
        xml.append("<row r=\"").append(++rows).append("\">");
        for (int column = 0; column < values.size(); column++) {
            Object value = values.get(column);
            if (value != null) {
                xml.append("<c r=\"").append(letters.get(column)).append(rows);
                if (block == null || styles[column] == AS_TEXT || !writeCell(value, styles[column])) {
                    writeText(
                            block == null
                                    ? value.toString()
                                    : printings.get(column).text(block.vector(column), row),
                            column);
                }
                xml.append("</c>");
            }
        }
        xml.append("</row>");
        if (xml.length() > BUFFER) {
            flush();
        }
    }

    /** Says false, and writes nothing, if only text can hold the value. */
    private boolean writeCell(Object value, int style) {
        switch (value) {
            case Boolean flag ->
                xml.append("\" t=\"b\"><v>").append(flag ? 1 : 0).append("</v>");
            case Long number
            when isExact(BigDecimal.valueOf(number)) -> writeNumber(style, Skeleton.decimalStyle(0), number);
            case BigDecimal number
            when isExact(number) -> writeNumber(style, Skeleton.decimalStyle(number.scale()), number);
            case Double number
            when Double.isFinite(number) && isExact(BigDecimal.valueOf(number).stripTrailingZeros()) ->
                writeNumber(style, 0, number);
            case LocalDate date
            when isShown(date) -> writeNumber(style, Skeleton.DATE_STYLE, date.toEpochDay() - ExcelDates.DAY_ZERO);
            case LocalTime time when isShown(time) -> writeNumber(style, Skeleton.TIME_STYLE, fraction(time));
            case LocalDateTime time
            when isShown(time.toLocalDate()) && isShown(time.toLocalTime()) ->
                writeNumber(
                        style,
                        Skeleton.DATE_TIME_STYLE,
                        time.toLocalDate().toEpochDay() - ExcelDates.DAY_ZERO + fraction(time.toLocalTime()));
            default -> {
                return false;
            }
        }
        return true;
    }

    private static boolean isExact(BigDecimal number) {
        return number.precision() <= StoredNumbers.EXACT_DIGITS && Math.abs(number.scale()) < 290;
    }

    private static boolean isShown(LocalDate date) {
        long serial = date.toEpochDay() - ExcelDates.DAY_ZERO;
        return serial > ExcelDates.FALSE_LEAP_DAY && serial <= DateUtil.MAX_EXCEL_DATE_SERIAL;
    }

    private static boolean isShown(LocalTime time) {
        return time.toNanoOfDay() % 1_000_000 == 0;
    }

    private static double fraction(LocalTime time) {
        return time.toNanoOfDay() / 1e6 / DateUtil.DAY_MILLISECONDS;
    }

    private void writeNumber(int own, int usual, Number number) {
        xml.append("\" s=\"")
                .append(own == USUAL ? usual : own)
                .append("\"><v>")
                .append(number)
                .append("</v>");
    }

    private void writeText(String text, int column) {
        if (misfit(text) != null) {
            throw new RefusedException("Column " + columns.get(column).name() + ": " + misfit(text));
        }
        xml.append("\" s=\"" + Skeleton.TEXT_STYLE + "\" t=\"inlineStr\"><is><t xml:space=\"preserve\">");
        Escapes.encode(text, xml);
        xml.append("</t></is>");
    }

    private void beginPart(String name) throws IOException {
        flush();
        var entry = new ZipEntry(name);
        entry.setTimeLocal(ENTRY_TIME);
        zip.putNextEntry(entry);
        xml.append("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n");
    }

    private void flush() throws IOException {
        zip.write(xml.toString().getBytes(StandardCharsets.UTF_8));
        xml.setLength(0);
    }

    @Override
    public void close() throws IOException {
        try (zip) {
            endSheet();
            for (Skeleton.Part part : Skeleton.around(
                    IntStream.rangeClosed(1, sheets).mapToObj(this::sheetName).toList(), ownFormats)) {
                beginPart(part.name());
                xml.append(part.xml());
            }
            flush();
        }
    }
}
