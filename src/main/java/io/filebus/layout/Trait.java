package io.filebus.layout;

/** What the files of a {@link FormatType} have. */
public enum Trait {
    /** Characters in a charset. */
    ENCODING,
    /** A table of records, which may have titles, a header and a footer. */
    GRID,
    /** Records that can be read a line at a time. */
    LINES,
    /** Fields that are separated by a delimiter, so that a record with too few or too many shows. */
    DELIMITERS,
    /** Fields at fixed positions, so that a reader needs the columns to cut a record. */
    WIDTHS,
    /** Worksheets, whose rows end at their last value. A layout for one such type reads the others. */
    SHEETS,
    /** Markup that says where each table starts. */
    MARKED_TABLES,
    /** Nodes, which a row path flattens. */
    NODES,
    /** Nodes that have attributes, and make a list only by occurring again. */
    ELEMENTS,
    /** Numbers that are stored as such, whatever the layout's decimal mark is. */
    OWN_NUMBERS,
    /** No records: the file is one row. */
    ONE_VALUE,
    /** A writer, so that an output file can have the type. */
    WRITABLE
}
