package io.filebus.run.pickup;

import io.filebus.fault.Backoff;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Recognition;
import io.filebus.project.Project;
import io.filebus.store.Ledger;
import io.filebus.store.Page;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which of the ready files may load now. */
@ApplicationScoped
public class Turns {
    private static final Page LATEST = new Page(0, 25);

    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

    @Inject
    private RunStore runs;

    /** Whether a file that must be tried again holds back the later ones. */
    static boolean orderMatters(InputFile input, Flow flow) {
        return flow.ordered()
                || input.recognition() == Recognition.BOOKMARK
                || Boolean.TRUE.equals(input.strictOrder());
    }

    /** The files for one run, in order. Only a person's run does not wait out a back-off. */
    public List<LedgerFile> next(Pickup pickup, Flow flow, List<LedgerFile> ready, Run.Cause cause) {
        if (ready.isEmpty()) {
            return ready;
        }
        Stream<LedgerFile> files = cause == Run.Cause.MANUAL ? ready.stream() : due(pickup.input(), flow, ready);
        return pickup.input().recognitionInForce() == Recognition.ALL
                ? files.toList()
                : files.limit(1).toList();
    }

    /** The files that met a fault in a run and may be tried again now, in order. */
    public List<LedgerFile> retries(Ledger.Feed feed, InputFile input, Flow flow) {
        List<LedgerFile> postponed = ledger.inState(feed, LedgerFile.State.WAITING).stream()
                .filter(file -> file.retryAt() != null && file.run() != null)
                .sorted(Pickup.order(input))
                .toList();
        return due(input, flow, postponed).toList();
    }

    private Stream<LedgerFile> due(InputFile input, Flow flow, List<LedgerFile> files) {
        Instant now = store.now();
        Predicate<LedgerFile> due =
                file -> file.retryAt() == null || !file.retryAt().isAfter(now);
        return orderMatters(input, flow)
                ? files.stream().takeWhile(due)
                : files.stream().filter(due);
    }

    /** Whether a run for these files may start. A run that is open may take them, or has; its end brings the next look. */
    public boolean mayStart(Saved<Project> project, List<LedgerFile> files) {
        return runs.open(project.name()).isEmpty()
                && stillWaiting(files)
                && rested(project, files.getFirst().operator());
    }

    /** A run that failed before it came to the input has postponed no file, so the project itself must back off. */
    private boolean rested(Saved<Project> project, String operator) {
        Graph graph = Graph.of(project.document());
        int place = graph.flows().indexOf(graph.flow(operator));
        List<Run> failed = runs.list(new RunStore.Filter(project.name(), null), LATEST).stream()
                .takeWhile(run -> run.status() == Run.Status.FAILED
                        && run.kind() == Run.Kind.LOAD
                        && run.projectVersion() == project.version()
                        && (run.flow() < place || (run.flow() == place && !run.claimed())))
                .toList();
        return failed.isEmpty()
                || Objects.requireNonNull(failed.getFirst().endedAt())
                        .plus(Backoff.after(failed.size()))
                        .isBefore(store.now());
    }

    /** Whether the first of the files is still as it was found, and has not been taken by a run in the meantime. */
    private boolean stillWaiting(List<LedgerFile> files) {
        LedgerFile seen = files.getFirst();
        LedgerFile now = ledger.byId(List.of(seen.id())).get(seen.id());
        return now != null && now.state() == LedgerFile.State.WAITING && Objects.equals(now.run(), seen.run());
    }
}
