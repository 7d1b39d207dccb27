package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.detect.Detector;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that decides which rows a file gives.
 *
 * @param layout what the user stated
 * @param learned what an earlier good load found for the rest, from {@link Reading#learned()}
 * @param strict refuses a file that departs from the layout, instead of detecting it again
 * @param encodingHint the legacy charset to prefer when the bytes allow several
 * @param used the only columns whose values are needed, or null for all; the others are left null, unconverted
 * @param loadTime the value of a load time column
 * @param arrivedAs the path that rows give as their origin, if the file is no longer there
 * @param corrections by the place of their record in the file, from 0
 * @param asText the columns that are to keep their text as written, unless their type was chosen
 * @param targetTypes for each column the other type that its detected one gives way to, if any
 * @param uncheckedLines up to this line, the outputs have the values already, so none that is in doubt refuses the file
 * @param footerChecked whether a control total reads the footer, which shows that it is one
 */
@RecordBuilder
public record ReadSettings(
        Layout layout,
        @Nullable Layout learned,
        Emission emission,
        boolean strict,
        @Nullable String encodingHint,
        @Nullable Set<String> used,
        Instant loadTime,
        @Nullable Path arrivedAs,
        Map<Long, Correction> corrections,
        Predicate<Column> asText,
        Function<Column, @Nullable TargetType> targetTypes,
        long uncheckedLines,
        boolean footerChecked)
        implements ReadSettingsBuilder.With {

    public static ReadSettings of(Layout layout, Instant loadTime) {
        return new ReadSettings(
                layout,
                null,
                Emission.ROWS,
                false,
                null,
                null,
                loadTime,
                null,
                Map.of(),
                column -> false,
                column -> null,
                0,
                false);
    }

    /** With the names, types and patterns of a {@link Reading#layout() layout} that a file was read with. */
    public ReadSettings asReadWith(Layout complete) {
        if (emission != Emission.ROWS) {
            return EarlierRows.of(this, complete);
        }
        Map<String, @Nullable TargetType> types = new HashMap<>();
        Layouts.fileColumns(complete).forEach(column -> types.put(column.name(), TargetType.of(column)));
        return EarlierRows.of(
                withLearned(Expectation.lasting(complete)).withTargetTypes(column -> types.get(column.name())),
                complete);
    }

    /** The layout that cells are converted by. The complete one keeps its types, which tell titles and totals from rows. */
    public Layout forValues(Layout complete) {
        return new Layout(
                complete.format(),
                Layouts.columns(complete).stream()
                        .map(column -> keepsAsText(column) ? text(column) : column)
                        .map(column -> emission == Emission.ROWS ? column : column.withExcelText(false))
                        .toList());
    }

    boolean keepsAsText(Column column) {
        return emission == Emission.ROWS
                && (column.hasOpenType() || column.hasTargetType())
                && Layouts.type(column) != ColumnType.STRING
                && !column.needsItsType()
                && asText.test(column);
    }

    /** A column that is kept as text has a number type for its target only if it is such a key. */
    Map<String, NumberKey> numberKeys(Layout complete) {
        return Layouts.fileColumns(complete).stream()
                .filter(column -> column.hasTargetType() && keepsAsText(column))
                .collect(Collectors.toMap(Column::name, column -> new NumberKey(Layouts.format(complete), column)));
    }

    /** Words such as NA were only taken for null among numbers or dates, unless a person gave them. */
    Column text(Column column) {
        List<String> nullWords = Layouts.columns(layout).stream()
                .filter(stated -> stated.name().equals(column.name()) && stated.nullWords() != null)
                .findFirst()
                .map(stated -> Objects.requireNonNull(stated.nullWords()).stream()
                        .filter(word -> !Boolean.TRUE.equals(stated.detected()) || !Detector.isUsualNullWord(word))
                        .toList())
                .orElse(null);
        return column.with(keys -> keys.type(ColumnType.STRING).pattern(null).nullWords(nullWords));
    }
}
