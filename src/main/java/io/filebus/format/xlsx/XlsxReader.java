package io.filebus.format.xlsx;

import io.filebus.format.Cells;
import io.filebus.format.Cells.Kind;
import io.filebus.format.Limit;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.xlsx.Workbook.Sheet;
import io.filebus.format.xml.XmlEvents;
import io.filebus.layout.Format;
import io.filebus.layout.Limits;
import java.io.IOException;
import java.util.List;
import org.apache.poi.ss.util.CellReference;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one worksheet from A1, each up to its last value, with the row's number as its line. Formulas give the
 * result that was saved with them. An empty row has no cells; those after the last value or formula are not given.
 */
public final class XlsxReader implements RecordReader {
    /** Well above any spreadsheet's own limit, and few enough to count through at once. */
    private static final int LAST_ROW = 1 << 24;

    /** Null if the workbook stays open for its other sheets. */
    private final @Nullable Workbook owned;

    private final Limits limits;
    private final Styles styles;
    private final SharedStrings strings;
    private final XmlEvents xml;
    private boolean inRows;

    /** The numbers of the last row given and of the last row found. */
    private int given;

    private int found;

    /** The row found, where empty rows must be given before it. */
    private final Cells afterGap = new Cells();

    private final CellTag tag = new CellTag();
    private long uncalculated;
    private String firstUncalculated = "";

    private XlsxReader(Workbook workbook, Sheet sheet, Limits limits, @Nullable Workbook owned) throws IOException {
        this.owned = owned;
        this.limits = limits;
        this.styles = workbook.styles();
        this.strings = workbook.strings();
        this.xml = workbook.cellsOf(sheet);
        xml.nextElement();
        while (!inRows && xml.nextElement()) {
            inRows = xml.name().equals("sheetData");
            if (!inRows) {
                xml.skip();
            }
        }
    }

    public static RecordReader open(Source source, Format format) throws IOException {
        Limits limits = format.limitsInForce();
        Workbook workbook = Workbook.open(source, limits);
        try {
            Sheet sheet = workbook.sheet(source instanceof Source.Worksheet one ? one.sheet() : format.sheet());
            return new XlsxReader(workbook, sheet, limits, workbook);
        } catch (IOException | RuntimeException e) {
            workbook.close();
            throw e;
        }
    }

    /** For a look at one of several sheets. Closing the reader leaves the workbook open. */
    public static RecordReader open(Workbook workbook, Sheet sheet, Limits limits) throws IOException {
        return new XlsxReader(workbook, sheet, limits, null);
    }

    @Override
    public boolean next(Cells cells) throws IOException {
        if (given < found) {
            if (++given < found) {
                cells.begin(given);
            } else {
                cells.set(afterGap);
            }
            return true;
        }
        if (!findRow(cells)) {
            given = found;
            return false;
        }
        if (++given < found) {
            afterGap.set(cells);
            cells.begin(given);
        }
        return true;
    }

    /** Reads on to the next row that has a value. */
    private boolean findRow(Cells cells) throws IOException {
        while (inRows) {
            inRows = xml.nextElement();
            if (!inRows) {
                xml.finish();
                if (owned != null) {
                    strings.finish();
                }
            } else if (!xml.name().equals("row")) {
                xml.skip();
            } else if (readRow(cells)) {
                return true;
            }
        }
        return false;
    }

    private boolean readRow(Cells cells) throws IOException {
        String stated = xml.attribute("r");
        int number = stated == null ? found + 1 : StoredNumbers.whole(stated.toCharArray(), 0, stated.length());
        if (number <= found || number > LAST_ROW) {
            throw Workbook.damaged("after row " + found + " comes row " + stated);
        }
        found = number;
        cells.begin(number);
        tag.column = -1;
        while (xml.nextElement()) {
            if (xml.name().equals("c")) {
                readCell(cells);
            } else {
                xml.skip();
            }
        }
        return cells.size() > 0 || cells.uncalculated() > 0;
    }

    private void readCell(Cells cells) throws IOException {
        int before = tag.column;
        tag.read(xml.element());
        if (tag.column <= before) {
            throw Workbook.damaged("the cells of row " + found + " are out of order");
        }
        boolean formula = false;
        boolean inline = false;
        boolean saved = false;
        int length = 0;
        while (xml.nextElement()) {
            String name = xml.name();
            if (name.equals("v") && !inline) {
                saved = true;
                xml.cutText(0);
                xml.readText();
                length = xml.length();
            } else if (name.equals("is")) {
                inline = true;
                length = SharedStrings.readText(xml);
            } else {
                formula |= name.equals("f");
                xml.skip();
            }
        }
        if (length > 0) {
            if (inline) {
                reach(cells).add(Kind.TEXT, xml.text(), 0, length);
            } else {
                addValue(cells, xml.text(), length);
            }
            Limit.RECORD_SIZE.check(cells.length(), limits, found);
        } else if (formula && !(tag.stored == CellTag.Stored.TEXT && (saved || inline))) {
            Limit.COLUMNS.check(tag.column + 1, limits, found);
            cells.markUncalculated(tag.column);
            firstUncalculated = uncalculated++ == 0 ? place() : firstUncalculated;
        }
    }

    private void addValue(Cells cells, char[] text, int length) throws IOException {
        switch (tag.stored) {
            case SHARED -> addShared(cells, StoredNumbers.whole(text, 0, length));
            case NUMBER -> StoredNumbers.add(reach(cells), text, length, styles.shownBy(tag.style), styles);
            case BOOLEAN -> reach(cells).addValue(text[0] == '1' || text[0] == 't' || text[0] == 'T');
            case ERROR -> reach(cells).add(Kind.ERROR, text, 0, length);
            case DATE -> StoredNumbers.addIsoDate(reach(cells), new String(text, 0, length), styles.shownBy(tag.style));
            case TEXT -> reach(cells).add(Kind.TEXT, text, 0, Escapes.decode(text, length));
        }
    }

    private void addShared(Cells cells, int number) throws IOException {
        if (!strings.has(number)) {
            throw Workbook.damaged("cell " + place() + " refers to a text that the workbook does not have");
        }
        strings.find(number);
        if (strings.length() > 0) {
            reach(cells).add(Kind.TEXT, strings.chars(), strings.start(), strings.length());
        }
    }

    /** Fills the gap before the current column. */
    private Cells reach(Cells cells) {
        Limit.COLUMNS.check(tag.column + 1, limits, found);
        while (cells.size() < tag.column) {
            cells.addAbsent();
        }
        return cells;
    }

    private String place() {
        return CellReference.convertNumToColString(tag.column) + found;
    }

    @Override
    public List<String> notes() {
        return uncalculated == 0
                ? List.of()
                : List.of("Formulas that were saved without a result: " + uncalculated
                        + ", the first in " + firstUncalculated
                        + ". Open the workbook in a spreadsheet and save it to have them calculated.");
    }

    @Override
    public void close() throws IOException {
        try (owned) {
            xml.close();
        }
    }
}
