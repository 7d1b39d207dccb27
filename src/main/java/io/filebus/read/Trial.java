package io.filebus.read;

import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.Source;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The start of a source under a complete layout.
 *
 * @param records the well-formed data records
 * @param malformed the number of the others
 */
record Trial(Binding binding, @Nullable Cells header, List<Cells> records, int malformed) {
    private static final int RECORDS = 500;
    private static final int CHARACTERS = 256 << 10;

    static Trial of(Source source, Layout layout) throws IOException {
        Format format = Layouts.format(layout);
        try (Grid grid = Grid.of(source, format, Layouts.columns(layout))) {
            var binding = Binding.of(layout, grid.header(), grid.first());
            List<Cells> records = new ArrayList<>();
            int malformed = 0;
            int room = CHARACTERS;
            while (records.size() + malformed < RECORDS && room > 0) {
                Cells cells = next(grid);
                if (cells == null) {
                    break;
                }
                room -= cells.length() + cells.size();
                cells.shorten();
                if (binding.fault(cells) == null) {
                    records.add(cells.copy());
                } else {
                    malformed++;
                }
            }
            return new Trial(binding, grid.header(), records, malformed);
        }
    }

    /** A fault in the file ends the trial: the reading reports it in its place. */
    private static @Nullable Cells next(Grid grid) throws IOException {
        try {
            return grid.next();
        } catch (RefusedException e) {
            return null;
        }
    }
}
