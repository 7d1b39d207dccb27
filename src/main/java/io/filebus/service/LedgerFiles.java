package io.filebus.service;

import io.filebus.engine.Engine;
import io.filebus.engine.FileActions;
import io.filebus.ledger.Action;
import io.filebus.ledger.LedgerFile;
import io.filebus.security.Caller;
import io.filebus.store.Ledger;
import io.filebus.store.LedgerSearch;
import io.filebus.store.LoadStore;
import io.filebus.store.Page;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;

/** What users do with the files in the ledger. */
@ApplicationScoped
public class LedgerFiles {
    private final Caller caller;
    private final Ledger ledger;
    private final LedgerSearch search;
    private final LoadStore loads;
    private final FileActions actions;

    @Inject
    LedgerFiles(Caller caller, Ledger ledger, LedgerSearch search, LoadStore loads, Engine engine) {
        this.caller = caller;
        this.ledger = ledger;
        this.search = search;
        this.loads = loads;
        this.actions = engine.actions();
    }

    /** Newest first. */
    public List<FileView> list(Ledger.Filter filter, Page page) {
        caller.require(Role.VIEWER);
        return search.list(filter, page).stream().map(FileView::of).toList();
    }

    public FileView get(long id) {
        caller.require(Role.VIEWER);
        return FileView.of(ledger.get(id));
    }

    /** It may ask the file's target databases. */
    public FileActions.Offers offers(long id) {
        caller.require(Role.VIEWER);
        return actions.possible(id);
    }

    /** Every reading of the file, oldest first. */
    public List<LoadView> loads(long id) {
        return loads.ofFiles(List.of(get(id).id())).stream().map(LoadView::of).toList();
    }

    /** Reads a file that is not loaded from wherever it is now. */
    public RunView load(long id, Action action) {
        caller.require(Role.OPERATOR);
        String name = ledger.get(id).name();
        String deed = action == Action.RETRY
                ? "retried " + name
                : "loaded (" + action.word().substring("load-".length()) + ") " + name;
        return RunView.of(actions.load(id, action, caller.name(), Runs.audit(caller, deed)));
    }

    /** Gives up on a file, so that it needs no more attention and holds no other back. */
    public FileView dismiss(long id) {
        caller.require(Role.OPERATOR);
        LedgerFile file = ledger.get(id);
        return FileView.of(
                actions.dismiss(id, caller.name(), () -> caller.did("dismissed " + file.name(), file.project())));
    }

    /** The outputs that would keep the file's rows if it were withdrawn, in a sentence each. */
    public List<String> withdrawalObstacles(long id) {
        caller.require(Role.VIEWER);
        return actions.obstacles(id);
    }

    /** Takes the file's rows back, in a run of its own. A {@code partial} one may leave some behind. */
    public RunView withdraw(long id, boolean partial) {
        caller.require(Role.OPERATOR);
        return RunView.of(actions.withdraw(
                id,
                partial,
                caller.name(),
                Runs.audit(caller, "withdrew " + ledger.get(id).name())));
    }
}
