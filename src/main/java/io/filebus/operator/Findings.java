package io.filebus.operator;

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
        int at = project.operators().indexOf(operator);
        add("operators[" + at + "]" + (key.isEmpty() ? "" : "." + key), message);
    }

    /** Runs a check whose {@link InvalidException} names fields within an operator. */
    void within(Operator operator, Runnable check) {
        try {
            check.run();
        } catch (InvalidException e) {
            e.problems().forEach(problem -> add(operator, problem.field(), problem.message()));
        }
    }

    List<Problem> all() {
        return List.copyOf(problems.values());
    }
}
