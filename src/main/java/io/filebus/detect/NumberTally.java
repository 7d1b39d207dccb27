package io.filebus.detect;

import io.filebus.bus.Codes;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Doubles;
import io.filebus.bus.Vector;
import io.filebus.bus.WideDigits;
import io.filebus.format.Cells;
import io.filebus.format.Typing;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.CharBuffer;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the cells of one column come to as numbers, with the point and with the comma as the decimal mark. */
final class NumberTally {
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
    private static final Pattern IP_ADDRESS = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");

    /** The other months have a leading zero. */
    private static final Pattern MONTH = Pattern.compile("1[0-2]\\.20[0-3]\\d");

    private static final int LONG_DIGITS = 18;
    private static final int PHONE_LENGTH = 11;
    private static final int GROUP = 3;

    /** The 17 digits that programs print of a Double, and the mark. */
    private static final int PRINTED_LENGTH = 18;

    private static final long SURE_IN_DOUBLE = 1_000_000_000_000_000L;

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

    long count;
    final AmountPattern amounts;

    private boolean floating;

    /** Whether a number has more digits than a Double holds. */
    private boolean tooFine;

    private final Format format;
    private final Column given;
    private long zeros;
    private long phones;
    private int phoneLength;
    private long addresses;
    private long months;
    private long bracketed;
    private boolean orMore;
    private boolean minusLast;
    private boolean plain;
    private boolean withE;

    /** That of the cell that is being counted. */
    private Codes.Form form = Codes.Form.NUMBER;

    NumberTally(Format format, Column column) {
        this.format = format;
        this.given = column;
        this.amounts = new AmountPattern(column.type() != null);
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
        boolean zeroFirst = !own && at - first > 1 && text[first] == '0';
        if (at == to && at > first && at - first <= LONG_DIGITS && amounts.isEmpty()) {
            tooFine |= (long) (double) digits != digits;
            code |= zeroFirst;
            plain = true;
            zeros += digits == 0 ? 1 : 0;
            count++;
            return true;
        }
        if (at > first && at < to && !own && addFraction(text, first, at, to, digits == 0)) {
            code |= zeroFirst;
            return true;
        }
        plain |= at == to;
        code |= !own
                && at == to
                && at - first > LONG_DIGITS
                && new BigInteger(new String(text, from, Math.min(to - from, 30))).bitLength() >= Long.SIZE;
        boolean sure = own || Codes.isSurelyNumber(text, from, to);
        form = sure ? Codes.Form.NUMBER : Codes.form(text, from, to);

        if (!marked(cells, cell) && !(learnsPattern(text, from, to) && marked(cells, cell))) {
            return false;
        }
        code |= zeroFirst;
        code |= !sure && ((form == Codes.Form.PHONE && !hasFractions()) || Codes.hasLeadingZero(text, from, to));
        withE |= form == Codes.Form.WITH_E;
        orMore |= form == Codes.Form.OR_MORE;
        minusLast |= text[to - 1] == '-';
        bracketed += text[from] == '(' ? 1 : 0;
        if (phones == count && to - from >= PHONE_LENGTH && !own && !hasFractions() && text[to - 4] == ' ') {
            phoneLength = count == 0 ? to - from : phoneLength;
            phones += to - from != phoneLength || new String(text, to - 3, 3).equals("000") ? 0 : 1;
        }
        if (addresses == count && IP_ADDRESS.matcher(cells.text(cell).strip()).matches()) {
            addresses++;
        }
        count++;
        return true;
    }

    /** Counts digits with a mark at {@code at} that cannot group thousands, as most fractions are; false for any other text. */
    private boolean addFraction(char[] text, int from, int at, int to, boolean belowOne) {
        int places = to - at - 1;
        boolean marked = (text[at] == '.' || text[at] == ',') && places > 0 && places != GROUP;
        int most = belowOne ? PRINTED_LENGTH + GROUP : PRINTED_LENGTH;
        if (!marked || to - from > most || !amounts.isEmpty() || given.pattern() != null) {
            return false;
        }
        boolean zero = belowOne;
        for (int i = at + 1; i < to; i++) {
            if (text[i] < '0' || text[i] > '9') {
                return false;
            }
            zero &= text[i] == '0';
        }
        Marked read = text[at] == '.' ? point : comma;
        read.proofs++;
        read.fractional = true;
        if (months == count
                && MONTH.matcher(CharBuffer.wrap(text, from, to - from)).matches()) {
            months++;
        }
        zeros += zero ? 1 : 0;
        count++;
        return true;
    }

