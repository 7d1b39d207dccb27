package io.filebus.read;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Names;
import io.filebus.format.Cells;
import io.filebus.format.Sentences;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which cell of a record each column is, and how many cells a CSV record must have. */
final class Binding {
    private static final int ANY = -1;
    private static final int SHEET_COLUMNS = 16_384;

    private final List<Column> columns;
    private final List<String> header;
    private final int[] positions;
    private final Map<String, Integer> byName = new HashMap<>();
    private final int width;

    /** The size of most records, or {@link #ANY} in a sheet, whose rows end with their last value. */
    private final int usualSize;

    private long firstBeyond;

    private Binding(List<Column> columns, List<String> header, int[] positions, int width, int usualSize) {
        this.columns = columns;
        this.header = header;
        this.positions = positions;
        this.width = width;
        this.usualSize = usualSize;
        for (int i = 0; i < positions.length; i++) {
            byName.put(columns.get(i).name(), positions[i]);
        }
    }

    /** The first data records show whether a trailing separator or an unnamed last column is this file's way. */
    static Binding of(Layout layout, @Nullable Cells header, List<Cells> first) {
        Format format = Layouts.format(layout);
        List<Column> columns = Layouts.fileColumns(layout);
        if (!format.has(Trait.GRID) || format.has(Trait.WIDTHS)) {
            return inOrder(columns);
        }
        List<String> names = header == null ? List.of() : header.texts();
        int[] positions = header == null ? Names.positions(columns) : Names.positions(columns, names);
        if (format.has(Trait.SHEETS)
                && header != null
                && Arrays.stream(positions).anyMatch(at -> at < 0)) {
            // A sheet's header ends at its last value, and columns without a name may lie beyond it.
            List<String> padded = new ArrayList<>(names);
            padded.addAll(Collections.nCopies(SHEET_COLUMNS, ""));
            positions = Names.positions(columns, padded);
        }
        int usualSize = commonest(first, Cells::size);
        int width = Arrays.stream(positions).max().orElse(-1) + 1;
        if (header != null) {
            int unnamed = Math.min(header.size(), commonest(first, Cells::filled));
            width = Math.max(Math.max(header.filled(), width), unnamed);
        } else if (columns.stream().anyMatch(column -> column.source() != null)) {
            width = Math.max(width, usualSize);
        }
        return new Binding(columns, names, positions, width, format.has(Trait.DELIMITERS) ? usualSize : ANY);
    }

    /** For records with a cell for each column. */
    static Binding inOrder(List<Column> columns) {
        return new Binding(
                columns, List.of(), IntStream.range(0, columns.size()).toArray(), ANY, 0);
    }

    /** For records that are one cell. */
    static Binding ofWholeRecords(List<Column> columns) {
        return new Binding(columns, List.of(), new int[columns.size()], ANY, 0);
    }

    /** The cell of one of the layout's file columns. */
    int position(Column column) {
        return Objects.requireNonNull(byName.get(column.name()));
    }

    /** The header texts that the layout expects and the file lacks. */
    List<String> missing() {
        return IntStream.range(0, positions.length)
                .filter(i -> positions[i] < 0)
                .mapToObj(i -> columns.get(i).heading())
                .toList();
    }

    /** Says which columns are missing, and what the header has instead. */
    RefusedException refusal(String more) {
        List<String> missing = missing();
        return new RefusedException("The header lacks the column" + (missing.size() == 1 ? " " : "s ")
                + Sentences.list(missing) + ". It has " + Sentences.list(header) + "." + more
                + " If a column was renamed, set its source."
                + (usualSize == ANY ? " If the table is on another sheet, set format.sheet." : ""));
    }

    /** The headings, and the cells beyond them, that no column reads. */
    List<String> leftOut() {
        List<String> extra = unreadHeadings();
        if (firstBeyond > 0) {
            extra.add("cells to the right of the table");
        }
        return extra;
    }

    private List<String> unreadHeadings() {
        List<String> extra = new ArrayList<>(header);
        Arrays.stream(positions).filter(at -> at >= 0 && at < extra.size()).forEach(at -> extra.set(at, ""));
        extra.removeIf(String::isBlank);
        return extra;
    }

    List<String> notes() {
        List<String> extra = unreadHeadings();
        List<String> notes = new ArrayList<>();
        if (!extra.isEmpty()) {
            notes.add("Not in the layout, and so not read: " + Sentences.list(extra) + ".");
        }
        if (firstBeyond > 0) {
            notes.add("Cells to the right of the table are not read, first in row " + firstBeyond + ".");
        }
        return notes;
    }

    /** Why a record cannot be a row, or null. */
    @Nullable
    String fault(Cells cells) {
        int size = cells.size();
        if (size == width || width == ANY || cells.fault() != null) {
            return cells.fault();
        }
        if (usualSize == ANY) {
            firstBeyond = firstBeyond == 0 && cells.filled() > width ? cells.line() : firstBeyond;
            return null;
        }
        boolean trailing = size == header.size() || size == usualSize || usualSize == 0;
        if (size > width && trailing && cells.filled() <= width) {
            return null;
        }
        return "expected " + width + (width == 1 ? " field" : " fields") + ", found " + size
                + (size < width ? "" : "; a value that holds the delimiter must stand in quotes");
    }

    /** The smaller wins a tie. */
    private static int commonest(List<Cells> records, ToIntFunction<Cells> measure) {
        int[] sizes = records.stream().mapToInt(measure).sorted().toArray();
        int best = 0;
        int most = 0;
        for (int i = 0, run = 0; i < sizes.length; i++) {
            run = i > 0 && sizes[i] == sizes[i - 1] ? run + 1 : 1;
            if (run > most) {
                most = run;
                best = sizes[i];
            }
        }
        return best;
    }
}
