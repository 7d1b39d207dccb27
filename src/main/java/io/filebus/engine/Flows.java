package io.filebus.engine;

import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectRecords;
import io.filebus.ledger.Saved;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.output.Destinations;
import io.filebus.output.Output;
import io.filebus.output.Output.Ability;
import io.filebus.project.InputFile;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The checked graphs of project versions, and the outputs of their flows. */
final class Flows {
    private static final int REMEMBERED = 2_000;

    private final Map<String, Graph> graphs = new ConcurrentHashMap<>();
    private final ProjectRecords projects;
    private final Destinations destinations;

    Flows(ProjectRecords projects, Destinations destinations) {
        this.projects = projects;
        this.destinations = destinations;
    }

    Graph of(String project, int version) {
        if (graphs.size() > REMEMBERED) {
            graphs.clear();
        }
        String key = project + "/" + version;
        Graph graph = graphs.get(key);
        if (graph == null) {
            graph = Graph.of(projects.version(project, version).document());
            graphs.put(key, graph);
        }
        return graph;
    }

    Graph of(Saved<Project> project) {
        return of(project.name(), project.version());
    }

    Flow of(Load load) {
        return of(load.project(), load.projectVersion()).flow(load.operator());
    }

    /** A correction knows its record by number, and another header, sheet or path numbers them differently. */
    boolean numberRecordsAlike(Load one, Load other) {
        InputFile first = input(of(one));
        InputFile second = input(of(other));
        return Objects.equals(first.format(), second.format()) && first.emissionInForce() == second.emissionInForce();
    }

    /** The values that the load was read with. */
    Parameters given(Load load) {
        return Parameters.unset(of(load).project()).with(load.parameters());
    }

    /** With the values that it was read with, and those that it set. */
    List<Output> outputs(Load load) {
        return outputs(
                of(load),
                given(load).with(load.outcome().map(Load.Outcome::parameters).orElse(Map.of())));
    }

    List<Output> outputs(Flow flow, Parameters parameters) {
        return Output.of(flow, parameters, destinations);
    }

    boolean can(Flow flow, Ability ability) {
        return Output.any(outputs(flow), ability);
    }

    /** Only to ask for their abilities. */
    List<Output> outputs(Flow flow) {
        return outputs(flow, Parameters.unset(flow.project()));
    }

    /** Whether a file that must be tried again holds back the later ones. */
    boolean keepsOrder(Flow flow) {
        InputFile input = input(flow);
        return can(flow, Ability.ORDERED)
                || input.recognition() == InputFile.Recognition.BOOKMARK
                || Boolean.TRUE.equals(input.strictOrder());
    }

    static InputFile input(Flow flow) {
        return (InputFile) flow.input();
    }
}
