package io.filebus.project;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Times by which a file must have come.
 *
 * @param expression a schedule, as that of a cron trigger
 * @param holidays days without a deadline, as {@code 2027-03-29}, or as {@code 12-25} for every year
 * @param operator the {@code inputFile} that must get the file; by default any
 * @param withinMinutes how long before the deadline a file may come and still count; by default since the one before
 */
public record Deadline(
        String expression,
        @Nullable String zone,
        @Nullable List<String> holidays,
        @Nullable String operator,
        @Nullable Integer withinMinutes) {}
