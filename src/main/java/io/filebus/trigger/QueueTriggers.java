package io.filebus.trigger;

import io.filebus.connection.Broker;
import io.filebus.engine.Engine;
import io.filebus.home.Node;
import io.filebus.incident.TriggerLog;
import io.filebus.ledger.Run;
import io.filebus.project.InvalidException;
import io.filebus.project.Trigger;
import io.filebus.store.ProjectStates;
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
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;

/** Starts a run for each message on a queue. One that cannot start a run goes to the dead-letter queue, and is shown. */
@ApplicationScoped
public class QueueTriggers {
    private static final String DEAD_LETTERS = "DLQ";
    private static final long RECEIVE_MILLIS = 500;
    private static final int SHOWN_CHARACTERS = 200;

    private final Listeners listeners;
    private final Broker broker;
    private final ProjectStates states;
    private final Engine engine;
    private final TriggerLog log;
    private final Node node;

    @Inject
    QueueTriggers(Listeners listeners, Broker broker, ProjectStates states, Engine engine, TriggerLog log, Node node) {
        this.listeners = listeners;
        this.broker = broker;
        this.states = states;
        this.engine = engine;
        this.log = log;
        this.node = node;
    }

    Triggers.Active start(Armed<Trigger.Queue> armed) {
        String queue = Objects.requireNonNullElse(
                armed.trigger().queue(), armed.project().name());
        return listeners.start(armed, wanted -> {
            try (JMSContext context = broker.open(broker.own());
                    JMSConsumer consumer = context.createConsumer(context.createQueue(queue))) {
                log.working(armed.project().name(), armed.key());
                while (wanted.getAsBoolean()) {
                    Message message = consumer.receive(RECEIVE_MILLIS);
                    if (message != null && wanted.getAsBoolean()) {
                        take(armed, queue, message, context);
                        context.commit();
                    }
                }
            } catch (JMSException e) {
                throw new JMSRuntimeException(e.getMessage(), e.getErrorCode(), e);
            }
        });
    }

    private void take(Armed<Trigger.Queue> armed, String queue, Message message, JMSContext context)
            throws JMSException {
        String project = armed.project().name();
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
            engine.queue()
                    .startIf(
                            () -> isNew(armed, id),
                            listeners.current(armed),
                            armed.request(Run.Cause.QUEUE, List.of()),
                            armed.parameters(body));
        } catch (InvalidException e) {
            context.createProducer()
                    .setProperty("filebusQueue", queue)
                    .setProperty("filebusReason", e.getMessage())
                    .send(context.createQueue(DEAD_LETTERS), Objects.toString(body, ""));
            log.note(
                    project,
                    armed.key(),
                    "A message went to the queue " + DEAD_LETTERS + ": " + e.getMessage() + ". It said: "
                            + StringUtils.abbreviate(body, SHOWN_CHARACTERS));
        }
    }

    /** A node that dies between recording a run and acknowledging its message gets the message again. */
    private boolean isNew(Armed<?> armed, String id) {
        String prefix = "message:" + armed.key() + ":";
        if (states.under(armed.project().name(), prefix).containsValue(id)) {
            return false;
        }
        states.put(armed.project().name(), prefix + node.id(), id);
        return true;
    }
}
