package io.filebus.trigger;

import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.operator.Graph;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import io.filebus.run.Dispatcher;
import io.filebus.run.pickup.Pickups;
import io.filebus.run.pickup.Turns;
import io.filebus.store.Ledger;
import io.filebus.store.ProjectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;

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
    private Turns turns;

    void startDue() {
        for (Ledger.Feed feed : ledger.withRetriesDue(store.now())) {
            projects.find(feed.project())
                    .filter(project -> project.document().triggered())
                    .ifPresent(project -> Pickups.input(project.document(), feed.operator())
                            .ifPresent(input -> start(project, feed, input)));
        }
    }

    private void start(Saved<Project> project, Ledger.Feed feed, InputFile input) {
        // A file trigger finds the files in its folder again by itself. One that was asked for may lie anywhere.
        boolean swept = project.document().fileTrigger(input).isPresent();
        List<LedgerFile> left = turns
                .retries(feed, input, Graph.of(project.document()).flow(input.name()))
                .stream()
                .filter(file -> !swept || !file.present() || file.waiver() != LedgerFile.Waiver.NONE)
                .toList();
        if (left.isEmpty()) {
            return;
        }
        LedgerFile first = left.getFirst();
        List<Long> ids = left.stream()
                .takeWhile(file -> Objects.equals(file.run(), first.run()))
                .map(LedgerFile::id)
                .toList();
        var request = new Run.Request(Run.Kind.LOAD, Run.Cause.RETRY, "run " + first.run(), ids);
        dispatcher.startIf(
                () -> turns.mayStart(project, left), project, request, pickups.parametersForRetry(project, first));
    }
}
