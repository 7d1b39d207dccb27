package io.filebus.project;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A number in file names that must count up without a gap.
 *
 * @param regex finds the number, as the group {@code number} or the only group; by default it is the last in the name. A
 *     group {@code series} tells apart files that are counted separately.
 * @param operator the {@code inputFile} whose files are numbered; by default all
 * @param graceSeconds how long a file may lag behind a later one before it is missed
 */
public record Sequence(
        @Nullable String regex,
        @Nullable String operator,
        @Nullable Integer graceSeconds) {
    private static final int GRACE_SECONDS = 60;

    public Duration grace() {
        return Duration.ofSeconds(graceSeconds == null ? GRACE_SECONDS : graceSeconds);
    }
}
