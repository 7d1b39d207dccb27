package io.filebus.operator;

import static java.util.Objects.requireNonNull;

import io.filebus.bus.BusColumn;
import io.filebus.project.InputFile;
import io.filebus.project.Operator;
import io.filebus.project.OutputParameters;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Orders a project's work so that an operator that uses a parameter runs after the one that sets it. An operator that
 * feeds the setter is the exception: it sees the value from before, as a query with a watermark must.
 */
final class FlowOrder {
    private final Project project;
    private final Wiring wiring;
    private final Findings findings;
    private final Map<String, Operator> setters = new HashMap<>();
    private final Set<String> kept = new HashSet<>();
    private final Map<Operator, Set<String>> used = new HashMap<>();

    FlowOrder(Project project, Wiring wiring, Map<String, List<BusColumn>> columns, Findings findings) {
        this.project = project;
        this.wiring = wiring;
        this.findings = findings;
        for (Operator operator : wiring.joined) {
            if (operator instanceof InputFile input) {
                setters.put(Parameters.filesOf(input), input);
            }
            Uses uses = Uses.of(operator, project);
            List<String> shadowing = operator instanceof Operator.Step step
                    ? Columns.names(columns.getOrDefault(step.from(), List.of()))
                    : List.of();
            used.put(
                    operator,
                    Stream.concat(
                                    uses.namedParameters().stream().map(Map.Entry::getValue),
                                    uses.bareNames().filter(name -> !shadowing.contains(name)))
                            .collect(Collectors.toSet()));
        }
        project.operatorsOf(OutputParameters.class).stream()
                .filter(wiring.joined::contains)
                .forEach(this::addSetter);
    }

    private void addSetter(OutputParameters output) {
        for (int at = 0; at < output.parameters().size(); at++) {
            OutputParameters.Setting setting = output.parameters().get(at);
            Operator other = setters.putIfAbsent(setting.name(), output);
            if (other != null) {
                findings.add(
                        output, "parameters[" + at + "].name", setting.name() + " is already set by " + other.name());
            } else if (setting.kept()) {
                kept.add(setting.name());
            }
        }
    }

    List<Flow> flows() {
        List<Operator> inputs = wiring.joined.stream()
                .filter(operator -> !(operator instanceof Operator.Step))
                .toList();
        return sorted(inputs, input -> awaitedWithItsFiles(input, inputs)).stream()
                .map(this::flow)
                .toList();
    }

    /** Inputs that select the same files load together, so each also waits for the other files that any of them needs. */
    private List<Operator> awaitedWithItsFiles(Operator input, List<Operator> inputs) {
        Stream<Operator> needed = inputs.stream()
                .filter(other -> selectSameFiles(input, other))
                .flatMap(other -> inputsAwaited(other).stream())
                .filter(other -> other instanceof InputFile
                        && !selectSameFiles(input, other)
                        && inputsAwaited(other).isEmpty());
        return Stream.concat(inputsAwaited(input).stream(), needed).toList();
    }

    private static boolean selectSameFiles(Operator one, Operator other) {
        return one instanceof InputFile a
                && other instanceof InputFile b
                && Arrays.asList(a.connection(), a.folder(), a.mask(), a.regex(), a.templateFile())
                        .equals(Arrays.asList(b.connection(), b.folder(), b.mask(), b.regex(), b.templateFile()));
    }

    private List<Operator> inputsAwaited(Operator input) {
        return members(input)
                .flatMap(operator -> uses(operator).stream())
                .flatMap(name -> Stream.ofNullable(setters.get(name)))
                .map(setter -> wiring.lineage(setter).getLast())
                .filter(other -> !other.equals(input))
                .toList();
    }

    private Flow flow(Operator input) {
        List<Operator.Step> steps = wiring.steps(input);
        steps.forEach(step -> checkLateUses(step, input));
        List<Operator> early = steps.stream()
                .flatMap(step -> settersAwaited(step).stream())
                .distinct()
                .toList();
        List<Flow> preliminaries = new ArrayList<>();
        for (Operator setter : sorted(early, this::settersAwaitedOnTheWay)) {
            List<Operator.Step> way =
                    steps.stream().filter(wiring.lineage(setter)::contains).toList();
            preliminaries.add(new Flow(project, input, way, List.of(), Set.of()));
        }
        return new Flow(
                project,
                input,
                steps,
                preliminaries,
                inputsAwaited(input).stream().map(Operator::name).collect(Collectors.toSet()));
    }

    private List<Operator> settersAwaitedOnTheWay(Operator setter) {
        return wiring.lineage(setter).stream()
                .flatMap(operator -> settersAwaited(operator).stream())
                .toList();
    }

    private List<Operator> settersAwaited(Operator user) {
        return lateUses(user).stream()
                .map(name -> requireNonNull(setters.get(name)))
                .toList();
    }

    /** The parameters that an operator uses and that its own input's rows set, by another way than through it. */
    private List<String> lateUses(Operator user) {
        Operator input = wiring.lineage(user).getLast();
        return uses(user).stream()
                .filter(name -> setters.containsKey(name))
                .filter(name -> {
                    List<Operator> way = wiring.lineage(requireNonNull(setters.get(name)));
                    return way.getLast().equals(input) && !way.contains(user);
                })
                .sorted()
                .toList();
    }

    private void checkLateUses(Operator user, Operator input) {
        for (String name : lateUses(user)) {
            Operator setter = requireNonNull(setters.get(name));
            if (setter.equals(input)) {
                findings.add(
                        user, "", "uses " + name + ", which is known only once all of " + input.name() + " is done");
            } else if (kept.contains(name)
                    || wiring.lineage(setter).stream()
                            .anyMatch(each -> uses(each).contains(name))) {
                findings.add(
                        user,
                        "",
                        "uses " + name + ", which has one value before " + setter.name()
                                + " sets it and another after; for the earlier, feed " + setter.name()
                                + " from this operator, and for the later, set a second parameter");
            }
        }
    }

    private Stream<Operator> members(Operator input) {
        return Stream.concat(Stream.of(input), wiring.steps(input).stream());
    }

    private Set<String> uses(Operator operator) {
        return used.getOrDefault(operator, Set.of());
    }

    /** Each after those it waits for, and otherwise in the given order. */
    private List<Operator> sorted(List<Operator> operators, Function<Operator, List<Operator>> awaited) {
        List<Operator> done = new ArrayList<>();
        List<Operator> waiting = new ArrayList<>(operators);
        while (!waiting.isEmpty()) {
            Operator ready = waiting.stream()
                    .filter(each -> done.containsAll(awaited.apply(each)))
                    .findFirst()
                    .orElse(null);
            if (ready == null) {
                String names = waiting.stream().map(Operator::name).collect(Collectors.joining(", "));
                findings.add(
                        waiting.getFirst(),
                        "",
                        "parameters make a cycle: " + names + " each wait for one that another sets");
                break;
            }
            waiting.remove(ready);
            done.add(ready);
        }
        return done;
    }
}
