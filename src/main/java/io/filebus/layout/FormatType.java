package io.filebus.layout;

import io.filebus.bus.Word;

/** The kinds of file that Filebus reads and writes. */
public enum FormatType implements Word {
    CSV,
    FIXED,
    XLSX,
    JSON,
    JSONL,
    XML,
    TEXT,
    BINARY;

    /** Whether a file is a table of records, which may have titles, a header and a footer. */
    public boolean isGrid() {
        return this == CSV || this == FIXED || this == XLSX;
    }

    /** Whether a file is made of nodes, which a row path flattens. */
    public boolean isTree() {
        return this == XML || this == JSON || this == JSONL;
    }

    /** Whether a file can be read a line at a time. */
    public boolean hasLines() {
        return this == CSV || this == FIXED || this == JSONL || this == TEXT;
    }
}
