package io.filebus.run.load;

import io.filebus.bus.Portions;
import io.filebus.bus.Reject;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.RejectedRow;
import io.filebus.ledger.Run;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.read.Corrections;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.store.LoadStore;
import io.filebus.store.Page;
import io.filebus.store.RejectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** Loads corrected rejects of a loaded file, under their own file and line. All of them load, or none. */
@ApplicationScoped
public class Replays {
    @Inject
    private Store store;

    @Inject
    private LoadStore loads;

    @Inject
    private RejectStore rejects;

    @Inject
    private Leases leases;

    @Inject
    private Loader loader;

    /** The run has the version of the project that the file was loaded with, and rejects of one load as its subject. */
    public void replay(Execution execution) throws SQLException {
        Run run = execution.run();
        if (!loads.ofRun(run.id(), Page.ALL).isEmpty()) {
            return;
        }
        List<RejectedRow> rows = rejects.get(run.subject());
        Load origin = loads.get(rows.getFirst().loadId());
        if (origin.state() != Load.State.LOADED || rows.stream().anyMatch(row -> row.replayLoad() != null)) {
            throw new InvalidException(
                    "", "Since this was asked for, the rows have been replayed or their file withdrawn.");
        }
        Layout layout = Objects.requireNonNull(origin.outcome().orElseThrow().layout());
        var subject =
                new Load.Subject(origin.operator(), origin.file(), origin.name(), origin.sha256(), origin.binding());
        var load = new Load(run, subject, origin.parameters(), store.now());
        leases.fenced(execution.lease(), held -> store.add(load));
        List<Reject> corrected = rows.stream().map(RejectedRow::reject).toList();
        Path path = Path.of(origin.parameters()
                .getString(((InputFile) execution.flow(origin.operator()).input()).pathParameter()));
        Input input = (flow, parameters) -> Input.Opened.of(
                Layouts.busColumns(layout), Portions.of(Corrections.read(layout, corrected, path, origin.startedAt())));
        loader.load(
                execution,
                execution.flow(origin.operator()),
                List.of(new Loading(load, input, execution.parameters(load), 0)));
    }

    /** In the transaction that completes the load, so that no row can be replayed twice. */
    void complete(Run run, Load load, LedgerFile file) {
        rejects.get(run.subject()).forEach(row -> row.replayedBy(load.id()));
        file.addRows(load.counts().accepted());
    }
}
