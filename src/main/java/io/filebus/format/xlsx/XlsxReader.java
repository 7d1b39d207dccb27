package io.filebus.format.xlsx;

import io.filebus.format.Cells;
import io.filebus.format.Cells.Kind;
import io.filebus.format.Limit;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.workbook.SheetReader;
import io.filebus.format.workbook.Workbook;
import io.filebus.format.workbook.Workbook.Sheet;
import io.filebus.format.xml.XmlEvents;
import io.filebus.layout.Format;
import io.filebus.layout.Limits;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a worksheet in an XLSX package. */
public final class XlsxReader extends SheetReader {
    /** Null if the workbook stays open for its other sheets. */
    private final @Nullable XlsxWorkbook owned;

    private final Styles styles;
    private final SharedStrings strings;
    private final XmlEvents xml;
    private boolean inRows;

    private final CellTag tag = new CellTag();

    XlsxReader(XlsxWorkbook workbook, Sheet sheet, Limits limits, @Nullable XlsxWorkbook owned) throws IOException {
        super(limits);
        this.owned = owned;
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
        XlsxWorkbook workbook = XlsxWorkbook.open(source, limits);
        try {
            Sheet sheet = workbook.sheet(Workbook.wanted(source, format));
            return new XlsxReader(workbook, sheet, limits, workbook);
        } catch (IOException | RuntimeException e) {
            workbook.close();
            throw e;
        }
    }

    @Override
    protected boolean readRow(Cells cells) throws IOException {
        while (inRows) {
            inRows = xml.nextElement();
            if (!inRows) {
                xml.finish();
                if (owned != null) {
                    strings.finish();
                }
            } else if (!xml.name().equals("row")) {
                xml.skip();
            } else {
                readCells(cells);
                return true;
            }
        }
        return false;
    }

    private void readCells(Cells cells) throws IOException {
        String stated = xml.attribute("r");
        begin(cells, stated == null ? row() + 1 : StoredNumbers.whole(stated.toCharArray(), 0, stated.length()));
        tag.column = -1;
        while (xml.nextElement()) {
            if (xml.name().equals("c")) {
                readCell(cells);
            } else {
                xml.skip();
            }
        }
    }

    private void readCell(Cells cells) throws IOException {
        int before = tag.column;
        tag.read(xml.element());
        if (tag.column <= before) {
            throw damaged("the cells of row " + row() + " are out of order");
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
            Limit.RECORD_SIZE.check(cells.length(), limits, row());
        } else if (formula && !(tag.stored == CellTag.Stored.TEXT && (saved || inline))) {
            markUncalculated(cells, tag.column);
        }
    }

    private void addValue(Cells cells, char[] text, int length) throws IOException {
        switch (tag.stored) {
            case SHARED -> addShared(cells, StoredNumbers.whole(text, 0, length));
            case NUMBER -> StoredNumbers.add(reach(cells), text, length, styles.style(tag.style), styles);
            case BOOLEAN -> reach(cells).addValue(text[0] == '1' || text[0] == 't' || text[0] == 'T');
            case ERROR -> reach(cells).add(Kind.ERROR, text, 0, length);
            case DATE ->
                StoredNumbers.addIsoDate(
                        reach(cells),
                        new String(text, 0, length),
                        styles.style(tag.style).shown());
            case TEXT -> reach(cells).add(Kind.TEXT, text, 0, Escapes.decode(text, length));
        }
    }

    private void addShared(Cells cells, int number) throws IOException {
        if (!strings.has(number)) {
            throw damaged("cell " + place(tag.column) + " refers to a text that the workbook does not have");
        }
        strings.find(number);
        if (strings.length() > 0) {
            reach(cells).add(Kind.TEXT, strings.chars(), strings.start(), strings.length());
        }
    }

    private Cells reach(Cells cells) {
        return reach(cells, tag.column);
    }

    @Override
    public void close() throws IOException {
        try (owned) {
            xml.close();
        }
    }
}
