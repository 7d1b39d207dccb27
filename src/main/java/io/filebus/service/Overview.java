package io.filebus.service;

import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LoadRecords;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.project.Project;
import io.filebus.security.Caller;
import io.filebus.store.Ledger;
import io.filebus.store.Page;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The figures of the dashboard. */
@ApplicationScoped
public class Overview {
    /** How long the sums of a period that is over are used again. Only a long run or a purge can still change them. */
    private static final Duration FRESH = Duration.ofMinutes(2);

    /** A project at a glance. {@code waiting} counts the files that it has seen and not read yet. */
    public record Feed(Saved<Project> project, @Nullable RunView lastRun, long waiting) {}

    /** What the runs that began in a period have read. */
    public record Period(Instant start, LoadRecords.Total read) {}

    private record Span(Instant from, Instant to) {}

    private record Sum(LoadRecords.Total read, Instant takenAt) {}

    private final Map<Span, Sum> past = new ConcurrentHashMap<>();

    @Inject
    private Caller caller;

    @Inject
    private Store store;

    @Inject
    private ProjectStore projects;

    @Inject
    private RunStore runs;

    @Inject
    private Ledger ledger;

    public List<Feed> feeds() {
        caller.require(Role.VIEWER);
        return store.fromTransaction(() -> {
            Map<String, Long> waiting = ledger.countByProject(LedgerFile.State.WAITING);
            return projects.all().stream()
                    .map(project ->
                            new Feed(project, lastRun(project.name()), waiting.getOrDefault(project.name(), 0L)))
                    .toList();
        });
    }

    private @Nullable RunView lastRun(String project) {
        List<Run> last = runs.list(new RunStore.Filter(project, null), new Page(0, 1));
        return last.isEmpty() ? null : RunView.of(last.getFirst());
    }

    /** The runs that have not ended, oldest first. */
    public List<RunView> liveRuns() {
        caller.require(Role.VIEWER);
        return runs.open().stream().map(RunView::of).toList();
    }

    /** The last hours or days in a time zone, oldest first and ending with the present one. */
    public List<Period> periods(ChronoUnit unit, int count, ZoneId zone) {
        caller.require(Role.VIEWER);
        Instant now = store.now();
        past.values().removeIf(sum -> sum.takenAt().plus(FRESH).isBefore(now));
        ZonedDateTime present = now.atZone(zone).truncatedTo(unit);
        List<Period> periods = new ArrayList<>();
        for (int ago = count - 1; ago >= 0; ago--) {
            var span = new Span(
                    present.minus(ago, unit).toInstant(),
                    present.minus(ago - 1L, unit).toInstant());
            Sum sum = past.get(span);
            if (sum == null) {
                sum = new Sum(runs.readBetween(span.from(), span.to()), now);
            }
            if (ago > 0) {
                past.put(span, sum);
            }
            periods.add(new Period(span.from(), sum.read()));
        }
        return periods;
    }
}
