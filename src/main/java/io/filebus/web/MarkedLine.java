package io.filebus.web;

import io.filebus.service.RejectView;
import org.jspecify.annotations.Nullable;

/**
 * A bad row's text, cut before and after the place at fault.
 *
 * @param verbatim whether it is the line of the file, and not the row's cells put side by side
 */
public record MarkedLine(String before, String place, String after, boolean verbatim) {
    private static final String GAP = " │ ";

    /** {@code line} is the reject's line in its file, or null if that cannot be had. */
    static MarkedLine of(RejectView reject, @Nullable String line) {
        if (reject.column() == null) {
            return new MarkedLine("", line == null || reject.raw().contains("\n") ? reject.raw() : line, "", true);
        }
        if (line != null && reject.raw().isEmpty()) {
            return new MarkedLine(line, "", "", true);
        }
        int at = line == null ? -1 : find(reject, line);
        return line == null || at < 0
                ? ofCells(reject)
                : new MarkedLine(
                        line.substring(0, at),
                        reject.raw(),
                        line.substring(at + reject.raw().length()),
                        true);
    }

    /** The same text may stand in several cells, so those before it are passed over first. */
    private static int find(RejectView reject, String line) {
        int first = line.indexOf(reject.raw());
        if (first == line.lastIndexOf(reject.raw())) {
            return first;
        }
        int passed = 0;
        int found = -1;
        for (var cell : reject.row().entrySet()) {
            int at = line.indexOf(cell.getValue(), passed);
            if (at < 0) {
                return -1;
            }
            if (cell.getKey().equals(reject.column())) {
                found = line.indexOf(reject.raw(), at);
            }
            passed = at + cell.getValue().length();
        }
        return found;
    }

    private static MarkedLine ofCells(RejectView reject) {
        var before = new StringBuilder();
        var after = new StringBuilder();
        boolean passed = false;
        for (var cell : reject.row().entrySet()) {
            if (cell.getKey().equals(reject.column())) {
                passed = true;
            } else if (passed) {
                after.append(GAP).append(cell.getValue());
            } else {
                before.append(cell.getValue()).append(GAP);
            }
        }
        return new MarkedLine(before.toString(), reject.raw(), after.toString(), false);
    }
}
