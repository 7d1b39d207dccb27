package io.filebus.read;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.format.Source;
import io.filebus.format.fixed.FixedRecords;
import io.filebus.format.fixed.Stretches;
import io.filebus.format.fixed.Stretches.Stretch;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A fixed-width file read by several threads, which take its stretches in turn and make a portion of each. */
final class ParallelRead {
    /** A line, its cells and their values, each with two bytes a character. */
    private static final int READING_COPIES = 6;

    private final Layout layout;
    private final Entry whole;
    private final Stretches stretches;
    private final DoubleConsumer progress;
    private List<List<String>> footer = List.of();
    private List<String> notes = List.of();
    private int notedStretch = Integer.MAX_VALUE;
    private final Set<String> leftOut = new LinkedHashSet<>();
    private long bytesRead;

    private ParallelRead(Layout layout, Entry whole, Stretches stretches, DoubleConsumer progress) {
        this.layout = layout;
        this.whole = whole;
        this.stretches = stretches;
        this.progress = progress;
    }

    /** Null for a small file, and for one in which a row depends on the records before it. */
    static @Nullable ParallelRead of(Source.Plain source, Layout layout, Entry whole, DoubleConsumer progress)
            throws IOException {
        Format format = Layouts.format(layout);
        boolean independent = format.has(Trait.WIDTHS)
                && requireNonNullElse(format.recordTypes(), List.of()).isEmpty()
                && Layouts.columns(layout).stream().noneMatch(column -> Boolean.TRUE.equals(column.unique()));
        Stretches stretches = independent
                ? Stretches.of(
                        source,
                        format,
                        Layouts.fileColumns(layout),
                        whole.rows().capacity())
                : null;
        Stretch first = stretches == null ? null : stretches.get(0);
        if (stretches == null || first == null || first.isLast()) {
            return null;
        }
        long margins = 1L
                + requireNonNullElse(format.headerRow(), 0)
                + format.rowsUnderHeaderRow()
                + requireNonNullElse(format.footerRows(), 0);
        return first.lines() > 2 * margins ? new ParallelRead(layout, whole, stretches, progress) : null;
    }

    List<Portions> streams(int ways) {
        return IntStream.range(0, ways)
                .<Portions>mapToObj(first -> new Portions() {
                    private int next = first;

                    @Override
                    public @Nullable Portion next() throws IOException {
                        Portion portion = read(next);
                        next += portion == null ? 0 : ways;
                        return portion;
                    }

                    @Override
                    public long nextBytes() throws IOException {
                        Stretch stretch = stretches.get(next);
                        return stretch == null ? 0 : READING_COPIES * (stretch.end() - stretch.start());
                    }

                    @Override
                    public void close() {}
                })
                .toList();
    }

    synchronized List<List<String>> footer() {
        return footer;
    }

    /** Those of the first stretch that has any, as a serial read would give them. */
    synchronized List<String> notes() {
        return notes;
    }

    synchronized List<String> leftOut() {
        return List.copyOf(leftOut);
    }

    private @Nullable Portion read(int index) throws IOException {
        Stretch stretch = stretches.get(index);
        if (stretch == null) {
            return null;
        }
        Format all = Layouts.format(layout);
        Format topped = index == 0
                ? all
                : all.with(keys -> keys.header(false).headerRow(null).skipRows(null));
        Format format = stretch.isLast() ? topped : topped.withFooterRows(0);
        try (Grid grid = whole.grid()
                .part(FixedRecords.open(stretch, format, Layouts.fileColumns(layout), stretch.firstLine()), format)) {
            Portion portion = whole.rows().portion(grid, whole.origins(), stretch.lines(), Long.MAX_VALUE);
            record(index, stretch, grid);
            return portion;
        }
    }

    private synchronized void record(int index, Stretch stretch, Grid grid) {
        if (stretch.isLast()) {
            footer = grid.footer();
        }
        if (index < notedStretch && !grid.notes().isEmpty()) {
            notedStretch = index;
            notes = grid.notes();
        }
        leftOut.addAll(grid.leftOut());
        bytesRead += stretch.end() - stretch.start();
        progress.accept((double) bytesRead / stretches.size());
    }
}
