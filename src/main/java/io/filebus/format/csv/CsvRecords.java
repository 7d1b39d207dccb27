package io.filebus.format.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.Limit;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.Text;
import io.filebus.layout.Format;
import io.filebus.layout.Limits;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/**
 * The records of a CSV file. An empty line has no cells. Text after a closing quote makes a {@link Cells#fault() bad
 * row}. RFC 4180 goes straight to FastCSV; at the first record that is not, the text is read again through {@link
 * Masking}.
 */
public final class CsvRecords implements RecordReader {
    /** FastCSV's buffer holds a field and the read after it. It overruns a last size that is no power of two. */
    private static final int BUFFER_SLACK = 32 << 10;

    /** Never written to: {@link #next} gives the handler the caller's cells first. */
    private static final Cells UNSET = new Cells();

    private final Dialect dialect;
    private final Limits limits;
    private final Input input;
    private final @Nullable String whole;
    private final Handler handler;
    private final Hold memory = Memory.hold();
    private CsvReader<Cells> parser;
    private boolean masked;

    /** The characters that the parser has taken since its last field. */
    private long taken;

    private int fieldsBefore;
    private long lineBefore;

    private interface Input {
        Reader open() throws IOException;
    }

    private CsvRecords(Format format, Input input, @Nullable String whole) throws IOException {
        this.dialect = Dialect.of(format);
        this.limits = format.limitsInForce();
        this.handler = new Handler();
        this.input = input;
        this.whole = whole;
        this.masked = !dialect.doubles();
        this.parser = parser();
    }

    public static CsvRecords open(Source source, Format format) throws IOException {
        return new CsvRecords(format, () -> new Text(source, format.charset()), null);
    }

    /** The records of a text that is already in memory. Cheap enough to call for each row. */
    public static CsvRecords of(String text, Format format) throws IOException {
        return new CsvRecords(format, () -> new StringReader(text), text);
    }

    @Override
    public boolean next(Cells cells) throws IOException {
        handler.cells = cells;
        boolean found = advance(cells);
        if (handler.irregular) {
            long line = cells.line();
            handler.irregular = false;
            masked = true;
            parser.close();
            parser = parser();
            do {
                found = advance(cells);
            } while (found && cells.line() < line);
        }
        return found;
    }

    @Override
    public void close() throws IOException {
        memory.close();
        parser.close();
    }

    /** The parser doubles its buffer until a field fits, and keeps it. */
    private Reader counted(Reader text) {
        return new ProxyReader(text) {
            @Override
            protected void afterRead(int count) {
                Cells cells = handler.cells;
                boolean sameField = cells.line() == lineBefore && cells.size() == fieldsBefore;
                lineBefore = cells.line();
                fieldsBefore = cells.size();
                taken = (sameField ? taken : 0) + Math.max(0, count);
                long buffer = 2 * Long.highestOneBit(taken + BUFFER_SLACK);
                if (taken > BUFFER_SLACK) {
                    memory.needAtLeast(Character.BYTES * Math.min(buffer, largestBuffer()));
                }
            }
        };
    }

    private int largestBuffer() {
        return 2 * Integer.highestOneBit(Math.min(limits.maxFieldSize(), 1 << 29) + BUFFER_SLACK);
    }

    private CsvReader<Cells> parser() throws IOException {
        var builder = CsvReader.builder()
                .fieldSeparator(dialect.delimiter().isEmpty() ? "\uDC04\uDC04" : dialect.delimiter())
                .quoteCharacter(dialect.quoteChar())
                .skipEmptyLines(false)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(largestBuffer());
        if (masked) {
            return builder.build(handler, counted(new Masking(input.open(), dialect)));
        }
        return whole == null ? builder.build(handler, counted(input.open())) : builder.build(handler, whole);
    }

    private boolean advance(Cells cells) throws IOException {
        try {
            var records = parser.iterator();
            return records.hasNext() && records.next() != null;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            switch (e.getCause()) {
                case null -> {}
                case RuntimeException cause -> throw cause;
                case Error cause -> throw cause;
                default -> throw e;
            }
            String message = String.valueOf(e.getMessage());
            if (!masked && (handler.irregular || message.startsWith("Unexpected character"))) {
                handler.irregular = true;
                return false;
            }
            if (message.startsWith("Unclosed")) {
                throw new RefusedException(
                        "Line " + fieldLine(cells) + ": the quote " + dialect.quote()
                                + " that opens here is never closed, so the file is cut off. If the quote is data,"
                                + " set format.quote to \"\".",
                        e);
            }
            throw fieldTooLong(cells);
        }
    }

    private RefusedException fieldTooLong(Cells cells) {
        return new RefusedException(
                "Line " + fieldLine(cells) + ": a field is longer than " + limits.maxFieldSize()
                        + " characters. Either a quote opens here that is never closed, or format.limits.fieldSize is too low.");
    }

    /** The line on which the field after the last whole one starts. */
    private static long fieldLine(Cells cells) {
        long line = cells.line();
        for (String text : cells.texts()) {
            line += (text + ".").lines().count() - 1;
        }
        return line;
    }

    private final class Handler extends CsvCallbackHandler<Cells> {
        private Cells cells = UNSET;
        private boolean irregular;
        private final int longestField = limits.maxFieldSize();
        private final int mostFields = limits.maxColumns();
        private int room;
        private long maskedLines;

        /** For each field with text after its closing quote, where that text starts. */
        private final Map<Integer, Integer> strays = new HashMap<>();

        @Override
        protected void beginRecord(long line) {
            cells.begin(line + maskedLines);
            room = limits.maxRecordSize();
        }

        @Override
        protected void addField(char[] text, int offset, int written, boolean quoted) {
            int length = masked ? unmask(text, offset, written, quoted) : written;
            if (length > 1 && Dialect.isBlank(text[offset]) && !quoted && !masked) {
                irregular |= opensQuote(text, offset, offset + length);
            }
            room -= length;
            if (room < 0 || length > longestField || cells.size() == mostFields) {
                throw pastLimit(length);
            }
            cells.add(quoted ? Cells.Kind.QUOTED : Cells.Kind.TEXT, text, offset, length);
        }

        private int unmask(char[] text, int offset, int length, boolean quoted) {
            int stray = quoted ? Masking.strayQuote(text, offset, length) : -1;
            if (stray >= 0) {
                strays.put(cells.size(), stray);
                cells.fault("field " + (cells.size() + 1) + " has text after its closing quote; a quote within"
                        + " quotes must be escaped, or format.escape set to \"\"");
            }
            maskedLines += dialect.escapes() ? Masking.lineBreaks(text, offset, length) : 0;
            return Masking.unmask(text, offset, length, dialect);
        }

        private boolean opensQuote(char[] text, int from, int to) {
            int at = from;
            while (at < to - 1 && Dialect.isBlank(text[at])) {
                at++;
            }
            return dialect.spaced() && text[at] == dialect.quoteChar();
        }

        private RefusedException pastLimit(int length) {
            if (length > longestField) {
                return fieldTooLong(cells);
            }
            return (room < 0 ? Limit.RECORD_SIZE : Limit.COLUMNS).exceeded(limits, cells.line());
        }

        @Override
        protected void setComment(char[] text, int offset, int length) {
            throw new IllegalStateException("Comments are off");
        }

        @Override
        protected void setEmpty() {}

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return cells.size();
        }

        @Override
        protected Cells buildRecord() {
            if (!strays.isEmpty()) {
                cells.raw(dialect.text(cells, strays));
                strays.clear();
            }
            return cells;
        }
    }
}
