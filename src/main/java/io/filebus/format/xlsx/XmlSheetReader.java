package io.filebus.format.xlsx;

import io.filebus.bus.ExcelDates;
import io.filebus.format.Cells;
import io.filebus.format.Cells.Kind;
import io.filebus.format.Limit;
import io.filebus.format.workbook.SheetReader;
import io.filebus.format.xlsx.Styles.Shown;
import io.filebus.format.xml.XmlEvents;
import io.filebus.layout.Limits;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.poi.ss.usermodel.DateUtil;

/** The rows of a worksheet in an XML Spreadsheet 2003. */
final class XmlSheetReader extends SheetReader {
    /** A time of day or an elapsed time is written as a moment after this one. */
    private static final LocalDateTime NO_TIME = LocalDateTime.of(1899, 12, 31, 0, 0);

    private final XmlEvents xml;
    private final XmlStyles styles;
    private final List<CellStyle> byColumn = new ArrayList<>();
    private boolean inTable;
    private int rowsSpanned;

    /** Takes over the document, which is at the start of the worksheet. */
    XmlSheetReader(XmlEvents xml, XmlStyles styles, Limits limits) throws IOException {
        super(limits);
        this.xml = xml;
        this.styles = styles;
        while (!inTable && xml.nextElement()) {
            inTable = xml.name().equals("Table");
            if (!inTable) {
                xml.skip();
            }
        }
    }

    @Override
    protected boolean readRow(Cells cells) throws IOException {
        while (inTable && (inTable = xml.nextElement())) {
            if (xml.name().equals("Row")) {
                readCells(cells);
                return true;
            }
            if (xml.name().equals("Column")) {
                readColumn();
            }
            xml.skip();
        }
        return false;
    }

    private void readColumn() {
        int first = number("Index", byColumn.size() + 1) - 1;
        long end = Math.min(first + 1L + number("Span", 0), limits.maxColumns());
        CellStyle style = styles.style(xml.attribute("StyleID"), CellStyle.PLAIN);
        while (byColumn.size() < end) {
            byColumn.add(byColumn.size() < first ? CellStyle.PLAIN : style);
        }
    }

    private void readCells(Cells cells) throws IOException {
        begin(cells, number("Index", row() + rowsSpanned + 1));
        rowsSpanned = number("Span", 0);
        String rowStyle = xml.attribute("StyleID");
        for (int next = 0; xml.nextElement(); ) {
            if (!xml.name().equals("Cell")) {
                xml.skip();
                continue;
            }
            int column = number("Index", next + 1) - 1;
            if (column < cells.size()) {
                throw damaged("the cells of row " + row() + " are out of order");
            }
            next = column + 1 + number("MergeAcross", 0);
            CellStyle inherited =
                    styles.style(rowStyle, column < byColumn.size() ? byColumn.get(column) : CellStyle.PLAIN);
            readCell(cells, column, styles.style(xml.attribute("StyleID"), inherited));
        }
    }

    private void readCell(Cells cells, int column, CellStyle style) throws IOException {
        boolean formula = xml.attribute("Formula") != null;
        String type = null;
        xml.cutText(0);
        while (xml.nextElement()) {
            if (xml.name().equals("Data")) {
                type = Objects.requireNonNullElse(xml.attribute("Type"), "String");
                // Rich text has elements for its fonts.
                for (int open = 1; open > 0; ) {
                    open += xml.nextElementAfterText() ? 1 : -1;
                }
            } else {
                xml.skip();
            }
        }
        if (type != null && xml.length() > 0) {
            add(reach(cells, column), type, style);
            Limit.RECORD_SIZE.check(cells.length(), limits, row());
        } else if (formula && !"String".equals(type)) {
            markUncalculated(cells, column);
        }
    }

    private void add(Cells cells, String type, CellStyle style) {
        char[] text = xml.text();
        int length = xml.length();
        switch (type) {
            case "Number" -> StoredNumbers.add(cells, text, length, style, styles.dates());
            case "DateTime" -> addMoment(cells, new String(text, 0, length).strip(), style.shown());
            case "Boolean" -> cells.addValue(new String(text, 0, length).strip().matches("(?i)1|true"));
            case "Error" -> cells.add(Kind.ERROR, text, 0, length);
            default -> cells.add(Kind.TEXT, text, 0, length);
        }
    }

    private void addMoment(Cells cells, String text, Shown shown) {
        if (text.startsWith("1899-12-31T") || shown == Shown.ELAPSED) {
            try {
                double days =
                        Duration.between(NO_TIME, LocalDateTime.parse(text)).toMillis()
                                / (double) DateUtil.DAY_MILLISECONDS;
                Object time = styles.dates()
                        .moment(
                                days < ExcelDates.FALSE_LEAP_DAY ? days : days + 1,
                                shown == Shown.ELAPSED ? shown : Shown.TIME);
                cells.addValue(Objects.requireNonNullElse(time, text));
            } catch (DateTimeParseException e) {
                cells.add(Kind.TEXT, text);
            }
        } else {
            StoredNumbers.addIsoDate(cells, text, shown == Shown.NUMBER ? Shown.DATE : shown);
        }
    }

    private int number(String attribute, int otherwise) {
        String text = xml.attribute(attribute);
        int number = text == null ? otherwise : StoredNumbers.whole(text.toCharArray(), 0, text.length());
        if (number < 0) {
            throw damaged("its " + attribute + " on line " + xml.line() + " is no valid number");
        }
        return number;
    }

    @Override
    public void close() throws IOException {
        xml.close();
    }
}
