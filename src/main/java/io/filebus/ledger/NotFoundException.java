package io.filebus.ledger;

/** There is no such project, connection, run or file. */
public final class NotFoundException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NotFoundException(String kind, Object name) {
        super("There is no " + kind + " " + name + ".");
    }
}
