package io.filebus.engine;

import io.filebus.fault.Faults;
import io.filebus.ledger.Action;
import io.filebus.ledger.AfterReadStep;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Storage;
import io.filebus.output.HeldException;
import io.filebus.pickup.Archiver;
import io.filebus.project.ConnectionUse;
import io.filebus.project.InvalidException;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Takes {@link AbandonedLoads} to their end, in later runs of their project. Every step can be repeated. */
final class Finisher {
    private final Ports ports;
    private final Storage storage;
    private final ProjectMemory memory;
    private final Flows flows;
    private final Leases leases;
    private final AbandonedLoads abandoned;
    private final Committer committer;
    private final Completion completion;
    private final Publisher publisher;
    private final FileWarnings warnings;
    private final Archiver archiver;

    Finisher(
            Ports ports,
            ProjectMemory memory,
            Flows flows,
            Leases leases,
            AbandonedLoads abandoned,
            Committer committer,
            Completion completion,
            Publisher publisher,
            FileWarnings warnings,
            Archiver archiver) {
        this.ports = ports;
        this.storage = ports.storage();
        this.memory = memory;
        this.flows = flows;
        this.leases = leases;
        this.abandoned = abandoned;
        this.committer = committer;
        this.completion = completion;
        this.publisher = publisher;
        this.warnings = warnings;
        this.archiver = archiver;
    }

    /** In the transaction that abandons the run, for a load whose first database may have committed. */
    void setAside(Run run, Load load, String why) {
        if (load.file() == null) {
            committer.discard(load);
            return;
        }
        load.become(Load.State.ABANDONED);
        memory.keepAbandoned(run.project(), load.id());
        committer
                .fileOf(run, load)
                .ifPresent(file -> file.apply(new FileEvent.Held(FileCause.ABANDONED, why), ports.now()));
    }

    /**
     * In a transaction that has locked their run, for loads that have committed. A file that an output may lack is not
     * moved or deleted.
     */
    void completeAsFarAsDone(Run run, List<Load> loads, String preface) {
        completion.complete(leases.standIn(run), run, loads);
        for (Load load : loads) {
            // It may have been changed or taken away while it was held.
            committer.fileOf(run, load).filter(file -> file.location() == null).ifPresent(LedgerFile::displace);
            List<String> owed = abandoned.owed(List.of(load));
            if (load.file() == null || owed.isEmpty()) {
                storage.blocks().deletePublished(load.id());
            } else {
                String why = preface + missingRows(owed, "this file") + " Retry the file to add them.";
                memory.keepAbandoned(run.project(), load.id());
                warnings.noteIncomplete(load, why);
                committer
                        .fileOf(run, load)
                        .ifPresent(file -> file.apply(new FileEvent.LeftIncomplete(why), ports.now()));
            }
        }
    }

    static String missingRows(List<String> outputs, String files) {
        return "Some or all rows of " + files + " may be missing from " + String.join(", ", outputs) + ".";
    }

    /** Before a run does anything else, so that it finds the ledger as the databases have it. */
    void askDatabases(Execution execution) {
        String project = execution.run().project();
        leases.fenced(execution, run -> forgetClosed(project));
        for (List<Load> loads : byRun(abandoned.open(project).stream().filter(AbandonedLoads::isUndecided))) {
            String database = AbandonedLoads.firstDatabase(loads.getFirst());
            if (matters(execution, database)) {
                execution.check();
                Run owner = storage.runs().get(loads.getFirst().run());
                try {
                    boolean committed = Committer.fence(execution.databases(), owner, database, loads);
                    leases.fenced(execution, run -> decide(storage.runs().lock(owner.id()), current(loads), committed));
                    archiver.performLeftBy(owner);
                } catch (SQLException | InvalidException e) {
                    execution.log(
                            Level.WARNING, AbandonedLoads.unanswered(loads.getFirst()) + " " + Faults.explain(e), null);
                }
            }
        }
    }

