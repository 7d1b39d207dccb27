package io.filebus.read;

import io.filebus.bus.Conversion;
import io.filebus.bus.Portion;
import io.filebus.bus.Reject;
import io.filebus.bus.Spelling;
import io.filebus.format.Cells;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Types rejected rows again, once a person has corrected their texts. */
public final class Corrections {
    private Corrections() {}

    /**
     * The {@link Reject#row() rows} of rejects under the {@link Reading#layout() layout} they were read with. Each keeps its
     * file and line. Unique columns are checked among these rows only.
     */
    public static List<Portion> read(Layout layout, List<Reject> corrected, Path file, Instant loadTime)
            throws IOException {
        List<Column> columns = Layouts.fileColumns(layout);
        Format format = Layouts.format(layout);
        List<Portion> portions = new ArrayList<>();
        try (var keys = new Keys()) {
            var rows = new RowMaker(layout, Binding.inOrder(columns), null, keys);
            int from = 0;
            while (from < corrected.size()) {
                String name = corrected.get(from).file();
                List<Reject> some = corrected.subList(from, corrected.size()).stream()
                        .limit(rows.capacity())
                        .takeWhile(reject -> reject.file().equals(name))
                        .toList();
                var records = some.stream()
                        .map(reject -> cells(format, columns, reject))
                        .iterator();
                Origins origins = Origins.of(name, file, format.sheet(), loadTime);
                portions.add(rows.portion(
                        () -> records.hasNext() ? records.next() : null, origins, some.size(), Long.MAX_VALUE));
                from += some.size();
            }
        }
        return portions;
    }

    private static Cells cells(Format format, List<Column> columns, Reject reject) {
        var cells = new Cells();
        cells.begin(reject.line());
        for (Column column : columns) {
            String text = reject.row().getOrDefault(column.name(), "");
            Object own = ownValue(format, column, text);
            if (own == null) {
                cells.add(Cells.Kind.QUOTED, text);
            } else {
                cells.addValue(own);
            }
        }
        return cells;
    }

    /** A format's own dates and Booleans are in a reject in their plain spelling, whatever the column's is. */
    private static @Nullable Object ownValue(Format format, Column column, String text) {
        boolean spelled = (column.pattern() != null && Layouts.type(column).isTime()) || column.trueWords() != null;
        boolean allText = format.type() == FormatType.CSV || format.type() == FormatType.FIXED;
        return spelled && !allText ? new Conversion(Layouts.type(column), Spelling.PLAIN).value(text) : null;
    }
}
