package io.filebus.detect;

import io.filebus.format.Sentences;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import java.util.List;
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

    public Detection withColumns(List<Column> others) {
        return new Detection(format, others, emission, notes, warnings, asciiOnly, encodingInDoubt);
    }

    public Layout layout() {
        return new Layout(format, columns);
    }

    /** The start of the note that says why a column with numbers or dates is text. */
    public static String whyText(String column) {
        return "The column " + Sentences.quote(column) + " is text: ";
    }
}
