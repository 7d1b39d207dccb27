package io.filebus.bus;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bad row. A row with several faults is one reject, for its first.
 *
 * @param file the file's name, and after a {@code !} the entry's if it is an archive
 * @param line where the record starts, from 1
 * @param column the column at fault, or null if it is the record as a whole
 * @param raw the text of that column, or of the record if no column is at fault
 * @param row the text of each non-empty cell of the row by column name, in order, for a person to correct
 * @param record its place among the records of its portion, or in a load among those of its file, from 0
 * @param typed whether an operator or an output rejected it, so that the cells are in the plain spelling
 */
public record Reject(
        String file,
        long line,
        @Nullable String column,
        String raw,
        String reason,
        Map<String, String> row,
        long record,
        boolean typed) {
    /** The record of a reject whose place is not known. */
    public static final long UNKNOWN = -1;

    public Reject(String file, long line, @Nullable String column, String raw, String reason, Map<String, String> row) {
        this(file, line, column, raw, reason, row, UNKNOWN, false);
    }

    public Reject at(long place) {
        return new Reject(file, line, column, raw, reason, row, place, typed);
    }
}
