package io.filebus.trigger;

import io.filebus.engine.Engine;
import io.filebus.fault.Faults;
import io.filebus.home.Node;
import io.filebus.incident.TriggerLog;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.Run;
import io.filebus.project.InvalidException;
import io.filebus.store.Configurations;
import io.filebus.store.ProjectStates;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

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
    private final ProjectStates states;
    private final Engine engine;
    private final Node node;

    @Inject
    Listeners(TriggerLog log, Configurations configurations, ProjectStates states, Engine engine, Node node) {
        this.states = states;
        this.engine = engine;
        this.log = log;
        this.configurations = configurations;
        this.node = node;
    }

    /**
     * A listener outlives the saves of its project that leave its trigger as it is, so that it misses nothing; it must
     * therefore start runs of the project as it is then, which {@link #startRun} does.
     */
    Triggers.Active start(Armed<?> armed, Listener listener) {
        var stopped = new AtomicBoolean();
        BooleanSupplier wanted = () -> !stopped.get() && !node.stopping();
        threads.newThread(() -> {
                    while (wanted.getAsBoolean()) {
                        try {
                            listener.listen(wanted);
                        } catch (SQLException | RuntimeException e) {
                            pauseAfter(armed, "Not listening: ", e);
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

    /**
     * Records the run for a message or a notification, unless a try that seemed to fail has done so. A node that dies before
     * it acknowledges a message also gets it again.
     *
     * @return false, after a pause, if it must be tried again, as while the store is away
     * @throws InvalidException if the body can start no run
     */
    boolean startRun(Armed<?> armed, Run.Cause cause, String id, @Nullable String body) {
        String name = armed.project().name();
        Map<String, JsonValue> parameters = armed.parameters(body);
        try {
            engine.queue()
                    .startIf(
                            () -> isNew(armed, id),
                            configurations
                                    .refresh()
                                    .project(name)
                                    .orElseThrow(() -> new NotFoundException("project", name)),
                            armed.request(cause, List.of()),
                            parameters);
            return true;
        } catch (InvalidException e) {
            throw e;
        } catch (RuntimeException e) {
            pauseAfter(armed, "What has arrived waits, because no run can be recorded: ", e);
            return false;
        }
    }

    private boolean isNew(Armed<?> armed, String id) {
        String prefix = "message:" + armed.key() + ":";
        if (states.under(armed.project().name(), prefix).containsValue(id)) {
            return false;
        }
        states.put(armed.project().name(), prefix + node.id(), id);
        return true;
    }

    private void pauseAfter(Armed<?> armed, String trouble, Exception fault) {
        if (!node.stopping()) {
            log.failing(armed.project().name(), armed.key(), trouble + Faults.explain(fault));
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
