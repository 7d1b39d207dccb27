package io.filebus.testing;

import java.sql.Connection;
import java.sql.SQLException;

/** Locks a PostgreSQL table until it is closed, so that a run that writes there stays running and later ones stay queued. */
public final class TableLock implements AutoCloseable {
    private final Database database;
    private final Connection session;

    public TableLock(Database database, String table) throws SQLException {
        this.database = database;
        session = database.connect();
        session.setAutoCommit(false);
        try (var sql = session.createStatement()) {
            sql.execute("lock table " + table);
        }
    }

    /** Starts a run of the feed, and returns its id once it waits for the lock. */
    public int block(Feed feed) {
        int run = feed.start();
        Feed.soon().until(database::hasBlockedSession);
        return run;
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }
}
