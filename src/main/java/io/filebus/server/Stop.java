package io.filebus.server;

import io.filebus.home.Node;
import java.io.IOException;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Stops the node in order: the workers hand their runs back, then Payara stops, and then the store is closed. */
final class Stop extends Thread {
    private static final Logger LOG = Logger.getLogger(Stop.class.getName());
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Node node;
    private final HomeLock lock;
    private final Connection keepsH2Open;
    private final List<Runnable> payara = new CopyOnWriteArrayList<>();

    Stop(Node node, HomeLock lock, Connection keepsH2Open) {
        super("filebus-stop");
        this.node = node;
        this.lock = lock;
        this.keepsH2Open = keepsH2Open;
    }

    /** Shutdown hooks run all at once, and Payara's would close the store's pool under the workers. So it runs in this one. */
    void takeOverPayarasHook() {
        try {
            Field hooks = Class.forName("java.lang.ApplicationShutdownHooks").getDeclaredField("hooks");
            hooks.setAccessible(true);
            for (Object hook : hooks.get(null) instanceof Map<?, ?> all ? List.copyOf(all.keySet()) : List.of()) {
                if (hook.getClass().getName().startsWith("fish.payara.micro.")
                        && Runtime.getRuntime().removeShutdownHook((Thread) hook)) {
                    payara.add((Thread) hook);
                }
            }
        } catch (ReflectiveOperationException e) {
            LOG.log(Level.WARNING, "At a stop, runs may be left to their leases and not handed back.", e);
        }
    }

    @Override
    public void run() {
        ServerLog.markStopping();
        node.markStopping();
        try (lock;
                keepsH2Open) {
            if (!node.awaitIdle(PATIENCE)) {
                LOG.warning("A run was not handed back in time. It is taken up again when its lease ends.");
            }
            payara.forEach(Runnable::run);
            try (Connection store = node.unpooledStore().getConnection();
                    var update = store.prepareStatement("update node_entry set stopped = true where id = ?")) {
                update.setString(1, node.id());
                update.executeUpdate();
            }
        } catch (SQLException | IOException | InterruptedException e) {
            LOG.log(Level.WARNING, "The stop was not clean. Nothing that was committed is lost.", e);
        }
    }
}
