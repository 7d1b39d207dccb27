package io.filebus.read;

import io.filebus.bus.Codes;
import io.filebus.bus.ColumnType;
import io.filebus.bus.ExcelText;
import io.filebus.bus.RefusedException;
import io.filebus.bus.ShortYears;
import io.filebus.bus.Vector;
import io.filebus.bus.WideDigits;
import io.filebus.format.Cells;
import io.filebus.format.Sentences;
import io.filebus.format.Typing;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses a file over a value that reads well, but may be wrong under a type or a century that nobody chose. Threads may share one. */
final class DoubtfulValues {
    /** A spreadsheet keeps 15 digits and makes zeros of the rest. A round number has zeros from earlier on. */
    private static final Pattern CUT_DIGITS = Pattern.compile("(?=\\d{10,}[1-9])\\d{15,23}0");

    private static final int KEPT_DIGITS = 15;

    private final String name;
    private final ColumnType type;
    private final Typing strict;
    private final boolean zeros;
    private final boolean codes;

    /** Whether the type is a target column's, so that the numbers may be ids though it is a Decimal. */
    private final boolean targeted;

    private final boolean cutDigits;
    private final boolean century;

    private final long firstInDoubt;
    private final AtomicLong firstRounded = new AtomicLong(Long.MAX_VALUE);

    DoubtfulValues(Format format, Column column, Typing typing) {
        this.name = Sentences.quote(column.name());
        this.type = Layouts.type(column);
        this.targeted = column.hasTargetType();
        this.codes = !column.hasStatedType() && type.isNumber() && column.scale() == null;
        this.zeros = codes && !targeted;
        this.strict = codes || type == ColumnType.DOUBLE
                ? typing.strict(zeros, codes && (targeted || type == ColumnType.INTEGER))
                : typing;
        this.cutDigits = !column.hasStatedType() && format.has(Trait.SHEETS);
        this.century = type.isTime()
                && column.firstYear() == null
                && column.pattern() != null
                && ShortYears.areIn(column.pattern());

        long day = LocalDate.ofYearDay(ShortYears.FIRST_IN_DOUBT, 1).toEpochDay();
        this.firstInDoubt = type == ColumnType.DATE ? day : Duration.ofDays(day).toSeconds();
    }

    /** Reads what the column's typing does, but for the texts that {@link #verify} must see. */
    Typing strict() {
        return strict;
    }

    Optional<String> note() {
        return firstRounded.get() == Long.MAX_VALUE
                ? Optional.empty()
                : Optional.of("The column " + name + " has numbers with more digits than a Double keeps, first on line "
                        + firstRounded.get() + ". They are rounded. The type Decimal keeps every digit.");
    }

    boolean isForEveryValue() {
        return cutDigits || century;
    }

    /** The row of the vector has the value that the cell was read as. */
    void verify(Cells cells, int cell, Vector vector, int row) {
        if (vector.isNull(row)) {
            return;
        }
        if (type == ColumnType.DOUBLE
                && cells.line() < firstRounded.get()
                && !codes
                && !strict.read(cells, cell, new Vector(type, 1), 0)) {
            firstRounded.accumulateAndGet(cells.line(), Math::min);
        }
        String doubt = switch (cells.kind(cell)) {
            case TEXT, QUOTED -> codes ? asCode(cells.text(cell)) : inCentury(vector, row);
            case NUMBER -> century ? inCentury(vector, row) : asSheetNumber(cells, cell);
            case VALUE -> cells.isCode(cell) ? asSheetNumber(cells, cell) : null;
            default -> null;
        };
        if (doubt != null) {
            throw new RefusedException("Line " + cells.line() + ": "
                    + Sentences.quote(cells.text(cell).strip()) + " in the column " + name + " " + doubt);
        }
    }

    private @Nullable String asCode(String written) {
        char[] text = WideDigits.narrowed(ExcelText.unwrapped(written.strip())).toCharArray();
        if (zeros && Codes.hasLeadingZero(text, 0, text.length)) {
            return lost("would lose its leading zeros");
        }
        Codes.Form form = Codes.form(text, 0, text.length);
        boolean counts =
                type == ColumnType.INTEGER || (targeted && type == ColumnType.DECIMAL && form == Codes.Form.ROUNDED);
        return switch (counts ? form : Codes.Form.NUMBER) {
            case NUMBER -> null;
            case PHONE, OR_MORE -> lost("would lose its plus sign");
            case WITH_E -> lost("looks like a code, and would be read as a number with an exponent");
            case ROUNDED -> damaged("looks like a long number that a spreadsheet has rounded");
        };
    }

    private @Nullable String asSheetNumber(Cells cells, int cell) {
        return cutDigits
                        && cells.end(cell) - cells.start(cell) > KEPT_DIGITS
                        && CUT_DIGITS.matcher(cells.number(cell)).matches()
                ? damaged("is a number of over 15 digits, and a spreadsheet loses the digits after those")
                : null;
    }

    private @Nullable String inCentury(Vector vector, int row) {
        return century && vector.bits(row) >= firstInDoubt
                ? "has a year of two digits, which may be in this century or the last. Set the column's firstYear to the"
                        + " earliest year that it can have, such as 1930 for dates of birth or 2000 for due dates."
                : null;
    }

    private String lost(String loss) {
        return loss + " under the type " + type.word()
                + ", which was only detected. Set the column's type to String, and"
                + " make it text in any target table. If it is a number, state the type " + type.word()
                + ", without \"detected\". A layout that has columns reads only those, so list them all.";
    }

    private static String damaged(String damage) {
        return damage
                + ". Ask the sender to write the column as text. If the value is right, state the column's type, without \"detected\".";
    }
}
