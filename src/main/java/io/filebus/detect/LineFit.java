package io.filebus.detect;

import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;

/** How much of the usual row a line has. */
final class LineFit {
    private final FormatType type;
    private final UsualRow usual;
    private final Body body;

    LineFit(FormatType type, UsualRow usual) {
        this.type = type;
        this.usual = usual;
        this.body = usual.body;
    }

    /** Whether it has all that a row has. In a table of words, a comment does too. */
    boolean fits(ReportLine line) {
        Row row = line.row();
        return line.inPlace() && row.filled() >= body.filled() && body.labels(row) == 0 && body.hasValue(row);
    }

    boolean hasValue(ReportLine line) {
        Row row = line.row();
        return line.inPlace() ? body.hasValue(row) : row.hasValue();
    }

    /** Whether it has at most two texts, and fewer than a row has. Fixed widths cut one text into any number. */
    boolean isShort(ReportLine line) {
        Row row = line.row();
        if (type.has(Trait.WIDTHS) && (!line.inPlace() || (!hasValue(line) && body.labels(row) > 0))) {
            return true;
        }
        return row.filled() <= 2 && (row.filled() < body.filled() || (usual.size() == 1 && body.labels(row) > 0));
    }

    /** Whether it has the delimiters of a row, and words only where rows have them. */
    boolean hasEachField(ReportLine line) {
        return type.has(Trait.DELIMITERS) && usual.size() > 1 && line.inPlace() && body.labels(line.row()) == 0;
    }

    /** Whether it has each cell that says which row it is, in its own column, and lacks only others. */
    boolean isSparse(ReportLine line) {
        Row row = line.row();
        return line.inPlace()
                && line.padded()
                && row.filled() > 1
                && body.labels(row) == 0
                && usual.missingKeys(line.cells()) == 0
                && !row.words().getFirst().endsWith(":");
    }

    /** As the last step of a log is. A trailer has less to say. */
    boolean isRowNamedEnd(ReportLine line) {
        return fits(line) && line.row().filled() > 2 && line.row().text(0).equalsIgnoreCase("end");
    }
}
