package io.filebus.engine;

import io.filebus.database.Databases;
import io.filebus.database.WatchedConnection;
import java.sql.Connection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** When a worker last made progress, and what it waits for. Any of the worker's threads may tell it, and any other may ask. */
final class Activity {
    /** For how long a worker may stand still where nothing shows that the wait will end. */
    static final Duration PATIENCE = Duration.ofMinutes(5);

    /** The same in a call that was aborted, which not every driver can do. It counts from the start of the call. */
    private static final Duration PATIENCE_AFTER_ABORT = Duration.ofSeconds(45);

    /**
     * What the worker has been waiting for since its last progress, which may have been a moment ago.
     *
     * @param what such as "the database erp"
     * @param limit null for a wait that is known to be in order, as for a query that its database is working on
     */
    record Wait(
            String what,
            @Nullable String connection,
            Instant since,
            @Nullable Duration limit) {
        boolean hasLasted(Duration time, Instant now) {
            return since.plus(time).isBefore(now);
        }
    }

    /** A part of the work, which ends when it is closed. */
    interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    private final Clock clock;
    private final Deque<Wait> uses = new ConcurrentLinkedDeque<>();
    private final Deque<Wait> turns = new ConcurrentLinkedDeque<>();
    private final List<WatchedConnection> sessions = new CopyOnWriteArrayList<>();
    private volatile Instant lastProgress;

    Activity(Clock clock) {
        this.clock = clock;
        this.lastProgress = clock.instant();
    }

    void progressed() {
        lastProgress = clock.instant();
    }

    /** If the work stands still within this scope, it is waiting for that. */
    Scope using(String what, @Nullable String connection) {
        progressed();
        return enter(uses, new Wait(what, connection, lastProgress, PATIENCE));
    }

    /** For the whole scope the work waits its turn for something that other runs have, such as "memory". */
    Scope waitingFor(String what) {
        return enter(turns, new Wait(what, null, clock.instant(), null));
    }

    private Scope enter(Deque<Wait> scopes, Wait wait) {
        scopes.add(wait);
        return () -> {
            progressed();
            scopes.remove(wait);
        };
    }

    /** The same databases, with each call to them counted as this worker's. */
    Databases watching(Databases databases) {
        return name -> {
            try (Scope ignored = using(database(name), name)) {
                Connection connection = databases.database(name);
                sessions.removeIf(WatchedConnection::closed);
                WatchedConnection.of(connection).ifPresent(sessions::add);
                return connection;
            }
        };
    }

    /** Frees the threads that wait for a database. What they have not committed is rolled back. */
    void cancelSessions(Executor threads) {
        sessions.stream()
                .filter(session -> !session.closed() && !session.ended())
                .forEach(session -> session.cancel("The run has been stopped.", threads));
    }

    Wait current() {
        Wait turn = turns.peekFirst();
        if (turn != null) {
            return turn;
        }
        Instant now = clock.instant();
        Instant since = lastProgress;
        WatchedConnection calling = null;
        for (WatchedConnection session : sessions) {
            since = ObjectUtils.max(since, now.minus(session.sinceLastCall()));
            calling = session.inCall() ? session : calling;
        }
        if (calling != null) {
            return new Wait(
                    database(calling.name()), calling.name(), since, calling.ended() ? PATIENCE_AFTER_ABORT : null);
        }
        Wait use = Objects.requireNonNullElse(uses.peekLast(), new Wait("its own work", null, since, PATIENCE));
        return new Wait(use.what(), use.connection(), since, use.limit());
    }

    private static String database(String name) {
        return "the database " + name;
    }
}
