package io.filebus.layout;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.ShortYears;
import io.filebus.bus.Spelling;
import io.filebus.bus.Values;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What follows from a layout. */
public final class Layouts {
    private Layouts() {}

    /** What is wrong with a key, whose path starts at the layout: {@code format.encoding}, {@code columns[2].min}. */
    public record Problem(String field, String message) {}

    /** All that is wrong with a layout and that the shape of its JSON cannot show. */
    public static List<Problem> problems(Layout layout) {
        return Stream.concat(obstacles(layout).stream(), pathProblems(layout).stream())
                .toList();
    }

    /** The problems with which no file can be read. */
    public static List<Problem> obstacles(Layout layout) {
        return new LayoutCheck(layout).problems();
    }

    /** The other problems: paths that are faulty, and so match nothing. */
    public static List<Problem> pathProblems(Layout layout) {
        return PathCheck.problems(layout);
    }

    public static Format format(Layout layout) {
        return requireNonNullElse(layout.format(), Format.UNKNOWN);
    }

    public static List<Column> columns(Layout layout) {
        return requireNonNullElse(layout.columns(), List.of());
    }

    /** The columns that are read from records: all but the origin columns. */
    public static List<Column> fileColumns(Layout layout) {
        return columns(layout).stream()
                .filter(column -> column.origin() == null)
                .toList();
    }

    /** The columns that rows have: all but those of trailer and filler records. */
    public static List<Column> rowColumns(Layout layout) {
        Set<String> rowless = requireNonNullElse(format(layout).recordTypes(), List.<RecordType>of()).stream()
                .filter(type -> type.role() == RecordType.Role.TRAILER || type.role() == RecordType.Role.FILLER)
                .map(RecordType::name)
                .collect(Collectors.toSet());
        return columns(layout).stream()
                .filter(column -> !rowless.contains(column.recordType()))
                .toList();
    }

    /** The {@link #rowColumns} as the bus knows them. */
    public static List<BusColumn> busColumns(Layout layout) {
        return rowColumns(layout).stream()
                .map(column -> new BusColumn(column.name(), type(column)))
                .toList();
    }

    /** The stated type, or else that of the origin, or else text. */
    public static ColumnType type(Column column) {
        Column.Origin origin = column.origin();
        return requireNonNullElse(column.type(), origin == null ? ColumnType.STRING : origin.type());
    }

    /** Null if the layout has no such column, or leaves its type out. */
    public static @Nullable ColumnType typeOf(Layout layout, String name) {
        return fileColumns(layout).stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .map(Column::type)
                .orElse(null);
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
                column.zone() == null ? null : ZoneId.of(column.zone()),
                requireNonNullElse(column.firstYear(), ShortYears.USUAL_FIRST),
                requireNonNullElse(column.excelDates(), 0),
                requireNonNullElse(column.excelText(), format.has(Trait.GRID)),
                column.hasStatedType(),
                false,
                false);
    }

    /** The value that a rule's bound or allowed value stands for, or null if it is none of the type. */
    public static @Nullable Object ruleValue(ColumnType type, Object written) {
        return new Conversion(type, Spelling.PLAIN).value(Values.text(written));
    }
}
