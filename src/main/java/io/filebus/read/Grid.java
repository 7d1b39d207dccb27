package io.filebus.read;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Detector;
import io.filebus.detect.Headings;
import io.filebus.detect.Readers;
import io.filebus.detect.ReportRows;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.csv.Dialect;
import io.filebus.format.fixed.FixedRecords;
import io.filebus.format.fixed.LinePieces;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Trait;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data records of a source: those that are not titles, the header, skipped, blank, totals or the like. */
final class Grid implements RowMaker.Records, Closeable {
    private static final int FIRST_CHARACTERS = 1 << 20;
    private static final int MOST_TITLES = 40;

    private final RecordReader reader;
    private final Format format;
    private final int footerRows;
    private final Deque<Cells> ahead = new ArrayDeque<>();
    private final List<Cells> titles = new ArrayList<>();
    private final Hold memory = Memory.hold();
    private Cells current = new Cells();
    private Cells spare = new Cells();
    private @Nullable Cells header;
    private @Nullable Cells lastSkipped;
    private @Nullable ReportRows report;
    private long charactersAhead;
    private long firstRepeat;

    /** Whether the report is that of the whole source, of which this reads a part. */
    private boolean isPart;

    /** For the report, if the records are whole lines. */
    private @Nullable LinePieces pieces;

    private boolean ended;

    private Grid(RecordReader reader, Format format) {
        this.reader = reader;
        this.format = format;
        this.footerRows = requireNonNullElse(format.footerRows(), 0);
    }

    /** Reads up to the data. */
    static Grid of(Source source, Format format, List<Column> columns) throws IOException {
        Grid grid = start(new Grid(Readers.open(source, format, columns), format));
        if (isTable(format) && format.recordTypes() == null) {
            grid.report = new ReportRows(source, format, columns, grid.titles, grid.header, List.copyOf(grid.ahead));
        }
        return grid;
    }

    /** The same with each line as one cell. */
    static Grid ofLines(Source source, Format format) throws IOException {
        ReportRows report = null;
        List<Column> cut = List.of();
        if (isTable(format) && format.recordTypes() == null) {
            cut = Detector.detect(source, new Layout(format, null), null).columns();
            try (Grid top = of(source, format, cut)) {
                report = top.report;
            }
        }
        var grid = new Grid(FixedRecords.open(source, format, List.of()), format);
        grid.report = report;
        grid.pieces = new LinePieces(cut);
        return start(grid);
    }

    /** The grid of a part of this one's source, which knows the header also if it does not start with it. */
    Grid part(RecordReader partReader, Format partFormat) throws IOException {
        var part = new Grid(partReader, partFormat);
        part.header = partFormat.hasHeader() ? null : header;
        part.report = report;
        part.isPart = true;
        return start(part);
    }

    private static boolean isTable(Format format) {
        return format.has(Trait.GRID);
    }

    private static Grid start(Grid grid) throws IOException {
        try {
            if (isTable(grid.format)) {
                grid.readTop();
            }
            return grid;
        } catch (IOException | RuntimeException e) {
            grid.close();
            throw e;
        }
    }

    /** The header, or null if the format has none or the source ends before it. */
    @Nullable
    Cells header() {
        return header;
    }

    /** The first few records; to be asked before {@link #next}. */
    List<Cells> first() throws IOException {
        List<Cells> first = new ArrayList<>();
        for (Cells cells : List.copyOf(ahead).subList(0, Math.max(0, ahead.size() - footerRows))) {
            if (isRow(cells)) {
                first.add(cells);
            }
        }
        return first;
    }

    /** The next record, which is valid until the next call, or null after the last. */
    @Override
    public @Nullable Cells next() throws IOException {
        ReportRows rows = report;
        if (rows == null) {
            return nextAboveFooter();
        }
        for (Cells cells = nextAboveFooter(); cells != null; cells = nextAboveFooter()) {
            if (cells.line() > spare.line() + 1) {
                rows.mayHaveLines(spare);
                refuseDoubt();
            }
            if (isRow(cells)) {
                return cells;
            }
            refuseDoubt();
        }
        rows.mayHaveLines(current);
        rows.finish(pieces == null || current.size() == 0 ? current : pieces.of(current));
        refuseDoubt();
        return null;
    }

    /** With a report, the record before stays in {@code spare}, and after the end the last stays {@code current}. */
    private @Nullable Cells nextAboveFooter() throws IOException {
        if (footerRows == 0 && ahead.isEmpty()) {
            Cells next = report == null ? current : spare;
            ended = ended || !read(next);
            if (ended) {
                return null;
            }
            spare = report == null ? spare : current;
            current = next;
            return next;
        }
        if (!ended && ahead.size() <= footerRows) {
            ended = !read(spare);
            if (!ended) {
                ahead.add(spare);
                charactersAhead += spare.length();
            }
        }
        if (ahead.size() <= footerRows) {
            return null;
        }
        spare = current;
        current = ahead.remove();
        charactersAhead -= current.length();
        memory.need(Character.BYTES * charactersAhead);
        return current;
    }

