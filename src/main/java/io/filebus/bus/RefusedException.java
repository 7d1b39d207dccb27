package io.filebus.bus;

import org.jspecify.annotations.Nullable;

/**
 * The input itself is at fault, so trying again will not help. The message is for users: where, what was found, what
 * was expected and what to change. A fault of the system, which may pass, is an {@link java.io.IOException}.
 */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Reject reject;

    public RefusedException(String message) {
        super(message);
        this.reject = null;
    }

    public RefusedException(String message, Throwable cause) {
        super(message, cause);
        this.reject = null;
    }

    /** A refusal over one row, which {@code maxRejects} cannot let pass. */
    public RefusedException(Reject reject, @Nullable Throwable cause) {
        super("Line " + reject.line() + ": " + reject.reason(), cause);
        this.reject = reject;
    }

    public @Nullable Reject reject() {
        return reject;
    }
}
