package io.filebus.detect;

import io.filebus.bus.WideDigits;
import io.filebus.format.Cells;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The sums of a table's columns so far. They do not depend on a layout: each is kept for both decimal marks. */
final class Sums {
    /** The figures that are kept of the places where a group may start. */
    private static final int MOST_FIGURES = 1 << 16;

    private static final int MOST_CURRENCIES = 32;
    private static final int LONGEST_NUMBER = 18;

    /** The share of a total that the rounding of its rows may account for. */
    private static final double MOST_ROUNDING = 0.001;

    private static final int LONGEST_DURATION = 13;

    /** Of a unit, such as kg. */
    private static final int MOST_LETTERS = 3;

    /** Of a currency and a word for credit or debit. */
    private static final int MOST_AMOUNT_LETTERS = 10;

    /** A place between rows, with two sums for each column up to it. */
    static final class Mark {
        private final long rows;
        private final double[] sums;

        private Mark(long rows, double[] sums) {
            this.rows = rows;
            this.sums = sums;
        }
    }

    /**
     * How a record agrees with the rows of one group.
     *
     * @param sums its numbers that are the group's sums
     * @param others its other numbers, but for zeros
     * @param digits of the longest sum, without the zeros at its end
     */
    record Match(long rows, int sums, int others, int digits) {
        /** Whether a small number agrees and another does not, as happens in any table. */
        boolean isChance() {
            return sums == 1 && others > 0 && digits < 3;
        }

        /** Whether it has a sum of several rows, and hardly by chance. */
        boolean isSumOfRows() {
            return sums > 0 && rows > 1 && !isChance();
        }

        /** Whether so many digits agree that it takes no label to doubt a row. */
        boolean isStriking() {
            return rows > 2 && (others == 0 || sums > 2) && digits >= (sums > 1 ? 4 : 5);
        }
    }

    /** A cell's number with the point and with the comma as the decimal mark, and half of its last place in each. */
    private final double[] value = new double[2];

    private final double[] rounding = new double[2];
    private final Deque<Mark> marks = new ArrayDeque<>();
    private final int counter;
    private final Mark start;
    private final double[] sums;

    /** For each of the sums, the least that a total can be: the largest figure, unless one is negative. */
    private final double[] least;

    private final int currency;
    private final Map<String, Sums> byCurrency = new HashMap<>();
    private long rows;
    private long digits;

    /** The {@code counter} is the column that numbers the rows, or -1. */
    Sums(int columns, int counter) {
        this(columns, counter, -1);
    }

    /** Also keeps the sums for each value of the {@code currency} column, unless that is -1. */
    Sums(int columns, int counter, int currency) {
        this.currency = currency;
        this.counter = counter;
        this.sums = new double[2 * columns];
        this.least = new double[sums.length];
        this.start = here();
    }

    void add(Cells cells) {
        rows++;
        Sums own = ofCurrency(cells);
        if (own == null && currency >= 0 && byCurrency.size() < MOST_CURRENCIES) {
            own = new Sums(sums.length / 2, counter);
            byCurrency.put(cells.text(currency).strip(), own);
        }
        if (own != null) {
            own.rows++;
        }
        for (int cell = 0; cell < Math.min(cells.size(), sums.length / 2); cell++) {
            for (int reading = read(cells, cell) ? 0 : 2; reading < 2; reading++) {
                add(2 * cell + reading, value[reading]);
                if (own != null) {
                    own.add(2 * cell + reading, value[reading]);
                }
            }
        }
    }

    private @Nullable Sums ofCurrency(Cells cells) {
        return currency < 0 ? null : byCurrency.get(cells.text(currency).strip());
    }

    private void add(int at, double figure) {
        sums[at] += figure;
        least[at] = figure < 0 || least[at] < 0 ? Double.NEGATIVE_INFINITY : Math.max(least[at], figure);
    }

    /** Whether a number of the record is large enough to be a total of any kind, of the rows so far. */
    boolean mayBeTotal(Cells cells) {
        for (int cell = 0; cell < Math.min(cells.size(), sums.length / 2); cell++) {
            if (cell != counter
                    && read(cells, cell)
                    && (value[0] >= least[2 * cell] || value[1] >= least[2 * cell + 1])) {
                return rows > 0;
            }
        }
        return false;
    }

