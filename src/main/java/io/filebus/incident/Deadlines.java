package io.filebus.incident;

import io.filebus.incident.Timetable.Standing;
import io.filebus.ledger.Saved;
import io.filebus.project.Deadline;
import io.filebus.project.Documents;
import io.filebus.project.Project;
import io.filebus.store.Incident;
import io.filebus.store.Incident.Kind;
import io.filebus.store.Incident.Trouble;
import io.filebus.store.Page;
import io.filebus.store.ProjectStates;
import io.filebus.store.Signs;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** Holds the files that came against the deadlines of enabled projects. */
@ApplicationScoped
public class Deadlines {
    @Inject
    private Signs signs;

    @Inject
    private ProjectStates states;

    private static List<Deadline> inForce(Project project) {
        return project.live() && project.deadlines() != null ? project.deadlines() : List.of();
    }

    /** Holidays are left out, so that adding one does not make a late feed look well. */
    private static String key(Deadline deadline) {
        return "deadline " + Arrays.asList(deadline.expression(), deadline.zone(), deadline.operator());
    }

    void examine(Look look) {
        for (Deadline deadline : inForce(look.project())) {
            var timetable = new Timetable(deadline);
            Standing before = look.recall(key(deadline), Standing.class).orElseGet(() -> timetable.begin(look.now()));
            Standing standing = timetable.judge(
                    before,
                    look.now(),
                    since -> signs.arrivals(look.name(), deadline.operator(), since, new Page(0, 1)).stream()
                            .findFirst()
                            .map(Signs.Arrival::at));
            look.keep(key(deadline), standing);
            timetable.after(standing.passed()).ifPresent(look::reviewAt);
            Instant lateSince = standing.lateSince();
            if (lateSince != null) {
                String message = "A file" + (deadline.operator() == null ? "" : " for " + deadline.operator())
                        + " was due by " + timetable.show(lateSince) + ", and none came in time.";
                look.add(new Trouble(Kind.LATE, lateSince, message, null, null));
                if (!standing.passed().equals(before.passed())) {
                    look.markDeadlineMissed();
                }
            }
        }
    }

    /** Stops waiting for the late files of an incident. The caller has locked the project. */
    void waive(Look look, Incident incident) {
        for (Deadline deadline : inForce(look.project())) {
            look.recall(key(deadline), Standing.class)
                    .filter(standing ->
                            standing.lateSince() != null && incident.spans(standing.lateSince(), Duration.ZERO))
                    .ifPresent(late ->
                            states.put(look.name(), Look.PREFIX + key(deadline), Documents.writePlain(late.waived())));
        }
    }

    List<DeadlineView> views(Saved<Project> project, Instant now) {
        return inForce(project.document()).stream()
                .map(deadline -> new DeadlineView(
                        project.name(),
                        deadline.expression(),
                        deadline.zone(),
                        new Timetable(deadline).after(now).orElse(null),
                        new Look(project, now, states)
                                .recall(key(deadline), Standing.class)
                                .map(Standing::lateSince)
                                .orElse(null)))
                .toList();
    }
}
