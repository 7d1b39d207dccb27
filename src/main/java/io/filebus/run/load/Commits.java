package io.filebus.run.load;

import io.filebus.database.Targets;
import io.filebus.fault.Failpoint;
import io.filebus.ledger.Load;
import io.filebus.operator.Flow;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.run.StoppedException;
import io.filebus.run.UnfinishedException;
import io.filebus.store.LoadStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Commits staged loads. The first database decides: once it has committed, the others and the store follow, however
 * many tries that takes. Without a database, the store's own transaction decides.
 */
@ApplicationScoped
public class Commits {
    @Inject
    private Store store;

    @Inject
    private LoadStore loads;

    @Inject
    private Leases leases;

    @Inject
    private Publisher publisher;

    /** The database connections of a flow, in operator order. */
    static List<String> connections(Flow flow, Parameters parameters) {
        return tables(flow)
                .map(table -> parameters.fill(table.connection()))
                .distinct()
                .toList();
    }

    static Stream<OutputTable> tables(Flow flow) {
        return flow.outputs().stream().filter(OutputTable.class::isInstance).map(OutputTable.class::cast);
    }

    static boolean decides(Flow flow, OutputTable table, Parameters parameters) {
        return parameters
                .fill(table.connection())
                .equals(connections(flow, parameters).getFirst());
    }

    void commit(Execution execution, Flow flow, List<Loading> group, Targets targets) {
        List<String> connections = group.getFirst().outcome().connections();
        List<Long> ids = group.stream().map(loading -> loading.load().id()).toList();
        Map<Long, Loading> byId = group.stream()
                .collect(Collectors.toMap(loading -> loading.load().id(), loading -> loading));
        boolean atOnce = connections.isEmpty() && !Publisher.publishes(flow);
        try {
            leases.fenced(execution.lease(), run -> {
                execution.lease().check();
                List<Load> staged = loads.get(ids);
                for (Load load : staged) {
                    Objects.requireNonNull(byId.get(load.id())).record(load);
                    load.become(connections.isEmpty() ? Load.State.PUBLISHING : Load.State.COMMITTING);
                }
                if (atOnce) {
                    publisher.complete(execution, run, flow, staged);
                }
            });
            if (atOnce) {
                return;
            }
            store.force();
            Failpoint.BEFORE_COMMIT.reach();
            for (String connection : connections) {
                targets.commit(connection, execution.run().epoch());
                Failpoint.AFTER_COMMIT.reach();
                if (connection.equals(connections.getFirst())
                        && (connections.size() > 1 || Publisher.publishes(flow))) {
                    leases.fenced(
                            execution.lease(),
                            run -> loads.get(ids).forEach(load -> load.become(Load.State.PUBLISHING)));
                }
            }
            publisher.publish(execution, flow, ids);
        } catch (StoppedException e) {
            throw e;
        } catch (IOException | SQLException | RuntimeException e) {
            throw new UnfinishedException(e);
        }
    }
}
