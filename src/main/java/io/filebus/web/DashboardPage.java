package io.filebus.web;

import io.filebus.incident.IncidentView;
import io.filebus.incident.Incidents;
import io.filebus.project.Project;
import io.filebus.project.Trigger;
import io.filebus.service.Overview;
import io.filebus.service.RunView;
import io.filebus.service.Runs;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** {@code /}, with {@code ?by=hour} or {@code minute} for finer charts. */
@Named
@ViewScoped
public class DashboardPage extends LivePage<DashboardPage.Picture> {
    private static final long serialVersionUID = 1;
    private static final List<String> WORST_FIRST =
            List.of("failing", "late", "held", "healthy", "no runs yet", "disabled", "manual");

    /** A project, with its health in a word. */
    public record Row(Overview.Feed figures, String health) {}

    /** All that the dashboard shows. */
    public record Picture(List<IncidentView> incidents, List<RunView> liveRuns, List<Row> projects, Charts charts) {}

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
        Charts.Scale scale = getScale();
        return new Picture(
                open,
                overview.liveRuns(),
                overview.feeds().stream()
                        .map(feed -> new Row(feed, health(feed, open)))
                        .sorted(Comparator.comparingInt(feed -> WORST_FIRST.indexOf(feed.health())))
                        .toList(),
                new Charts(overview.periods(scale.unit(), scale.bars(), show.zone()), scale, show.zone()));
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

    public Charts.Scale getScale() {
        return Objects.requireNonNullElse(getAddress().word("by", Charts.Scale.values()), Charts.Scale.DAY);
    }

    public List<Charts.Scale> getScales() {
        return List.of(Charts.Scale.values());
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
