package io.filebus.bus;

import java.util.LinkedHashMap;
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

    /** The characters that it keeps of its row, and of its raw text. Thousands of rejects may be in memory at once. */
    private static final int MOST_CHARACTERS = 256 << 10;

    private static final int LEAST_OF_CELL = 64;
    private static final int ENTRY_BYTES = 100;
    private static final int OWN_BYTES = 1000;
    private static final String CUT = "… (cut short here)";

    /** The texts of a very long row are cut short. */
    public Reject {
        raw = cut(raw, MOST_CHARACTERS);
        reason = cut(reason, MOST_CHARACTERS);
        if (characters(row) > MOST_CHARACTERS) {
            int most = Math.max(LEAST_OF_CELL, MOST_CHARACTERS / row.size());
            row = new LinkedHashMap<>(row);
            row.replaceAll((name, text) -> cut(text, most));
        }
    }

    public Reject(String file, long line, @Nullable String column, String raw, String reason, Map<String, String> row) {
        this(file, line, column, raw, reason, row, UNKNOWN, false);
    }

    public Reject at(long place) {
        return new Reject(file, line, column, raw, reason, row, place, typed);
    }

    /** Whether the row has all of its cells in full, so that it can be loaded without its file. */
    public boolean isWhole() {
        return row.values().stream().noneMatch(text -> text.endsWith(CUT));
    }

    /** Roughly the memory that it holds. */
    public long bytes() {
        return OWN_BYTES + (long) ENTRY_BYTES * row.size() + 2 * (raw.length() + characters(row));
    }

    private static long characters(Map<String, String> row) {
        return row.values().stream().mapToLong(String::length).sum();
    }

    private static String cut(String text, int most) {
        return text.length() <= most ? text : LongText.start(text, most - CUT.length()) + CUT;
    }
}
