package io.filebus.project;

import io.filebus.bus.Word;
import org.jspecify.annotations.Nullable;

/**
 * A control total: a measure of a file's rows, and the one place that says what it must be.
 *
 * @param column what is summed
 * @param footerField a field of the footer, from 1
 * @param footerRow which of several footer rows, from 1; by default the last
 * @param markerField a field of the marker file, from 1
 * @param scale implied decimal places in the expected figure
 */
public record Check(
        Measure measure,
        @Nullable String column,
        @Nullable Integer footerField,
        @Nullable Integer footerRow,
        @Nullable Integer markerField,
        @Nullable String parameter,
        @Nullable Integer scale) {

    /** What is measured. */
    public enum Measure implements Word {
        COUNT,
        SUM
    }
}
