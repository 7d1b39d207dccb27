package io.filebus.detect;

import io.filebus.format.Cells;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The first and last numbers of a column's dates such as {@code 26-03-14}, of which either may be the year. */
final class DatePairs {
    private static final int LENGTH = 8;
    private static final int LAST_DAY = 31;

    /** Days before and after these are usual in yearly figures, such as the first or the last of a month. */
    private static final int LEAST_YEAR = 16;

    private static final int MOST_YEAR = 29;

    private final BitSet firsts = new BitSet();
    private final BitSet lasts = new BitSet();
    private @Nullable Example example;
    private boolean otherForm;

    void add(Cells cells, int cell) {
        if (otherForm) {
            return;
        }
        String text = cells.text(cell).strip();
        int first = text.length() < LENGTH ? -1 : pair(text, 0);
        int last = first < 0 ? -1 : pair(text, LENGTH - 2);
        otherForm = (last >= 0 && Character.isDigit(text.charAt(2)))
                || first < LEAST_YEAR
                || first > MOST_YEAR
                || last < 1
                || last > LAST_DAY;
        if (!otherForm) {
            firsts.set(first);
            lasts.set(last);
            example = example == null ? Example.of(cells, cell) : example;
        }
    }

    /** Whether, with the day first, the dates would be the same day or two in many years. */
    boolean suggestYearFirst() {
        return !otherForm && firsts.length() - firsts.nextSetBit(0) <= 2 && lasts.cardinality() > 2;
    }

    @Nullable
    Example example() {
        return example;
    }

    private static int pair(String text, int at) {
        int tens = Character.digit(text.charAt(at), 10);
        int ones = Character.digit(text.charAt(at + 1), 10);
        return tens < 0 || ones < 0 ? -1 : tens * 10 + ones;
    }
}
