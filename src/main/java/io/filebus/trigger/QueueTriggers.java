package io.filebus.trigger;

import io.filebus.connection.Broker;
import io.filebus.incident.TriggerLog;
import io.filebus.ledger.Run;
import io.filebus.project.InvalidException;
import io.filebus.project.Trigger;
import io.filebus.runtime.Health;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.TextMessage;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.StringUtils;

/** Starts a run for each message on a queue. One that cannot start a run goes to the dead-letter queue, and is shown. */
@ApplicationScoped
public class QueueTriggers {
    private static final String DEAD_LETTERS = "DLQ";

    private static final int SHOWN_CHARACTERS = 200;

    private static final Duration RECEIVE_FOR = Duration.ofMillis(500);

    private final Listeners listeners;
    private final Broker broker;
    private final Health health;
    private final TriggerLog log;

    @Inject
    QueueTriggers(Listeners listeners, Broker broker, Health health, TriggerLog log) {
        this.listeners = listeners;
        this.broker = broker;
        this.health = health;
        this.log = log;
    }

    Triggers.Active start(Armed<Trigger.Queue> armed) {
        String queue = Objects.requireNonNullElse(
                armed.trigger().queue(), armed.project().name());
        return listeners.start(armed, wanted -> {
            try (JMSContext context = broker.open(broker.own());
                    JMSConsumer consumer = context.createConsumer(context.createQueue(queue))) {
                while (wanted.getAsBoolean()) {
                    if (!health.storeWorks()) {
                        // Another node may be able to record the runs.
                        LockSupport.parkNanos(RECEIVE_FOR.toNanos());
                        continue;
                    }
                    log.working(armed.project().name(), armed.key());
                    Message message = consumer.receive(RECEIVE_FOR.toMillis());
                    if (message != null) {
                        take(armed, queue, message, context, wanted);
                    }
                }
            } catch (JMSException e) {
                throw new JMSRuntimeException(e.getMessage(), e.getErrorCode(), e);
            }
        });
    }

    /** A good message is kept until its run is recorded. A broker gives up on one that is handed back a few times. */
    private void take(
            Armed<Trigger.Queue> armed, String queue, Message message, JMSContext context, BooleanSupplier wanted)
            throws JMSException {
        String body = null;
        try {
            body = switch (message) {
                case TextMessage text -> text.getText();
                case BytesMessage bytes ->
                    new String(
                            Objects.requireNonNullElse(bytes.getBody(byte[].class), new byte[0]),
                            StandardCharsets.UTF_8);
                default -> throw new InvalidException("", "expected a text or bytes message");
            };
            String id = Objects.requireNonNullElseGet(
                    message.getJMSMessageID(), () -> UUID.randomUUID().toString());
            while (wanted.getAsBoolean()) {
                if (listeners.startRun(armed, Run.Cause.QUEUE, id, body)) {
                    context.commit();
                    return;
                }
            }
        } catch (InvalidException e) {
            context.createProducer()
                    .setProperty("filebusQueue", queue)
                    .setProperty("filebusReason", e.getMessage())
                    .send(context.createQueue(DEAD_LETTERS), Objects.toString(body, ""));
            context.commit();
            log.note(
                    armed.project().name(),
                    armed.key(),
                    "A message went to the queue " + DEAD_LETTERS + ": " + e.getMessage() + ". It said: "
                            + StringUtils.abbreviate(body, SHOWN_CHARACTERS));
        }
    }
}
