package io.filebus.layout;

import org.jspecify.annotations.Nullable;

/** The most that a reader takes. Past a limit the file is refused, with the limit's name. */
public record Limits(
        @Nullable Integer fieldSize,
        @Nullable Integer recordSize,
        @Nullable Integer columns,
        @Nullable Integer nesting,
        @Nullable Integer expansion,
        @Nullable Integer fileValueSize) {

    public static final Limits DEFAULT = new Limits(null, null, null, null, null, null);

    /** Characters in one cell. */
    public int maxFieldSize() {
        return fieldSize == null ? 8 << 20 : fieldSize;
    }

    /** Characters in one record. */
    public int maxRecordSize() {
        return recordSize == null ? 16 << 20 : recordSize;
    }

    public int maxColumns() {
        return columns == null ? 16_384 : columns;
    }

    /** Levels in an XML or JSON document. */
    public int maxNesting() {
        return nesting == null ? 500 : nesting;
    }

    /** Unpacked bytes for each packed byte of an archive or workbook. */
    public int maxExpansion() {
        return expansion == null ? 500 : expansion;
    }

    /** Bytes in a file that is read as one value. */
    public int maxFileValueSize() {
        return fileValueSize == null ? 32 << 20 : fileValueSize;
    }
}
