package io.filebus.format;

import java.util.List;

/** A reader of a file whose markup says where each table starts, as a web page's does. */
public interface MarkedTables extends RecordReader {
    /**
     * What the markup says of a record.
     *
     * @param table the same for all records of one table element
     * @param width its columns, empty ones too
     * @param heads whether its cells are marked as headings
     * @param titles the table's caption, and the headings between it and the table before
     */
    record Marks(int table, int width, boolean heads, List<String> titles) {}

    /** Those of the last record that is not blank. */
    Marks marks();
}
