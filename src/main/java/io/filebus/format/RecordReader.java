package io.filebus.format;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/**
 * Cuts one source into records of raw cells, as a complete format says, and detects nothing. A fault in the bytes is a
 * {@link io.filebus.bus.RefusedException} that gives the line.
 *
 * <p>CSV and workbooks give every record by position, title, header and empty ones too. Fixed width gives every line cut by
 * the columns asked for. XML, JSON, text and binary give data rows only, with a cell for each column asked for.
 */
public interface RecordReader extends Closeable {
    /** Replaces the content of {@code cells} with the next record; false after the last. */
    boolean next(Cells cells) throws IOException;

    /** Sentences on what the source held that no cell shows. Complete after the last record. */
    default List<String> notes() {
        return List.of();
    }

    /** The nodes or parts of records that have values and that no column reads. Complete after the last record. */
    default List<String> leftOut() {
        return List.of();
    }
}
