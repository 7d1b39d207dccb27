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
 * @param holdSeconds how long a file is kept before it is deleted, in case a writer still has it
 */
public record AfterRead(
        @Nullable Action action,
        @Nullable String to,
        @Nullable String name,
        @Nullable String failedTo,
        @Nullable Integer holdSeconds) {

    /** Nothing shows that a writer on another machine has closed a file, so it is kept for as long as an archived one is watched. */
    public static final Duration USUAL_HOLD = Duration.ofDays(1);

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
        return holdSeconds == null ? USUAL_HOLD : Duration.ofSeconds(holdSeconds);
    }
}
