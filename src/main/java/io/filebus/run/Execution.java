package io.filebus.run;

import io.filebus.fault.Faults;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import jakarta.json.JsonValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One worker's go at a run: the project as it was recorded, the parameters as they are now, and what has gone wrong. */
public final class Execution {
    private static final Logger LOG = Logger.getLogger(Execution.class.getName());

    private final Lease lease;
    private final Saved<Project> project;
    private final Graph graph;
    private final Map<Flow, Map<String, JsonValue>> setByFlows = new HashMap<>();
    private Parameters parameters;

    Execution(Lease lease, Saved<Project> project) {
        this.lease = lease;
        this.project = project;
        this.graph = Graph.of(project.document());
        this.parameters = Parameters.unset(project.document()).with(lease.run().parameters());
    }

    public Lease lease() {
        return lease;
    }

    public Run run() {
        return lease.run();
    }

    public Saved<Project> project() {
        return project;
    }

    public List<Flow> flows() {
        return graph.flows();
    }

    public Flow flow(String input) {
        return graph.flow(input);
    }

    public Parameters parameters() {
        return parameters;
    }

    /** Changes parameters, here and in the run, which the caller holds. */
    public void set(Run held, Map<String, JsonValue> changes) {
        if (!changes.isEmpty()) {
            parameters = parameters.with(changes);
            held.parameters(parameters.json());
        }
    }

    /** The same, for all that a flow's loads have set so far. */
    public void set(Run held, Flow flow, Map<String, JsonValue> values) {
        setByFlows.put(flow, values);
        set(held, values);
    }

    /** Empty if no load of the flow has set anything under this worker. */
    public Optional<Map<String, JsonValue>> setBy(Flow flow) {
        return Optional.ofNullable(setByFlows.get(flow));
    }

    /** The parameters that a load ran with, and those it set. */
    public Parameters parameters(Load load) {
        return parameters(project.document(), load);
    }

    public static Parameters parameters(Project project, Load load) {
        return Parameters.unset(project)
                .with(load.parameters())
                .with(load.outcome().map(Load.Outcome::parameters).orElse(Map.of()));
    }

    /** What this run's sessions are called in target databases, so that a later worker can end them. */
    public String label() {
        return label(run());
    }

    public static String label(Run run) {
        return "filebus run " + run.id() + " " + Long.toString(run.createdAt().toEpochMilli(), Character.MAX_RADIX);
    }

    public void log(Level level, String message, @Nullable Throwable fault) {
        LOG.log(
                level,
                "Run " + run().id() + " of " + project.name() + ": " + message,
                fault != null && Faults.unexpected(fault) ? fault : null);
    }
}
