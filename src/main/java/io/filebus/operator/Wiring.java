package io.filebus.operator;

import io.filebus.project.Operator;
import io.filebus.project.Project;
import io.filebus.project.Switch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a project's operators are joined. Those that no input leads to are left out. */
final class Wiring {
    private static final Pattern NAME =
            Pattern.compile("[\\p{L}\\p{N}_](?:[\\p{L}\\p{M}\\p{N}_ -]{0,62}[\\p{L}\\p{M}\\p{N}_])?");

    private final Map<String, Operator> sources = new LinkedHashMap<>();

    /** The operators that are joined up, each after its feeder and otherwise in the project's order. */
    final List<Operator> joined = new ArrayList<>();

    Wiring(Project project, Findings findings) {
        Set<String> names = new HashSet<>();
        List<Operator> named = new ArrayList<>();
        for (int at = 0; at < project.operators().size(); at++) {
            Operator operator = project.operators().get(at);
            checkName("operators[" + at + "].name", operator.name(), findings);
            if (names.add(operator.name())) {
                named.add(operator);
                buses(operator).forEach(bus -> sources.put(bus, operator));
            } else {
                findings.add("operators[" + at + "].name", "another operator is called \"" + operator.name() + "\"");
            }
        }
        if (named.stream().allMatch(Operator.Step.class::isInstance)) {
            findings.add("operators", "a project needs an input, and an output that it leads to");
        }
        Set<String> fed = new HashSet<>();
        for (Operator operator : named) {
            if (operator instanceof Operator.Step step) {
                fed.add(step.from());
                checkSource(step, findings);
            }
        }
        for (Operator operator : named) {
            buses(operator).stream()
                    .filter(bus -> !fed.contains(bus) && !bus.endsWith("." + Switch.DEFAULT))
                    .forEach(bus -> findings.add(
                            operator, "", "every path must end in an output, but nothing reads from \"" + bus + "\""));
        }
        named.forEach(operator -> lineage(operator).reversed().stream()
                .filter(each -> !joined.contains(each))
                .forEach(joined::add));
    }

    static void checkName(String field, String name, Findings findings) {
        if (!NAME.matcher(name).matches()) {
            findings.add(field, "expected up to 64 letters, digits, spaces, - and _, found \"" + name + "\"");
        }
    }

    /** The buses that leave an operator. */
    static List<String> buses(Operator operator) {
        if (operator instanceof Switch branches) {
            return Stream.concat(branches.cases().stream().map(Switch.Case::name), Stream.of(Switch.DEFAULT))
                    .map(branches::bus)
                    .toList();
        }
        return operator instanceof Operator.Output ? List.of() : List.of(operator.name());
    }

    /** The operator, its feeder and so on up to the input; empty if that way leads to none. */
    List<Operator> lineage(Operator operator) {
        List<Operator> way = upstream(operator);
        return way.getLast() instanceof Operator.Step ? List.of() : way;
    }

    /** The steps that hang on an input. */
    List<Operator.Step> steps(Operator input) {
        return joined.stream()
                .filter(operator -> operator instanceof Operator.Step
                        && lineage(operator).getLast().equals(input))
                .map(Operator.Step.class::cast)
                .toList();
    }

    private List<Operator> upstream(Operator operator) {
        List<Operator> way = new ArrayList<>();
        Operator next = operator;
        while (next != null && !way.contains(next)) {
            way.add(next);
            next = next instanceof Operator.Step step ? sources.get(step.from()) : null;
        }
        return way;
    }

    private void checkSource(Operator.Step step, Findings findings) {
        List<Operator> way = upstream(step);
        if (!sources.containsKey(step.from())) {
            findings.add(
                    step,
                    "from",
                    "there is no bus \"" + step.from() + "\"; there are " + String.join(", ", sources.keySet()));
        } else if (way.getLast() instanceof Operator.Step last && step.equals(sources.get(last.from()))) {
            findings.add(
                    step,
                    "from",
                    "makes a cycle: " + way.stream().map(Operator::name).collect(Collectors.joining(", ")));
        }
    }
}
