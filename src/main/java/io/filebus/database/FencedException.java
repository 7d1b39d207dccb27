package io.filebus.database;

/** A load was taken over, cancelled or already committed, so this worker may not commit it. Nothing was committed. */
public final class FencedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    FencedException(String connection, Throwable cause) {
        super("Another worker has taken over or committed a load on " + connection, cause);
    }
}