    /** Whether a number of the record is at least so many times the sum of its column. */
    boolean isReachedBy(Cells cells, double times) {
        for (int at = 0; at < Math.min(2 * cells.size(), sums.length); at++) {
            if (at / 2 != counter && sums[at] != 0 && read(cells, at / 2) && value[at % 2] / sums[at] >= times) {
                return true;
            }
        }
        return false;
    }

    /** How one of the rows agrees with all the others. */
    Match ofOne(Cells row) {
        var alone = new Sums(sums.length / 2, counter);
        alone.add(row);
        return since(alone.here(), row);
    }

    /** How labelled totals agree with all rows. */
    Match ofAll(Cells cells) {
        return since(start, cells, true, true);
    }

    /** Whether the rows add up to twice or three times each of the record's numbers, as they do with subtotals among them. */
    boolean areMultipleOf(Cells cells) {
        return rows > 3 && (isShare(start, cells, 2) || isShare(start, cells, 3));
    }

    /** Whether each of the record's numbers is the average of all rows, or of the last group. */
    boolean haveAverages(Cells cells) {
        return Stream.concat(Stream.of(start), marks.stream().limit(1))
                .anyMatch(mark -> rows - mark.rows > 1 && isShare(mark, cells, rows - mark.rows));
    }

    private boolean isShare(Mark mark, Cells cells, long parts) {
        boolean any = false;
        for (int cell = 0; cell < Math.min(cells.size(), sums.length / 2); cell++) {
            if (read(cells, cell) && digits != 0) {
                if (!isSum(mark, cell, 0, parts, false) && !isSum(mark, cell, 1, parts, false)) {
                    return false;
                }
                any = true;
            }
        }
        return any;
    }

    long rows() {
        return rows;
    }

    Mark here() {
        return new Mark(rows, sums.clone());
    }

    /** Says that a group may start here. */
    void mark() {
        byCurrency.values().forEach(Sums::mark);
        if (marks.isEmpty() || marks.getFirst().rows < rows) {
            marks.addFirst(here());
        }
        if (marks.size() > Math.max(2, MOST_FIGURES / Math.max(1, sums.length))) {
            marks.removeLast();
        }
    }

    boolean hasNumber(Cells cells) {
        for (int cell = 0; cell < cells.size(); cell++) {
            if (read(cells, cell)) {
                return true;
            }
        }
        return false;
    }

    /** With the group that agrees best, of those that end here. Cells that are out of place may be of any column. */
    Match best(Cells cells, boolean inPlace) {
        return best(cells, inPlace, false);
    }

    /** The same, where the rows may be {@code rounded}. Only a line that is labelled as totals has that allowance. */
    Match best(Cells cells, boolean inPlace, boolean rounded) {
        Match best = since(start, cells, inPlace, rounded);
        for (Iterator<Mark> each = marks.iterator(); each.hasNext() && (best.sums() == 0 || best.others() > 0); ) {
            Match match = since(each.next(), cells, inPlace, rounded);
            best = match.sums() > best.sums() ? match : best;
        }
        Sums own = inPlace && byCurrency.size() > 1 ? ofCurrency(cells) : null;
        Match ofOwn = own == null ? best : own.best(cells, true, rounded);
        return ofOwn.sums() > best.sums() ? ofOwn : best;
    }

    Match since(Mark mark, Cells cells) {
        return since(mark, cells, true, false);
    }

    private Match since(Mark mark, Cells cells, boolean inPlace, boolean rounded) {
        int agreeing = 0;
        int others = 0;
        int longest = 0;
        for (int cell = 0; cell < cells.size(); cell++) {
            if (read(cells, cell) && digits != 0) {
                boolean sum = false;
                int last = Math.min(inPlace ? cell + 1 : Integer.MAX_VALUE, sums.length / 2);
                for (int column = inPlace ? cell : 0; column < last && !sum; column++) {
                    sum = isSum(mark, column, 0, 1, rounded) || isSum(mark, column, 1, 1, rounded);
                }
                agreeing += sum ? 1 : 0;
                others += sum ? 0 : 1;
                longest = sum
                        ? Math.max(
                                longest,
                                Long.toString(digits).replaceFirst("0+$", "").length())
                        : longest;
            }
        }
        return new Match(rows - mark.rows, agreeing, others, longest);
    }

