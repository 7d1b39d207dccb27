package io.filebus.engine;

/** A load may have committed, so its run cannot fail: it is handed back and taken again until the rest is done. */
public final class UnfinishedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnfinishedException(Exception cause) {
        super(cause);
    }
}
