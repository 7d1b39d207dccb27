package io.filebus.read;

import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.bus.Vector;
import io.filebus.detect.Readers;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.csv.CsvRecords;
import io.filebus.format.fixed.FixedRecords;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Splits texts into typed columns with the readers of files: CSV (the default), fixed width, JSON or XML. It detects
 * nothing. One serves the texts of one file, in order, on one thread.
 */
public final class Splitter implements Closeable {
    private final Format format;
    private final List<Column> fileColumns;
    private final Keys keys = new Keys();
    private final Layout complete;
    private RowMaker rows;
    private final @Nullable FixedRecords fixed;
    private final Cells cells = new Cells();
    private final Cells more = new Cells();

    /** What became of a text. */
    public sealed interface Outcome {
        /** The row was filled. */
        Outcome ROW = new Row();

        /** The text is a header, trailer or filler record of a fixed-width file, and makes no row. */
        Outcome NO_ROW = new NoRow();

        record Row() implements Outcome {}

        record NoRow() implements Outcome {}

        record Bad(Reject reject) implements Outcome {}
    }

    /**
     * CSV columns are bound by name to the {@link Reading#header() header}, or by position if it is null. A header that
     * lacks one is a {@link RefusedException}.
     */
    public Splitter(Layout layout, @Nullable String header) throws IOException {
        Format given = Layouts.format(layout);
        boolean isFixed = given.has(Trait.WIDTHS);
        this.format = given.withType(given.type() == null ? FormatType.CSV : given.type())
                .withEncoding(isFixed ? given.encoding() : StandardCharsets.UTF_8.name());
        this.fileColumns = Layouts.fileColumns(layout);
        this.fixed = isFixed ? FixedRecords.unfed(format.withLineFeeds(true), fileColumns) : null;
        this.complete = new Layout(format, layout.columns());
        this.rows = bound(header);
    }

    /** Goes on under another header, as the next entry of an archive has. */
    public void rebind(String header) throws IOException {
        rows = bound(header);
    }

    private RowMaker bound(@Nullable String header) throws IOException {
        boolean headed = header != null
                && format.has(Trait.DELIMITERS)
                && CsvRecords.of(header, format).next(more);
        var binding = Binding.of(complete, headed ? more : null, List.of());
        if (!binding.missing().isEmpty()) {
            throw binding.refusal("");
        }
        return new RowMaker(complete, binding, null, keys);
    }

    public List<BusColumn> columns() {
        return rows.columns();
    }

    /** A new vector for each column. */
    public Vector[] vectors(int capacity) {
        return rows.vectors(capacity);
    }

    /** Fills a row of the vectors from a text that came from a line of a file. */
    public Outcome split(String text, String file, long line, Vector[] vectors, int row) throws IOException {
        String fault;
        try {
            fault = cut(text);
        } catch (RefusedException e) {
            fault = e.getMessage();
        }
        if (fault != null) {
            return new Outcome.Bad(new Reject(file, line, null, text, fault, Map.of()));
        }
        if (fixed != null && cells.size() == 0 && format.recordTypes() != null) {
            return Outcome.NO_ROW;
        }
        cells.moveTo(line);
        Reject reject = rows.read(cells, new Origins(file, null, null, null), vectors, row);
        return reject == null ? Outcome.ROW : new Outcome.Bad(reject);
    }

    @Override
    public void close() throws IOException {
        keys.close();
    }

    private @Nullable String cut(String text) throws IOException {
        if (fixed != null) {
            fixed.feed(text);
            return only(fixed);
        }
        try (RecordReader reader = format.has(Trait.DELIMITERS)
                ? CsvRecords.of(text, format)
                : Readers.open(Source.of(text.getBytes(StandardCharsets.UTF_8)), format, fileColumns)) {
            return only(reader);
        }
    }

    private @Nullable String only(RecordReader reader) throws IOException {
        if (!reader.next(cells)) {
            return "expected a record, found nothing";
        }
        while (reader.next(more)) {
            if (more.size() > 0) {
                return "expected one record, found several";
            }
        }
        return null;
    }
}
