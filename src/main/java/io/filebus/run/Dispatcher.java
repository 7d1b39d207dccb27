package io.filebus.run;

import io.filebus.connection.Broker;
import io.filebus.fault.Faults;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.store.ProjectStore;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/** Records runs and wakes workers for them. The store is the truth: a message that is lost is only sent again. */
@ApplicationScoped
public class Dispatcher {
    public static final String QUEUE = "filebus.runs";

    private static final Logger LOG = Logger.getLogger(Dispatcher.class.getName());
    private static final Duration SEND_AGAIN = Duration.ofSeconds(10);

    private final Map<Long, Instant> sent = new ConcurrentHashMap<>();

    @Inject
    private Store store;

    @Inject
    private RunStore runs;

    @Inject
    private ProjectStore projects;

    @Inject
    private Memory memory;

    @Inject
    private Broker broker;

    /** Records a run, in the caller's transaction if there is one. {@link #wake} it once that has committed. */
    public Run record(Saved<Project> project, Run.Request request, Map<String, JsonValue> given) {
        if (request.kind() == Run.Kind.LOAD) {
            memory.bind(project, given);
        }
        // Only what was given is recorded: a kept value may change while the run waits for its turn.
        var run = new Run(
                project,
                request,
                Parameters.unset(project.document()).with(given).json(),
                store.now());
        store.inTransaction(() -> store.add(run));
        return run;
    }

    public Run start(Saved<Project> project, Run.Request request, Map<String, JsonValue> given) {
        Run run = record(project, request, given);
        wake(run.id());
        return run;
    }

    /** Starts a run if the condition holds with the project locked, and says whether it did. */
    public boolean startIf(
            BooleanSupplier condition, Saved<Project> project, Run.Request request, Map<String, JsonValue> given) {
        Optional<Run> recorded = store.fromTransaction(() -> {
            // Another node may have saved or disabled the project a moment ago.
            ProjectEntry entry = projects.lock(project.name());
            if (entry.deleted() || entry.version() != project.version()) {
                throw new ConflictException("The project " + project.name() + " has changed.");
            }
            return condition.getAsBoolean() ? Optional.of(record(project, request, given)) : Optional.empty();
        });
        recorded.ifPresent(run -> wake(run.id()));
        return recorded.isPresent();
    }

    public void wake(long run) {
        sent.put(run, Instant.now());
        try (JMSContext context = broker.open(broker.own())) {
            context.createProducer()
                    .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
                    .send(context.createQueue(QUEUE), Long.toString(run));
            context.commit();
        } catch (JMSRuntimeException e) {
            LOG.warning("Run " + run + " waits for the broker. " + Faults.explain(e));
        }
    }

    /** Wakes the run whose turn it is now that another has ended. */
    public void wakeNext(String project) {
        runs.open(project).stream().findFirst().ifPresent(run -> wake(run.id()));
    }

    /** Sends again, for each project, the run whose turn it is if it is still queued or has lost its lease. */
    public void wakeOverdue() {
        List<Run> open = runs.open();
        sent.keySet().retainAll(open.stream().map(Run::id).collect(Collectors.toSet()));
        Map<String, Run> turns = new LinkedHashMap<>();
        open.forEach(run -> turns.merge(run.project(), run, (older, newer) -> newer.epoch() > 0 ? newer : older));
        Instant now = turns.isEmpty() ? Instant.EPOCH : store.now();
        for (Run run : turns.values()) {
            Instant due = Objects.requireNonNullElse(run.dueAt(), Instant.EPOCH);
            Instant last = sent.getOrDefault(run.id(), Instant.EPOCH);
            if (!due.isAfter(now)
                    && (last.isBefore(due) || last.plus(SEND_AGAIN).isBefore(Instant.now()))) {
                wake(run.id());
            }
        }
    }
}
