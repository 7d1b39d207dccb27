package io.filebus.database;

import java.sql.SQLException;

/** A transaction has failed before its commit was sent, so the database surely has none of its rows. */
public final class NotCommittedException extends SQLException {
    private static final long serialVersionUID = 1;

    NotCommittedException(SQLException cause) {
        super(cause.getMessage(), cause.getSQLState(), cause.getErrorCode(), cause);
    }
}
