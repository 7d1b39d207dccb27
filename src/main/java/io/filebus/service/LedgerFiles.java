package io.filebus.service;

import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.incident.ReviewSchedule;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.LedgerFile.Waiver;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.project.Project;
import io.filebus.run.load.Withdrawals;
import io.filebus.run.pickup.Pickups;
import io.filebus.security.Caller;
import io.filebus.store.Ledger;
import io.filebus.store.LedgerSearch;
import io.filebus.store.LoadStore;
import io.filebus.store.Namesakes;
import io.filebus.store.Page;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What users do with the files in the ledger. */
@ApplicationScoped
public class LedgerFiles {
    @Inject
    private ReviewSchedule reviews;

    @Inject
    private Caller caller;

    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

    @Inject
    private LedgerSearch search;

    @Inject
    private LoadStore loads;

    @Inject
    private RunStore runStore;

    @Inject
    private ProjectStore projects;

    @Inject
    private Pickups pickups;

    @Inject
    private Withdrawals withdrawals;

    @Inject
    private Runs runs;

    @Inject
    private Namesakes namesakes;

    /** Newest first. */
    public List<FileView> list(Ledger.Filter filter, Page page) {
        caller.require(Role.VIEWER);
        return search.list(filter, page).stream().map(FileView::of).toList();
    }

    public FileView get(long id) {
        caller.require(Role.VIEWER);
        return FileView.of(ledger.get(id));
    }

    /** Every reading of the file, oldest first. */
    public List<LoadView> loads(long id) {
        return loads.ofFile(get(id).id()).stream().map(LoadView::of).toList();
    }

    /** Reads a file that is not loaded from wherever it is now, with the project as it is now. */
    public RunView load(long id, Waiver waiver) {
        caller.require(Role.OPERATOR);
        LedgerFile found = ledger.get(id);
        checkLoadable(found, waiver);
        Saved<Project> project = projects.get(found.project());
        checkKeepsOtherRows(found, waiver, Graph.of(project.document()).flow(found.operator()));
        Stamp stamp = stampNow(found);
        var request = new Run.Request(Run.Kind.LOAD, Run.Cause.RETRY, caller.name(), List.of(id));
        String deed = (waiver == Waiver.NONE ? "retried " : "loaded (" + waiver.word() + ") ") + found.name();
        return runs.start(project, request, pickups.parametersForRetry(project, found), deed, () -> {
            LedgerFile file = ledger.get(id);
            checkLoadable(file, waiver);
            file.restamp(stamp);
            file.reopen(waiver, store.now());
        });
    }

    private void checkKeepsOtherRows(LedgerFile file, Waiver waiver, Flow flow) {
        if (waiver == Waiver.NEW_ROWS && flow.replaces()) {
            throw new ConflictException("The new rows alone would replace the table. Load the whole file instead.");
        }
        LedgerFile later =
                namesakes.latestLoaded(file.feed(), List.of(file.name())).get(file.name());
        if (later != null && later.seenAt().isAfter(file.seenAt()) && file.state() != State.SKIPPED) {
            throw new ConflictException(file.name() + " was replaced by the file that run " + later.run() + " loaded.");
        }
    }

    private static void checkLoadable(LedgerFile file, Waiver waiver) {
        if (file.state() == State.LOADED || file.state() == State.LOADING) {
            throw new ConflictException(
                    file.name() + " is " + file.state().word() + " already. To load it again, withdraw it first.");
        }
        if (file.ignored() || (file.state() == State.WAITING && file.run() == null)) {
            throw new ConflictException(file.name() + " cannot be loaded now. " + file.reason());
        }
        if (waiver == Waiver.NEW_ROWS && file.afterLine() == 0) {
            throw new ConflictException(file.name() + " is not a loaded file that grew.");
        }
    }

    private Stamp stampNow(LedgerFile file) {
        try {
            String location = file.location();
            Optional<Stamp> stamp = location == null
                    ? Optional.empty()
                    : Stamp.of(pickups.of(file).folder().resolve(location));
            return stamp.orElseThrow(() -> new ConflictException(
                    file.name() + " is no longer where Filebus left it. Drop it in the folder again."));
        } catch (IOException e) {
            throw new ConflictException(file.name() + " cannot be read: " + Folder.explain(e));
        }
    }

    /** Gives up on a refused or held file, so that it needs no more attention and holds no other back. */
    public FileView dismiss(long id) {
        caller.require(Role.OPERATOR);
        String project = ledger.get(id).project();
        return store.fromTransaction(() -> {
            projects.lock(project);
            reviews.request(project);
            LedgerFile file = ledger.get(id);
            if (file.state() != State.REFUSED && file.state() != State.HELD) {
                throw new ConflictException("Only a refused or held file can be dismissed; " + file.name() + " is "
                        + file.state().word() + ".");
            }
            file.become(State.SKIPPED, "Dismissed by " + caller.name() + ". " + file.reason(), store.now());
            caller.did("dismissed " + file.name(), project);
            return FileView.of(file);
        });
    }

    /** The outputs that would keep the file's rows if it were withdrawn, in a sentence each. */
    public List<String> withdrawalObstacles(long id) {
        try {
            return withdrawals.obstacles(get(id).id());
        } catch (SQLException e) {
            throw new ConflictException("The file's tables cannot be looked at now: " + e.getMessage());
        }
    }

    /** How much a withdrawal must be able to take back. */
    public enum Extent {
        EVERYTHING,
        WHAT_IT_CAN
    }

    /** Takes the file's rows back, in a run of its own. */
    public RunView withdraw(long id, Extent extent) {
        caller.require(Role.OPERATOR);
        LedgerFile file = ledger.get(id);
        if (file.state() != State.LOADED) {
            throw new ConflictException("Only a loaded file can be withdrawn; " + file.name() + " is "
                    + file.state().word() + ".");
        }
        List<String> obstacles = extent == Extent.EVERYTHING ? withdrawalObstacles(id) : List.of();
        if (!obstacles.isEmpty()) {
            throw new ConflictException("Nothing was withdrawn, because not all of it can be: "
                    + String.join("; ", obstacles) + ". Ask for a partial withdrawal to take back the rest.");
        }
        Run loadedBy = loadedBy(file);
        var request = new Run.Request(Run.Kind.WITHDRAW, Run.Cause.MANUAL, caller.name(), List.of(id));
        return runs.start(
                projects.version(loadedBy.project(), loadedBy.projectVersion()),
                request,
                Map.of(),
                "withdrew " + file.name(),
                () -> loadedBy(file));
    }

    private Run loadedBy(LedgerFile file) {
        return runStore.of(file)
                .orElseThrow(() ->
                        new ConflictException(file.name() + " can no longer be withdrawn: retention has removed run "
                                + file.run() + ", which knew where its rows went."));
    }
}
