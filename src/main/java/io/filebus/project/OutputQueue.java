package io.filebus.project;

import org.jspecify.annotations.Nullable;

/**
 * Sends a message for each row, which may stand for a record, a line or a whole file.
 *
 * @param connection a queue connection; by default Filebus's own broker
 * @param column the column that is the whole body; by default the body is the row as a JSON object
 */
public record OutputQueue(
        String name,
        String from,
        String queue,
        @Nullable String connection,
        @Nullable String column) implements Operator.Output {}
