package io.filebus.layout;

import io.filebus.bus.Word;

/** What one row on the bus stands for. */
public enum Emission implements Word {
    /** A record, split into typed columns. */
    ROWS,
    /** A record as it is, in an envelope of file, path, line and content. */
    LINE,
    /** The whole file, with its metadata. */
    FILE
}
