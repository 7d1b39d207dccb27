package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the rows of a table look like, going by its first records. It tells at a glance that a record is one of them, as
 * nearly all are. Threads may share one.
 */
final class UsualRow {
    private static final int MOST_KEYS = 8;
    private static final int MOST_LABEL_COLUMNS = 3;
    private static final int MOST_TITLES = 8;
    private static final int TITLE_START = 6;

    /** What databases print for an empty cell, also in the totals of a ROLLUP. */
    private static final Set<String> NULLS = Set.of("NULL", "null", "\\N");

    /** With room for rounding. */
    private static final double HALF = 0.49;

    final Body body;

    /** Whether each of the first records looks like totals or a comment, which is then no sign of anything. */
    final boolean allLabelled;

    /** Whether the records are the balances of a statement without movements. */
    final boolean onlyBalances;

    /** Whether the file opens with a record such as "HDR,20260314", so that one with T or 99 for its type ends it. */
    final boolean hasOpeningRecord;

    /** The column that has the currency of each row's amounts, or -1. Totals have it too. */
    final int currency;

    private final FormatType type;

    /** Whether the table has only words, and its headings start with a small letter but its rows do not. */
    private final boolean hasSmallHeadings;

    private final int size;
    private final int counter;
    private final String firstHeading;
    private final List<Cells> firstRecords;

    /** The columns of numbers and dates that have no words. */
    private final int[] valued;

    /** Those that have words, as in {@code EUR 4.20}. */
    private final int[] worded;

    /** The columns that say which row it is: the first, and those without numbers, if they are seldom empty. */
    private final int[] keys;

    private final boolean[] keyIsValued;
    private final int[] labelled;

    /** How the titles of a fixed-width file start. Its columns may cut one into what looks like values. */
    private final char[][] titleStarts;

    /** For each number of missing keys, the line after which rows of data are known to lack so many. */
    private final AtomicLongArray sparseAfter;

    /** The line of the first record, if that lacks a key and is as large as the sum of those under it; else -1. */
    private final long leadingSums;

    UsualRow(FormatType type, List<Cells> titles, @Nullable Cells header, List<Cells> first) {
        List<Row> all = new ArrayList<>();
        List<Row> plain = new ArrayList<>();
        for (Cells cells : first) {
            if (!cells.isHuge() && cells.filled() > 0) {
                all.add(new Row(0, cells));
                if (!isMarked(all.getLast(), cells)) {
                    plain.add(all.getLast());
                }
            }
        }
        if (plain.size() == 2 && plain.getLast().repeatsOnlyNumbersOf(plain.getFirst())) {
            // The totals of one row.
            plain.removeLast();
        }
        this.body = Body.of(plain.isEmpty() ? all : plain);
        this.type = type;
        this.allLabelled = plain.isEmpty();
        this.onlyBalances = TotalRules.areEqualBalances(all);
        this.hasOpeningRecord =
                !titles.isEmpty() && Remarks.isOpeningRecord(titles.getFirst().text(0));
        this.size = Math.max(body.size(), header == null ? 0 : header.filled());
        this.firstHeading = header == null || header.filled() < 2 ? "" : header.text(0);
        plain.removeIf(row -> !body.isWide(row) && !body.hasValue(row));
        int firstUsed = IntStream.range(0, size - 1)
                .filter(column -> body.shape(column) != Shape.EMPTY)
                .findFirst()
                .orElse(Math.max(0, size - 1));
        this.currency = IntStream.range(firstUsed + 1, size)
                .filter(column ->
                        !plain.isEmpty() && plain.stream().allMatch(row -> AmountWords.isCurrency(row.text(column))))
                .findFirst()
                .orElse(-1);
        var values = new BitSet();
        var wordedValues = new BitSet();
        var names = new BitSet();
        var words = new BitSet();
        for (int column = 0; column < size; column++) {
            Shape shape = body.shape(column);
            if (shape == Shape.NUMBER || shape == Shape.MOMENT) {
                (hasWords(plain, column) ? wordedValues : values).set(column);
            }
            boolean naming = column == firstUsed || (shape != Shape.NUMBER && column != currency);
            names.set(column, naming && isMostlyFilled(plain, column));
            // SAP has a column that is empty but for the asterisks of its totals.
            words.set(column, column == firstUsed || column == firstUsed - 1 || shape == Shape.TEXT);
        }
        this.valued = first(values, size);
        this.worded = first(wordedValues, size);
        this.hasSmallHeadings = valued.length == 0
                && !firstHeading.isEmpty()
                && Character.isLowerCase(firstHeading.charAt(0))
                && all.stream().filter(row -> row.text(0).matches("\\p{Ll}.*")).count() * 4 <= all.size();
        this.keys = first(names, MOST_KEYS);
        this.labelled = first(words, MOST_LABEL_COLUMNS + Math.min(firstUsed, 1));
        this.counter = ascends(plain, firstUsed) || ascends(all, firstUsed) ? firstUsed : -1;
        this.firstRecords =
                first.stream().filter(cells -> !cells.isHuge()).map(Cells::copy).toList();
        this.keyIsValued = new boolean[keys.length];
        for (int i = 0; i < keys.length; i++) {
            keyIsValued[i] = values.get(keys[i]);
        }
        this.titleStarts = titles.stream()
                .filter(title -> type.has(Trait.WIDTHS) && title.length() >= TITLE_START && title.chars()[0] != '#')
                .limit(MOST_TITLES)
                .map(title -> Arrays.copyOf(title.chars(), TITLE_START))
                .toArray(char[][]::new);
        this.sparseAfter = new AtomicLongArray(keys.length + 1);
        Cells top = first.size() > 2 ? first.getFirst() : null;
        this.leadingSums = top != null && missingKeys(top) > 0 && mayHeadRows(first) ? top.line() : -1;
    }

