package io.filebus.runtime;

import io.filebus.engine.Engine;
import io.filebus.home.Node;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

/** When the node is told to stop, frees the workers that a slow or locked target holds, so that they can hand back. */
@ApplicationScoped
public class Stopping {
    @Resource
    private ManagedExecutorService threads;

    private final Node node;
    private final Engine engine;

    @Inject
    Stopping(Node node, Engine engine) {
        this.node = node;
        this.engine = engine;
    }

    public void watch() {
        threads.execute(() -> {
            try {
                node.awaitStopping();
                engine.leases().stopAll();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }
}
