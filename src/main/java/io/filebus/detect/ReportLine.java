package io.filebus.detect;

import io.filebus.format.Cells;
import io.filebus.format.Sentences;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A record that may be something other than a row.
 *
 * @param text its words with one space between them, whatever cells they are in
 * @param inPlace whether its cells are under their headings
 * @param padded whether it has space between its cells, as a fixed-width row has and a remark does not
 * @param apart whether a blank record is before it
 */
record ReportLine(Cells cells, Row row, String text, boolean inPlace, boolean padded, boolean apart) {
    private static final Pattern SPACE = Pattern.compile("[\\s\u00a0\ufeff]+");
    private static final Pattern GAP = Pattern.compile("\\s{2,}|(?<=\\D) (?=[-(]?\\d[\\d.,]*[-)]?$)");

    /** A fixed-width line is also given {@code whole}. If it does not fit the columns, it is cut at its own gaps. */
    static ReportLine of(long position, Cells record, @Nullable String whole, boolean inPlace, boolean apart) {
        Cells cells = record.copy();
        if (whole != null && !inPlace) {
            cells.begin(record.line());
            GAP.splitAsStream(whole.strip()).forEach(text -> cells.add(Cells.Kind.TEXT, text));
        }
        String text = whole == null ? String.join(" ", cells.texts()) : whole;
        return new ReportLine(
                cells,
                new Row(position, cells),
                SPACE.matcher(text).replaceAll(" ").strip(),
                inPlace,
                whole == null || whole.strip().contains("  "),
                apart);
    }

    String wording() {
        return Remarks.wording(text);
    }

    /** The line as a note names it. */
    String shown() {
        return "Line " + cells.line() + " (" + Sentences.quote(text) + ")";
    }
}
