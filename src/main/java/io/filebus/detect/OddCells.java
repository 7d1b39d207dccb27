package io.filebus.detect;

import io.filebus.format.Cells;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The cells that are unlike the numbers or dates of their column, and whether they are its bad rows or make it text. */
final class OddCells {
    /** Fewer values than this prove no type against an odd cell. */
    private static final int LEAST_VALUES = 10;

    private static final int VALUES_FOR_EACH = 50;

    /** The odd cells that may come before the values, or close together. */
    private static final int RUN = 8;

    /** Such as V45.81, 1.2.3 or a measurement below a limit, which are usual among numbers with a fraction. */
    private static final Pattern LIKE_FRACTION =
            Pattern.compile("\\p{L}+[-.]?\\d.*|\\d+\\.\\d+(\\.\\d|[-+_]\\p{Alnum}).*|[<>≤≥].*");

    /** Such as A7, 12b, XL or X, which are usual among whole numbers. */
    private static final Pattern LIKE_WHOLE = Pattern.compile("(?!TB[ACD]$|ERR$)\\p{Lu}{1,4}|\\p{L}|.*\\d.*");

    /** Such as #DIV/0! or #WERT!, or the row of number signs that a narrow column shows. */
    private static final Pattern SHEET_ERROR = Pattern.compile("#[¡¿]?[\\p{Lu}/0]{3,12}[!?]|#{4,}");

    private @Nullable Example first;
    private long count;
    private boolean likeFraction;
    private boolean likeWhole;

    /** A spreadsheet's error says nothing of its column's type. */
    static boolean isSheetError(String text) {
        return text.startsWith("#") && SHEET_ERROR.matcher(text).matches();
    }

    void add(Cells cells, int cell) {
        Example example = Example.of(cells, cell);
        first = first == null ? example : first;
        count++;
        String text = example.text();
        likeFraction = likeFraction || LIKE_FRACTION.matcher(text).matches();
        likeWhole = likeWhole || LIKE_WHOLE.matcher(text).matches();
    }

    @Nullable
    Example first() {
        return first;
    }

    long count() {
        return count;
    }

    /** Whether there are so many beside the values so far that the column is text, whatever follows. */
    boolean areMany(long values) {
        return count > RUN + 2 * values / VALUES_FOR_EACH;
    }

    /** Whether so many odd cells are the bad rows of a column with so many values. */
    static boolean areFew(long odd, long values) {
        return odd == 0 || (values >= LEAST_VALUES && odd <= Math.max(1, values / VALUES_FOR_EACH));
    }

    /** Whether one of them shows that the numbers are codes. */
    boolean areCodes(boolean fractions) {
        return fractions ? likeFraction : likeWhole;
    }
}
