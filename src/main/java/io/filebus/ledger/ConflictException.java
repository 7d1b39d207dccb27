package io.filebus.ledger;

/** A valid request that the present state of things does not allow. The message says why. */
public final class ConflictException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConflictException(String message) {
        super(message);
    }
}
