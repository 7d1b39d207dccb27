package io.filebus.incident;

import io.filebus.alert.Mail;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks a project's deadlines, sequences and addresses when it is saved. */
public final class WatchCheck {
    private WatchCheck() {}

    public static List<Problem> problems(Project project) {
        List<Problem> problems = new ArrayList<>();
        each("deadlines", project.deadlines(), problems, deadline -> {
            checkInput(project, deadline.operator());
            if (new Timetable(deadline).after(Instant.now()).isEmpty()) {
                throw new InvalidException("holidays", "they leave no day with a deadline");
            }
        });
        each("sequences", project.sequences(), problems, sequence -> {
            checkInput(project, sequence.operator());
            new Numbering(sequence);
        });
        each("alertTo", project.alertTo(), problems, address -> {
            if (!Mail.isAddress(address)) {
                throw new InvalidException("", "expected one e-mail address, found " + address);
            }
        });
        return problems;
    }

    private static void checkInput(Project project, @Nullable String operator) {
        if (operator == null
                ? project.operatorsOf(InputFile.class).isEmpty()
                : Pickups.input(project, operator).isEmpty()) {
            throw new InvalidException(
                    "operator", "the project has no inputFile" + (operator == null ? "" : " " + operator));
        }
    }

    private static <T> void each(String key, @Nullable List<T> items, List<Problem> problems, Consumer<T> check) {
        for (int i = 0; items != null && i < items.size(); i++) {
            try {
                check.accept(items.get(i));
            } catch (InvalidException e) {
                for (Problem problem : e.problems()) {
                    problems.add(new Problem(
                            key + "[" + i + "]" + (problem.field().isEmpty() ? "" : "." + problem.field()),
                            problem.message()));
                }
            }
        }
    }
}
