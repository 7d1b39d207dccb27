package io.filebus.detect;

import io.filebus.bus.ColumnType;
import io.filebus.format.Sentences;
import io.filebus.layout.Column;
import io.filebus.layout.DetectedKeys;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a file was found to be.
 *
 * @param notes the evidence for each answer, a sentence each, with the runner-up where it was close
 * @param warnings those of the notes that a reading must pass on: what is skipped or taken as null, and close calls
 * @param asciiOnly whether the encoding is only a default, because nothing but ASCII was seen
 * @param encodingInDoubt whether another legacy charset is nearly as likely
 */
public record Detection(
        Format format,
        List<Column> columns,
        Emission emission,
        List<String> notes,
        List<String> warnings,
        boolean asciiOnly,
        boolean encodingInDoubt) {

    /** The encoding if the file shows it well enough to be kept for later files, else null. */
    public @Nullable String lastingEncoding() {
        return asciiOnly || encodingInDoubt ? null : format.encoding();
    }

    /** For a person to keep: what was not given is marked, so that it does not pass for their choice in later files. */
    public Detection marked(Layout given) {
        Set<String> typed = Layouts.columns(given).stream()
                .filter(column -> column.type() != null)
                .map(Column::name)
                .collect(Collectors.toSet());
        return new Detection(
                DetectedKeys.mark(format, Layouts.format(given).stated(), asciiOnly || encodingInDoubt),
                columns.stream()
                        .map(column -> typed.contains(column.name()) || !mayMisread(column)
                                ? column
                                : column.withDetected(true))
                        .toList(),
                emission,
                notes,
                warnings,
                asciiOnly,
                encodingInDoubt);
    }

    /** Text loses nothing, but in a workbook, which cuts long numbers. Unmarked, it takes another type by one edit. */
    private boolean mayMisread(Column column) {
        return column.origin() == null
                && !format.has(Trait.ONE_VALUE)
                && (Layouts.type(column) != ColumnType.STRING || format.has(Trait.SHEETS));
    }

    public Layout layout() {
        return new Layout(format, columns);
    }

    /** The start of the note that says why a column with numbers or dates is text. */
    public static String whyText(String column) {
        return "The column " + Sentences.quote(column) + " is text: ";
    }
}
