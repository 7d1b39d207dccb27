package io.filebus.read;

import io.filebus.layout.Emission;
import io.filebus.layout.Layout;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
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
        Map<Long, Correction> corrections)
        implements ReadSettingsBuilder.With {

    public static ReadSettings of(Layout layout, Instant loadTime) {
        return new ReadSettings(layout, null, Emission.ROWS, false, null, null, loadTime, null, Map.of());
    }

    /** With the names, types and patterns of a {@link Reading#layout() layout} that a file was read with. */
    public ReadSettings asReadWith(Layout complete) {
        return withLearned(Expectation.lasting(complete));
    }
}
