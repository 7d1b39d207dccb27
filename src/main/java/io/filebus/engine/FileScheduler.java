package io.filebus.engine;

import io.filebus.fault.Backoff;
import io.filebus.ledger.Feed;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.ledger.Storage;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.pickup.FeedOrder;
import io.filebus.pickup.FolderScanner;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Recognition;
import io.filebus.project.Project;
import io.filebus.project.Trigger;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Starts runs for files: those that a file trigger finds ready, and those whose back-off is over. */
public final class FileScheduler {
    private static final int FAILURES_COUNTED = 25;

    private final Ports ports;
    private final Storage storage;
    private final Flows flows;

    private final Pickups pickups;
    private final FolderScanner scanner;
    private final RunQueue queue;

    FileScheduler(Ports ports, Flows flows, Pickups pickups, FolderScanner scanner, RunQueue queue) {
        this.ports = ports;
        this.storage = ports.storage();
        this.flows = flows;

        this.pickups = pickups;
        this.scanner = scanner;
        this.queue = queue;
    }

    /** Scans a trigger's folder, and says whether that started a run. */
    public boolean scan(Saved<Project> project, Pickup pickup, String trigger, Map<String, JsonValue> given)
            throws IOException {
        InputFile input = pickup.input();
        FolderScanner.Scan scan = scanner.scanIfChanged(pickup, project.version());
        if (scan.ready().isEmpty()) {
            return false;
        }
        Graph graph = flows.of(project);
        Flow flow = graph.flow(input.name());
        var readers = new SharedFiles(project, graph, flow, pickup, pickup.parameters(), pickups, Run.Cause.FILE);
        boolean keepsOrder = flows.keepsOrder(flow);
        List<LedgerFile> next = readers.next(scan.ready(input, keepsOrder), keepsOrder, ports.now());
        if (next.isEmpty()) {
            return false;
        }
        Map<String, JsonValue> values = new HashMap<>(given);
        if (input.recognition() == Recognition.PARAMETER || input.recognition() == Recognition.TEMPLATE) {
            Path path = pickup.folder()
                    .resolve(Objects.requireNonNull(next.getFirst().location()));
            values.put(input.pathParameter(), Documents.JSON.createValue(path.toString()));
        }
        var request = new Run.Request(
                Run.Kind.LOAD,
                Run.Cause.FILE,
                trigger,
                next.stream().map(LedgerFile::id).toList());
        return queue.startIf(() -> mayStart(project, next.getFirst()), project, request, values);
    }

    /**
     * For a feed with files that met a fault that was not their own, or were completed in the archive. The second kind
     * also loads in a project that has no triggers, since it finishes what a person's run began.
     */
    public void retry(Feed feed) {
        scanner.expire(feed);
        ports.projects()
                .find(feed.project())
                .filter(project -> project.document().triggered()
                        || project.document().triggersOf(Trigger.class).isEmpty())
                .ifPresent(project -> Pickups.input(project.document(), feed.operator())
                        .ifPresent(input -> retry(project, feed, input)));
    }

    private void retry(Saved<Project> project, Feed feed, InputFile input) {
        // A file trigger finds the files in its folder again by itself. One that was asked for may lie anywhere.
        boolean scanned = project.document().fileTrigger(input).isPresent();
        List<LedgerFile> postponed = storage.files().inState(feed, State.WAITING).stream()
                .filter(file -> file.retryAt() != null && file.run() != null)
                .sorted(FeedOrder.ofFiles(input))
                .toList();
        List<LedgerFile> due = SharedFiles.due(
                        postponed, flows.keepsOrder(flows.of(project).flow(input.name())), ports.now())
                .filter(file -> project.document().triggered() || file.waitsAfterGrowth())
                .filter(file -> !scanned || !file.present() || !file.waivers().isEmpty())
                .toList();
        if (due.isEmpty()) {
            return;
        }
        LedgerFile first = due.getFirst();
        List<Long> ids = due.stream()
                .takeWhile(file -> Objects.equals(file.run(), first.run()))
                .map(LedgerFile::id)
                .toList();
        var request = new Run.Request(Run.Kind.LOAD, Run.Cause.RETRY, "run " + first.run(), ids);
        queue.startIf(() -> mayStart(project, first), project, request, pickups.parametersForRetry(project, first));
    }

    /** A run that is open may take the files, or has; its end brings the next look. */
    private boolean mayStart(Saved<Project> project, LedgerFile seen) {
        LedgerFile now = storage.files().byId(List.of(seen.id())).get(seen.id());
        return now != null
                && now.state() == State.WAITING
                && Objects.equals(now.run(), seen.run())
                && storage.runs().open(project.name()).isEmpty()
                && backOffIsOver(project, seen.operator());
    }

    /** A run that failed before it came to the input has postponed no file, so the project itself must back off. */
    private boolean backOffIsOver(Saved<Project> project, String operator) {
        if (storage.runs().latest(project.name(), 1).stream().noneMatch(run -> run.status() == Run.Status.FAILED)) {
            return true;
        }
        Graph graph = flows.of(project);
        int place = graph.flows().indexOf(graph.flow(operator));
        List<Run> failed = storage.runs().latest(project.name(), FAILURES_COUNTED).stream()
                .takeWhile(run -> run.status() == Run.Status.FAILED
                        && run.kind() == Run.Kind.LOAD
                        && run.projectVersion() == project.version()
                        && (run.flow() < place || (run.flow() == place && !run.claimed())))
                .toList();
        return failed.isEmpty()
                || Objects.requireNonNull(failed.getFirst().endedAt())
                        .plus(Backoff.after(failed.size()))
                        .isBefore(ports.now());
    }
}
