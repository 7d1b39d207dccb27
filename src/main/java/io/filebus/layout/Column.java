package io.filebus.layout;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Word;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a column is in a file, how its text becomes a value, and the rules that the value must keep. All but the name
 * may be left out. {@code min}, {@code max} and {@code allowed} hold JSON numbers or text, by the column's type.
 *
 * @param detected whether the type was only found in a file, and not chosen by a person. A reading gives false
 *     for one that gave way to a target column's, and leaves it out for one that was stated.
 */
@RecordBuilder
public record Column(
        String name,
        @Nullable ColumnType type,
        @Nullable Boolean detected,
        @Nullable String source,
        @Nullable String description,
        @Nullable Boolean required,
        @Nullable String pattern,
        @Nullable Integer start,
        @Nullable Integer width,
        @Nullable Align align,
        @Nullable String pad,
        @Nullable Integer scale,
        @Nullable String recordType,
        @Nullable Origin origin,
        @Nullable String decimalSeparator,
        @Nullable String thousandsSeparator,
        @Nullable List<String> trueWords,
        @Nullable List<String> falseWords,
        @Nullable List<String> nullWords,
        @Nullable Boolean trim,
        @Nullable String locale,
        @Nullable String zone,
        @Nullable Integer firstYear,
        @Nullable Integer excelDates,
        @Nullable Boolean excelText,
        @Nullable Object min,
        @Nullable Object max,
        @Nullable String regex,
        @Nullable List<Object> allowed,
        @Nullable Boolean unique)
        implements ColumnBuilder.With {

    public static Column of(String name, ColumnType type) {
        return ColumnBuilder.builder().name(name).type(type).build();
    }

    /** Whether nobody has chosen its type. */
    public boolean hasOpenType() {
        return origin == null && (type == null || Boolean.TRUE.equals(detected));
    }

    /** In a layout that a file was read with: whether a person chose its type, but only for a target's column. */
    public boolean hasTargetType() {
        return Boolean.FALSE.equals(detected);
    }

    /** In such a layout: whether a person chose its type for the layout itself. */
    public boolean hasStatedType() {
        return !hasOpenType() && !hasTargetType();
    }

    /** Whether it has keys that would mean something else under another type. */
    public boolean needsItsType() {
        return scale != null || min != null || max != null || allowed != null || excelDates != null;
    }

    /** What a file calls the column: its source, or else its name. */
    public String heading() {
        return source == null ? name : source;
    }

    /** What a column holds that is not read from the record, but tells where the record came from. */
    public enum Origin implements Word {
        FILE(ColumnType.STRING),
        PATH(ColumnType.STRING),
        LINE(ColumnType.INTEGER),
        SHEET(ColumnType.STRING),
        LOAD_TIME(ColumnType.INSTANT);

        private final ColumnType type;

        Origin(ColumnType type) {
            this.type = type;
        }

        public ColumnType type() {
            return type;
        }
    }

    /** The side of a fixed-width field that the value touches. */
    public enum Align implements Word {
        LEFT,
        RIGHT
    }
}
