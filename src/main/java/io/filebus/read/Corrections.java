package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.bus.Spelling;
import io.filebus.format.Cells;
import io.filebus.format.workbook.Workbook;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Lays corrections over the records of one file, which it counts as they pass. */
public final class Corrections {
    private final Map<Long, Correction> byRecord;
    private long next;

    Corrections(Map<Long, Correction> byRecord) {
        this.byRecord = byRecord;
    }

    /** To be called once for each record of the file, in order. */
    @Nullable
    Correction next() {
        return byRecord.get(next++);
    }

    /**
     * Types rejects without their file, under the {@link Reading#layout() layout} they were read with. Each keeps its
     * file and line, and gets the cells of its correction alone.
     */
    public static List<Portion> read(
            Layout layout, SequencedMap<Reject, Correction> rejects, Path file, ReadSettings settings)
            throws IOException {
        for (Reject reject : rejects.keySet()) {
            if (!reject.isWhole()) {
                throw new RefusedException("Line " + reject.line()
                        + " is too long to be kept whole as a reject, so it cannot" + " be replayed without its file.");
            }
        }
        List<Portion> portions = new ArrayList<>();
        try (var keys = new Keys()) {
            var rows = RowMaker.of(layout, Binding.inOrder(Layouts.fileColumns(layout)), settings, keys);
            Deque<Reject> left = new ArrayDeque<>(rejects.keySet());
            while (!left.isEmpty()) {
                String name = left.element().file();
                RowMaker.Records ofOneEntry = () -> {
                    Reject reject = left.isEmpty() || !left.element().file().equals(name) ? null : left.remove();
                    return reject == null
                            ? null
                            : cells(layout, reject.line(), Map.of(), Objects.requireNonNull(rejects.get(reject)));
                };
                Origins origins = Origins.of(name, file, sheet(layout, name), settings.loadTime());
                portions.add(rows.portion(ofOneEntry, origins, rows.capacity(), Long.MAX_VALUE));
            }
        }
        return portions;
    }

    /** Under a glob, a reject's file name ends in its sheet's, which may itself have an exclamation mark. */
    private static @Nullable String sheet(Layout layout, String fileName) {
        String sheet = Layouts.format(layout).sheet();
        return Workbook.isGlob(sheet) ? fileName.replaceFirst("(?is)^(.*?\\.xls[xm]?|.*)!", "") : sheet;
    }

    /** A record with a cell for each of the layout's file columns. */
    static Cells cells(Layout layout, long line, Map<String, String> read, Correction correction) {
        var cells = new Cells();
        cells.begin(line);
        for (Column column : Layouts.fileColumns(layout)) {
            String text = correction.cells().getOrDefault(column.name(), read.getOrDefault(column.name(), ""));
            boolean plain = correction.plain()
                    && correction.cells().containsKey(column.name())
                    && Layouts.type(column) != ColumnType.STRING;
            Object value = !text.isEmpty() && (plain || isOwnValue(Layouts.format(layout), column))
                    ? new Conversion(Layouts.type(column), Spelling.PLAIN).value(text)
                    : null;
            if (value == null) {
                cells.add(Cells.Kind.QUOTED, text);
            } else {
                cells.addValue(value);
            }
        }
        return cells;
    }

    /** A format's own dates and Booleans are in a reject in their plain spelling, whatever the column's is. */
    private static boolean isOwnValue(Format format, Column column) {
        boolean spelled = (column.pattern() != null && Layouts.type(column).isTime()) || column.trueWords() != null;
        boolean allText = format.has(Trait.GRID) && !format.has(Trait.OWN_NUMBERS);
        return spelled && !allText;
    }
}
