package io.filebus.read;

import io.filebus.layout.Emission;
import io.filebus.layout.Layout;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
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
 */
@RecordBuilder
public record ReadSettings(
        Layout layout,
        @Nullable Layout learned,
        Emission emission,
        boolean strict,
        @Nullable String encodingHint,
        @Nullable Set<String> used,
        Instant loadTime)
        implements ReadSettingsBuilder.With {

    public static ReadSettings of(Layout layout, Instant loadTime) {
        return new ReadSettings(layout, null, Emission.ROWS, false, null, null, loadTime);
    }
}
