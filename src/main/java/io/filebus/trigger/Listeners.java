package io.filebus.trigger;

import io.filebus.fault.Faults;
import io.filebus.home.Node;
import io.filebus.incident.TriggerLog;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.Saved;
import io.filebus.project.Project;
import io.filebus.store.Configurations;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;

/** Gives a trigger that listens a thread, and connects it again whenever it is cut off. */
@ApplicationScoped
public class Listeners {
    private static final Duration PAUSE = Duration.ofSeconds(2);

    /** Connects, and listens for as long as {@code wanted} says. */
    interface Listener {
        void listen(BooleanSupplier wanted) throws SQLException;
    }

    @Resource
    private ManagedThreadFactory threads;

    private final TriggerLog log;
    private final Configurations configurations;
    private final Node node;

    @Inject
    Listeners(TriggerLog log, Configurations configurations, Node node) {
        this.log = log;
        this.configurations = configurations;
        this.node = node;
    }

    /**
     * A listener outlives the saves of its project that leave its trigger as it is, so that it misses nothing; it must
     * therefore start runs of the project {@link #current as it is then}.
     */
    Triggers.Active start(Armed<?> armed, Listener listener) {
        var stopped = new AtomicBoolean();
        BooleanSupplier wanted = () -> !stopped.get() && !node.stopping();
        threads.newThread(() -> {
                    while (wanted.getAsBoolean()) {
                        try {
                            listener.listen(wanted);
                        } catch (SQLException | RuntimeException e) {
                            report(armed, e);
                            LockSupport.parkNanos(PAUSE.toNanos());
                        }
                    }
                })
                .start();
        return new Triggers.Active() {
            @Override
            public void stop() {
                stopped.set(true);
            }

            @Override
            public boolean followsProject() {
                return true;
            }
        };
    }

    Saved<Project> current(Armed<?> armed) {
        String name = armed.project().name();
        return configurations.refresh().project(name).orElseThrow(() -> new NotFoundException("project", name));
    }

    private void report(Armed<?> armed, Exception fault) {
        try {
            if (!node.stopping()) {
                log.failing(armed.project().name(), armed.key(), "Not listening: " + Faults.explain(fault));
            }
        } catch (RuntimeException e) {
            Logger.getLogger(Listeners.class.getName()).fine(() -> "The store is away too: " + e);
        }
    }
}