    private boolean isSum(Mark mark, int column, int reading, long parts, boolean rounded) {
        int at = 2 * column + reading;
        double sum = (sums[at] - mark.sums[at]) / parts;
        double room = Math.max(rounding[reading], rounded ? roundingOfRows(rows - mark.rows, reading, sum) : 0);
        return column != counter
                && sum != 0
                && Math.abs(sum - value[reading]) <= 1.02 * room + Math.abs(sums[at]) * 1e-11;
    }

    /** How far a sum of fractions may be from their total, if each was rounded by itself. Whole numbers may be counts. */
    private double roundingOfRows(long count, int reading, double sum) {
        double place = 2 * rounding[reading];
        return count > 1 && place < 1 ? Math.min(place * Math.sqrt((double) count), Math.abs(sum) * MOST_ROUNDING) : 0;
    }

    /** Takes any sign style, and a currency or a word for credit or debit beside the digits. */
    private boolean read(Cells cells, int cell) {
        int from = cells.start(cell);
        int to = cells.end(cell);
        char[] text = cells.chars();
        if (cells.kind(cell) == Cells.Kind.NUMBER) {
            double number = NumberUtils.toDouble(cells.text(cell));
            Arrays.fill(value, number);
            Arrays.fill(rounding, number == Math.rint(number) ? 0.5 : 0.005);
            digits = Math.round(Math.abs(number) * 100);
            return true;
        }
        if (to - from > 3 && text[to - 3] == ':') {
            return readDuration(text, from, to);
        }
        String narrowed = WideDigits.narrowed(text, from, to);
        return narrowed == null ? read(text, from, to) : read(narrowed.toCharArray(), 0, narrowed.length());
    }

    /** Such as 25:45 or 1:05:30, in its last unit. */
    private boolean readDuration(char[] text, int from, int to) {
        long whole = 0;
        int part = 0;
        for (int at = from; at < to; at++) {
            char c = text[at];
            if (c == ':') {
                whole = (whole + part) * 60;
                part = 0;
            } else if (c >= '0' && c <= '9' && to - from < LONGEST_DURATION) {
                part = part * 10 + (c - '0');
            } else if (c != ' ') {
                return false;
            }
        }
        digits = whole + part;
        Arrays.fill(value, (double) digits);
        Arrays.fill(rounding, 0.5);
        return true;
    }

    private boolean read(char[] text, int from, int to) {
        digits = 0;
        int count = 0;
        int letters = 0;
        int point = -1;
        int comma = -1;
        boolean negative = false;
        boolean closed = false;
        boolean touched = false;
        for (int at = from; at < to; at++) {
            char c = text[at];
            if (c >= '0' && c <= '9') {
                if (closed || count == LONGEST_NUMBER) {
                    return false;
                }
                touched |= at > from && Character.isLetter(text[at - 1]);
                digits = digits * 10 + (c - '0');
                count++;
            } else if (c == '.') {
                point = at > from && Character.isLetter(text[at - 1]) ? point : count;
            } else if (c == ',') {
                comma = count;
            } else if (c != ' ' && c != '\'' && c != '’') {
                negative |= c == '-' || c == '−' || c == '(';
                closed = count > 0;
                if (Character.isLetter(c) && ++letters > MOST_AMOUNT_LETTERS) {
                    return false;
                }
            }
        }
        if (letters > 0 && count > 0) {
            boolean code = touched && point < 0 && comma < 0;
            int sign = code ? 0 : AmountWords.sign(new String(text, from, to - from));
            if (sign == 0 && (touched || letters > MOST_LETTERS)) {
                return false;
            }
            negative |= sign < 0;
        }
        for (int reading = 0; reading < 2 && count > 0; reading++) {
            int mark = reading == 0 ? point : comma;
            double place = mark < 0 ? 1 : Math.pow(10, mark - count);
            value[reading] = (negative ? -digits : digits) * place;
            rounding[reading] = place / 2;
        }
        return count > 0;
    }
}
