package io.filebus.service;

import io.filebus.bus.Word;
import io.filebus.ledger.Run;
import io.filebus.runtime.Heartbeat;
import io.filebus.security.Caller;
import io.filebus.store.NodeEntry;
import io.filebus.store.NodeStore;
import io.filebus.store.Role;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The nodes and their work, as users see them. */
@ApplicationScoped
public class Nodes {
    private static final Duration SILENT_AFTER = Heartbeat.EVERY.multipliedBy(3);

    /** Where a node stands. */
    public enum State implements Word {
        UP,
        /** It has missed three heartbeats: it is dead, frozen or cut off. */
        SILENT,
        STOPPED
    }

    /** A node, with the runs that it holds the leases of. */
    public record View(
            String id,
            String address,
            String version,
            State state,
            Instant startedAt,
            Instant seenAt,
            List<RunView> runs) {}

    @Inject
    private Caller caller;

    @Inject
    private Store store;

    @Inject
    private NodeStore nodes;

    @Inject
    private RunStore runs;

    public List<View> list() {
        caller.require(Role.VIEWER);
        Instant now = store.now();
        List<Run> open = runs.open();
        return nodes.all().stream()
                .map(node -> new View(
                        node.id(),
                        node.address(),
                        node.version(),
                        state(node, now),
                        node.startedAt(),
                        node.seenAt(),
                        open.stream()
                                .filter(run -> run.status() == Run.Status.RUNNING
                                        && node.id().equals(run.node()))
                                .map(RunView::of)
                                .toList()))
                .toList();
    }

    private static State state(NodeEntry node, Instant now) {
        if (node.stopped()) {
            return State.STOPPED;
        }
        return node.seenAt().plus(SILENT_AFTER).isBefore(now) ? State.SILENT : State.UP;
    }
}
