package io.filebus.runtime;

import io.filebus.home.Node;
import io.filebus.run.Leases;
import io.filebus.run.load.Recovery;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

/** When the node is told to stop, frees the workers that a slow or locked target holds, so that they can hand back. */
@ApplicationScoped
public class Stopping {
    @Resource
    private ManagedExecutorService threads;

    @Inject
    private Leases leases;

    @Inject
    private Recovery recovery;

    public void watch() {
        threads.execute(() -> {
            try {
                Node.current().awaitStopping();
                leases.held().forEach(recovery::evict);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }
}
