package io.filebus.read;

import static java.util.Objects.requireNonNullElse;

import io.filebus.format.Source;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;

/**
 * Keeps the records of a file that version 0.1.0 loaded, which took every line between header and footer for a row. Its
 * outputs have those rows, and its rejects are known by their place among them. Only a later version stores {@code allRows} as false.
 */
final class EarlierRows {
    private EarlierRows() {}

    /** The settings that give the records which a file gave under its complete layout. */
    static ReadSettings of(ReadSettings settings, Layout layout) {
        Format complete = Layouts.format(layout);
        Layout stated = settings.layout();
        boolean chosen = Boolean.FALSE.equals(complete.allRows())
                || Boolean.TRUE.equals(Layouts.format(stated).allRows());
        if (chosen || !complete.has(Trait.GRID)) {
            return settings;
        }
        Layout learned = requireNonNullElse(settings.learned(), Layout.UNKNOWN);
        Format placed = Layouts.format(learned)
                .with(keys -> keys.headerRow(complete.headerRow())
                        .skipRows(requireNonNullElse(complete.skipRows(), 0))
                        .footerRows(complete.footerRows()));
        return settings.withLayout(new Layout(Layouts.format(stated).withAllRows(true), stated.columns()))
                .withLearned(new Layout(placed, learned.columns()));
    }

    /** With the header and the footer where they were. That is not known of each entry of an archive. */
    static Layout placed(Layout expected, Source source, ReadSettings settings) {
        Format was = Layouts.format(requireNonNullElse(settings.learned(), Layout.UNKNOWN));
        if (was.skipRows() == null || source.name().contains("!")) {
            return expected;
        }
        return new Layout(
                Layouts.format(expected)
                        .with(keys -> keys.headerRow(was.headerRow())
                                .skipRows(was.skipRows())
                                .footerRows(was.footerRows())),
                expected.columns());
    }
}
