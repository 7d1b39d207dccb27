package io.filebus.format;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.Spelling;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layouts;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a cell of any kind into a value of one column. Immutable. */
public final class Typing {
    private final ColumnType type;
    private final Spelling spelling;
    private final Conversion written;
    private final Conversion plain;

    /** A column without a type is text. Throws {@link IllegalArgumentException} for a pattern that is none. */
    public Typing(Format format, Column column) {
        this(Layouts.type(column), Layouts.spelling(format, column));
    }

    private Typing(ColumnType type, Spelling spelling) {
        this.spelling = spelling;
        this.type = type;
        this.written = new Conversion(type, spelling);
        this.plain = new Conversion(
                type,
                spelling.with(own -> own.pattern(null)
                        .decimalMark(".")
                        .thousandsMarks("")
                        .scale(0)
                        .refusesZeros(false)
                        .refusesCodes(false)));
    }

    /** The same, for which a Double is never rounded and, if asked, 007 or another code is no number. */
    public Typing strict(boolean refusesZeros, boolean refusesCodes) {
        return new Typing(
                type,
                spelling.withRefusesZeros(refusesZeros)
                        .withRefusesCodes(refusesCodes)
                        .withRoundsDoubles(false));
    }

    /** Sets the row to the cell's value; false if the cell holds no value of the column's type. */
    public boolean read(Cells cells, int cell, Vector vector, int row) {
        return cells.isText(cell)
                ? written.read(cells.chars(), cells.start(cell), cells.end(cell), vector, row)
                : readAnyKind(cells, cell, vector, row);
    }

    private boolean readAnyKind(Cells cells, int cell, Vector vector, int row) {
        return switch (cells.kind(cell)) {
            case ABSENT -> plain.read(cells.chars(), 0, 0, vector, row);
            case TEXT, QUOTED -> written.readQuoted(cells.chars(), cells.start(cell), cells.end(cell), vector, row);
            case NUMBER -> {
                String text = keptWithUnit(cells, cell);
                yield text == null ? number(cells, cell, vector, row) : value(text, vector, row);
            }
            case ERROR ->
                written.read(cells.text(cell), vector, row) && (type == ColumnType.STRING || vector.isNull(row));
            case VALUE ->
                cells.isCode(cell)
                        ? (!type.isNumber() && value(cells.text(cell), vector, row)) || number(cells, cell, vector, row)
                        : value(Objects.requireNonNull(cells.value(cell)), vector, row);
        };
    }

    private boolean number(Cells cells, int cell, Vector vector, int row) {
        return (type.isTime() ? written : plain).read(cells.chars(), cells.start(cell), cells.end(cell), vector, row);
    }

    private @Nullable String keptWithUnit(Cells cells, int cell) {
        return type == ColumnType.STRING ? cells.textWithUnit(cell) : null;
    }

    /** The cell as a text that reads as the same value when it stands in quotes. */
    public String text(Cells cells, int cell) {
        Cells.Kind kind = cells.kind(cell);
        if (type.isNumber() && (kind == Cells.Kind.NUMBER || cells.isCode(cell))) {
            String number = cells.number(cell);
            boolean implied = spelling.scale() > 0 && !number.contains(".");
            return (implied ? number.replaceFirst("(?=[eE])|$", ".0") : number).replace(".", spelling.decimalMark());
        }
        String text = Objects.requireNonNullElse(keptWithUnit(cells, cell), cells.text(cell));
        return kind == Cells.Kind.TEXT && spelling.trim() ? text.strip() : text;
    }

    /** What a cell must hold, to follow the word "expected". */
    public String expected() {
        return written.expected();
    }

    /** What may follow the reason why a cell's text is no value. */
    public String advice(String text) {
        return written.advice(text);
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
