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
    BINARY
}
