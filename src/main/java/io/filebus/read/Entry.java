package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.format.Cells;
import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reading of one source under a complete layout: a file, or an entry of an archive. */
final class Entry implements Portions {
    /** How a column is named, bound, typed and checked. */
    private static final long COLUMN_BYTES = 1024;

    private final Layout layout;
    private final Format format;
    private final Grid grid;
    private final RowMaker.Records records;
    private final Binding binding;
    private final Keys keys = new Keys();
    private final Hold memory = Memory.hold();
    private final Set<String> margins = new LinkedHashSet<>();
    private final RowMaker rows;
    private final Origins origins;
    private final boolean inLines;
    private final boolean footerChecked;

    Entry(Source source, Layout layout, ReadSettings settings) throws IOException {
        this.layout = layout;
        this.format = Layouts.format(layout);
        this.inLines = settings.emission() == Emission.LINE;
        this.footerChecked = settings.footerChecked();
        List<Column> columns = Layouts.fileColumns(layout);

        this.grid = inLines && !format.has(Trait.DELIMITERS)
                ? Grid.ofLines(source, format)
                : Grid.of(source, format, columns);
        try {
            memory.need(COLUMN_BYTES * columns.size());
            this.binding = inLines ? Binding.ofWholeRecords(columns) : Binding.of(layout, grid.header(), grid.first());
            if (!binding.missing().isEmpty()) {
                throw binding.refusal("");
            }
            this.records = inLines && format.has(Trait.DELIMITERS) ? this::joined : grid;
            this.rows = RowMaker.of(layout, binding, settings, keys);
            this.origins = Origins.of(
                    source.name(),
                    Objects.requireNonNullElse(settings.arrivedAs(), source.file()),
                    source instanceof Source.Worksheet one ? one.sheet() : format.sheet(),
                    settings.loadTime());
        } catch (IOException | RuntimeException e) {
            memory.close();
            grid.close();
            throw e;
        }
    }

    @Override
    public @Nullable Portion next() throws IOException {
        Portion portion = rows.portion(records, origins);
        if (portion == null) {
            noteMargin(grid.lastSkipped(), "skipRows");
            noteMargin(footerChecked ? null : grid.firstOfFooter(), "footerRows");
        }
        return portion != null && inLines ? new Portion(portion.block(), portion.rejects(), header()) : portion;
    }

    /** A layout that leaves out a units or totals row leaves out data on a day without one. */
    private void noteMargin(@Nullable Cells cells, String key) throws IOException {
        if (cells != null
                && Layouts.busColumns(layout).stream().anyMatch(column -> column.type() != ColumnType.STRING)
                && records.equals(grid)
                && cells.filled() == cells.size()
                && !cells.isBlank(0)
                && new RowMaker(layout, binding, null, keys).readsAsRow(cells, origins)) {
            margins.add("Line " + cells.line() + " is left out by " + key + ", though it reads as a row.");
        }
    }

    /** The next record as one cell. */
    private @Nullable Cells joined() throws IOException {
        Cells cells = grid.next();
        if (cells != null && cells.fault() == null) {
            String text = Grid.text(format, cells);
            cells.begin(cells.line());
            cells.add(Cells.Kind.QUOTED, text);
        }
        return cells;
    }

    Grid grid() {
        return grid;
    }

    RowMaker rows() {
        return rows;
    }

    Origins origins() {
        return origins;
    }

    @Nullable
    String header() {
        Cells header = grid.header();
        return header == null ? null : Grid.text(format, header);
    }

    /** To be asked after the last portion. */
    List<List<String>> footer() {
        return grid.footer();
    }

    /** To be asked after the last portion. */
    List<String> leftOut() {
        return Stream.concat(binding.leftOut().stream(), grid.leftOut().stream())
                .toList();
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>(binding.notes());
        notes.addAll(grid.notes());
        notes.addAll(margins);
        notes.addAll(rows.notes());
        return notes;
    }

    @Override
    public void close() throws IOException {
        try (grid;
                memory) {
            keys.close();
        }
    }
}
