package io.filebus.format.xlsx;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ExcelDates;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Values;
import io.filebus.format.BlockWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.poi.ss.usermodel.DateUtil;
import org.apache.poi.ss.util.CellReference;
import org.jspecify.annotations.Nullable;

/**
 * Streams a workbook with a header row. A full sheet is continued on the next. Text is never a formula, and a value
 * that a spreadsheet would round or cannot show is written as text.
 */
public final class XlsxWriter implements BlockWriter {
    static final int CELL_LENGTH = 32_767;

    private static final int SHEET_ROWS = 1 << 20;
    private static final int SHEET_COLUMNS = 1 << 14;
    private static final int BUFFER = 1 << 16;

    /** Entries bear a fixed time, so that the same rows always give the same bytes. */
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private final ZipOutputStream zip;
    private final List<BusColumn> columns;
    private final List<String> letters;
    private final int sheetRows;
    private final StringBuilder xml = new StringBuilder();
    private int sheets;
    private int rows;

    public XlsxWriter(OutputStream out, List<BusColumn> columns) throws IOException {
        this(out, columns, SHEET_ROWS);
    }

    XlsxWriter(OutputStream out, List<BusColumn> columns, int sheetRows) throws IOException {
        if (columns.size() > SHEET_COLUMNS) {
            throw new RefusedException("A sheet holds " + SHEET_COLUMNS + " columns, not " + columns.size() + ".");
        }
        this.zip = new ZipOutputStream(new BufferedOutputStream(out, BUFFER));
        this.columns = columns;
        this.letters = IntStream.range(0, columns.size())
                .mapToObj(CellReference::convertNumToColString)
                .toList();
        this.sheetRows = sheetRows;
        zip.setLevel(Deflater.BEST_SPEED);
        beginSheet();
    }

    /** Why a cell cannot hold a value's text, or null if it can. */
    public static @Nullable String misfit(String text) {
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
            writeRow(block.row(row));
        }
    }

    private void beginSheet() throws IOException {
        beginPart("xl/worksheets/sheet" + ++sheets + ".xml");
        xml.append(Skeleton.sheetStart(columns.size()));
        rows = 0;
        writeRow(columns.stream().map(BusColumn::name).toList());
    }

    private void endSheet() {
        xml.append("</sheetData></worksheet>");
    }

    private void writeRow(List<? extends @Nullable Object> values) throws IOException {
        xml.append("<row r=\"").append(++rows).append("\">");
        for (int column = 0; column < values.size(); column++) {
            Object value = values.get(column);
            if (value != null) {
                xml.append("<c r=\"").append(letters.get(column)).append(rows);
                writeCell(value, column);
                xml.append("</c>");
            }
        }
        xml.append("</row>");
        if (xml.length() > BUFFER) {
            flush();
        }
    }

    private void writeCell(Object value, int column) {
        switch (value) {
            case Boolean flag ->
                xml.append("\" t=\"b\"><v>").append(flag ? 1 : 0).append("</v>");
            case Long number when isExact(BigDecimal.valueOf(number)) -> writeNumber(Skeleton.decimalStyle(0), number);
            case BigDecimal number when isExact(number) -> writeNumber(Skeleton.decimalStyle(number.scale()), number);
            case Double number
            when Double.isFinite(number) && isExact(BigDecimal.valueOf(number).stripTrailingZeros()) ->
                writeNumber(0, number);
            case LocalDate date
            when isShown(date) -> writeNumber(Skeleton.DATE_STYLE, date.toEpochDay() - ExcelDates.DAY_ZERO);
            case LocalTime time when isShown(time) -> writeNumber(Skeleton.TIME_STYLE, fraction(time));
            case LocalDateTime time
            when isShown(time.toLocalDate()) && isShown(time.toLocalTime()) ->
                writeNumber(
                        Skeleton.DATE_TIME_STYLE,
                        time.toLocalDate().toEpochDay() - ExcelDates.DAY_ZERO + fraction(time.toLocalTime()));
            default -> writeText(Values.text(value), column);
        }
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

    private void writeNumber(int style, Number number) {
        xml.append("\" s=\"").append(style).append("\"><v>").append(number).append("</v>");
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
            for (Skeleton.Part part : Skeleton.around(sheets)) {
                beginPart(part.name());
                xml.append(part.xml());
            }
            flush();
        }
    }
}
