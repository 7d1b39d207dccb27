package io.filebus.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.filebus.bus.Codes;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Vector;
import io.filebus.bus.WideDigits;
import io.filebus.database.TableColumn.Kind;
import io.filebus.database.TableColumn.Need;
import io.filebus.format.Sentences;
import io.filebus.project.BadValue;
import io.filebus.project.Casts;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** Brings one column's values to a target column's type, and finds those that it would round, cut or refuse. */
final class Fit {
    static final long[] TENS = LongStream.iterate(1, ten -> ten * 10).limit(19).toArray();
    private static final int NANO_DIGITS = 9;
    private static final long SECONDS_A_DAY = 86_400;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");

    private final TableColumn column;
    private final Dialect dialect;
    private final ZoneId zone;
    private final boolean nullable;

    /** Whether a person chose the column's type, and so said that {@code 01} is a number. */
    private final boolean chosen;

    Fit(TableColumn column, Table table, Dialect dialect, ZoneId zone, List<TableColumn> key) {
        this.chosen = Taking.of(column, table).chosen();
        this.column = column;
        this.dialect = dialect;
        this.zone = zone;
        this.nullable = column.need() == Need.OPTIONAL && !key.contains(column);
    }

    /** Hears of each value that does not fit. */
    interface Misfits {
        void add(int row, String reason);
    }

    /** The values in the type that carries the column's kind; the same vector if they have it already. */
    Vector apply(Vector values, int size, Misfits misfits) {
        ColumnType carrier = column.kind().carrier;
        boolean converts = values.type() != carrier;
        if (!converts && allPlain(values, size)) {
            return values;
        }
        Vector fitted = converts ? new Vector(carrier, size) : values;
        for (int row = 0; row < size; row++) {
            if (values.isNull(row)) {
                if (!nullable) {
                    misfits.add(row, "expected a value, found none");
                }
                continue;
            }
            try {
                if (converts && carrier.isNumber() && values.get(row) instanceof String text) {
                    requireNoCode(text, carrier);
                }
                if (converts) {
                    fitted.set(row, Casts.exact(requireNonNull(values.get(row)), carrier, zone));
                }
                if (!fits(fitted, row)) {
                    throw BadValue.expected(expected(), requireNonNull(values.get(row)));
                }
            } catch (BadValue e) {
                misfits.add(row, e.reason());
            }
        }
        return fitted;
    }

    /** No layout has said that the text is a number, so it may lose nothing in becoming one. */
    private void requireNoCode(String written, ColumnType type) {
        char[] text = WideDigits.narrowed(written.strip()).toCharArray();
        boolean zeros = !chosen && Codes.hasLeadingZero(text, 0, text.length);
        if (zeros || (type == ColumnType.INTEGER && Codes.form(text, 0, text.length) != Codes.Form.NUMBER)) {
            // Text that is no number at all is reported as that.
            var unused = Casts.exact(written, type);
            throw new BadValue("the text " + Sentences.quote(written)
                    + (zeros ? " would lose its leading zeros" : " looks like a code")
                    + "; make the table's column text, or state a number type for the column in the layout");
        }
    }

    /** A quick look, in one tight loop, that clears most columns. False only means that each value must be checked. */
    private boolean allPlain(Vector values, int size) {
        for (int row = 0; !nullable && row < size; row++) {
            if (values.isNull(row)) {
                return false;
            }
        }
        return switch (column.kind()) {
            case DOUBLE, BOOLEAN -> true;
            case WHOLE ->
                column.size() == Long.SIZE
                        || allWithin(values, size, -1L << (column.size() - 1), ~(-1L << (column.size() - 1)));
            case DATE -> allWithin(values, size, FIRST_DAY, LAST_DAY);
            case TEXT -> allPlainText(values, size);
            default -> false;
        };
    }

    private static boolean allWithin(Vector values, int size, long least, long most) {
        for (int row = 0; row < size; row++) {
            if ((values.bits(row) < least || values.bits(row) > most) && !values.isNull(row)) {
                return false;
            }
        }
        return true;
    }

    private boolean allPlainText(Vector values, int size) {
        int most = column.size() == 0 ? Integer.MAX_VALUE : column.size();
        for (int row = 0; row < size; row++) {
            if (!values.isNull(row)
                    && values.object(row) instanceof String text
                    && (text.length() > most || unusual(text))) {
                return false;
            }
        }
        return true;
    }

