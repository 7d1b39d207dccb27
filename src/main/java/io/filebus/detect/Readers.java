package io.filebus.detect;

import io.filebus.bus.RefusedException;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.csv.CsvRecords;
import io.filebus.format.fixed.FixedRecords;
import io.filebus.format.html.HtmlPage;
import io.filebus.format.json.JsonCursor;
import io.filebus.format.tree.TreeReader;
import io.filebus.format.whole.WholeReader;
import io.filebus.format.workbook.Workbook;
import io.filebus.format.xlsx.XlsxReader;
import io.filebus.format.xlsx.XlsxWorkbook;
import io.filebus.format.xlsx.XmlSpreadsheet;
import io.filebus.format.xml.XmlCursor;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import io.filebus.memory.Memory;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** The reader of each type of file. */
public final class Readers {
    /** What a character of a record can come to, in a parser, its cells and a block that is being written. */
    private static final long MOST_BYTES_OF_CHARACTER = 16;

    private Readers() {}

    /** The format must have its type. CSV and workbooks give every cell, whatever the columns are. */
    public static RecordReader open(Source source, Format format, List<Column> columns) throws IOException {
        String table = format.table();
        if (table == null) {
            return ofAll(source, format, columns);
        }
        if (!format.has(Trait.GRID) || format.has(Trait.WIDTHS)) {
            throw new RefusedException("The file's type is "
                    + Objects.requireNonNull(format.type()).word()
                    + ", but format.table only chooses among the tables of a CSV file or a sheet.");
        }
        RecordReader marked = format.has(Trait.MARKED_TABLES) ? PageChoice.open(source, format, table) : null;
        if (marked != null) {
            return marked;
        }
        Tables.Span span;
        try (RecordReader all = ofAll(source, format, columns)) {
            span = Tables.find(all, table);
        }
        return new OneTable(ofAll(source, format, columns), span);
    }

    private static RecordReader ofAll(Source source, Format format, List<Column> columns) throws IOException {
        FormatType type = Objects.requireNonNull(format.type());
        Memory.neverMoreThan(MOST_BYTES_OF_CHARACTER * format.limitsInForce().maxRecordSize());
        return switch (type) {
            case CSV -> CsvRecords.open(source, format);
            case FIXED -> FixedRecords.open(source, format, columns);
            case XLSX -> XlsxReader.open(source, format);
            case HTML -> HtmlPage.open(source, format);
            case SPREADSHEETML -> XmlSpreadsheet.open(source, format);
            case JSON, JSONL -> tree(source, new TreeReader(JsonCursor.open(source, format), format, columns));
            case XML -> tree(source, new TreeReader(XmlCursor.open(source, format), format, columns));
            case TEXT, BINARY -> new WholeReader(source, format, columns);
        };
    }

    /** The format must have a type with sheets, and an encoding if that is text. */
    static Workbook workbook(Source source, Format format) throws IOException {
        return switch (Objects.requireNonNull(format.type())) {
            case HTML -> new HtmlPage(source, format);
            case SPREADSHEETML -> new XmlSpreadsheet(source, format);
            case XLSX -> XlsxWorkbook.open(source, format.limitsInForce());
            case CSV, FIXED, JSON, JSONL, XML, TEXT, BINARY -> throw new IllegalArgumentException("No sheets");
        };
    }

    private static RecordReader tree(Source source, TreeReader reader) {
        return source instanceof Source.Start ? reader.onlyTheStart() : reader;
    }
}
