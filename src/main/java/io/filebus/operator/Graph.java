package io.filebus.operator;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.BusColumn;
import io.filebus.project.Casts;
import io.filebus.project.Check;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.Parameters;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A project's operators, checked and put in order. Immutable. */
public final class Graph {
    private final Map<String, List<BusColumn>> columns = new LinkedHashMap<>();
    private final List<Flow> flows;
    private final List<Problem> problems;

    private Graph(Project project, boolean saving) {
        var findings = new Findings(project);
        var wiring = new Wiring(project, findings);
        new SettingsCheck(project, findings).check();
        var context = new Stage.Context(project, Parameters.unset(project), List.of());
        var untyped = new Untyped(project);
        wiring.joined.stream()
                .filter(findings::sound)
                .forEach(operator -> findings.within(operator, () -> derive(operator, context, untyped)));
        flows = new FlowOrder(project, wiring, columns, findings).flows();
        if (saving) {
            var check = new SaveCheck(findings);
            project.operators().stream()
                    .filter(findings::sound)
                    .forEach(operator -> check.check(operator, columns.getOrDefault(operator.name(), List.of())));
        }
        problems = findings.all();
    }

    /** Throws an {@link InvalidException} that names every field at fault. */
    public static Graph of(Project project) {
        var graph = new Graph(project, false);
        InvalidException.throwIfAny(graph.problems);
        return graph;
    }

    /** What {@link #of} would throw, and what else keeps a project from being saved. */
    public static List<Problem> problems(Project project) {
        return new Graph(project, true).problems;
    }

    /**
     * The columns of each bus, and those into each output, by name. A bus is absent if its columns are known only at run
     * time, or if an operator before it has a problem.
     */
    public static Map<String, List<BusColumn>> columns(Project project) {
        return new Graph(project, false).columns;
    }

    /** The names that other operators can have as {@code from}: one for a step or an input, none for an output. */
    public static List<String> buses(Operator operator) {
        return Wiring.buses(operator);
    }

    /** The flow that starts at an input. */
    public Flow flow(String input) {
        return flows.stream()
                .filter(flow -> flow.input().name().equals(input))
                .findFirst()
                .orElseThrow();
    }

    /** The inputs whose flows set a parameter that this one uses, or that one of those uses. */
    public Set<String> awaitedBy(Flow flow) {
        Set<String> all = new HashSet<>(flow.awaited());
        flow.awaited().forEach(input -> all.addAll(awaitedBy(flow(input))));
        return all;
    }

    /** In the order to run them. */
    public List<Flow> flows() {
        return flows;
    }

    private void derive(Operator operator, Stage.Context context, Untyped untyped) {
        if (!(operator instanceof Operator.Step step)) {
            Inputs.declaredColumns(operator, context.project()).ifPresent(known -> {
                columns.put(operator.name(), known);
                checkTotals(operator, known, context.project());
            });
            return;
        }
        List<BusColumn> incoming = columns.get(step.from());
        if (incoming != null) {
            Stage stage = Stage.bind(step, incoming, context);
            List<String> buses = step instanceof Operator.Output ? List.of(step.name()) : Wiring.buses(step);
            buses.forEach(bus -> columns.put(bus, stage.columns()));
        } else {
            untyped.check(step);
        }
    }

    private static void checkTotals(Operator input, List<BusColumn> known, Project project) {
        Map<String, String> measured = Uses.of(input, project).columns();
        Columns.require(measured, Columns.names(known));
        List<Check> checks = input instanceof InputFile file ? requireNonNullElse(file.checks(), List.of()) : List.of();
        for (int at = 0; at < checks.size(); at++) {
            String column = checks.get(at).column();
            if (column != null
                    && checks.get(at).measure() == Check.Measure.SUM
                    && !Casts.numeric(known.get(Columns.indexOf(known, column)).type())) {
                throw new InvalidException(
                        "checks[" + at + "].column", "expected a column of numbers to sum, found " + column);
            }
        }
    }
}