    /** Whether the text holds U+0000 or a surrogate. */
    private static boolean unusual(String text) {
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == 0 || Character.isSurrogate(next)) {
                return true;
            }
        }
        return false;
    }

    private boolean fits(Vector values, int row) {
        int size = column.size();
        return switch (column.kind()) {
            case WHOLE -> values.bits(row) << (Long.SIZE - size) >> (Long.SIZE - size) == values.bits(row);
            case DECIMAL -> decimalFits(values, row);
            case DECFLOAT -> decimal(values, row).stripTrailingZeros().precision() <= size;
            case REAL -> realHolds(Double.longBitsToDouble(values.bits(row)));
            case DOUBLE, BOOLEAN -> true;
            case DATE -> inCalendar(values.bits(row));
            case TIME -> secondsFit(values.bits(row));
            case TIMESTAMP, TIMESTAMPTZ ->
                secondsFit(values.extra(row)) && inCalendar(Math.floorDiv(values.bits(row), SECONDS_A_DAY));
            case BYTES -> size == 0 || ((byte[]) values.object(row)).length <= size;
            case TEXT, ENUM, UUID, JSON, JSONB, OTHER, UNCHECKABLE -> textFits((String) values.object(row));
        };
    }

    private String expected() {
        return switch (column.kind()) {
            case WHOLE -> "a whole number of up to " + column.size() + " bits";
            case DECIMAL ->
                "at most " + (column.size() - column.scale()) + " digits before the point and " + column.scale()
                        + " after it";
            case DECFLOAT -> "at most " + column.size() + " digits";
            case REAL -> "a number that single precision holds without rounding";
            case DATE -> "a date in the years 1 to 9999";
            case TIME, TIMESTAMP, TIMESTAMPTZ ->
                "at most " + column.scale() + " decimals of a second, in the years 1 to 9999";
            case BYTES -> "at most " + column.size() + " bytes";
            case TEXT -> "at most " + column.size() + " characters";
            case ENUM -> "one of " + String.join(", ", column.labels());
            case UUID -> "a UUID";
            case JSON, JSONB -> "JSON";
            case DOUBLE, BOOLEAN, OTHER, UNCHECKABLE -> "a value of the type " + column.type();
        };
    }

    private boolean decimalFits(Vector values, int row) {
        if (column.size() == 0) {
            if (!values.isPacked(row) || Math.abs(values.extra(row)) >= TENS.length) {
                Casts.bounded(decimal(values, row));
            }
            return true;
        }
        int wholeDigits = column.size() - column.scale();
        if (values.isPacked(row) && values.extra(row) <= column.scale()) {
            int digits = wholeDigits + values.extra(row);
            if (digits >= TENS.length || (digits >= 0 && Math.abs(values.bits(row)) < TENS[digits])) {
                return true;
            }
        }
        BigDecimal number = Casts.bounded(decimal(values, row)).stripTrailingZeros();
        return number.signum() == 0
                || (number.scale() <= column.scale() && number.precision() - number.scale() <= wholeDigits);
    }

    private static BigDecimal decimal(Vector values, int row) {
        return (BigDecimal) requireNonNull(values.get(row));
    }

    private static boolean realHolds(double number) {
        float single = (float) number;
        return single == number || Double.isNaN(number) || Double.parseDouble(Float.toString(single)) == number;
    }

    private static boolean inCalendar(long day) {
        return day >= FIRST_DAY && day <= LAST_DAY;
    }

    private boolean secondsFit(long nanos) {
        return nanos == 0 || nanos % TENS[NANO_DIGITS - Math.clamp(column.scale(), 0, NANO_DIGITS)] == 0;
    }

    private boolean textFits(String text) {
        requireStorable(text);
        Kind kind = column.kind();
        if (kind == Kind.TEXT) {
            int size = column.size();
            return size == 0
                    || text.length() <= size
                    || (dialect != Dialect.H2 && text.codePointCount(0, text.length()) <= size);
        }
        if (kind == Kind.JSON || kind == Kind.JSONB) {
            return isJson(text);
        }
        return kind == Kind.UUID
                ? UUID_TEXT.matcher(text).matches()
                : kind != Kind.ENUM || column.labels().contains(text);
    }

    private void requireStorable(String text) {
        if (!unusual(text)) {
            return;
        }
        if (dialect == Dialect.POSTGRESQL && text.indexOf(0) >= 0) {
            throw new BadValue("PostgreSQL cannot store the character U+0000 in text");
        }
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new BadValue("the text holds half of a surrogate pair, which is no character");
        }
    }

    private static boolean isJson(String text) {
        try {
            Documents.parse(text);
            return true;
        } catch (InvalidException e) {
            return false;
        }
    }
}
