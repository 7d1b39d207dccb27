package io.filebus.detect;

import io.filebus.bus.RefusedException;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.csv.CsvRecords;
import io.filebus.format.fixed.FixedRecords;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** The reader of each type of file. */
public final class Readers {
    private Readers() {}

    /** The format must have its type. CSV and XLSX give every cell, whatever the columns are. */
    public static RecordReader open(Source source, Format format, List<Column> columns) throws IOException {
        FormatType type = Objects.requireNonNull(format.type());
        return switch (type) {
            case CSV -> CsvRecords.open(source, format);
            case FIXED -> FixedRecords.open(source, format, columns);
            case XLSX, JSON, JSONL, XML, TEXT, BINARY ->
                throw new RefusedException("There is no reader for " + type.word() + " files.");
        };
    }
}
