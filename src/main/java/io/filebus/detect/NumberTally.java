package io.filebus.detect;

import io.filebus.bus.Codes;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Vector;
import io.filebus.format.Cells;
import io.filebus.format.Typing;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the cells of one column come to as numbers, with the point and with the comma as the decimal mark. */
final class NumberTally {
    private static final Pattern MONEY = Pattern.compile(
            "[-−(]?(?:((?:[A-Z]{1,2})?\\p{Sc}) ?[-−]?[\\d.,' \u00a0]+|[\\d.,' \u00a0\u202f]+(\\p{Sc}|zł|Kč|kr))[-)]?");
    private static final int LONG_DIGITS = 18;
    private static final int PHONE_LENGTH = 11;

    /** A number with more places than this came from floating point. */
    private static final int MOST_PLACES = 40;

    /** The numbers as one decimal mark reads them. */
    static final class Marked {
        final String mark;
        private final Vector vector = new Vector(ColumnType.DECIMAL, 1);
        private @Nullable Typing typing;

        /** Cells that only this mark reads. */
        long proofs;

        boolean fractional;
        double sum;

        private Marked(String mark) {
            this.mark = mark;
        }
    }

    final Marked point = new Marked(".");
    final Marked comma = new Marked(",");

    /** The first cell that the two marks read as different numbers. */
    @Nullable
    Example ambiguous;

    /** Whether a cell has a leading zero, or is too long for a number. */
    private boolean code;

    boolean floating;
    long count;

    private final Format format;
    private Column column;
    private double wholeSum;
    private long phones;
    private boolean plain;
    private boolean withE;

    /** That of the cell that is being counted. */
    private Codes.Form form = Codes.Form.NUMBER;

    NumberTally(Format format, Column column) {
        this.format = format;
        this.column = column;
    }

    /** Counts a cell whose text lies from {@code from} to {@code to}; false if it is no number under either mark. */
    boolean add(Cells cells, int cell, int from, int to) {
        char[] text = cells.chars();
        boolean own = cells.kind(cell) == Cells.Kind.NUMBER;
        int first = text[from] == '-' ? from + 1 : from;
        long digits = 0;
        int at = first;
        for (; at < to && text[at] >= '0' && text[at] <= '9'; at++) {
            digits = digits * 10 + (text[at] - '0');
        }
        code |= !own && at - first > 1 && text[first] == '0';
        if (at == to && at > first && at - first <= LONG_DIGITS) {
            plain = true;
            wholeSum += first > from ? -digits : digits;
            count++;
            return true;
        }
        code |= !own
                && at == to
                && at > first
                && new BigInteger(new String(text, from, Math.min(to - from, 30))).bitLength() >= Long.SIZE;
        boolean sure = own || Codes.isSurelyNumber(text, from, to);
        form = sure ? Codes.Form.NUMBER : Codes.form(text, from, to);

        if (!marked(cells, cell) && !(learnsCurrency(new String(text, from, to - from)) && marked(cells, cell))) {
            return false;
        }
        code |= !sure && ((form == Codes.Form.PHONE && !hasFractions()) || Codes.hasLeadingZero(text, from, to));
        withE |= form == Codes.Form.WITH_E;
        if (to - from == PHONE_LENGTH && !own && !hasFractions() && text[from + 3] == ' ') {
            phones += new String(text, from, PHONE_LENGTH).endsWith("000") ? 0 : 1;
        }
        count++;
        return true;
    }

    /** The column, with the pattern of the currency sign that its cells have. */
    Column column() {
        return column;
    }

    /** Whether the cells are codes: one is, or all are grouped like telephone numbers, or no fraction explains an E. */
    boolean areCodes() {
        return code || (phones == count && count > 0) || (withE && !hasFractions());
    }

    /** Whether a decimal mark is hard to believe of this column: who writes 2 beside it would write 1,2 for 1,200. */
    boolean speaksAgainst(String mark) {
        return plain
                && ambiguous != null
                && ambiguous.text().contains(mark)
                && ambiguous.text().endsWith("0");
    }

    double sum(Marked marked) {
        return wholeSum + marked.sum;
    }

    /** The cell as a number, or null. */
    @Nullable
    BigDecimal value(Marked marked, Cells cells, int cell) {
        return read(marked, cells, cell) ? (BigDecimal) marked.vector.get(0) : null;
    }

    private boolean marked(Cells cells, int cell) {
        boolean byPoint = read(point, cells, cell);
        boolean byComma = read(comma, cells, cell);
        if (byPoint && byComma && hasExponent(cells, cell)) {
            // Nobody groups the digits before an exponent.
            String text = cells.text(cell);
            byPoint = !text.contains(",");
            byComma = !text.contains(".");
        }
        if (byPoint && byComma) {
            if (ambiguous == null && !point.vector.isNull(0) && value(point).compareTo(value(comma)) != 0) {
                ambiguous = Example.of(cells, cell);
            }
        } else if (byPoint || byComma) {
            (byPoint ? point : comma).proofs++;
        }
        if (byPoint) {
            count(point);
        }
        if (byComma) {
            count(comma);
        }
        return byPoint || byComma;
    }

    private static boolean hasExponent(Cells cells, int cell) {
        for (int at = cells.start(cell); at < cells.end(cell); at++) {
            if ((cells.chars()[at] | ' ') == 'e') {
                return cells.kind(cell) != Cells.Kind.NUMBER && cells.chars()[Math.max(0, at - 1)] <= '9';
            }
        }
        return false;
    }

    private void count(Marked marked) {
        Vector vector = marked.vector;
        if (vector.isPacked(0)) {
            marked.fractional |= vector.extra(0) > 0;
            floating |= vector.extra(0) > MOST_PLACES;
            marked.sum += vector.bits(0) / Math.pow(10, vector.extra(0));
        } else if (!vector.isNull(0)) {
            BigDecimal wide = value(marked);
            boolean tooLong = wide.scale() == 0 && wide.toBigInteger().bitLength() >= Long.SIZE;
            // A rounded id stays a whole number, as which reading reports it.
            marked.fractional |= wide.scale() > 0 || (tooLong && form != Codes.Form.ROUNDED);
            floating |= wide.scale() > MOST_PLACES
                    || (wide.precision() > MOST_PLACES
                            && wide.stripTrailingZeros().precision() <= LONG_DIGITS);
            marked.sum += wide.doubleValue();
        }
    }

    private boolean hasFractions() {
        return point.fractional || comma.fractional;
    }

    private static BigDecimal value(Marked marked) {
        return (BigDecimal) Objects.requireNonNull(marked.vector.get(0));
    }

    private boolean read(Marked marked, Cells cells, int cell) {
        Typing typing = marked.typing;
        if (typing == null) {
            typing = new Typing(format, column.withType(ColumnType.DECIMAL).withDecimalSeparator(marked.mark));
            marked.typing = typing;
        }
        return typing.read(cells, cell, marked.vector, 0);
    }

    private boolean learnsCurrency(String text) {
        if (column.pattern() != null || column.type() != null || text.length() > 40) {
            return false;
        }
        Matcher money = MONEY.matcher(text);
        if (!money.matches()) {
            return false;
        }
        column =
                column.withPattern(money.group(1) != null ? money.group(1) + "#,##0.00" : "#,##0.00 " + money.group(2));
        point.typing = null;
        comma.typing = null;
        return true;
    }
}
