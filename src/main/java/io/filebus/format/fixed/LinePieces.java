package io.filebus.format.fixed;

import io.filebus.format.Cells;
import io.filebus.layout.Column;
import java.util.List;

/** Cuts whole lines into their columns for a first look, without the checks of {@link FixedRecords}. */
public final class LinePieces {
    private final Field[] fields;
    private final Cells pieces = new Cells();

    public LinePieces(List<Column> columns) {
        this.fields = Field.of(columns).toArray(new Field[0]);
    }

    /** The cells of a line that is one cell. They are valid until the next call. */
    public Cells of(Cells line) {
        int length = line.length();
        pieces.begin(line.line());
        for (Field field : fields) {
            field.add(line.chars(), Math.min(field.start(), length), Math.min(field.end(), length), pieces);
        }
        return pieces;
    }
}
