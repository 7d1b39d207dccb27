package io.filebus.layout;

import io.filebus.bus.Word;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a file is cut into records and cells. Any key may be left out, the type too, and is then detected; that is why
 * this is one record and not one a type. {@code docs/formats.md} says what each key means.
 */
@RecordBuilder
public record Format(
        @Nullable FormatType type,
        @Nullable String encoding,
        @Nullable String delimiter,
        @Nullable String quote,
        @Nullable String escape,
        @Nullable Boolean header,
        @Nullable Integer headerRow,
        @Nullable Integer headerRows,
        @Nullable Integer skipRows,
        @Nullable Integer footerRows,
        @Nullable String skipPattern,
        @Nullable Boolean allRows,
        @Nullable String decimalSeparator,
        @Nullable String thousandsSeparator,
        @Nullable List<String> nullWords,
        @Nullable Boolean trim,
        @Nullable String sheet,
        @Nullable String table,
        @Nullable WidthUnit widthUnit,
        @Nullable Boolean lineFeeds,
        @Nullable Integer lineWidth,
        @Nullable Boolean spaced,
        @Nullable Integer bufferSize,
        @Nullable List<RecordType> recordTypes,
        @Nullable String lineEnd,
        @Nullable Boolean guardFormulas,
        @Nullable String rowPath,
        @Nullable Limits limits,
        @Nullable DetectedKeys detected)
        implements FormatBuilder.With {

    /** Leaves everything to detection. */
    public static final Format UNKNOWN = FormatBuilder.builder().build();

    /** Only the keys that a person gave. */
    public Format stated() {
        return detected == null ? this : detected.stated(this);
    }

    /** What holds for later files too: without the detected titles, footer and sheet, or an encoding that was left open. */
    public Format lasting() {
        return detected == null ? this : detected.lasting(this);
    }

    /** The encoding, or UTF-8 if there is none. */
    public Charset charset() {
        return encoding == null ? StandardCharsets.UTF_8 : Charset.forName(encoding);
    }

    /** Whether a record names the columns. */
    public boolean hasHeader() {
        return header == null ? headerRow != null : header;
    }

    /** The records between the header's first, or the start if there is none, and the data. */
    public int rowsUnderHeaderRow() {
        return (skipRows == null ? 0 : skipRows) + (headerRows == null || !hasHeader() ? 0 : headerRows - 1);
    }

    /** False also while the type is not known. */
    public boolean has(Trait trait) {
        return type != null && type.has(trait);
    }

    /** Whether the type is known, and its files are bytes and not text. */
    public boolean lacksEncoding() {
        return type != null && !type.has(Trait.ENCODING);
    }

    public Limits limitsInForce() {
        return limits == null ? Limits.DEFAULT : limits;
    }

    /** What the widths of a fixed-width file count. */
    public enum WidthUnit implements Word {
        CHARACTERS,
        BYTES
    }

    /** Where commas part the fields, and in XML and JSON, nobody groups thousands with a point unless a value says so. */
    public boolean hasUsualPoint() {
        return has(Trait.DELIMITERS) ? ",".equals(delimiter) || ", ".equals(delimiter) : !has(Trait.GRID);
    }
}
