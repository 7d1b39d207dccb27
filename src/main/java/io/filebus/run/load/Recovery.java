package io.filebus.run.load;

import io.filebus.connection.Site;
import io.filebus.database.Targets;
import io.filebus.fault.Faults;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.project.InvalidException;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.run.StoppedException;
import io.filebus.run.UnfinishedException;
import io.filebus.run.pickup.AfterReads;
import io.filebus.store.BlockStore;
import io.filebus.store.Ledger;
import io.filebus.store.LoadStore;
import io.filebus.store.ProjectStore;
import io.filebus.store.RejectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.logging.Logger;

/** Finds out what the worker before this one left, and finishes or discards it. */
@ApplicationScoped
public class Recovery {
    @Inject
    private Store store;

    @Inject
    private Site site;

    @Inject
    private Ledger ledger;

    @Inject
    private LoadStore loads;

    @Inject
    private BlockStore blocks;

    @Inject
    private RejectStore rejects;

    @Inject
    private Leases leases;

    @Inject
    private ProjectStore projects;

    @Inject
    private Publisher publisher;

    @Inject
    private Withdrawals withdrawals;

    @Inject
    private AfterReads afterReads;

    public void recover(Execution execution) {
        try {
            learnOutcome(execution, loads.ofRun(execution.run().id(), Load.State.COMMITTING));
            for (Load load : loads.ofRun(execution.run().id(), Load.State.PUBLISHING)) {
                Flow flow = execution.flow(load.operator());
                for (String connection : load.outcome().orElseThrow().connections().stream()
                        .skip(1)
                        .toList()) {
                    repeatTables(execution, flow, load, connection);
                }
                publisher.publish(execution, flow, List.of(load.id()));
            }
        } catch (StoppedException e) {
            throw e;
        } catch (IOException | SQLException | RuntimeException e) {
            throw new UnfinishedException(e);
        }
        afterReads.performLeftBy(execution.run());
        sortOutStaged(execution);
        execution.lease().check();
    }

    /** Asks the deciding database, and raises the epoch there so that a worker that was only frozen cannot commit later. */
    private void learnOutcome(Execution execution, List<Load> group) throws SQLException {
        if (group.isEmpty()) {
            return;
        }
        String connection =
                group.getFirst().outcome().orElseThrow().connections().getFirst();
        Set<UUID> committed = Targets.fence(
                site,
                connection,
                execution.label(),
                group.stream().map(Load::loadId).toList(),
                execution.run().epoch());
        leases.fenced(execution.lease(), run -> {
            for (Load load : group) {
                if (committed.contains(load.loadId().id())) {
                    loads.get(load.id()).become(Load.State.PUBLISHING);
                } else {
                    discard(load.id());
                }
            }
        });
    }

    private void repeatTables(Execution execution, Flow flow, Load load, String connection) throws SQLException {
        long epoch = execution.run().epoch();
        if (!Targets.fence(site, connection, execution.label(), List.of(load.loadId()), epoch)
                .isEmpty()) {
            return;
        }
        Parameters parameters = execution.parameters(load);
        List<OutputTable> tables = Commits.tables(flow)
                .filter(each -> parameters.fill(each.connection()).equals(connection))
                .toList();
        try (var targets = new Targets(site, execution.label())) {
            if (load.supersedes() != null) {
                withdrawals.takeFromTables(load.supersedes(), targets, connection::equals);
            }
            for (OutputTable table : tables) {
                targets.begin(
                        load.loadId(),
                        table,
                        Objects.requireNonNull(
                                load.outcome().orElseThrow().columns().get(table.name())),
                        parameters);
            }
            for (OutputTable table : tables) {
                for (long block : blocks.staged(load.id(), table.name())) {
                    targets.write(load.loadId(), table, blocks.read(block));
                }
            }
            targets.flush();
            targets.commit(connection, epoch);
        }
    }

    /** A file's load with only staged outputs is kept, to resume at its checkpoint. Any other starts from its first row. */
    private void sortOutStaged(Execution execution) {
        List<Load> staged = loads.ofRun(execution.run().id(), Load.State.STAGING);
        staged.stream()
                .findFirst()
                .ifPresent(load -> evict(execution.run(), execution.flow(load.operator()), execution.parameters(load)));
        leases.fenced(execution.lease(), run -> {
            for (Load load : staged) {
                Optional<Long> file = Optional.ofNullable(load.file()).filter(id -> run.kind() == Run.Kind.LOAD);
                if (execution.lease().afterCrash()) {
                    file.map(ledger::get).ifPresent(LedgerFile::countCrash);
                }
                if (file.isEmpty()
                        || load.portionsStaged() == 0
                        || execution.flow(load.operator()).hasTables()) {
                    discard(load.id());
                }
            }
        });
    }

    /** Ends a run's sessions in its databases, so that a worker that is frozen or cancelled gives up its locks. */
    public void evict(Run run) {
        Project project = projects.version(run.project(), run.projectVersion()).document();
        Parameters parameters = Parameters.unset(project).with(run.parameters());
        Graph.of(project).flows().forEach(flow -> evict(run, flow, parameters));
    }

    public void evict(Run run, Flow flow, Parameters parameters) {
        try {
            for (String connection : Commits.connections(flow, parameters)) {
                Targets.evict(site, connection, Execution.label(run));
            }
        } catch (SQLException | InvalidException e) {
            Logger.getLogger(Recovery.class.getName()).fine(() -> "No session was ended: " + Faults.explain(e));
        }
    }

    /** The loads that may be resumed, by their files. */
    public Map<Long, Load> interrupted(Execution execution) {
        Map<Long, Load> byFile = new HashMap<>();
        if (execution.run().epoch() > 1) {
            loads.ofRun(execution.run().id(), Load.State.STAGING).forEach(load -> byFile.put(load.file(), load));
        }
        return byFile;
    }

    public void discardStaged(Execution execution) {
        leases.fenced(
                execution.lease(),
                run -> loads.ofRun(run.id(), Load.State.STAGING).forEach(load -> discard(load.id())));
    }

    /** Deletes a load that never committed, in the caller's fenced transaction. */
    public void discard(long load) {
        blocks.deleteAll(load);
        rejects.deleteAll(load);
        store.remove(loads.get(load));
    }
}
