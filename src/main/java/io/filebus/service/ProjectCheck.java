package io.filebus.service;

import io.filebus.folder.Glob;
import io.filebus.folder.Marker;
import io.filebus.folder.Selection;
import io.filebus.incident.WatchCheck;
import io.filebus.operator.Graph;
import io.filebus.project.ConnectionUse;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import io.filebus.project.Schedule;
import io.filebus.project.Trigger;
import io.filebus.store.ConnectionStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that is checked when a project is saved: its graph, and what depends on this server. */
@ApplicationScoped
public class ProjectCheck {
    @Inject
    private ConnectionStore connections;

    public List<Problem> problems(Project project) {
        List<Problem> problems = new ArrayList<>(Graph.problems(project));
        for (ConnectionUse use : ConnectionUse.all(project)) {
            if (!use.connection().contains("${")
                    && connections
                            .find(use.connection())
                            .filter(found -> use.kind().isInstance(found.document()))
                            .isEmpty()) {
                problems.add(new Problem(
                        use.field(),
                        "there is no " + use.kind().getSimpleName().toLowerCase(Locale.ROOT) + " connection "
                                + use.connection()));
            }
        }
        for (int i = 0; i < project.operators().size(); i++) {
            if (project.operators().get(i) instanceof InputFile input) {
                checkPickup("operators[" + i + "].", input, problems);
            }
        }
        if (project.retention() != null) {
            problems.addAll(project.retention().problems());
        }
        List<Trigger> triggers = project.triggersOf(Trigger.class);
        for (int i = 0; i < triggers.size(); i++) {
            if (triggers.get(i) instanceof Trigger.Cron cron) {
                check("triggers[" + i + "].", () -> new Schedule(cron), problems);
            }
        }
        problems.addAll(WatchCheck.problems(project));
        return problems;
    }

    private static void checkPickup(String path, InputFile input, List<Problem> problems) {
        checkPattern(path + "mask", input.mask(), Glob::new, problems);
        checkPattern(path + "exclude", input.exclude(), Glob::new, problems);
        checkPattern(path + "regex", input.regex(), regex -> new Selection(null, regex, null, null), problems);
        checkPattern(path + "marker", input.marker(), Marker::new, problems);
    }

    private static void checkPattern(
            String field, @Nullable String pattern, Consumer<String> compile, List<Problem> problems) {
        try {
            if (pattern != null && !pattern.contains("${")) {
                compile.accept(pattern);
            }
        } catch (IllegalArgumentException e) {
            problems.add(new Problem(field, String.valueOf(e.getMessage())));
        }
    }

    private static void check(String path, Runnable check, List<Problem> problems) {
        try {
            check.run();
        } catch (InvalidException e) {
            e.problems().forEach(problem -> problems.add(new Problem(path + problem.field(), problem.message())));
        }
    }
}
