package io.filebus.engine.model;

import java.sql.SQLException;

/** A call to a port has failed, and the node lives on. */
final class Outage extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Its cause tells the engine that the fault is another system's. */
    Outage(String message) {
        super(message, new SQLException(message));
    }
}
