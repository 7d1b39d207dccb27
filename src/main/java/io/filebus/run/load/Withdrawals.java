package io.filebus.run.load;

import io.filebus.connection.Site;
import io.filebus.database.Targets;
import io.filebus.fault.Failpoint;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.operator.Graph;
import io.filebus.project.Operator;
import io.filebus.project.OutputFile;
import io.filebus.project.OutputQueue;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.run.StoppedException;
import io.filebus.run.UnfinishedException;
import io.filebus.store.BlockStore;
import io.filebus.store.Ledger;
import io.filebus.store.LoadStore;
import io.filebus.store.ProjectStore;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Takes a file's rows back: from the tables first and from the store last, so that a crash only repeats it. */
@ApplicationScoped
public class Withdrawals {
    /** An output that one load fed, with the parameters that it was fed under. */
    private record Fed(Load load, Operator output, Parameters parameters) {}

    @Inject
    private Store store;

    @Inject
    private Site site;

    @Inject
    private Ledger ledger;

    @Inject
    private RunStore runs;

    @Inject
    private LoadStore loads;

    @Inject
    private BlockStore blocks;

    @Inject
    private ProjectStore projects;

    @Inject
    private Leases leases;

    public void withdraw(Execution execution) throws SQLException {
        for (long file : execution.run().subject()) {
            // An earlier worker may have committed a part, so from then on it must be seen through.
            boolean begun = execution.run().epoch() > 1;
            try (var targets = new Targets(site, execution.label())) {
                takeFromTables(file, targets, connection -> true);
                targets.flush();
                for (String connection : targets.connections()) {
                    begun = true;
                    targets.commit(connection, execution.run().epoch());
                    Failpoint.AFTER_COMMIT.reach();
                }
                leases.fencedWithProject(
                        execution.lease(),
                        (project, run) ->
                                takeFromStore(file, "Withdrawn by " + run.startedBy() + " in run " + run.id() + "."));
            } catch (StoppedException e) {
                throw e;
            } catch (SQLException | RuntimeException e) {
                if (begun) {
                    throw new UnfinishedException(e);
                }
                throw e;
            }
        }
    }

    /** What would keep the file's rows, in a sentence for each such output. */
    public List<String> obstacles(long file) throws SQLException {
        Set<String> obstacles = new LinkedHashSet<>();
        for (Fed fed : fedBy(file)) {
            Optional<String> why = switch (fed.output()) {
                case OutputTable table -> Targets.irreversible(site, table, fed.parameters());
                case OutputQueue queue -> Optional.of("messages that were sent cannot be called back");
                case OutputFile written -> Optional.of("a file that was written is not deleted");
                default -> Optional.empty();
            };
            why.ifPresent(reason -> obstacles.add(fed.output().name() + ": " + reason));
        }
        return List.copyOf(obstacles);
    }

    void takeFromTables(long file, Targets targets, Predicate<String> connections) throws SQLException {
        // Lines before their headers, the reverse of the order in which they were filled.
        for (Fed fed : fedBy(file).reversed()) {
            if (fed.output() instanceof OutputTable table
                    && connections.test(fed.parameters().fill(table.connection()))
                    && Targets.irreversible(site, table, fed.parameters()).isEmpty()) {
                targets.withdraw(fed.load().loadId(), table, fed.parameters());
            }
        }
    }

    private List<Fed> fedBy(long file) {
        List<Fed> all = new ArrayList<>();
        for (Load load : standing(file)) {
            Run run = runs.get(load.run());
            Project project =
                    projects.version(run.project(), run.projectVersion()).document();
            Parameters parameters = Execution.parameters(project, load);
            Graph.of(project)
                    .flow(load.operator())
                    .outputs()
                    .forEach(output -> all.add(new Fed(load, output, parameters)));
        }
        return all;
    }

    private List<Load> standing(long file) {
        return loads.ofFile(file).stream()
                .filter(load -> load.state() == Load.State.LOADED)
                .toList();
    }

    /** In the caller's fenced transaction. A run that has nothing left is withdrawn too. */
    void takeFromStore(long file, String why) {
        Instant now = store.now();
        for (Load load : standing(file)) {
            load.end(Load.State.WITHDRAWN, why, now);
            blocks.deleteAll(load.id());
            Run run = runs.lock(load.run());
            if (run.status() == Run.Status.SUCCEEDED
                    && loads.ofRun(run.id(), Load.State.LOADED).isEmpty()) {
                run.markWithdrawn();
            }
        }
        ledger.get(file).become(State.WITHDRAWN, why, now);
    }
}
