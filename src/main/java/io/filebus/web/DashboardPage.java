package io.filebus.web;

import io.filebus.project.Project;
import io.filebus.project.Trigger;
import io.filebus.run.service.Overview;
import io.filebus.run.service.RunView;
import io.filebus.run.service.Runs;
import io.filebus.run.watch.IncidentView;
import io.filebus.run.watch.Incidents;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** {@code /}, with {@code ?by=hour} for charts of the last day. */
@Named
@ViewScoped
public class DashboardPage extends LivePage<DashboardPage.Picture> {
    private static final long serialVersionUID = 1;
    private static final List<String> WORST_FIRST =
            List.of("failing", "late", "held", "healthy", "no runs yet", "disabled", "manual");

    /** A project, with its health in a word. */
    public record Feed(Overview.Feed figures, String health) {}

    /** A chart, and the sum of its bars. */
    public record Chart(String settings, long total) {}

    /** All that the dashboard shows. */
    public record Picture(
            List<IncidentView> incidents,
            List<RunView> liveRuns,
            List<Feed> feeds,
            Chart files,
            Chart rows,
            long rejected) {}

    @Inject
    private Overview overview;

    @Inject
    private Incidents incidents;

    @Inject
    private Runs runs;

    @Inject
    private Show show;

    @Override
    protected Picture look() {
        List<IncidentView> open = incidents.open();
        List<Overview.Period> periods = isHourly()
                ? overview.periods(ChronoUnit.HOURS, 24, show.zone())
                : overview.periods(ChronoUnit.DAYS, 14, show.zone());
        var charts = new Charts(
                periods,
                DateTimeFormatter.ofPattern(isHourly() ? "HH:mm" : "d MMM", Locale.ENGLISH)
                        .withZone(show.zone()));
        return new Picture(
                open,
                overview.liveRuns(),
                overview.feeds().stream()
                        .map(feed -> new Feed(feed, health(feed, open)))
                        .sorted(Comparator.comparingInt(feed -> WORST_FIRST.indexOf(feed.health())))
                        .toList(),
                new Chart(
                        charts.files(),
                        periods.stream()
                                .mapToLong(period -> period.read().files())
                                .sum()),
                new Chart(
                        charts.rows(),
                        periods.stream()
                                .mapToLong(period -> period.read().counts().read())
                                .sum()),
                periods.stream()
                        .mapToLong(period -> period.read().counts().rejected())
                        .sum());
    }

    private static String health(Overview.Feed feed, List<IncidentView> open) {
        return open.stream()
                .filter(incident -> incident.project().equals(feed.project().name()))
                .map(incident -> switch (incident.kind()) {
                    case LATE, GAP -> "late";
                    case HELD -> "held";
                    default -> "failing";
                })
                .min(Comparator.comparingInt(WORST_FIRST::indexOf))
                .orElseGet(() -> calm(feed));
    }

    private static String calm(Overview.Feed feed) {
        Project project = feed.project().document();
        if (!project.triggered()) {
            return project.triggersOf(Trigger.class).isEmpty() ? "manual" : "disabled";
        }
        return feed.lastRun() == null ? "no runs yet" : "healthy";
    }

    public boolean isHourly() {
        return "hour".equals(getAddress().text("by"));
    }

    /** The id comes with the click, as the list may have moved on since it was drawn. */
    public void cancel(long run) {
        runs.cancel(run);
        Messages.done("Run " + run + " is being cancelled.");
        refresh();
    }

    public void dismiss(long incident) {
        incidents.dismiss(incident);
        refresh();
    }
}