    /** The column, with the pattern of what stands around its digits if that is proved. */
    Column column() {
        return amounts.isEmpty() || !amounts.isProved(count) ? given : given.withPattern(amounts.pattern());
    }

    /** Whether the cells are codes: one is, or all have the form of some, or nothing explains an E or a last plus. */
    boolean areCodes() {
        boolean whole = !hasFractions() && amounts.isEmpty();
        return code
                || (!whole && amounts.isEmpty() && comma.proofs == 0 && CodeHeadings.isForVersions(given))
                || (count > 0
                        && (phones == count || addresses == count || months == count || (whole && bracketed == count)))
                || (withE && !hasFractions())
                || (whole && orMore && !minusLast);
    }

    /** Whether a plus follows a whole number, which a detected Integer takes for a code such as 65+. */
    boolean hasPlusLast() {
        return orMore;
    }

    /** Whether some number is better as a Double, and none would be rounded. */
    boolean areFloating() {
        return floating && fitDouble();
    }

    boolean fitDouble() {
        return !tooFine;
    }

    /** Whether a decimal mark is hard to believe of this column: who writes 2 beside it would write 1,2 for 1,200. */
    boolean speaksAgainst(String mark) {
        return plain
                && ambiguous != null
                && ambiguous.text().contains(mark)
                && ambiguous.text().endsWith("0");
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
        if (byPoint || byComma) {
            Vector read = (byPoint ? point : comma).vector;
            boolean zero = read.isPacked(0) && read.bits(0) == 0;
            zeros += zero ? 1 : 0;
            if (!amounts.isEmpty()) {
                int places = read.isPacked(0) && !(byPoint && byComma) ? read.extra(0) : 0;
                amounts.count(cells.chars(), cells.start(cell), cells.end(cell), zero, places);
            }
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
        char[] text = cells.chars();
        for (int at = cells.start(cell) + 1; at + 1 < cells.end(cell); at++) {
            if ((text[at] | ' ') == 'e' && Character.isDigit(text[at - 1]) && text[at + 1] <= '9') {
                return cells.kind(cell) != Cells.Kind.NUMBER;
            }
        }
        return false;
    }

    private void count(Marked marked) {
        Vector vector = marked.vector;
        if (vector.isPacked(0)) {
            marked.fractional |= vector.extra(0) > 0;
            floating |= vector.extra(0) > MOST_PLACES;
            if (Math.abs(vector.bits(0)) >= SURE_IN_DOUBLE || vector.extra(0) > MOST_PLACES) {
                tryDouble(marked);
            }
        } else if (!vector.isNull(0)) {
            BigDecimal wide = value(marked);
            boolean tooLong = wide.scale() == 0 && wide.toBigInteger().bitLength() >= Long.SIZE;
            // A rounded id stays a whole number, as which reading reports it, and 31E45 explains no other E.
            marked.fractional |= wide.scale() > 0 || (tooLong && form == Codes.Form.NUMBER);
            floating |= wide.scale() > MOST_PLACES
                    || (wide.precision() > MOST_PLACES
                            && wide.stripTrailingZeros().precision() <= LONG_DIGITS);
            tryDouble(marked);
        }
    }

    private void tryDouble(Marked marked) {
        if (!tooFine && given.type() == null) {
            BigDecimal number = value(marked);
            tooFine = !Doubles.holds(number.doubleValue(), number);
        }
    }

    boolean hasFractions() {
        return point.fractional || comma.fractional;
    }

    private static BigDecimal value(Marked marked) {
        return (BigDecimal) Objects.requireNonNull(marked.vector.get(0));
    }

    private boolean read(Marked marked, Cells cells, int cell) {
        Typing typing = marked.typing;
        if (typing == null) {
            Column column = amounts.isEmpty() ? given : given.withPattern(amounts.pattern());
            typing = new Typing(format, column.withType(ColumnType.DECIMAL).withDecimalSeparator(marked.mark));
            marked.typing = typing;
        }
        return typing.read(cells, cell, marked.vector, 0);
    }

    private boolean learnsPattern(char[] text, int from, int to) {
        if (given.pattern() != null
                || !amounts.learns(WideDigits.narrowed(new String(text, from, to - from)), count, count - zeros)) {
            return false;
        }
        point.typing = null;
        comma.typing = null;
        return true;
    }
}
