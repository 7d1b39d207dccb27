package io.filebus.output;

import io.filebus.ledger.FileCause;

/** The file is valid, but loading it now would need a person's consent, or would leave an output wrong. */
public final class HeldException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final FileCause why;

    public HeldException(FileCause why, String message) {
        super(message);
        this.why = why;
    }

    /** No consent would help: an output cannot be brought to the right state. */
    public static HeldException blocked(String message) {
        return new HeldException(FileCause.BLOCKED, message);
    }

    public FileCause why() {
        return why;
    }
}
