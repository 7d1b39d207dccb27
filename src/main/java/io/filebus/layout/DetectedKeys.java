package io.filebus.layout;

import org.jspecify.annotations.Nullable;

/**
 * The keys of a format that were found in a file, each with the value found. A key of the format that has another value
 * was changed by a person, and is stated. The keys that are not here work alike whoever gave them.
 *
 * @param encodingOpen whether the encoding was only the likeliest, and so settles nothing for later files
 */
public record DetectedKeys(
        @Nullable FormatType type,
        @Nullable String encoding,
        @Nullable Boolean encodingOpen,
        @Nullable String delimiter,
        @Nullable Integer headerRow,
        @Nullable Integer headerRows,
        @Nullable Integer skipRows,
        @Nullable Integer footerRows,
        @Nullable String decimalSeparator,
        @Nullable String sheet,
        @Nullable Boolean spaced) {

    private static final DetectedKeys NONE =
            new DetectedKeys(null, null, null, null, null, null, null, null, null, null, null);

    /** The format, with its keys that were not stated marked as detected. */
    public static Format mark(Format format, Format stated, boolean encodingOpen) {
        var found = new DetectedKeys(
                added(format.type(), stated.type()),
                added(format.encoding(), stated.encoding()),
                encodingOpen ? true : null,
                added(format.delimiter(), stated.delimiter()),
                added(format.headerRow(), stated.headerRow()),
                added(format.headerRows(), stated.headerRows()),
                added(format.skipRows(), stated.skipRows()),
                added(format.footerRows(), stated.footerRows()),
                added(format.decimalSeparator(), stated.decimalSeparator()),
                added(format.sheet(), stated.sheet()),
                added(format.spaced(), stated.spaced()));
        return format.withDetected(found.equals(NONE) ? null : found);
    }

    Format stated(Format format) {
        Integer skipped = changed(format.skipRows(), skipRows);
        return format.with(keys -> keys.detected(null)
                .type(changed(format.type(), type))
                .encoding(changed(format.encoding(), encoding))
                .delimiter(changed(format.delimiter(), delimiter))
                .headerRow(changed(format.headerRow(), headerRow))
                // Stated rows to skip are counted from the end of the header as it is written.
                .headerRows(skipped == null ? changed(format.headerRows(), headerRows) : format.headerRows())
                .skipRows(skipped)
                .footerRows(changed(format.footerRows(), footerRows))
                .decimalSeparator(changed(format.decimalSeparator(), decimalSeparator))
                .sheet(changed(format.sheet(), sheet))
                .spaced(changed(format.spaced(), spaced)));
    }

    Format lasting(Format format) {
        Format stated = stated(format);
        Format kept = stated.with(keys -> keys.type(format.type())
                .encoding(Boolean.TRUE.equals(encodingOpen) ? stated.encoding() : format.encoding())
                .delimiter(format.delimiter())
                .decimalSeparator(format.decimalSeparator())
                .spaced(format.spaced()));
        return mark(kept, stated, false);
    }

    private static <T> @Nullable T added(@Nullable T value, @Nullable T stated) {
        return stated == null ? value : null;
    }

    private static <T> @Nullable T changed(@Nullable T value, @Nullable T found) {
        return found != null && found.equals(value) ? null : value;
    }
}