    /** A database that the project has given up does not delay its ordinary runs. */
    private static boolean matters(Execution execution, String database) {
        return execution.run().kind() != Run.Kind.LOAD
                || execution.run().wishes().action() != null
                || ConnectionUse.all(execution.project().document()).stream()
                        .map(ConnectionUse::connection)
                        .anyMatch(name -> name.equals(database) || name.contains("${"));
    }

    private void forgetClosed(String project) {
        List<Long> closed = new ArrayList<>(memory.abandoned(project));
        closed.removeAll(abandoned.open(project).stream().map(Load::id).collect(Collectors.toSet()));
        storage.loads().get(closed).stream().filter(AbandonedLoads::isUndecided).forEach(committer::discard);
        closed.forEach(id -> memory.forgetAbandoned(project, id));
    }

    private void decide(Run owner, List<Load> loads, boolean committed) {
        String preface = "Run " + owner.id() + " was abandoned. ";
        for (Load load : loads) {
            committer.fileOf(owner, load).ifPresent(file -> {
                if (committed) {
                    reopen(file)
                            .apply(
                                    new FileEvent.Claimed(
                                            owner.id(), file.orderTime().orElseThrow(), file.unit()),
                                    ports.now());
                } else if (file.state() == LedgerFile.State.HELD) {
                    reopen(file)
                            .apply(
                                    new FileEvent.Held(FileCause.ABANDONED, preface + "No output has its rows."),
                                    ports.now());
                }
            });
        }
        if (committed) {
            completeAsFarAsDone(owner, loads, preface);
        } else {
            loads.forEach(committer::discard);
        }
    }

    private LedgerFile reopen(LedgerFile file) {
        file.apply(new FileEvent.Requested(file.waivers(), file.stamp()), ports.now());
        return file;
    }

    /**
     * For a run that a person has started for a file: gives the other outputs what abandoned runs owe them of it. Returns
     * whether the run is left with nothing to read.
     */
    boolean finish(Execution execution) throws IOException, SQLException {
        Run run = execution.run();
        Action action = run.wishes().action();
        if (action == null || action == Action.LOAD_ANYWAY) {
            return false;
        }
        LedgerFile file = storage.files().get(run.subject().getFirst());
        for (List<Load> loads : byRun(abandoned.of(file).stream())) {
            if (AbandonedLoads.isUndecided(loads.getFirst())) {
                throw new SQLException(
                        AbandonedLoads.unanswered(loads.getFirst()) + " Test the connection, and retry.");
            }
            giveRest(execution, storage.runs().get(loads.getFirst().run()), loads);
        }
        return file.state() == LedgerFile.State.LOADED;
    }

    private void giveRest(Execution execution, Run owner, List<Load> loads) throws IOException, SQLException {
        storage.force();
        List<Closeable> resources = new ArrayList<>();
        try {
            committer.commitOthers(execution, owner, loads, resources);
        } catch (HeldException e) {
            throw new SQLException(e.getMessage(), e);
        } finally {
            resources.forEach(IOUtils::closeQuietly);
        }
        publisher.deliver(execution, loads);
        leases.fenced(execution, run -> {
            warnings.removeIncomplete(loads);
            for (Load load : loads) {
                storage.blocks().deletePublished(load.id());
                committer.fileOf(owner, load).ifPresent(file -> {
                    file.apply(new FileEvent.Amended(0), ports.now());
                    if (file.location() != null && file.action().stage() == AfterReadStep.Stage.NONE) {
                        Archiver.schedule(file, Flows.input(flows.of(load)), ports.now());
                    }
                });
            }
        });
        archiver.performLeftBy(owner);
    }

    private List<Load> current(List<Load> loads) {
        return storage.loads().get(loads.stream().map(Load::id).toList());
    }

    private static Collection<List<Load>> byRun(Stream<Load> loads) {
        return loads.collect(Collectors.groupingBy(Load::run, TreeMap::new, Collectors.toList()))
                .values();
    }
}
