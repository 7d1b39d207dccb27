package io.filebus.engine;

/** The worker must stop working on its run. */
public final class StoppedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why. */
    public enum Reason {
        CANCELLED,
        /** The run has ended, or its lease has gone to another worker. */
        LOST,
        SHUTDOWN
    }

    private final Reason reason;

    StoppedException(Reason reason) {
        super(reason.name());
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
