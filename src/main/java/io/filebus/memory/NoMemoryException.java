package io.filebus.memory;

import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The {@link Budget} has no room for the work: for now, or with this heap for good. */
public final class NoMemoryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean isFinal;

    private NoMemoryException(String message, boolean isFinal) {
        super(message);
        this.isFinal = isFinal;
    }

    static NoMemoryException forNow() {
        return new NoMemoryException("Other work is using the memory that this needs. Try again later.", false);
    }

    static NoMemoryException forGood(long most, long heap) {
        return new NoMemoryException(
                "The data needs more memory than the " + (most >> 20) + " MB that this node can give to one load."
                        + " Start Filebus with a heap of " + (heap >> 20) + " MB (-Xmx" + (heap >> 20) + "m) or more.",
                true);
    }

    /** The fault itself or one of its causes, since libraries wrap what passes through them. */
    public static Optional<NoMemoryException> in(Throwable fault) {
        return Optional.ofNullable(ExceptionUtils.throwableOfType(fault, NoMemoryException.class));
    }

    /** Returns only if the work would not fit in its turn either. The message then says which heap it needs. */
    public void throwIfTemporary() {
        if (!isFinal) {
            throw this;
        }
    }

    public void throwIfFinal() {
        if (isFinal) {
            throw this;
        }
    }
}
