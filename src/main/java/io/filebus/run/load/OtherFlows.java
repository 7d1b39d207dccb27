package io.filebus.run.load;

import io.filebus.connection.Site;
import io.filebus.ledger.Load;
import io.filebus.operator.Flow;
import io.filebus.operator.Inputs;
import io.filebus.project.InputFolder;
import io.filebus.project.Operator;
import io.filebus.project.Parameters;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.store.LoadStore;
import io.filebus.store.Page;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Runs a flow whose input is no file, as one load. */
@ApplicationScoped
public class OtherFlows {
    @Inject
    private Store store;

    @Inject
    private Site site;

    @Inject
    private LoadStore loads;

    @Inject
    private Leases leases;

    @Inject
    private Loader loader;

    public void run(Execution execution, Flow flow) throws SQLException {
        String operator = flow.input().name();
        if (loads.ofRun(execution.run().id(), Page.ALL).stream()
                .anyMatch(done -> done.operator().equals(operator))) {
            return;
        }
        var load = new Load(
                execution.run(),
                new Load.Subject(operator, null, "", null, ""),
                execution.parameters().json(),
                store.now());
        leases.fenced(execution.lease(), run -> store.add(load));
        loader.load(execution, flow, List.of(new Loading(load, this::open, execution.parameters(), 0)));
    }

    public Input.Opened open(Flow flow, Parameters parameters) throws IOException, SQLException {
        return open(flow.input(), parameters);
    }

    public Input.Opened open(Operator input, Parameters parameters) throws IOException, SQLException {
        if (input instanceof InputFolder folder) {
            return Input.Opened.of(InputFolder.COLUMNS, new FolderRows(folder, parameters, site));
        }
        var rows = Inputs.open(input, parameters, site);
        return Input.Opened.of(rows.columns(), rows);
    }
}
