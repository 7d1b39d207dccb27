package io.filebus.server;

/** Why a command that works on a home cannot go on, in one line for the person who gave it. */
public final class StartException extends Exception {
    private static final long serialVersionUID = 1;

    public StartException(String message) {
        super(message);
    }

    /** The line ends with the first line of the deepest cause's message. */
    public StartException(String message, Throwable cause) {
        super(message + ": " + reason(cause), cause);
    }

    static String reason(Throwable fault) {
        Throwable deepest = fault;
        while (deepest.getCause() != null) {
            deepest = deepest.getCause();
        }
        String message = deepest.getMessage();
        boolean speaksForItself = message != null && message.contains(" ");
        return (speaksForItself ? String.valueOf(message) : deepest.toString())
                .lines()
                .findFirst()
                .orElse("");
    }
}
