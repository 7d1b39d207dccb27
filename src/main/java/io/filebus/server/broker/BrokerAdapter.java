package io.filebus.server.broker;

import io.filebus.home.LaunchedNode;
import io.filebus.home.Node;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.activemq.artemis.core.remoting.impl.invm.InVMConnectorFactory;
import org.apache.activemq.artemis.core.remoting.impl.netty.NettyConnectorFactory;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.ra.ActiveMQResourceAdapter;
import org.apache.activemq.artemis.ra.inflow.ActiveMQActivationSpec;
import org.apache.activemq.artemis.utils.uri.URISupport;
import org.jspecify.annotations.Nullable;

/** Artemis's resource adapter, pointed at the broker of {@code FILEBUS_BROKER_URL} or else at one that it starts. */
public final class BrokerAdapter extends ActiveMQResourceAdapter {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = Logger.getLogger(BrokerAdapter.class.getName());
    private static final long CALL_TIMEOUT_MILLIS = 5_000;
    private static final int DEFAULT_PORT = 61_616;

    private transient @Nullable ActiveMQServer embedded;

    @Override
    public void start(BootstrapContext context) throws ResourceAdapterInternalException {
        Node node = LaunchedNode.get();
        node.environment().get("BROKER_USER").ifPresent(this::setUserName);
        node.environment().get("BROKER_PASSWORD").ifPresent(this::setPassword);
        setCallTimeout(CALL_TIMEOUT_MILLIS);
        setCallFailoverTimeout(CALL_TIMEOUT_MILLIS);
        Optional<String> url = node.environment().get("BROKER_URL");
        try {
            if (url.isPresent()) {
                connectTo(URI.create(url.get()));
            } else {
                embedded = EmbeddedBroker.start(node);
                setConnectorClassName(InVMConnectorFactory.class.getName());
            }
        } catch (Exception e) {
            throw new ResourceAdapterInternalException("The broker did not start", e);
        }
        super.start(context);
    }

    /** The parameters are not given as text, which the adapter would quote, and in which a password could have no comma. */
    private void connectTo(URI broker) throws URISyntaxException {
        setConnectorClassName(NettyConnectorFactory.class.getName());
        Map<String, Object> parameters = new HashMap<>(
                URISupport.parseQuery(Objects.toString(broker.getRawQuery(), "").replace(';', '&')));
        parameters.put("host", broker.getHost());
        parameters.put("port", broker.getPort() < 0 ? DEFAULT_PORT : broker.getPort());
        getProperties().setParsedConnectionParameters(List.of(parameters));
    }

    /** An annotation cannot name the installation's own queue. */
    @Override
    public void endpointActivation(MessageEndpointFactory factory, ActivationSpec spec) throws ResourceException {
        var listener = (ActiveMQActivationSpec) spec;
        listener.setDestination(LaunchedNode.get().ownQueue(listener.getDestination()));
        LOG.info("Runs are announced on the queue " + listener.getDestination() + ".");
        super.endpointActivation(factory, spec);
    }

    @Override
    public void stop() {
        super.stop();
        try {
            if (embedded != null) {
                embedded.stop();
            }
        } catch (Exception e) {
            LOG.log(Level.WARNING, "The broker did not stop cleanly", e);
        }
    }
}
