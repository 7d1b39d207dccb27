package io.filebus.runtime;

import io.filebus.connection.Broker;
import io.filebus.fault.Faults;
import io.filebus.home.Node;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Whether this node has what it needs for its work. */
@ApplicationScoped
public class Health {
    private static final long LEAST_FREE_BYTES = 100 << 20;

    /** A probe that hangs is no proof of health. */
    private static final Duration PROOF_LASTS = Duration.ofSeconds(60);

    /** One thing that the node needs, and what was found. */
    public record Check(String name, boolean up, String detail) {}

    private volatile Instant provedUntil = Instant.EPOCH;

    private final Store store;
    private final Broker broker;
    private final Node node;
    private final Clock clock;

    @Inject
    Health(Store store, Broker broker, Node node, Clock clock) {
        this.store = store;
        this.broker = broker;
        this.node = node;
        this.clock = clock;
    }

    /** As of the last probe, so that it costs nothing to ask. */
    public boolean ready() {
        return node.started() && clock.instant().isBefore(provedUntil);
    }

    public List<Check> probe() {
        List<Check> checks =
                List.of(check("store", this::store), check("broker", this::broker), check("disk", this::disk));
        provedUntil = checks.stream().allMatch(Check::up) ? clock.instant().plus(PROOF_LASTS) : Instant.EPOCH;
        return checks;
    }

    public long freeBytes() {
        return node.home().store().toFile().getUsableSpace();
    }

    private interface Probe {
        String run() throws IOException, SQLException;
    }

    private static Check check(String name, Probe probe) {
        try {
            return new Check(name, true, probe.run());
        } catch (IOException | SQLException | RuntimeException e) {
            return new Check(name, false, Faults.explain(e));
        }
    }

    private String store() throws SQLException {
        store.ping();
        return store.embedded() ? "H2, in the home" : "PostgreSQL";
    }

    private String broker() {
        try (JMSContext context = broker.open(broker.own())) {
            context.commit();
        }
        return node.environment().get("BROKER_URL").isPresent() ? "Artemis" : "Artemis, embedded";
    }

    private String disk() throws IOException {
        long free = freeBytes();
        String found = (free >> 20) + " MB free in the home";
        if (free < LEAST_FREE_BYTES) {
            throw new IOException("Only " + found + ".");
        }
        return found;
    }
}
