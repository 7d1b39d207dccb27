package io.filebus.runtime;

import io.filebus.home.Node;
import io.filebus.store.NodeEntry;
import io.filebus.store.NodeStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/** Keeps this node's entry in the list of nodes. */
@ApplicationScoped
public class Heartbeat {
    public static final Duration EVERY = Duration.ofSeconds(30);

    private static final Duration REMEMBERED = Duration.ofDays(7);

    private @Nullable NodeEntry own;

    private final NodeStore nodes;
    private final Node node;
    private final Clock clock;

    @Inject
    Heartbeat(NodeStore nodes, Node node, Clock clock) {
        this.nodes = nodes;
        this.node = node;
        this.clock = clock;
    }

    public synchronized void beat() {
        Instant now = clock.instant();
        if (own == null) {
            nodes.forgetUnseenSince(now.minus(REMEMBERED));
            own = new NodeEntry(node.id(), host() + ":" + node.options().port(), Node.version(), now);
        }
        own.beat(now);
        nodes.put(own);
    }

    private String host() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return Objects.requireNonNullElse(
                    SystemUtils.getHostName(), node.options().host());
        }
    }
}
