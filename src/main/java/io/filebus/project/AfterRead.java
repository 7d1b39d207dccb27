package io.filebus.project;

import io.filebus.bus.Word;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a file once its rows are committed.
 *
 * @param to the folder for {@code move}, or the new name for {@code rename}
 * @param name a new name for a moved file
 * @param failedTo the folder for refused files
 * @param holdSeconds how long {@code delete} waits, in case the file is still growing
 */
public record AfterRead(
        @Nullable Action action,
        @Nullable String to,
        @Nullable String name,
        @Nullable String failedTo,
        @Nullable Integer holdSeconds) {

    private static final int HOLD_SECONDS = 60;

    /** The kinds of after-read action. */
    public enum Action implements Word {
        NONE,
        RENAME,
        MOVE,
        DELETE
    }

    public static AfterRead of(Action action) {
        return new AfterRead(action, null, null, null, null);
    }

    public Action actionInForce() {
        return action == null ? Action.MOVE : action;
    }

    public String processedFolder() {
        return to == null || action == Action.RENAME ? "processed" : to;
    }

    public String failedFolder() {
        return failedTo == null ? "failed" : failedTo;
    }

    /** The name that the file gets, with its variables still in it. */
    public String newName() {
        if (name != null) {
            return name;
        }
        if (action == Action.RENAME) {
            return to == null ? "${fileName}.done" : to;
        }
        return "${fileName}";
    }

    public Duration holdTime() {
        return Duration.ofSeconds(holdSeconds == null ? HOLD_SECONDS : holdSeconds);
    }
}
