package io.filebus.web.designer;

import io.filebus.bus.BusColumn;
import io.filebus.operator.Graph;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What a draft amounts to.
 *
 * @param problems one at most for each field
 * @param columns those of each bus that the settings alone give
 */
record Checked(Project project, List<Problem> problems, Map<String, List<BusColumn>> columns, Diagram diagram) {
    static Checked of(Draft draft, Function<Project, List<Problem>> check) {
        List<Problem> found = new ArrayList<>();
        Project project = draft.root().read(Project.class, found);
        found.addAll(check.apply(project));
        Map<String, Problem> byField = new LinkedHashMap<>();
        found.forEach(problem -> byField.putIfAbsent(problem.field(), problem));
        List<Problem> problems = List.copyOf(byField.values());
        Map<String, List<BusColumn>> columns = Graph.columns(project);
        return new Checked(project, problems, columns, new Diagram(project, problems, columns));
    }
}
