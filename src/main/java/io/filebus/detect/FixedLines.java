package io.filebus.detect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Survey.Reach;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Format.WidthUnit;
import io.filebus.layout.Layout;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The lines of a fixed-width file that decide its columns: the first, and any later one that fills a new position. */
final class FixedLines {
    private static final int FIRST_LINES = 1000;
    private static final int MOST_CHARACTERS = 4 << 20;

    private final Map<Long, String> lines;
    private final Format format;
    private final FixedColumns found;

    private FixedLines(Map<Long, String> lines, Format format) {
        this.lines = lines;
        this.format = format;
        this.found = FixedColumns.of(lines.values().stream().map(this::inUnits).toList());
    }

    static FixedLines of(Source source, Format format, Reach reach, Notes notes) throws IOException {
        if (Boolean.FALSE.equals(format.lineFeeds()) && format.lineWidth() == null) {
            throw new RefusedException(
                    "A file without line feeds needs format.lineWidth, or columns with their widths.");
        }
        Map<Long, String> lines = telling(source, format, reach);
        var chosen = new FixedLines(lines, format);
        if (format.widthUnit() == null && format.charset().equals(UTF_8)) {
            var inBytes = new FixedLines(lines, format.withWidthUnit(WidthUnit.BYTES));
            if (inBytes.found.edges() < chosen.found.edges()) {
                notes.add("The widths count bytes: lines with accents line up only so.");
                chosen = inBytes;
            }
        }
        notes.add("There " + (chosen.found.count() == 1 ? "is " : "are ") + Notes.count(chosen.found.count(), "column")
                + " between the positions that are blank on every line. Fields that touch cannot be told apart:"
                + " give those their start and width.");
        return chosen;
    }

    /** Whether no position is blank on every line, so that only a person can say where the fields are. */
    boolean areOneField() {
        return found.count() == 1;
    }

    Format format() {
        return format;
    }

    List<Column> columns() {
        return found.columns();
    }

    /** A title or a remark as one cell, however the columns cut it. */
    Row view(Row row) {
        String line = lines.get(row.line());
        return line != null && found.isOutside(inUnits(line))
                ? new Row(row.position(), row.line(), List.of(line))
                : row;
    }

    /** Keeps the alignment only of numbers, where it shows a line that is cut off. */
    Layout aligned(Layout typed) {
        List<Column> columns = requireNonNull(typed.columns()).stream()
                .map(column -> requireNonNull(column.type()).isNumber() ? column : column.withAlign(null))
                .toList();
        return new Layout(typed.format(), columns);
    }

    /** In bytes, a no-break space is as many blanks as it is long. Its last byte alone is part of many a letter, and no blank. */
    private String inUnits(String line) {
        if (format.widthUnit() != WidthUnit.BYTES) {
            return line;
        }
        String blanks = " ".repeat("\u00a0".getBytes(format.charset()).length);
        byte[] bytes =
                FixedColumns.NO_BREAK_PADDING.matcher(line).replaceAll(blanks).getBytes(format.charset());
        return new String(bytes, ISO_8859_1).replace('\u00a0', 'x');
    }

    private static Map<Long, String> telling(Source source, Format format, Reach reach) throws IOException {
        Map<Long, String> lines = new LinkedHashMap<>();
        var used = new BitSet();
        var cells = new Cells();
        long room = MOST_CHARACTERS;
        try (RecordReader reader = Readers.open(source, format, List.of())) {
            while (room > 0 && (lines.size() < FIRST_LINES || reach != Reach.SAMPLE) && reader.next(cells)) {
                boolean tells = lines.size() < FIRST_LINES;
                // The first lines may be titles, which fill the gaps and would hide a later line that does.
                for (int at = 0; cells.size() > 0 && at < cells.end(0) && lines.size() > FIRST_LINES / 2; at++) {
                    if (cells.chars()[at] != ' ' && !used.get(at)) {
                        used.set(at);
                        tells = true;
                    }
                }
                if (tells) {
                    lines.put(cells.line(), cells.text(0));
                    room -= cells.text(0).length();
                }
            }
        }
        return lines;
    }
}