    private boolean isRow(Cells cells) throws IOException {
        return report == null || report.isRow(cells, pieces == null ? cells : pieces.of(cells));
    }

    private void refuseDoubt() {
        String doubt = report == null ? null : report.doubt();
        if (doubt != null) {
            throw new RefusedException(doubt);
        }
    }

    /** The texts of the trailer records and footer rows; to be asked after the last record. */
    List<List<String>> footer() {
        List<List<String>> footer =
                new ArrayList<>(reader instanceof FixedRecords fixed ? fixed.trailers() : List.of());
        footer.addAll(report == null ? List.of() : report.footer());
        ahead.forEach(row -> footer.add(row.texts().stream().map(String::strip).toList()));
        return footer;
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>(reader.notes());
        if (firstRepeat > 0) {
            notes.add("The header comes again, first on line " + firstRepeat + ", and is skipped each time.");
        }
        notes.addAll(report == null || isPart ? List.of() : report.notes());
        return notes;
    }

    List<String> leftOut() {
        return reader.leftOut();
    }

    /** The last record that skipRows leaves out. */
    @Nullable
    Cells lastSkipped() {
        return lastSkipped;
    }

    /** The first record that footerRows leaves out; to be asked after the last record. */
    @Nullable
    Cells firstOfFooter() {
        return ahead.peekFirst();
    }

    @Override
    public void close() throws IOException {
        try (reader;
                memory) {
            if (report != null && !isPart) {
                report.close();
            }
        }
    }

    /** A record as the file has it, or as near to that as its cells tell. */
    static String text(Format format, Cells cells) {
        String raw = cells.raw();
        if (raw != null) {
            return raw;
        }
        return format.has(Trait.DELIMITERS) ? Dialect.of(format).text(cells) : String.join("\t", cells.texts());
    }

    private void readTop() throws IOException {
        if (format.hasHeader()) {
            skip(requireNonNullElse(format.headerRow(), 1) - 1);
            var cells = new Cells();
            header = read(cells) ? joined(cells) : null;
        }
        int skipRows = requireNonNullElse(format.skipRows(), 0);
        skip(skipRows);
        lastSkipped = skipRows > 0 && spare.filled() > 0 ? spare.copy() : null;

        List<Cells> first = new ArrayList<>();
        while (ahead.size() <= footerRows || (ReportRows.wantsMore(first) && charactersAhead < FIRST_CHARACTERS)) {
            var cells = new Cells();
            if (!read(cells)) {
                break;
            }
            ahead.add(cells);
            first.add(cells);
            charactersAhead += cells.length();
            memory.need(Character.BYTES * charactersAhead);
        }
    }

    /** The header with the names of its other rows, if it has any. */
    private Cells joined(Cells upper) throws IOException {
        for (int row = 1; row < requireNonNullElse(format.headerRows(), 1) && reader.next(spare); row++) {
            List<String> names = Headings.joined(upper.texts(), spare.texts());
            upper.begin(upper.line());
            names.forEach(name -> upper.add(Cells.Kind.TEXT, name));
        }
        return upper;
    }

    private void skip(int count) throws IOException {
        int left = count;
        while (left > 0 && reader.next(spare)) {
            spare.shorten();
            if (header == null && titles.size() < MOST_TITLES && spare.filled() > 0 && !spare.isHuge()) {
                titles.add(spare.copy());
            }
            left--;
        }
    }

    private boolean read(Cells cells) throws IOException {
        while (reader.next(cells)) {
            if (repeatsHeader(cells)) {
                firstRepeat = firstRepeat == 0 ? cells.line() : firstRepeat;
            } else if (!isBlank(cells)) {
                return true;
            }
        }
        return false;
    }

    /** As where files were joined, or a report has it on each page. */
    private boolean repeatsHeader(Cells cells) {
        return header != null && cells.isLike(header) && header.filled() > 1;
    }

    private boolean isBlank(Cells cells) {
        if (!format.has(Trait.GRID) || format.has(Trait.WIDTHS)) {
            return cells.size() == 0 && reader instanceof FixedRecords;
        }
        // Formulas in every column are a row. Fewer, with no value beside them, are totals or wait for a row to be
        // typed.
        if (cells.uncalculated() > 0 && (header == null || cells.uncalculated() >= header.filled())) {
            return false;
        }
        // A lone "" is how a table of one column writes an empty value.
        boolean loneEmpty = cells.size() == 1
                && cells.kind(0) == Cells.Kind.QUOTED
                && (header == null ? !format.hasHeader() : header.size() == 1);
        return cells.isBlank(0) && cells.filled() == 0 && !loneEmpty;
    }
}
