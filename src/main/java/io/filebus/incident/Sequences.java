package io.filebus.incident;

import io.filebus.project.Documents;
import io.filebus.project.Project;
import io.filebus.project.Sequence;
import io.filebus.store.Incident;
import io.filebus.store.Incident.Kind;
import io.filebus.store.Incident.Trouble;
import io.filebus.store.Page;
import io.filebus.store.ProjectStates;
import io.filebus.store.Signs;
import io.filebus.store.Signs.Arrival;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;

/** Follows the numbers in the names of a project's files. */
@ApplicationScoped
public class Sequences {
    /** A scan commits its records some time after it has dated them, so the latest are read again. */
    private static final Duration UNSURE = Duration.ofMinutes(1);

    private static final int MOST_SERIES = 1000;

    /** The series, least recently met first, with every file up to {@code until} counted in. */
    public record Tally(Instant until, List<Series> series) {}

    @Inject
    private Signs signs;

    @Inject
    private ProjectStates states;

    private static List<Sequence> of(Project project) {
        return Objects.requireNonNullElse(project.sequences(), List.of());
    }

    private static String key(Sequence sequence) {
        return "sequence " + Arrays.asList(sequence.regex(), sequence.operator());
    }

    void examine(Look look) {
        for (Sequence sequence : of(look.project())) {
            Tally tally = count(
                    look, sequence, look.recall(key(sequence), Tally.class).orElseGet(() -> begin(look, sequence)));
            look.keep(key(sequence), tally);
            for (Series series : tally.series()) {
                String missing =
                        " missing from the files" + (series.name().isEmpty() ? "" : " of " + series.name()) + ".";
                for (Series.Gap gap : series.gaps()) {
                    Instant overdue = gap.since().plus(sequence.grace());
                    if (overdue.isAfter(look.now())) {
                        look.reviewAt(overdue);
                    } else {
                        look.add(new Trouble(Kind.GAP, gap.since(), gap.numbers() + missing, null, null));
                    }
                }
            }
        }
    }

    /** From the latest file on: older gaps are history. */
    private Tally begin(Look look, Sequence sequence) {
        Instant sure = look.now().minus(UNSURE);
        Instant latest = signs.lastArrival(look.name(), sequence.operator())
                .map(Arrival::at)
                .filter(sure::isAfter)
                .orElse(sure);
        return new Tally(latest.minusMillis(1), List.of());
    }

    private Tally count(Look look, Sequence sequence, Tally before) {
        var numbering = new Numbering(sequence);
        var all = new LinkedHashMap<String, Series>();
        before.series().forEach(series -> all.put(series.name(), series));
        Instant until = before.until();
        List<Arrival> files = new ArrayList<>(signs.arrivals(look.name(), sequence.operator(), until, Page.ALL));
        files.sort(Comparator.comparing(Arrival::at)
                .thenComparingInt(file -> file.name().length())
                .thenComparing(Arrival::name));
        for (Arrival file : files) {
            numbering
                    .place(file.name())
                    .ifPresent(place -> all.putLast(
                            place.series(),
                            all.getOrDefault(place.series(), new Series(place.series(), place.digits(), List.of()))
                                    .with(place.digits(), file.at())));
            until = file.at().plus(UNSURE).isBefore(look.now()) ? file.at() : until;
        }
        return new Tally(
                until,
                all.values().stream()
                        .skip(Math.max(0, all.size() - MOST_SERIES))
                        .toList());
    }

    /** Stops waiting for the numbers of an incident. The caller has locked the project. */
    void waive(Look look, Incident incident) {
        for (Sequence sequence : of(look.project())) {
            look.recall(key(sequence), Tally.class).ifPresent(tally -> {
                List<Series> rest = tally.series().stream()
                        .map(series -> series.without(gap -> incident.spans(gap.since(), Duration.ZERO)))
                        .toList();
                states.put(
                        look.name(), Look.PREFIX + key(sequence), Documents.writePlain(new Tally(tally.until(), rest)));
            });
        }
    }
}
