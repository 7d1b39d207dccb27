package io.filebus.connection;

import io.filebus.home.Environment;
import io.filebus.home.Node;
import io.filebus.project.Connection;
import io.filebus.project.InvalidException;
import io.filebus.project.Url;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQExceptionType;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Opens JMS contexts on Filebus's own broker and on queue connections. Each has its own connection, never a stale one. */
@ApplicationScoped
public class Broker {
    private static final long CALL_TIMEOUT_MILLIS = 20_000;
    private static final long PING_MILLIS = 5_000;

    private final Map<String, ActiveMQConnectionFactory> factories = new ConcurrentHashMap<>();

    private final Node node;

    @Inject
    Broker(Node node) {
        this.node = node;
    }

    /** Filebus's own broker. */
    public Connection.Queue own() {
        Environment environment = node.environment();
        return new Connection.Queue(
                environment.get("BROKER_URL").orElse("vm://0"),
                environment.get("BROKER_USER").orElse(null),
                environment.get("BROKER_PASSWORD").orElse(null));
    }

    /** A context in which nothing is sent or consumed until it commits. The caller closes it. */
    public JMSContext open(Connection.Queue broker) {
        return factories
                .computeIfAbsent(broker.url(), Broker::factory)
                .createContext(broker.user(), broker.password(), JMSContext.SESSION_TRANSACTED);
    }

    private static ActiveMQConnectionFactory factory(String url) {
        ActiveMQConnectionFactory factory = parse(url);
        factory.setCallTimeout(CALL_TIMEOUT_MILLIS);
        // A send that waits for the broker's credits is no call, and ends only when the connection is taken for dead.
        if (factory.getConnectionTTL() == ActiveMQClient.DEFAULT_CONNECTION_TTL && !url.startsWith("vm:")) {
            factory.setConnectionTTL(CALL_TIMEOUT_MILLIS);
            factory.setClientFailureCheckPeriod(PING_MILLIS);
        }
        factory.setConsumerWindowSize(0);
        factory.setUseTopologyForLoadBalancing(false);
        return factory;
    }

    /** Artemis quotes a URL that it cannot read, so its words and its fault are not passed on. */
    private static ActiveMQConnectionFactory parse(String url) {
        try {
            return new ActiveMQConnectionFactory(url);
        } catch (RuntimeException e) {
            throw new InvalidException(
                    "",
                    "The broker's URL " + new Url(url) + " cannot be read. Expected tcp://host:port?name=value, with"
                            + " spaces and other special characters percent-encoded.");
        }
    }

    /** The name is empty for Filebus's own broker. */
    static String explain(String name, JMSRuntimeException fault) {
        String broker = ("The broker " + name).strip();
        if (fault instanceof IllegalStateRuntimeException) {
            return broker + " has stopped answering, or has closed the connection.";
        }
        ActiveMQException cause = ExceptionUtils.throwableOfType(fault, ActiveMQException.class);
        return switch (cause == null ? ActiveMQExceptionType.GENERIC_EXCEPTION : cause.getType()) {
            case NOT_CONNECTED -> broker + " cannot be reached.";
            case CONNECTION_TIMEDOUT, UNBLOCKED -> broker + " does not answer.";
            default -> broker + " failed: " + ExceptionUtils.getRootCause(fault).getMessage();
        };
    }

    @PreDestroy
    void close() {
        factories.values().forEach(ActiveMQConnectionFactory::close);
    }
}
