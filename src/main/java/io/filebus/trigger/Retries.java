package io.filebus.trigger;

import io.filebus.project.InputFile;
import io.filebus.project.Project;
import io.filebus.run.Dispatcher;
import io.filebus.run.pickup.Pickup;
import io.filebus.run.pickup.Pickups;
import io.filebus.run.pickup.Turns;
import io.filebus.store.Ledger;
import io.filebus.store.LedgerFile;
import io.filebus.store.ProjectStore;
import io.filebus.store.Run;
import io.filebus.store.RunStore;
import io.filebus.store.Saved;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Starts runs for files that met a fault that was not their own, once their back-off is over. */
@ApplicationScoped
public class Retries {
    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

    @Inject
    private ProjectStore projects;

    @Inject
    private Pickups pickups;

    @Inject
    private Dispatcher dispatcher;

    @Inject
    private RunStore runs;

    @Inject
    private Turns turns;

    void startDue() {
        Map<Ledger.Feed, List<LedgerFile>> due =
                ledger.dueForRetry(store.now()).stream().collect(Collectors.groupingBy(LedgerFile::feed));
        due.forEach((feed, files) -> projects.find(feed.project())
                .filter(project -> project.document().triggered())
                .ifPresent(project -> Pickups.input(project.document(), feed.operator())
                        .ifPresent(input -> start(project, input, files))));
    }

    private void start(Saved<Project> project, InputFile input, List<LedgerFile> files) {
        // A file trigger finds the files in its folder again by itself, and in their order.
        boolean swept = project.document().fileTrigger(input).isPresent();
        List<LedgerFile> left =
                files.stream().filter(file -> !swept || !file.present()).toList();
        if (left.isEmpty()) {
            return;
        }
        LedgerFile first = Collections.min(left, Comparator.comparing(file -> Pickup.time(input, file.stamp())));
        List<Long> ids = left.stream()
                .filter(file -> Objects.equals(file.run(), first.run()))
                .map(LedgerFile::id)
                .toList();
        var request = new Run.Request(Run.Kind.LOAD, Run.Cause.RETRY, "run " + first.run(), ids);
        dispatcher.startIf(
                () -> runs.open(project.name()).isEmpty() && turns.stillWaiting(left),
                project,
                request,
                pickups.parametersForRetry(project, first));
    }
}
