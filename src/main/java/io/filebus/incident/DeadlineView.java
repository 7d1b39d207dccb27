package io.filebus.incident;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A deadline of an enabled project, as users see it.
 *
 * @param lateSince the first time that was missed; null unless the feed is late
 */
public record DeadlineView(
        String project,
        String expression,
        @Nullable String zone,
        @Nullable Instant next,
        @Nullable Instant lateSince) {}
