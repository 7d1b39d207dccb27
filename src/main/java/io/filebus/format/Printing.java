package io.filebus.format;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.Spelling;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layouts;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spells the values of one column as its layout says, so that {@link Typing} reads them back. For one thread. */
public final class Printing {
    private final ColumnType type;
    private final Spelling spelling;
    private final @Nullable DateTimeFormatter pattern;
    private final @Nullable NumberPattern dress;
    private final String thousandsMark;
    private final ValueText plain = new ValueText();

    public Printing(Format format, Column column) {
        this.type = Layouts.type(column);
        this.spelling = Layouts.spelling(format, column);
        String written = type.isTime() ? column.pattern() : null;
        var zone = type == ColumnType.INSTANT ? Objects.requireNonNullElse(spelling.zone(), ZoneOffset.UTC) : null;
        this.pattern = written == null
                ? null
                : DateTimeFormatter.ofPattern(written, spelling.locale()).withZone(zone);
        String stated = column.thousandsSeparator() != null ? column.thousandsSeparator() : format.thousandsSeparator();
        NumberPattern own = type.isNumber() && column.pattern() != null ? NumberPattern.of(column.pattern()) : null;
        if (own == null) {
            this.thousandsMark = Objects.requireNonNullElse(stated, "");
            this.dress = type.isNumber() && !thousandsMark.isEmpty() ? NumberPattern.PLAIN : null;
        } else {
            String usual =
                    own.groupMark().equals(" ") ? " " : spelling.decimalMark().equals(",") ? "." : ",";
            this.thousandsMark = stated != null ? stated : own.groupMark().isEmpty() ? "" : usual;
            this.dress = own;
        }
    }

    /** Whether each value is spelled as {@link Values#text} does it. */
    public boolean isPlain() {
        if (type == ColumnType.BOOLEAN) {
            return spelling.trueWords().equals(Spelling.PLAIN.trueWords())
                    && spelling.falseWords().equals(Spelling.PLAIN.falseWords());
        }
        if (!type.isNumber()) {
            return pattern == null;
        }
        return dress == null
                && spelling.scale() == 0
                && (type == ColumnType.INTEGER || spelling.decimalMark().equals("."));
    }

    /** For a number with a pattern: a text that it would write and not read as the same number, or null. */
    public @Nullable String unreadableNumber() {
        var reading = new Conversion(type, spelling.withThousandsMarks(thousandsMark));
        for (long number : new long[] {1_234_567, -1_234_567}) {
            var value = BigDecimal.valueOf(number);
            String text =
                    Objects.requireNonNull(dress).text(value, spelling.decimalMark(), thousandsMark, spelling.scale());
            if (!(reading.value(text) instanceof Number read) || read.longValue() != number) {
                return text;
            }
        }
        return null;
    }

    /** A number with more decimals than are implied keeps its decimal mark, and so its value. */
    public String text(Vector vector, int row) {
        if (vector.isNull(row)) {
            return spelling.nullWords().isEmpty() ? "" : spelling.nullWords().getFirst();
        }
        if (type == ColumnType.STRING || type == ColumnType.BLOB) {
            return Values.text(vector.object(row));
        }
        if (type == ColumnType.BOOLEAN) {
            var words = vector.bits(row) == 0 ? spelling.falseWords() : spelling.trueWords();
            return words.isEmpty() ? "" : words.getFirst();
        }
        if (pattern != null) {
            Object value = Objects.requireNonNull(vector.get(row));
            return pattern.format(value instanceof LocalDate date ? date.atStartOfDay() : (TemporalAccessor) value);
        }
        int length = plain.spell(vector, row);
        String text = new String(plain.chars(), 0, length);
        if (!type.isNumber()) {
            return text;
        }
        if (dress != null && Character.isDigit(text.charAt(length - 1))) {
            return dress.text(new BigDecimal(text), spelling.decimalMark(), thousandsMark, spelling.scale());
        }
        if (spelling.scale() > 0 && Character.isDigit(text.charAt(length - 1))) {
            BigDecimal moved =
                    new BigDecimal(text).movePointRight(spelling.scale()).stripTrailingZeros();
            text = moved.scale() <= 0 ? moved.toPlainString() : text;
        }
        return text.replace(".", spelling.decimalMark());
    }
}
