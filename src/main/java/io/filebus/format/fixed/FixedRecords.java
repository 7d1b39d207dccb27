package io.filebus.format.fixed;

import static java.util.Objects.requireNonNullElse;

import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.Text;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.RecordType;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a fixed-width file, with a cell for each column and without padding. A blank line has no cells, nor has a
 * header, trailer or filler record of a file that mixes record types.
 */
public final class FixedRecords implements RecordReader {
    private static final String BYTE_ORDER_MARK_AS_BYTES = "\u00EF\u00BB\u00BF";

    private static final int FIRST_LINES = 100;

    private final Format format;
    private final Field[] fields;
    private final int end;
    private final Cutter cutter;
    private final @Nullable MixedRecords mixed;
    private Lines lines;
    private @Nullable IOSupplier<Lines> opener;
    private @Nullable WidthUnitCheck widthUnit;
    private @Nullable Boolean longerAsARule;
    private long firstOverlong;

    private FixedRecords(Format format, List<Column> columns) {
        List<Field> placed = Field.of(columns);
        List<RecordType> types = requireNonNullElse(format.recordTypes(), List.of());
        this.format = format;
        this.fields = placed.toArray(new Field[0]);
        this.end = Field.end(placed);
        this.cutter = new Cutter(format, end);
        this.mixed = types.isEmpty() ? null : new MixedRecords(types, placed, cutter);
        this.lines = new Lines(Reader.nullReader(), format, 0, 0, 1);
    }

    /** With no columns, each line is one cell, as it is. */
    public static FixedRecords open(Source source, Format format, List<Column> columns) throws IOException {
        return open(source, format, columns, 1);
    }

    /** The records of a part of a file, which starts on {@code firstLine}. */
    public static FixedRecords open(Source source, Format format, List<Column> columns, long firstLine)
            throws IOException {
        var records = new FixedRecords(format, columns);
        int size = requireNonNullElse(format.bufferSize(), Text.BUFFER_SIZE);
        Charset charset = records.cutter.countsBytes() ? StandardCharsets.ISO_8859_1 : format.charset();
        int width = Boolean.FALSE.equals(format.lineFeeds()) ? requireNonNullElse(format.lineWidth(), records.end) : 0;
        IOSupplier<Lines> opener = () -> {
            Reader text = new Text(source, charset, firstLine, size);
            return new Lines(records.cutter.countsBytes() ? unmarked(text) : text, format, size, width, firstLine);
        };
        records.opener = opener;
        records.widthUnit = columns.isEmpty() ? null : new WidthUnitCheck(format, columns, records.cutter, opener);
        records.lines = opener.get();
        return records;
    }

    private static Reader unmarked(Reader bytes) throws IOException {
        var text = new BufferedReader(bytes);
        char[] head = new char[BYTE_ORDER_MARK_AS_BYTES.length()];
        text.mark(head.length);
        if (text.read(head) < 0 || !new String(head).equals(BYTE_ORDER_MARK_AS_BYTES)) {
            text.reset();
        }
        return text;
    }

    /** A reader with no records until it is {@link #feed fed}. */
    public static FixedRecords unfed(Format format, List<Column> columns) {
        return new FixedRecords(format, columns);
    }

    /** Makes a text the next record. The values of earlier header records still repeat. */
    public void feed(String text) {
        String units =
                cutter.countsBytes() ? new String(text.getBytes(format.charset()), StandardCharsets.ISO_8859_1) : text;
        lines = new Lines(new StringReader(units + "\n"), format, units.length() + 2, 0, 1);
    }

    @Override
    public boolean next(Cells cells) throws IOException {
        if (!lines.next()) {
            return false;
        }
        cells.begin(lines.number());
        if (lines.isBlankFrom(0)) {
            return true;
        }
        if (fields.length == 0) {
            cells.add(Cells.Kind.QUOTED, cutter.text(lines));
        } else if (mixed != null) {
            mixed.read(lines, cells);
        } else {
            for (Field field : fields) {
                cutter.cut(lines, field, cells);
            }
        }
        checkLength(cells);
        if (widthUnit != null && cells.size() > 0 && mixed == null) {
            widthUnit.check(lines, cells);
        }
        if (cells.fault() != null) {
            cells.raw(cutter.text(lines));
        }
        return true;
    }

    /** The last record's line as it is written. */
    public String line() {
        return cutter.text(lines);
    }

    /** The cells of the trailer records so far. */
    public List<List<String>> trailers() {
        return mixed == null ? List.of() : mixed.trailers();
    }

    @Override
    public List<String> notes() {
        return firstOverlong == 0
                ? List.of()
                : List.of("Text after position " + end + " is in no column and was not read, first on line "
                        + firstOverlong + ".");
    }

    @Override
    public List<String> leftOut() {
        return firstOverlong == 0 ? List.of() : List.of("text after position " + end);
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }

    private void checkLength(Cells cells) throws IOException {
        Integer width = format.lineWidth();
        if (Boolean.FALSE.equals(format.lineFeeds()) && !lines.isTerminated()) {
            cells.fault("the last record has a length of " + lines.length() + ", not " + requireNonNullElse(width, end)
                    + ", so it is cut off");
        } else if (width != null && lines.length() > width && !lines.isBlankFrom(width)) {
            cells.fault("the line has a length of " + lines.length() + ", more than format.lineWidth " + width);
        } else if (end > 0 && mixed == null) {
            checkBounds(cells);
        }
    }

    /** A value that has outgrown its field must not be cut. */
    private void checkBounds(Cells cells) throws IOException {
        boolean spaced = Boolean.TRUE.equals(format.spaced());
        for (int i = 0; spaced && i < fields.length; i++) {
            if (lines.runsAcross(fields[i].start()) || lines.runsAcross(fields[i].end())) {
                cells.fault(
                        "text runs over an end of \"" + fields[i].column().name() + "\", where the layout has a blank;"
                                + " correct the widths, or if the fields touch, set format.spaced to false");
                return;
            }
        }
        if (lines.isBlankFrom(end)) {
            return;
        }
        if (format.lineWidth() == null && (spaced || (lines.runsAcross(end) && !isLongerAsARule()))) {
            cells.fault("text runs past position " + end + ", where the last column ends; widen that, or if the"
                    + " rest is not wanted, set format.lineWidth");
        } else if (firstOverlong == 0) {
            firstOverlong = lines.number();
        }
    }

    /** Whether the layout plainly leaves the last fields out, as half of the first lines have text there. */
    private boolean isLongerAsARule() throws IOException {
        if (longerAsARule == null && opener != null) {
            int balance = 0;
            try (Lines first = opener.get()) {
                for (int i = 0; i < FIRST_LINES && first.next(); i++) {
                    balance += first.isBlankFrom(0) ? 0 : first.isBlankFrom(end) ? -1 : 1;
                }
            }
            longerAsARule = balance >= 0;
        }
        return !Boolean.FALSE.equals(longerAsARule);
    }
}
