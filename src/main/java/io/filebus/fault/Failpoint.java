package io.filebus.fault;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The moments between a commit and the move, at which the fault tests end the process as a kill would. With the system
 * property {@code filebus.failpoints} naming a folder, a file there with a point's name halts the server at that point.
 */
public enum Failpoint {
    AFTER_CHUNK,
    BEFORE_COMMIT,
    AFTER_COMMIT,
    AFTER_MESSAGES,
    AFTER_PUBLISH,
    BEFORE_MOVE,
    AFTER_MOVE;

    private static final @Nullable String FOLDER = System.getProperty("filebus.failpoints");
    private static final int KILLED = 137;

    public void reach() {
        if (FOLDER != null && Path.of(FOLDER, name()).toFile().delete()) {
            Runtime.getRuntime().halt(KILLED);
        }
    }
}
