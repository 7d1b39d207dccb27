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
}
