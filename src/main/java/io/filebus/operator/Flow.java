package io.filebus.operator;

import static java.util.Objects.requireNonNull;

import io.filebus.project.Distinct;
import io.filebus.project.Operator;
import io.filebus.project.OutputBus;
import io.filebus.project.OutputFile;
import io.filebus.project.OutputParameters;
import io.filebus.project.OutputQueue;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.project.Transformer;
import jakarta.json.JsonValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One input and all that hangs on it. Immutable. */
public final class Flow {
    private final Project project;
    private final Operator input;
    private final List<Operator.Step> steps;
    private final List<Flow> preliminaries;
    private final @Nullable Set<String> usedColumns;

    Flow(Project project, Operator input, List<Operator.Step> steps, List<Flow> preliminaries) {
        this.project = project;
        this.input = input;
        this.steps = List.copyOf(steps);
        this.preliminaries = List.copyOf(preliminaries);
        this.usedColumns = needsAll(input, steps) ? null : named(project, input, steps);
    }

    Project project() {
        return project;
    }

    public Operator input() {
        return input;
    }

    /** Each after the one that feeds it, and otherwise as in the project. */
    public List<Operator.Step> steps() {
        return steps;
    }

    public List<Operator> outputs() {
        return of(Operator.Output.class).map(Operator.class::cast).toList();
    }

    /** Whether the outcome depends on the order in which loads commit. */
    public boolean ordered() {
        return replaces() || has(OutputTable.Mode.UPSERT);
    }

    public boolean replaces() {
        return has(OutputTable.Mode.REPLACE);
    }

    /** Whether loading the same rows again would double them somewhere. */
    public boolean appends() {
        return has(OutputTable.Mode.APPEND)
                || of(Operator.Output.class)
                        .anyMatch(output -> !(output instanceof OutputTable || output instanceof OutputParameters));
    }

    public boolean hasTables() {
        return of(OutputTable.class).findAny().isPresent();
    }

    /** The names of the input's columns that something reads, and perhaps others; null for all. */
    public @Nullable Set<String> usedColumns() {
        return usedColumns;
    }

    /** Passes over the same input that only set parameters, to be run in order before this one. */
    public List<Flow> preliminaries() {
        return preliminaries;
    }

    /** The parameters whose values the next run starts with. */
    public Set<String> keptParameters() {
        return of(OutputParameters.class)
                .flatMap(output -> output.parameters().stream())
                .filter(OutputParameters.Setting::kept)
                .map(OutputParameters.Setting::name)
                .collect(Collectors.toSet());
    }

    /**
     * What several loads of one run set together, given what each one's pipeline finished with, in order: counts and sums
     * add up, and a maximum is that of all.
     */
    public Map<String, JsonValue> together(List<Map<String, JsonValue>> loads) {
        Parameters declared = Parameters.unset(project);
        Map<String, JsonValue> values = new LinkedHashMap<>();
        of(OutputParameters.class)
                .flatMap(output -> output.parameters().stream())
                .forEach(setting -> loads.stream()
                        .flatMap(load -> Stream.ofNullable(load.get(setting.name())))
                        .reduce((earlier, later) -> ParametersStage.join(
                                setting.measureInForce(),
                                requireNonNull(declared.type(setting.name())),
                                earlier,
                                later))
                        .ifPresent(value -> values.put(setting.name(), value)));
        return values;
    }

    private boolean has(OutputTable.Mode mode) {
        return of(OutputTable.class).anyMatch(table -> table.modeInForce() == mode);
    }

    private <T> Stream<T> of(Class<T> type) {
        return steps.stream().filter(type::isInstance).map(type::cast);
    }

    private static boolean needsAll(Operator feeder, List<Operator.Step> steps) {
        return steps.stream()
                .filter(step -> Wiring.buses(feeder).contains(step.from()))
                .anyMatch(step -> switch (step) {
                    case OutputBus output -> true;
                    case OutputParameters output -> false;
                    case OutputTable output -> output.columns() == null;
                    case OutputFile output -> output.columns() == null;
                    case OutputQueue output -> output.column() == null;
                    case Distinct distinct ->
                        distinct.columns() == null && (distinct.key() == null || needsAll(step, steps));
                    case Transformer transformer -> transformer.keep() == null && needsAll(step, steps);
                    default -> needsAll(step, steps);
                });
    }

    private static Set<String> named(Project project, Operator input, List<Operator.Step> steps) {
        return Stream.concat(Stream.of(input), steps.stream())
                .map(operator -> Uses.of(operator, project))
                .flatMap(uses -> Stream.concat(uses.columns().values().stream(), uses.bareNames()))
                .collect(Collectors.toUnmodifiableSet());
    }
}
