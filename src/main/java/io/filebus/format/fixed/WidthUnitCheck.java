package io.filebus.format.fixed;

import io.filebus.format.Cells;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Format.WidthUnit;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.function.IOSupplier;

/** Finds lines that were padded in bytes where the layout counts characters, or the other way round. */
final class WidthUnitCheck {
    private static final int FIRST_LINES = 100;
    private static final int UNKNOWN = -1;
    private static final int UNEVEN = -2;

    private final Format format;
    private final List<Column> columns;
    private final Cutter cutter;
    private final IOSupplier<Lines> opener;

    /** The length that all first lines have in the other unit, and that in the layout's. */
    private int usualLength;

    private int ownLength = UNEVEN;

    WidthUnitCheck(Format format, List<Column> columns, Cutter cutter, IOSupplier<Lines> opener) {
        this.format = format;
        this.columns = columns;
        this.cutter = cutter;
        this.opener = opener;
        boolean unitsDiffer = !Cutter.isSingleByte(format.charset())
                && format.charset().canEncode()
                && " ".getBytes(format.charset()).length == 1;
        this.usualLength = unitsDiffer && !Boolean.FALSE.equals(format.lineFeeds()) ? UNKNOWN : UNEVEN;
    }

    /** Faults a line that is as long as the others only in the other unit, if that unit gives it other values. */
    void check(Lines line, Cells cells) throws IOException {
        if (usualLength == UNKNOWN) {
            measure();
        }
        if (usualLength == UNEVEN
                || line.length() == usualLength
                || line.length() == ownLength
                || otherLength(line) != usualLength) {
            return;
        }
        WidthUnit other = cutter.countsBytes() ? WidthUnit.CHARACTERS : WidthUnit.BYTES;
        var otherCells = new Cells();
        try (FixedRecords records = FixedRecords.unfed(format.withWidthUnit(other), columns)) {
            records.feed(cutter.text(line));
            records.next(otherCells);
        }
        if (otherCells.fault() == null && !stripped(otherCells).equals(stripped(cells))) {
            cells.fault("the line has the length of the others, " + usualLength + ", only in " + other.word()
                    + ", so its fields have moved; set format.widthUnit to " + other.word());
        }
    }

    private static List<String> stripped(Cells cells) {
        return cells.texts().stream().map(String::strip).toList();
    }

    private void measure() throws IOException {
        long above = (format.hasHeader() ? Objects.requireNonNullElse(format.headerRow(), 1) : 0L)
                + format.rowsUnderHeaderRow();
        int usual = UNKNOWN;
        int count = 0;
        try (Lines first = opener.get()) {
            while (count < FIRST_LINES && usual != UNEVEN && first.next()) {
                if (first.number() > above && !first.isBlankFrom(0)) {
                    int length = otherLength(first);
                    ownLength = count == 0 || first.length() == ownLength ? first.length() : UNEVEN;
                    usual = count++ == 0 || length == usual ? length : UNEVEN;
                }
            }
        }
        usualLength = count > 1 ? usual : UNEVEN;
    }

    private int otherLength(Lines line) {
        String text = cutter.text(line);
        return cutter.countsBytes() ? text.codePointCount(0, text.length()) : text.getBytes(format.charset()).length;
    }
}
