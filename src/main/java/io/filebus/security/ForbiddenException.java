package io.filebus.security;

import io.filebus.store.Role;

/** The caller's role does not allow this. */
public final class ForbiddenException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ForbiddenException(Role needed) {
        super("This needs the role " + needed.word() + ".");
    }
}
