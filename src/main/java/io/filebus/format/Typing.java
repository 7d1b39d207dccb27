package io.filebus.format;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.Spelling;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Objects;

/** Turns a cell of any kind into a value of one column. Immutable. */
public final class Typing {
    private final ColumnType type;
    private final Conversion written;
    private final Conversion plain;

    /** A column without a type is text. Throws {@link IllegalArgumentException} for a pattern that is none. */
    public Typing(Format format, Column column) {
        Spelling spelling = spelling(format, column);
        this.type = requireNonNullElse(column.type(), ColumnType.STRING);
        this.written = new Conversion(type, spelling);
        this.plain = new Conversion(
                type,
                spelling.with(own ->
                        own.pattern(null).decimalMark(".").thousandsMarks("").scale(0)));
    }

    /**
     * A column's own keys come before the format's. Where neither states a decimal mark it is the point, and no comma
     * is taken for a thousands mark.
     */
    public static Spelling spelling(Format format, Column column) {
        String decimal = column.decimalSeparator() != null ? column.decimalSeparator() : format.decimalSeparator();
        String thousands =
                column.thousandsSeparator() != null ? column.thousandsSeparator() : format.thousandsSeparator();
        if (decimal == null && ".".equals(thousands)) {
            decimal = ",";
        }
        if (thousands == null) {
            thousands = decimal == null || decimal.isEmpty() ? Spelling.SPACING_MARKS : Spelling.ALL_MARKS;
        }
        return new Spelling(
                column.pattern(),
                requireNonNullElse(decimal, "."),
                thousands.equals(" ") ? Spelling.SPACING_MARKS : thousands,
                requireNonNullElse(column.scale(), 0),
                requireNonNullElse(column.trueWords(), Spelling.PLAIN.trueWords()),
                requireNonNullElse(column.falseWords(), Spelling.PLAIN.falseWords()),
                requireNonNullElse(
                        column.nullWords(), requireNonNullElse(format.nullWords(), Spelling.PLAIN.nullWords())),
                requireNonNullElse(column.trim(), requireNonNullElse(format.trim(), true)),
                column.locale() == null ? Locale.ENGLISH : Locale.forLanguageTag(column.locale()),
                column.zone() == null ? null : ZoneId.of(column.zone()));
    }

    /** Sets the row to the cell's value; false if the cell holds no value of the column's type. */
    public boolean read(Cells cells, int cell, Vector vector, int row) {
        Cells.Kind kind = cells.kind(cell);
        if (kind == Cells.Kind.TEXT) {
            return written.read(cells.chars(), cells.start(cell), cells.end(cell), vector, row);
        }
        return switch (kind) {
            case ABSENT -> plain.read(cells.chars(), 0, 0, vector, row);
            case TEXT, QUOTED -> written.readQuoted(cells.chars(), cells.start(cell), cells.end(cell), vector, row);
            case NUMBER ->
                (type.isTime() ? written : plain).read(cells.chars(), cells.start(cell), cells.end(cell), vector, row);
            case ERROR ->
                written.read(cells.text(cell), vector, row) && (type == ColumnType.STRING || vector.isNull(row));
            case VALUE -> value(Objects.requireNonNull(cells.value(cell)), vector, row);
        };
    }

    /** What a cell must hold, to follow the word "expected". */
    public String expected() {
        return written.expected();
    }

    private boolean value(Object value, Vector vector, int row) {
        if (type.valueClass().isInstance(value)) {
            vector.set(row, "".equals(value) ? null : value);
            return true;
        }
        if (type == ColumnType.DATE
                && value instanceof LocalDateTime time
                && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            vector.set(row, time.toLocalDate());
            return true;
        }
        return (value instanceof String ? written : plain).read(Values.text(value), vector, row);
    }
}
