package io.filebus.operator;

import io.filebus.bus.RefusedException;
import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The problems found in a project so far, at most one a field. */
final class Findings {
    private final Project project;
    private final Map<String, Problem> problems = new LinkedHashMap<>();

    Findings(Project project) {
        this.project = project;
    }

    void add(String field, String message) {
        problems.putIfAbsent(field, new Problem(field, message));
    }

    void add(Operator operator, String key, String message) {
        add(field(operator) + (key.isEmpty() ? "" : "." + key), message);
    }

    /** Runs a check whose {@link InvalidException} names fields within an operator, or which refuses its columns. */
    void within(Operator operator, Runnable check) {
        try {
            check.run();
        } catch (RefusedException e) {
            add(operator, "columns", String.valueOf(e.getMessage()));
        } catch (InvalidException e) {
            e.problems().forEach(problem -> add(operator, problem.field(), problem.message()));
        }
    }

    /** Whether nothing is wrong with an operator's own keys. */
    boolean sound(Operator operator) {
        String within = field(operator) + ".";
        return problems.keySet().stream().noneMatch(field -> field.startsWith(within));
    }

    String field(Operator operator) {
        return "operators[" + project.operators().indexOf(operator) + "]";
    }

    List<Problem> all() {
        return List.copyOf(problems.values());
    }
}