    /** Whether the first record is as large as the sum of those under it, down to the next that lacks a key. */
    private boolean mayHeadRows(List<Cells> first) {
        var group = new Sums(size, counter);
        group.add(first.getFirst());
        first.stream().skip(1).takeWhile(cells -> missingKeys(cells) == 0).forEach(group::add);
        return firstSums().isReachedBy(first.getFirst(), HALF)
                || (group.rows() > 2 && group.isReachedBy(first.getFirst(), HALF));
    }

    private Sums firstSums() {
        var sums = new Sums(size, counter);
        firstRecords.forEach(sums::add);
        return sums;
    }

    private static boolean isMarked(Row row, Cells cells) {
        for (int cell = 0; cell < Math.min(cells.size(), MOST_KEYS); cell++) {
            if (TotalLabel.isIn(cells.chars(), cells.start(cell), cells.end(cell))) {
                return true;
            }
        }
        boolean caption = row.text(0).endsWith(":") && !row.hasValue();
        return row.isRule() || caption || (Remarks.startsComment(row.text(0)) && row.count(Shape.NUMBER) == 0);
    }

    /** As a date does that starts with the name of its month, and an amount with the name of its currency. */
    private static boolean hasWords(List<Row> rows, int column) {
        for (Row row : rows) {
            String text = row.text(column);
            if (row.shape(column).isValue() && !isValue(text.toCharArray(), 0, text.length(), true)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isMostlyFilled(List<Row> rows, int column) {
        int filled = 0;
        for (Row row : rows) {
            filled += row.text(column).isEmpty() || NULLS.contains(row.text(column)) ? 0 : 1;
        }
        return filled > 0 && filled * 5 >= rows.size() * 3;
    }

    private static int[] first(BitSet columns, int most) {
        int[] first = new int[Math.min(most, columns.cardinality())];
        for (int i = 0; i < first.length; i++) {
            first[i] = columns.nextSetBit(i == 0 ? 0 : first[i - 1] + 1);
        }
        return first;
    }

    private static boolean ascends(List<Row> rows, int column) {
        return rows.size() > 1
                && IntStream.range(1, Math.min(rows.size(), 3))
                        .allMatch(at -> NumberUtils.toLong(rows.get(at).text(column), -1)
                                == NumberUtils.toLong(rows.get(at - 1).text(column), -1) + 1);
    }

    /** The column that numbers the rows, or -1. */
    int counter() {
        return counter;
    }

    /** Whether a row starts with the whole number after that of the record before it. */
    static boolean follows(Row row, Cells before) {
        long number = NumberUtils.toLong(before.text(0).strip(), -1);
        return number >= 0 && NumberUtils.toLong(row.text(0), -1) == number + 1;
    }

    /** The number of columns. */
    int size() {
        return size;
    }

    /** Whether a record that is not blank shows no sign of being anything but a row, good or bad. */
    boolean isLike(Cells cells) {
        if (cells.isHuge() || cells.size() == 0 || cells.isFooter()) {
            return !cells.isFooter();
        }
        char[] text = cells.chars();
        int end = cells.end(0);
        if ((end > 0 && text[0] == '#' && (end == 1 || text[1] <= '#')) || !hasValue(cells) || isTrailer(cells)) {
            return false;
        }
        for (int column : labelled) {
            if (column < cells.size() && TotalLabel.isIn(text, cells.start(column), cells.end(column))) {
                return false;
            }
        }
        if (isMisshapen(cells)) {
            return !type.has(Trait.WIDTHS) && cells.size() > 2;
        }
        return !lacksKeys(cells) && cells.line() != leadingSums && !(type.has(Trait.WIDTHS) && startsAsText(cells));
    }

    private boolean startsAsText(Cells cells) {
        char[] text = cells.chars();
        for (char[] start : titleStarts) {
            if (cells.length() >= TITLE_START
                    && text[0] == start[0]
                    && Arrays.equals(text, 0, TITLE_START, start, 0, TITLE_START)) {
                return true;
            }
        }
        return Remarks.mayStart(text, cells.length());
    }

    /** Whether the last record has one label, and a number about as large as the sum of so many rows. */
    boolean mayBeSums(Cells last) {
        return !last.isHuge()
                && new Row(0, last).isLabelledNumbers()
                && firstSums().isReachedBy(last, Math.max(HALF, last.line() / (4.0 * firstRecords.size())));
    }

    /** Whether reading rejects the record, whatever its values are. */
    boolean isMisshapen(Cells cells) {
        return cells.fault() != null || (type.has(Trait.DELIMITERS) && cells.size() < Math.min(size, body.size()));
    }

    /** Whether the record lacks half of the keys or more, as no row before it did. */
    boolean lacksKeys(Cells cells) {
        int missing = missingKeys(cells, keys.length / 2);
        if (missing == 0 || missing * 2 < keys.length) {
            return false;
        }
        long after = sparseAfter.get(missing);
        return after == 0 || cells.line() <= after;
    }

    /** Whether the record has none of the keys, of which there are several. */
    boolean lacksAllKeys(Cells cells) {
        return keys.length > 1 && missingKeys(cells) == keys.length;
    }

    /** Takes a record for a row, so that those after a line, which none has looked at yet, may lack as many keys. */
    void admit(Cells cells, long line) {
        for (int missing = missingKeys(cells); missing > 0 && !isMisshapen(cells); missing--) {
            sparseAfter.compareAndSet(missing, 0, line);
        }
    }

    /** The keys that are empty, or words in place of numbers or dates. */
    int missingKeys(Cells cells) {
        return missingKeys(cells, keys.length);
    }

    /** The same, but 0 as soon as more than {@code enough} are found to be there. */
    private int missingKeys(Cells cells, int enough) {
        int there = 0;
        for (int i = 0; i < keys.length; i++) {
            if ((keyIsValued[i] ? isValue(cells, keys[i]) : isFilled(cells, keys[i])) && ++there > enough) {
                return 0;
            }
        }
        return keys.length - there;
    }

    /** It makes no string of a cell, unless that starts as one of the {@link #NULLS} does. */
    private static boolean isFilled(Cells cells, int column) {
        if (cells.isBlank(column)) {
            return false;
        }
        char[] text = cells.chars();
        int at = cells.start(column);
        int end = cells.end(column);
        while (at < end && text[at] == ' ') {
            at++;
        }
        boolean mayBeNull =
                at + 1 < end && (text[at] == '\\' || ((text[at] | ' ') == 'n' && (text[at + 1] | ' ') == 'u'));
        return !mayBeNull || !NULLS.contains(cells.text(column).strip());
    }

    /** In a table of words alone, any two cells will do, unless they start a rule or another header. */
    private boolean hasValue(Cells cells) {
        for (int column : valued) {
            if (isValue(cells, column)) {
                return true;
            }
        }
        int end = cells.end(0);
        return valued.length == 0
                && (worded.length == 0 || hasWordedValue(cells))
                && (size < 2 ? end == 0 || cells.chars()[0] != '(' : cells.filled() > 1)
                && !(end > 2 && cells.chars()[0] < 'A' && Shapes.isRule(cells.text(0)))
                && !(end > 0 && hasSmallHeadings && Character.isLowerCase(cells.chars()[0]))
                && !(end > 0 && end == firstHeading.length() && firstHeading.equalsIgnoreCase(cells.text(0)));
    }

    private boolean hasWordedValue(Cells cells) {
        for (int column : worded) {
            for (int at = column < cells.size() ? cells.start(column) : -1; at >= 0 && at < cells.end(column); at++) {
                if (Character.isDigit(cells.chars()[at])) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether the record starts with TRAILER, TRL or END, or with T after an opening record. */
    private boolean isTrailer(Cells cells) {
        int end = cells.end(0);
        if (end < 3) {
            return hasOpeningRecord && Remarks.isClosingRecord(cells.text(0));
        }
        return (end == 7 || end == 3) && "TE".indexOf(cells.chars()[0]) >= 0 && Remarks.isRemark(cells.text(0));
    }

    private static boolean isValue(Cells cells, int column) {
        return column < cells.size()
                && isValue(
                        cells.chars(), cells.start(column), cells.end(column), cells.kind(column) == Cells.Kind.VALUE);
    }

    /** Whether a digit comes before any letter, and no word follows it; {@code otherwise} for a text with neither. */
    private static boolean isValue(char[] text, int start, int end, boolean otherwise) {
        for (int at = start; at < end; at++) {
            char c = text[at];
            if (c >= '0' && c <= '9') {
                return end - at < 4 || text[end - 2] < 'a' || text[end - 3] < 'a';
            }
            if (Character.isLetterOrDigit(c)) {
                return Character.isDigit(c);
            }
        }
        return otherwise;
    }
}
