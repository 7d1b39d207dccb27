package io.filebus.read;

import io.filebus.bus.RefusedException;
import io.filebus.layout.Column;
import io.filebus.layout.ColumnBuilder;
import io.filebus.layout.Format;
import io.filebus.layout.FormatBuilder;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a project expects of its next file: the layout it states, filled in with what it has learned. */
final class Expectation {
    /** The keys that settle a doubt only when they are stated. */
    private static final Map<String, Function<Format, @Nullable Object>> SETTLING = Map.of(
            "encoding", Format::encoding,
            "headerRow", Format::headerRow,
            "skipRows", Format::skipRows,
            "footerRows", Format::footerRows,
            "sheet", Format::sheet);

    private Expectation() {}

    /** What is stated wins. What was learned under another format or column type no longer counts. */
    static Layout of(Layout stated, @Nullable Layout learned) {
        Format format = Layouts.format(stated).lasting().withDetected(null);
        List<Column> columns = Layouts.fileColumns(stated);
        if (learned == null
                || (format.type() != null
                        && !format.type().reads(Layouts.format(learned).type()))) {
            return new Layout(format, columns.isEmpty() ? null : columns);
        }
        Map<String, Column> known = new HashMap<>();
        boolean marked = format.decimalSeparator() != null || format.thousandsSeparator() != null;
        for (Column column : Layouts.fileColumns(learned)) {
            known.put(column.name(), marked ? column.withDecimalSeparator(null) : column);
        }
        List<Column> filled = columns.isEmpty()
                ? Layouts.fileColumns(learned).stream()
                        .map(column -> known.getOrDefault(column.name(), column))
                        .toList()
                : columns.stream()
                        .map(column -> fill(column, known.get(column.name())))
                        .toList();
        return new Layout(fill(format, Layouts.format(learned)), filled.isEmpty() ? null : filled);
    }

    /**
     * The part of a complete layout that holds for later files too. Title, skipped and footer rows are not: a day without
     * them would lose data.
     */
    static Layout lasting(Layout layout) {
        return new Layout(
                fill(Format.UNKNOWN, Layouts.format(layout)),
                Layouts.fileColumns(layout).stream()
                        .map(column ->
                                fill(ColumnBuilder.builder().name(column.name()).build(), column))
                        .toList());
    }

    /** A refusal may advise a value that the layout has already, but only as detected. It then says how to state it. */
    static RefusedException advised(RefusedException refusal, Layout layout) {
        Format format = Layouts.format(layout);
        String message = String.valueOf(refusal.getMessage());
        String advice = SETTLING.entrySet().stream()
                .filter(key -> message.contains("format." + key.getKey())
                        && key.getValue().apply(format) != null
                        && key.getValue().apply(format.stated()) == null)
                .map(key -> " The layout's " + key.getKey() + " was only detected; to state that same value, remove "
                        + key.getKey() + " from format.detected.")
                .sorted()
                .collect(Collectors.joining());
        return advice.isEmpty() ? refusal : new RefusedException(message + advice, refusal);
    }

    private static Format fill(Format format, Format from) {
        boolean dialect = format.quote() == null || format.quote().equals(from.quote());
        return FormatBuilder.builder(format)
                .type(either(format.type(), from.type()))
                .encoding(either(format.encoding(), from.encoding()))
                .delimiter(either(format.delimiter(), from.delimiter()))
                .quote(either(format.quote(), from.quote()))
                .escape(either(format.escape(), dialect ? from.escape() : null))
                .header(either(format.header(), format.headerRow() == null ? from.header() : null))
                .decimalSeparator(either(
                        format.decimalSeparator(),
                        format.thousandsSeparator() == null ? from.decimalSeparator() : null))
                .widthUnit(either(format.widthUnit(), from.widthUnit()))
                .lineFeeds(either(format.lineFeeds(), from.lineFeeds()))
                .lineWidth(either(format.lineWidth(), from.lineWidth()))
                .spaced(either(format.spaced(), from.spaced()))
                .rowPath(either(format.rowPath(), from.rowPath()))
                .build();
    }

    private static Column fill(Column column, @Nullable Column from) {
        if (from == null || (column.type() != null && column.type() != from.type())) {
            return column;
        }
        if (column.excelDates() != null && !Layouts.type(from).isTime()) {
            return column;
        }
        boolean placed = column.width() != null;
        return ColumnBuilder.builder(column)
                .type(from.type())
                .source(either(column.source(), from.source()))
                .pattern(either(column.pattern(), from.pattern()))
                .start(placed ? column.start() : from.start())
                .width(either(column.width(), from.width()))
                .align(either(column.align(), from.align()))
                .pad(either(column.pad(), from.pad()))
                .decimalSeparator(either(column.decimalSeparator(), from.decimalSeparator()))
                .trueWords(either(column.trueWords(), from.trueWords()))
                .falseWords(either(column.falseWords(), from.falseWords()))
                .nullWords(either(column.nullWords(), from.nullWords()))
                .locale(either(column.locale(), from.locale()))
                .build();
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first != null ? first : second;
    }
}
