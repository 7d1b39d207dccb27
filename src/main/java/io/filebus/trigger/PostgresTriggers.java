package io.filebus.trigger;

import io.filebus.connection.Site;
import io.filebus.incident.TriggerLog;
import io.filebus.ledger.Run;
import io.filebus.project.InvalidException;
import io.filebus.project.Trigger;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.StringUtils;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** Starts a run for each notification on a channel. An advisory lock there lets one node listen, and the others stand by. */
@ApplicationScoped
public class PostgresTriggers {
    private static final int RECEIVE_MILLIS = 500;
    private static final int PING_SECONDS = 10;
    private static final int SHOWN_CHARACTERS = 200;

    /** PostgreSQL keeps the further ones for as long as the connection lasts. */
    private static final int MOST_WAITING = 1000;

    /** A notification whose run is not recorded yet. */
    private record Heard(String id, String payload) {}

    @Inject
    private Listeners listeners;

    @Inject
    private Site site;

    @Inject
    private TriggerLog log;

    Triggers.Active start(Armed<Trigger.Postgres> armed) {
        return listeners.start(armed, wanted -> {
            try (Connection connection = site.database(armed.trigger().connection())) {
                while (wanted.getAsBoolean() && !takeTurn(connection, armed)) {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RECEIVE_MILLIS));
                }
                if (wanted.getAsBoolean()) {
                    listen(connection, armed, wanted);
                }
            }
        });
    }

    private static boolean takeTurn(Connection connection, Armed<?> armed) throws SQLException {
        try (var lock = connection.prepareStatement("select pg_try_advisory_lock(hashtextextended(?, 0))")) {
            lock.setString(1, "filebus: " + armed.name());
            try (var result = lock.executeQuery()) {
                return result.next() && result.getBoolean(1);
            }
        }
    }

    /** It goes on listening while the store is away, since PostgreSQL keeps nothing for a listener who has left. */
    private void listen(Connection connection, Armed<Trigger.Postgres> armed, BooleanSupplier wanted)
            throws SQLException {
        PGConnection postgres = connection.unwrap(PGConnection.class);
        try (var statement = connection.createStatement()) {
            statement.execute(
                    "listen " + postgres.escapeIdentifier(armed.trigger().channel()));
        }
        Deque<Heard> waiting = new ArrayDeque<>();
        try {
            for (long round = 1; wanted.getAsBoolean(); round++) {
                if (waiting.isEmpty()) {
                    log.working(armed.project().name(), armed.key());
                }
                if (waiting.size() < MOST_WAITING) {
                    for (PGNotification notification : Objects.requireNonNullElse(
                            postgres.getNotifications(RECEIVE_MILLIS), new PGNotification[0])) {
                        waiting.add(new Heard(UUID.randomUUID().toString(), notification.getParameter()));
                    }
                }
                startRuns(armed, waiting);
                if (round % (2 * PING_SECONDS) == 0
                        && waiting.size() < MOST_WAITING
                        && !connection.isValid(PING_SECONDS)) {
                    throw new SQLException("the database does not answer");
                }
            }
        } finally {
            while (!waiting.isEmpty() && wanted.getAsBoolean()) {
                startRuns(armed, waiting);
            }
            waiting.forEach(
                    heard -> note(armed, "the trigger stopped before the store could record it", heard.payload()));
        }
    }

    /** In their order, as far as the store takes them. */
    private void startRuns(Armed<?> armed, Deque<Heard> waiting) {
        for (; !waiting.isEmpty(); waiting.remove()) {
            Heard next = waiting.element();
            try {
                if (!listeners.startRun(armed, Run.Cause.POSTGRES, next.id(), next.payload())) {
                    return;
                }
            } catch (InvalidException e) {
                note(armed, String.valueOf(e.getMessage()), StringUtils.abbreviate(next.payload(), SHOWN_CHARACTERS));
            }
        }
    }

    private void note(Armed<?> armed, String why, String payload) {
        log.note(
                armed.project().name(), armed.key(), "A notification started no run: " + why + ". It said: " + payload);
    }
}
