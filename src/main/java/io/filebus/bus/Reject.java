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
 */
public record Reject(
        String file, long line, @Nullable String column, String raw, String reason, Map<String, String> row) {}
