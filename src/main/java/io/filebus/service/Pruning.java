package io.filebus.service;

import io.filebus.connection.Site;
import io.filebus.database.OldLoads;
import io.filebus.fault.BackgroundTask;
import io.filebus.fault.Faults;
import io.filebus.home.Node;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Saved;
import io.filebus.project.InvalidException;
import io.filebus.project.OutputTable;
import io.filebus.project.Project;
import io.filebus.project.Retention;
import io.filebus.store.OldRecords;
import io.filebus.store.ProjectStore;
import io.filebus.store.RunStore;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.logging.Logger;
import org.apache.commons.lang3.ObjectUtils;

/** Deletes the records that would only grow, once nothing needs them. */
@ApplicationScoped
public class Pruning {
    private static final Logger LOG = Logger.getLogger(Pruning.class.getName());
    private static final Duration ENDED_KEPT = Duration.ofDays(90);

    /** A store that is restored from a backup up to this old learns from the targets what was loaded since. */
    private static final Duration LOADS_KEPT = Duration.ofDays(35);

    /** The targets' rows have the time of a node, and the store has its own. */
    private static final Duration CLOCKS_DIFFER = Duration.ofDays(1);

    @Resource
    private ManagedExecutorService threads;

    private final BackgroundTask task;
    private final OldRecords old;
    private final ProjectStore projects;
    private final ProjectMemory memory;
    private final RunStore runs;
    private final Site site;
    private final Clock clock;

    @Inject
    Pruning(
            OldRecords old,
            ProjectStore projects,
            ProjectMemory memory,
            RunStore runs,
            Site site,
            Clock clock,
            Node node) {
        this.old = old;
        this.projects = projects;
        this.memory = memory;
        this.runs = runs;
        this.site = site;
        this.clock = clock;
        this.task = new BackgroundTask("delete old records", node, this::prune);
    }

    public void round() {
        task.start(threads);
    }

    private void prune() {
        Instant ended = clock.instant().minus(ENDED_KEPT);
        boolean more = true;
        while (more) {
            more = old.deleteSomeAlerts(ended) || old.deleteSomeIncidents(ended);
        }
        projects.all().forEach(this::pruneTargets);
    }

    /** Recovery, a withdrawal and a newer file ask a target only about loads that the store still has. */
    private void pruneTargets(Saved<Project> project) {
        Retention retention = project.document().retention();
        if (retention == null || retention.runDays() == null) {
            return;
        }
        // An open withdrawal has a row in the targets, and no load in the store.
        Instant before = runs.open(project.name()).stream()
                .map(run -> run.createdAt().minus(CLOCKS_DIFFER))
                .reduce(
                        clock.instant().minus(ObjectUtils.max(LOADS_KEPT, Retention.age(retention.runDays()))),
                        ObjectUtils::min);
        Set<UUID> needed = new HashSet<>(old.loads(project.name(), before.plus(CLOCKS_DIFFER)));
        for (String connection : connections(project)) {
            try {
                OldLoads.delete(site, connection, project.name(), before, needed);
            } catch (SQLException | InvalidException e) {
                LOG.warning("The old rows of " + project.name() + " stay in filebus_load on " + connection + ". "
                        + Faults.explain(e));
            }
        }
    }

    private List<String> connections(Saved<Project> project) {
        return project.document().operatorsOf(OutputTable.class).stream()
                .flatMap(table ->
                        Fillings.of(table.connection(), project.document(), memory.parameters(project)).stream())
                .distinct()
                .toList();
    }
}
