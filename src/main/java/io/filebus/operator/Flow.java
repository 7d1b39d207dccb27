package io.filebus.operator;

import static java.util.Objects.requireNonNull;

import io.filebus.layout.Emission;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.project.Distinct;
import io.filebus.project.InputFile;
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
    private final Set<String> awaited;
    private final @Nullable Set<String> usedColumns;
    private final @Nullable Set<String> typedColumns;
    private final Set<String> computedColumns;

    Flow(Project project, Operator input, List<Operator.Step> steps, List<Flow> preliminaries, Set<String> awaited) {
        this.project = project;
        this.awaited = Set.copyOf(awaited);
        this.input = input;
        this.steps = List.copyOf(steps);
        this.preliminaries = List.copyOf(preliminaries);
        this.usedColumns = needsAll(input, steps) ? null : named(project, input, steps);
        this.typedColumns = steps.stream().anyMatch(Flow::sendsAll)
                ? null
                : named(
                        project,
                        input,
                        steps.stream()
                                .filter(step -> !(step instanceof OutputTable || step instanceof Distinct))
                                .toList());
        this.computedColumns = Stream.concat(
                        steps.stream().flatMap(step -> Uses.of(step, project).bareNames()),
                        of(OutputParameters.class)
                                .flatMap(output -> Uses.of(output, project).columns().values().stream()))
                .collect(Collectors.toUnmodifiableSet());
    }

    public Project project() {
        return project;
    }

    public Operator input() {
        return input;
    }

    /** Each after the one that feeds it, and otherwise as in the project. */
    public List<Operator.Step> steps() {
        return steps;
    }

    public List<Operator.Output> outputs() {
        return of(Operator.Output.class).toList();
    }

    /** The other inputs whose flows set a parameter that this one uses. */
    public Set<String> awaited() {
        return awaited;
    }

    /** Whether another flow sets a parameter that decides which files the input reads. */
    public boolean inputAwaitsParameters() {
        Uses uses = Uses.of(input, project);
        Set<String> setByFlows = project.operatorsOf(OutputParameters.class).stream()
                .flatMap(output -> output.parameters().stream())
                .map(OutputParameters.Setting::name)
                .collect(Collectors.toSet());
        return uses.namedParameters().stream()
                .anyMatch(use -> setByFlows.contains(use.getValue())
                        && (uses.templates().containsKey(use.getKey())
                                || use.getKey().equals("recognition")));
    }

    /** Whether what becomes of a row can depend on other records of its file. */
    public boolean needsWholeFile() {
        Stream<Layout> layouts = Stream.concat(
                input instanceof InputFile file ? Stream.of(file.layout()) : Stream.empty(),
                of(Transformer.class).map(Transformer::layout));
        boolean inLines = input instanceof InputFile file && file.emissionInForce() == Emission.LINE;
        return !preliminaries.isEmpty()
                || of(Distinct.class).findAny().isPresent()
                || (inLines && of(Transformer.class).findAny().isPresent())
                || layouts.flatMap(layout -> Layouts.columns(layout).stream())
                        .anyMatch(column -> Boolean.TRUE.equals(column.unique()));
    }

    /** The names of the input's columns that something reads, and perhaps others; null for all. */
    public @Nullable Set<String> usedColumns() {
        return usedColumns;
    }

    /** Whether an expression, a total, a parameter, a written file or a message may depend on an input column's type. */
    public boolean needsTypeOf(String column) {
        return typedColumns == null || typedColumns.contains(column);
    }

    /** Whether an expression or a parameter may depend on an input column's very type, and not just on its being a number. */
    public boolean computesWith(String column) {
        return computedColumns.contains(column);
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

    /** The kept parameters that it also uses, so that a file's rows depend on the files before it. */
    public Set<String> carriedParameters() {
        Set<String> kept = keptParameters();
        return kept.isEmpty()
                ? kept
                : Stream.concat(Stream.of(input), steps.stream())
                        .map(operator -> Uses.of(operator, project))
                        .flatMap(uses -> Stream.concat(
                                uses.namedParameters().stream().map(Map.Entry::getValue), uses.bareNames()))
                        .filter(kept::contains)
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

    private static boolean sendsAll(Operator.Step step) {
        return (step instanceof OutputFile file && file.columns() == null && file.column() == null)
                || (step instanceof OutputQueue queue && queue.column() == null);
    }

    private static Set<String> named(Project project, Operator input, List<Operator.Step> steps) {
        return Stream.concat(Stream.of(input), steps.stream())
                .map(operator -> Uses.of(operator, project))
                .flatMap(uses -> Stream.concat(uses.columns().values().stream(), uses.bareNames()))
                .collect(Collectors.toUnmodifiableSet());
    }
}
