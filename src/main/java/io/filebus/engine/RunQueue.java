package io.filebus.engine;

import io.filebus.ledger.ConflictException;
import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.ledger.Storage;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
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
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Records runs and wakes workers for them. The store is the truth: a message that is lost is only sent again. */
public final class RunQueue {
    private static final Duration SEND_AGAIN = Duration.ofSeconds(10);

    private final Map<Long, Instant> sent = new ConcurrentHashMap<>();
    private final Ports ports;
    private final Storage storage;
    private final ProjectMemory memory;
    private final Leases leases;

    RunQueue(Ports ports, ProjectMemory memory, Leases leases) {
        this.ports = ports;
        this.storage = ports.storage();
        this.memory = memory;
        this.leases = leases;
    }

    /** {@code alongside} is done in the transaction that records the run, with the project locked. */
    public Run start(
            Saved<Project> project, Run.Request request, Map<String, JsonValue> given, Consumer<Run> alongside) {
        Run run = storage.fromTransaction(() -> {
            if (storage.lockProject(project.name()).deleted()) {
                throw new ConflictException("The project " + project.name() + " has been deleted.");
            }
            Run recorded = record(project, request, given);
            alongside.accept(recorded);
            return recorded;
        });
        wake(run);
        return run;
    }

    /** Starts a run if the condition holds with the project locked, and says whether it did. */
    public boolean startIf(
            BooleanSupplier condition, Saved<Project> project, Run.Request request, Map<String, JsonValue> given) {
        Optional<Run> recorded = storage.fromTransaction(() -> {
            // Another node may have saved or disabled the project a moment ago.
            ProjectEntry entry = storage.lockProject(project.name());
            if (entry.deleted() || entry.version() != project.version()) {
                throw new ConflictException("The project " + project.name() + " has changed.");
            }
            return condition.getAsBoolean() ? Optional.of(record(project, request, given)) : Optional.empty();
        });
        recorded.ifPresent(this::wake);
        return recorded.isPresent();
    }

    /** In a transaction that has locked the project. Only what was given is recorded: a kept value may change while the run waits. */
    Run record(Saved<Project> project, Run.Request request, Map<String, JsonValue> given) {
        if (request.kind() == Run.Kind.LOAD) {
            memory.bind(project, given);
        }
        var run = new Run(
                project,
                request,
                Parameters.unset(project.document()).with(given).json(),
                ports.now());
        storage.add(run);
        return run;
    }

    void wake(Run run) {
        sent.put(run.id(), ports.now());
        ports.host().wake(run.project(), run.id());
    }

    /** Sends again, for each project, the run whose turn it is if it is still queued or has lost its lease. */
    public void wakeOverdue(List<Run> open) {
        sent.keySet().retainAll(open.stream().map(Run::id).collect(Collectors.toSet()));
        Map<String, Run> turns = new LinkedHashMap<>();
        open.forEach(run -> turns.merge(run.project(), run, (older, newer) -> newer.epoch() > 0 ? newer : older));
        Instant now = ports.now();
        boolean announced = true;
        for (Run run : turns.values()) {
            Instant due = Objects.requireNonNullElse(run.dueAt(), Instant.EPOCH);
            Instant last = sent.getOrDefault(run.id(), Instant.MIN);
            if (!due.isAfter(now)
                    && (last.isBefore(due) || last.plus(SEND_AGAIN).isBefore(now))) {
                sent.put(run.id(), now);
                // A broker that does not answer is waited for once, and not for each run.
                announced = announced && ports.host().wake(run.project(), run.id());
                if (!last.isBefore(due)) {
                    showWait(run, announced ? "a free worker" : "the broker", last);
                }
            }
        }
    }

    private void showWait(Run seen, String what, Instant since) {
        storage.inTransaction(() -> {
            Run run = storage.runs().lock(seen.id());
            if (!run.status().ended() && run.epoch() == seen.epoch()) {
                leases.showWait(run, what, since);
            }
        });
    }
}
