package io.filebus.read;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Footer;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.csv.Dialect;
import io.filebus.format.fixed.FixedRecords;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The data records of a source: those that are not titles, the header, skipped, blank or the footer. */
final class Grid implements RowMaker.Records, Closeable {
    private static final int FIRST_RECORDS = 20;
    private static final int FIRST_CHARACTERS = 1 << 20;

    /** Finds the footer of a table whose format does not say how many rows that has. */
    interface Ending {
        Ending NO_FOOTER = last -> 0;

        int footerRows(Cells last) throws IOException;
    }

    private final RecordReader reader;
    private final Format format;
    private final Ending ending;
    private final Deque<Cells> ahead = new ArrayDeque<>();
    private final Hold memory = Memory.hold();
    private Cells current = new Cells();
    private Cells spare = new Cells();
    private @Nullable Cells header;
    private @Nullable Cells lastSkipped;
    private long charactersAhead;
    private long firstRepeat;
    private int footerRows;

    /** Whether the last records are held back until it is known which of them are the footer. */
    private boolean footerOpen;

    private boolean ended;

    private Grid(RecordReader reader, Format format, Ending ending) {
        this.ending = ending;
        this.reader = reader;
        this.format = format;
        this.footerRows = requireNonNullElse(format.footerRows(), 0);
        this.footerOpen = isTable(format) && format.footerRows() == null && format.recordTypes() == null;
    }

    /** Takes over the reader, and reads up to the data. */
    static Grid of(RecordReader reader, Format format, Ending ending) throws IOException {
        return start(new Grid(reader, format, ending));
    }

    /** The grid of a part of this one's source, which knows the header also if it does not start with it. */
    Grid part(RecordReader partReader, Format partFormat) throws IOException {
        var part = new Grid(partReader, partFormat, ending);
        part.header = partFormat.hasHeader() ? null : header;
        return start(part);
    }

    private static boolean isTable(Format format) {
        return format.type() != null && format.type().isGrid();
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
    List<Cells> first() {
        return List.copyOf(ahead).subList(0, Math.max(0, ahead.size() - footerRows));
    }

    /** The next record, which is valid until the next call, or null after the last. */
    @Override
    public @Nullable Cells next() throws IOException {
        if (!ended && ahead.size() <= heldBack()) {
            if (read(spare)) {
                ahead.add(spare);
                charactersAhead += spare.length();
            } else {
                end();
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

    private int heldBack() {
        return footerOpen && !ahead.isEmpty() && !ahead.getLast().isHuge() ? Footer.MOST_ROWS : footerRows;
    }

    /** Detection does not read a large file to its end just to look for a footer, so one may still be there. */
    private void end() throws IOException {
        ended = true;
        Cells last = ahead.isEmpty() ? current : ahead.getLast();
        if (footerOpen && last.size() > 0 && !last.isHuge()) {
            footerRows = ending.footerRows(last);
        }
        if (footerOpen && footerRows > ahead.size()) {
            throw new RefusedException("Line " + last.line() + " ends a footer. Set format.footerRows to " + footerRows
                    + " to leave that out, or to 0 if it is data.");
        }
    }

    /** The texts of the trailer records and footer rows; to be asked after the last record. */
    List<List<String>> footer() {
        List<List<String>> footer =
                new ArrayList<>(reader instanceof FixedRecords fixed ? fixed.trailers() : List.of());
        ahead.forEach(row -> footer.add(row.texts().stream().map(String::strip).toList()));
        return footer;
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>(reader.notes());
        if (firstRepeat > 0) {
            notes.add("The header comes again, first on line " + firstRepeat + ", and is skipped each time.");
        }
        return notes;
    }

    List<String> leftOut() {
        return reader.leftOut();
    }

    /** The records next to the data that skipRows and footerRows leave out; to be asked after the last record. */
    List<Cells> margins() {
        return Stream.of(lastSkipped, ahead.peekFirst())
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public void close() throws IOException {
        memory.close();
        reader.close();
    }

    /** A record as the file has it, or as near to that as its cells tell. */
    static String text(Format format, Cells cells) {
        String raw = cells.raw();
        if (raw != null) {
            return raw;
        }
        return format.type() == FormatType.CSV ? Dialect.of(format).text(cells) : String.join("\t", cells.texts());
    }

    private void readTop() throws IOException {
        if (format.hasHeader()) {
            skip(requireNonNullElse(format.headerRow(), 1) - 1);
            var cells = new Cells();
            header = read(cells) ? cells : null;
        }
        int skipRows = requireNonNullElse(format.skipRows(), 0);
        skip(skipRows);
        lastSkipped = skipRows > 0 && spare.filled() > 0 ? spare.copy() : null;

        while (ahead.size() <= footerRows
                || (ahead.size() - footerRows < FIRST_RECORDS && charactersAhead < FIRST_CHARACTERS)) {
            var cells = new Cells();
            if (!read(cells)) {
                break;
            }
            ahead.add(cells);
            charactersAhead += cells.length();
            memory.need(Character.BYTES * charactersAhead);
        }
    }

    private void skip(int count) throws IOException {
        int left = count;
        while (left > 0 && reader.next(spare)) {
            spare.shorten();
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
        if (format.type() != FormatType.CSV && format.type() != FormatType.XLSX) {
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
