package io.filebus.read;

import static java.util.Objects.requireNonNullElse;

import io.filebus.detect.Footer;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.csv.Dialect;
import io.filebus.format.fixed.FixedRecords;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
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
final class Grid implements Rows.Records, Closeable {
    private static final int FIRST_RECORDS = 20;
    private static final int FIRST_CHARACTERS = 1 << 20;

    private final RecordReader reader;
    private final Format format;
    private final int footerRows;
    private final Deque<Cells> ahead = new ArrayDeque<>();
    private Cells current = new Cells();
    private Cells spare = new Cells();
    private @Nullable Cells header;
    private @Nullable Cells lastSkipped;
    private long firstRepeat;

    private Grid(RecordReader reader, Format format) {
        this.reader = reader;
        this.format = format;
        this.footerRows = requireNonNullElse(format.footerRows(), 0);
    }

    /** Takes over the reader, and reads up to the data. */
    static Grid of(RecordReader reader, Format format) throws IOException {
        var grid = new Grid(reader, format);
        try {
            if (format.type() != null && format.type().isGrid()) {
                grid.readTop();
            }
            return grid;
        } catch (IOException | RuntimeException e) {
            reader.close();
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
        if (ahead.size() <= footerRows) {
            if (!read(spare)) {
                return end();
            }
            ahead.add(spare);
        }
        spare = current;
        current = ahead.remove();
        return current;
    }

    /** Detection does not read a large file to its end just to look for a footer, so totals may still be there. */
    private @Nullable Cells end() {
        boolean isTable = format.type() != null && format.type().isGrid() && format.recordTypes() == null;
        if (isTable && format.footerRows() == null && current.size() > 0) {
            Footer.refuseTotals(current);
        }
        return null;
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

    /** The records next to the data that skipRows and footerRows leave out; to be asked after the last record. */
    List<Cells> margins() {
        return Stream.of(lastSkipped, ahead.peekFirst())
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public void close() throws IOException {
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
        int characters = 0;
        while (ahead.size() <= footerRows
                || (ahead.size() - footerRows < FIRST_RECORDS && characters < FIRST_CHARACTERS)) {
            var cells = new Cells();
            if (!read(cells)) {
                break;
            }
            ahead.add(cells);
            characters += cells.length();
        }
    }

    private void skip(int count) throws IOException {
        int left = count;
        while (left > 0 && reader.next(spare)) {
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

    /** As where files were joined. A part of a fixed-width file does not know its header, so there none is skipped. */
    private boolean repeatsHeader(Cells cells) {
        return header != null && cells.isLike(header) && header.filled() > 1 && format.type() != FormatType.FIXED;
    }

    private boolean isBlank(Cells cells) {
        if (format.type() != FormatType.CSV && format.type() != FormatType.XLSX) {
            return cells.size() == 0 && reader instanceof FixedRecords;
        }
        // A lone "" is how a table of one column writes an empty value.
        boolean loneEmpty = cells.size() == 1
                && cells.kind(0) == Cells.Kind.QUOTED
                && (header == null ? !format.hasHeader() : header.size() == 1);
        return cells.isBlank(0) && cells.filled() == 0 && !loneEmpty;
    }
}
