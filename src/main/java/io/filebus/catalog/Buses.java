package io.filebus.catalog;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.operator.Graph;
import io.filebus.operator.Pipeline;
import io.filebus.operator.Processed;
import io.filebus.project.InputFile;
import io.filebus.project.InputFileBuilder;
import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.OutputBus;
import io.filebus.project.Parameter;
import io.filebus.project.Parameters;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import io.filebus.project.ProjectBuilder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes each input's first rows through as much of a draft as is sound. */
final class Buses {
    private Buses() {}

    /** A bus at or after an operator with a problem has an error instead of rows. One that no input leads to is absent. */
    static Map<String, Preview> of(Project draft, Function<Operator, Preview> inputs) {
        Map<String, Preview> previews = new LinkedHashMap<>();
        for (Operator input : draft.operators()) {
            if (!(input instanceof Operator.Step)) {
                Preview rows = inputs.apply(input);
                previews.put(input.name(), rows);
                follow(draft, List.of(input), rows, previews);
            }
        }
        return previews;
    }

    /** The parameters at their defaults. One that is required may still have no value. */
    static Parameters defaults(Project draft) {
        Parameters parameters = Parameters.unset(draft);
        for (Parameter parameter : draft.declaredParameters()) {
            if (parameter.defaultValue() != null) {
                parameters = parameters.with(Map.of(parameter.name(), parameter.defaultValue()));
            }
        }
        return parameters;
    }

    /** Each path is tried apart, so that a fault on one leaves the others their rows. */
    private static void follow(Project draft, List<Operator> path, Preview input, Map<String, Preview> previews) {
        for (Operator.Step step : draft.operatorsOf(Operator.Step.class)) {
            if (Graph.buses(path.getLast()).contains(step.from()) && !path.contains(step)) {
                List<Operator> longer =
                        Stream.concat(path.stream(), Stream.of(step)).toList();
                List<String> buses = step instanceof Operator.Output ? List.of(step.name()) : Graph.buses(step);
                if (buses.stream().noneMatch(previews::containsKey)) {
                    buses.forEach(bus -> previews.put(bus, at(bus, closed(draft, longer), input)));
                    follow(draft, longer, input, previews);
                }
            }
        }
    }

    /** A project of the path alone, with an output on each bus that the path leaves open. */
    private static Project closed(Project draft, List<Operator> path) {
        List<Operator> operators = new ArrayList<>(path);
        for (Operator operator : path) {
            for (String bus : Graph.buses(operator)) {
                operators.add(new OutputBus(end(bus), bus));
            }
        }
        // The other inputs' parameters may be used on this path.
        for (InputFile other : draft.operatorsOf(InputFile.class)) {
            if (!path.contains(other)) {
                operators.add(InputFileBuilder.builder()
                        .name(other.name())
                        .connection(other.connection())
                        .build());
                operators.add(new OutputBus(end(other.name()), other.name()));
            }
        }
        return ProjectBuilder.builder()
                .parameters(draft.parameters())
                .operators(operators)
                .build();
    }

    static Preview unsound(InvalidException fault) {
        Problem first = fault.problems().getFirst();
        String key = first.field().replaceFirst("^operators\\[\\d+]\\.?", "");
        return Preview.failed("There are no rows until this is mended. " + new Problem(key, first.message()));
    }

    private static String end(String bus) {
        return UUID.nameUUIDFromBytes(bus.getBytes(StandardCharsets.UTF_8)).toString();
    }

    private static Preview at(String bus, Project path, Preview input) {
        if (input.error() != null) {
            return input;
        }
        try (Pipeline pipeline = Pipeline.open(
                Graph.of(path).flow(path.operators().getFirst().name()),
                input.rows().columns(),
                input.header(),
                defaults(path))) {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            List<Long> lines = new ArrayList<>();
            Processed processed = pipeline.process(new Portion(input.rows(), input.rejects()), (name, block) -> {
                if (name.equals(bus)) {
                    rows.addAll(block.rows());
                    IntStream.range(0, block.size()).forEach(row -> lines.add(block.line(row)));
                }
            });
            Map<String, List<BusColumn>> ends = pipeline.outputColumns();
            List<BusColumn> columns = Objects.requireNonNull(ends.getOrDefault(end(bus), ends.get(bus)));
            var block = new Block(
                    columns,
                    Block.of(columns, "", 1, rows).vectors(),
                    input.rows().file(),
                    lines.stream().mapToLong(Long::longValue).toArray(),
                    rows.size());
            return new Preview(block, processed.rejects(), List.of(), input.header(), input.more(), null);
        } catch (InvalidException e) {
            return unsound(e);
        } catch (RefusedException e) {
            return Preview.failed(String.valueOf(e.getMessage()));
        }
    }
}
