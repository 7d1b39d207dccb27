package io.filebus.format.workbook;

import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.Limit;
import io.filebus.format.RecordReader;
import io.filebus.layout.Limits;
import java.io.IOException;
import java.util.List;
import org.apache.poi.ss.util.CellReference;

/**
 * The rows of one worksheet from A1, each up to its last value, with the row's number as its line. Formulas give the
 * result that was saved with them. An empty row has no cells; those after the last value or formula are not given.
 */
public abstract class SheetReader implements RecordReader {
    /** Well above any spreadsheet's own limit, and few enough to count through at once. */
    private static final int LAST_ROW = 1 << 24;

    protected final Limits limits;

    /** The numbers of the last row given and of the last row found. */
    private int given;

    private int found;

    /** The row found, where empty rows must be given before it. */
    private final Cells afterGap = new Cells();

    private long uncalculated;
    private String firstUncalculated = "";

    protected SheetReader(Limits limits) {
        this.limits = limits;
    }

    public static RefusedException damaged(String detail) {
        return new RefusedException(
                "The workbook is damaged: " + detail + ". Open it in a spreadsheet and save it again.");
    }

    /** Reads the next row that the file has, which may be empty, starting with {@link #begin}. False after the last. */
    protected abstract boolean readRow(Cells cells) throws IOException;

    @Override
    public final boolean next(Cells cells) throws IOException {
        if (given < found) {
            if (++given < found) {
                cells.begin(given);
            } else {
                cells.set(afterGap);
            }
            return true;
        }
        do {
            if (!readRow(cells)) {
                given = found;
                return false;
            }
        } while (cells.size() == 0 && cells.uncalculated() == 0);
        if (++given < found) {
            afterGap.set(cells);
            cells.begin(given);
        }
        return true;
    }

    /** The number of the row last begun, from 1. */
    protected final int row() {
        return found;
    }

    protected final void begin(Cells cells, int number) {
        if (number <= found || number > LAST_ROW) {
            throw damaged("after row " + found + " comes " + (number < 0 ? "one without a number" : "row " + number));
        }
        found = number;
        cells.begin(number);
    }

    /** Fills the gap before a column, which counts from 0. */
    protected final Cells reach(Cells cells, int column) {
        Limit.COLUMNS.check(column + 1L, limits, found);
        while (cells.size() < column) {
            cells.addAbsent();
        }
        return cells;
    }

    protected final void markUncalculated(Cells cells, int column) {
        Limit.COLUMNS.check(column + 1L, limits, found);
        cells.markUncalculated(column);
        firstUncalculated = uncalculated++ == 0 ? place(column) : firstUncalculated;
    }

    protected final String place(int column) {
        return CellReference.convertNumToColString(column) + found;
    }

    @Override
    public List<String> notes() {
        return uncalculated == 0
                ? List.of()
                : List.of("Formulas that were saved without a result: " + uncalculated
                        + ", the first in " + firstUncalculated
                        + ". Open the workbook in a spreadsheet and save it to have them calculated.");
    }
}
