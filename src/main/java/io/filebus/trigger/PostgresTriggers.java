package io.filebus.trigger;

import io.filebus.connection.Site;
import io.filebus.engine.Engine;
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
import java.util.List;
import java.util.Objects;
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

    @Inject
    private Listeners listeners;

    @Inject
    private Site site;

    @Inject
    private Engine engine;

    @Inject
    private TriggerLog log;

    Triggers.Active start(Armed<Trigger.Postgres> armed) {
        // What was heard while the store was away is kept across reconnections until its runs are recorded.
        Deque<String> payloads = new ArrayDeque<>();
        return listeners.start(armed, wanted -> {
            try (Connection connection = site.database(armed.trigger().connection())) {
                while (wanted.getAsBoolean() && !takeTurn(connection, armed)) {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RECEIVE_MILLIS));
                }
                if (wanted.getAsBoolean()) {
                    listen(connection, armed, payloads, wanted);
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

    private void listen(
            Connection connection, Armed<Trigger.Postgres> armed, Deque<String> payloads, BooleanSupplier wanted)
            throws SQLException {
        PGConnection postgres = connection.unwrap(PGConnection.class);
        try (var statement = connection.createStatement()) {
            statement.execute(
                    "listen " + postgres.escapeIdentifier(armed.trigger().channel()));
        }
        log.working(armed.project().name(), armed.key());
        for (long round = 1; wanted.getAsBoolean(); round++) {
            for (PGNotification notification :
                    Objects.requireNonNullElse(postgres.getNotifications(RECEIVE_MILLIS), new PGNotification[0])) {
                payloads.add(notification.getParameter());
            }
            for (; !payloads.isEmpty(); payloads.remove()) {
                take(armed, payloads.element());
            }
            if (round % (2 * PING_SECONDS) == 0 && !connection.isValid(PING_SECONDS)) {
                throw new SQLException("the database does not answer");
            }
        }
    }

    private void take(Armed<Trigger.Postgres> armed, String payload) {
        try {
            engine.queue()
                    .start(
                            listeners.current(armed),
                            armed.request(Run.Cause.POSTGRES, List.of()),
                            armed.parameters(payload),
                            run -> {});
        } catch (InvalidException e) {
            log.note(
                    armed.project().name(),
                    armed.key(),
                    "A notification started no run: " + e.getMessage() + ". It said: "
                            + StringUtils.abbreviate(payload, SHOWN_CHARACTERS));
        }
    }
}
