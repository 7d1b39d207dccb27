package io.filebus.run.load;

import io.filebus.bus.RefusedException;
import io.filebus.connection.Site;
import io.filebus.database.Targets;
import io.filebus.operator.Flow;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.store.Store;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Takes a group of loads through staging, commit and publishing. */
@ApplicationScoped
public class Loader {

    /** How far parsing may run ahead. A few blocks stay in the processor's cache. A group's are mostly tiny. */
    private static final int ITEMS_AHEAD = 4;

    private static final int GROUP_ITEMS_AHEAD = 24;

    @Resource
    private ManagedExecutorService threads;

    @Inject
    private Site site;

    @Inject
    private Store store;

    @Inject
    private Leases leases;

    @Inject
    private Jobs jobs;

    @Inject
    private Commits commits;

    @Inject
    private Failures failures;

    @Inject
    private Withdrawals withdrawals;

    @Inject
    private Recovery recovery;

    /**
     * Gives each load its outcome. False if one has spoiled the transaction that they share: those without an outcome
     * have then been discarded, and are to be tried in smaller groups.
     */
    public boolean load(Execution execution, Flow flow, List<Loading> group) throws SQLException {
        if (group.isEmpty()) {
            return true;
        }
        try (var targets = new Targets(site, execution.label())) {
            for (Loading loading : group) {
                prepare(execution, flow, loading, targets);
            }
            boolean spoiled = !stage(execution, flow, group, targets);
            group.forEach(Loading::close);
            group.forEach(Loading::awaitDigest);
            List<Loading> changed = group.stream().filter(Loading::inputChanged).toList();
            Map<Boolean, List<Loading>> bySoundness = group.stream()
                    .collect(Collectors.partitioningBy(loading -> loading.sound() && !changed.contains(loading)));
            List<Loading> good = Objects.requireNonNull(bySoundness.get(true));
            List<Loading> bad = spoiled ? List.of() : Objects.requireNonNull(bySoundness.get(false));
            spoiled |= !good.isEmpty()
                    && bad.stream()
                            .anyMatch(loading -> loading.wroteTables()
                                    || (flow.ordered()
                                            && (changed.contains(loading)
                                                    || loading.systemFault().isPresent())));
            if (spoiled) {
                recovery.discardStaged(execution);
                return false;
            }
            failures.record(execution, flow, bad, changed);
            if (!good.isEmpty()) {
                bad.forEach(loading -> targets.forget(loading.load().loadId()));
                commits.commit(execution, flow, good, targets);
            }
            return true;
        } finally {
            group.forEach(Loading::close);
        }
    }

    /** Works out the parameters that the flow both sets and uses, and takes back the rows that the load supersedes. */
    private void prepare(Execution execution, Flow flow, Loading loading, Targets targets) throws SQLException {
        try {
            loading.runPreliminaries(flow, execution.lease()::check);
        } catch (RefusedException | IOException e) {
            loading.fail(e);
        }
        Long superseded = loading.load().supersedes();
        if (superseded != null) {
            withdrawals.takeFromTables(superseded, targets, connection -> true);
        }
    }

    /** False if a database refused a row of a shared transaction. */
    private boolean stage(Execution execution, Flow flow, List<Loading> group, Targets targets) throws SQLException {

        var items = new Handover<Item>(group.size() == 1 ? ITEMS_AHEAD : GROUP_ITEMS_AHEAD);
        var staging = new Staging(execution, flow, targets, items, group.size());
        Future<Boolean> feeder = threads.submit(new Feeder(flow, group, items, jobs, execution.lease()));
        try {
            if (!jobs.start("stage", staging).await()) {
                ExceptionUtils.rethrow(staging.fault()
                        .orElseGet(
                                () -> new SQLException("The store could not take the rows. The log has the cause.")));
            }
            if (group.stream().anyMatch(Loading::sound)) {
                targets.flush();
            }
            return true;
        } catch (RefusedException e) {
            if (!staging.shared()) {
                group.getFirst().refuse(e).ifPresent(row -> leases.fenced(execution.lease(), run -> store.add(row)));
            }
            return !staging.shared();
        } finally {
            items.abandon();
            feeder.cancel(false);
        }
    }
}
