package io.filebus.operator;

import static java.util.Objects.requireNonNullElse;

import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.project.Computing;
import io.filebus.project.Distinct;
import io.filebus.project.InputFile;
import io.filebus.project.Operator;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.project.Transformer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks the names of columns on buses whose types are left to detection. */
final class Untyped {
    private final Project project;
    private final Parameters parameters;
    private final Map<String, List<String>> names = new HashMap<>();

    Untyped(Project project) {
        this.project = project;
        this.parameters = Parameters.unset(project);
        for (InputFile input : project.operatorsOf(InputFile.class)) {
            if (!Layouts.fileColumns(input.layout()).isEmpty()) {
                names.put(input.name(), names(input.layout()));
            }
        }
    }

    /** To be called for a step after the one that feeds it. */
    void check(Operator.Step step) {
        List<String> incoming = names.get(step.from());
        if (incoming == null) {
            return;
        }
        List<String> all = new ArrayList<>(incoming);
        if (step instanceof Computing computing) {
            computing.columns().forEach(column -> all.add(column.name()));
        }
        Uses uses = Uses.of(step, project);
        Columns.require(uses.columns(), incoming);
        uses.expressions()
                .forEach((field, source) -> Expressions.parse(source).names().stream()
                        .filter(name -> parameters.type(name) == null)
                        .forEach(name -> Columns.require(Map.of(field, name), all)));
        List<String> leaving = switch (step) {
            case Computing computing ->
                all.stream()
                        .filter(name ->
                                computing.drop() == null || !computing.drop().contains(name))
                        .distinct()
                        .toList();
            case Distinct distinct -> requireNonNullElse(distinct.columns(), all);
            case Transformer transformer ->
                Stream.concat(
                                requireNonNullElse(transformer.keep(), all).stream(),
                                names(transformer.layout()).stream())
                        .toList();
            default -> all;
        };
        Wiring.buses(step).forEach(bus -> names.put(bus, leaving));
    }

    private static List<String> names(Layout layout) {
        return Columns.names(Layouts.busColumns(layout));
    }
}
