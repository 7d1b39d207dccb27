package io.filebus.format;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.NumberPattern;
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
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spells the values of one column as its layout says, so that {@link Typing} reads them back. For one thread. */
public final class Printing {
    private final ColumnType type;
    private final Spelling spelling;
    private final @Nullable DateTimeFormatter pattern;
    private final @Nullable NumberPrinter numberPrinter;
    private final boolean isPlain;
    private final ValueText plain = new ValueText();

    public Printing(Format format, Column column) {
        this.type = Layouts.type(column);
        this.spelling = Layouts.spelling(format, column);
        String written = type.isTime() ? column.pattern() : null;
        var zone = type == ColumnType.INSTANT ? Objects.requireNonNullElse(spelling.zone(), ZoneOffset.UTC) : null;
        this.pattern = written == null
                ? null
                : DateTimeFormatter.ofPattern(written, spelling.locale()).withZone(zone);
        this.numberPrinter = type.isNumber() ? numberPrinter(format, column, spelling) : null;
        this.isPlain = type == ColumnType.BOOLEAN
                ? spelling.trueWords().equals(Spelling.PLAIN.trueWords())
                        && spelling.falseWords().equals(Spelling.PLAIN.falseWords())
                : pattern == null && numberPrinter == null && (!type.isNumber() || hasPlainDecimals());
    }

    public static List<Printing> ofEach(Format format, List<Column> columns) {
        return columns.stream().map(column -> new Printing(format, column)).toList();
    }

    /** Null if the column asks for neither a pattern nor thousands marks. */
    private static @Nullable NumberPrinter numberPrinter(Format format, Column column, Spelling spelling) {
        String stated = column.thousandsSeparator() != null ? column.thousandsSeparator() : format.thousandsSeparator();
        if (column.pattern() == null && (stated == null || stated.isEmpty())) {
            return null;
        }
        NumberPattern pattern = column.pattern() == null ? NumberPattern.PLAIN : NumberPattern.of(column.pattern());
        String usual = switch (pattern.groupMark()) {
            case "", " " -> pattern.groupMark();
            default -> spelling.decimalMark().equals(",") ? "." : ",";
        };
        return new NumberPrinter(
                pattern, spelling.decimalMark(), Objects.requireNonNullElse(stated, usual), spelling.scale());
    }

    private boolean hasPlainDecimals() {
        return spelling.scale() == 0
                && (type == ColumnType.INTEGER || spelling.decimalMark().equals("."));
    }

    /** Whether each value is spelled as {@link Values#text} does it. */
    public boolean isPlain() {
        return isPlain;
    }

    /** The value's text if it may hold any character, from the value or from the layout; else "". */
    public String freeText(Vector vector, int row) {
        return type == ColumnType.STRING || !isPlain || vector.isNull(row) ? text(vector, row) : "";
    }

    /** For a number with a pattern: a text that it would write and not read as the same number, or null. */
    public @Nullable String unreadableNumber() {
        NumberPrinter printer = Objects.requireNonNull(numberPrinter);
        var reading = new Conversion(type, spelling.withThousandsMarks(printer.thousandsMark()));
        for (long number : new long[] {1_234_567, -1_234_567}) {
            String text = printer.text(BigDecimal.valueOf(number));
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
        if (numberPrinter != null && Character.isDigit(text.charAt(length - 1))) {
            return numberPrinter.text(new BigDecimal(text));
        }
        if (spelling.scale() > 0 && Character.isDigit(text.charAt(length - 1))) {
            BigDecimal moved =
                    new BigDecimal(text).movePointRight(spelling.scale()).stripTrailingZeros();
            text = moved.scale() <= 0 ? moved.toPlainString() : text;
        }
        return text.replace(".", spelling.decimalMark());
    }
}
