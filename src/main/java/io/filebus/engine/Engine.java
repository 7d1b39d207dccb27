package io.filebus.engine;

import io.filebus.ledger.Feed;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.ledger.Storage;
import io.filebus.pickup.ArchiveWatch;
import io.filebus.pickup.Archiver;
import io.filebus.pickup.FolderScanner;
import io.filebus.pickup.Pickups;
import java.util.List;

/** Puts the engine together. It is plain Java: the server gives it its ports, and so do the tests. */
public final class Engine {
    private final Ports ports;
    private final Flows flows;
    private final FileWarnings warnings;
    private final ProjectMemory memory;
    private final Pickups pickups;
    private final FolderScanner scanner;
    private final ArchiveWatch archiveWatch;
    private final Archiver archiver;
    private final Leases leases;
    private final RunQueue queue;
    private final Cancellations cancellations;
    private final FileScheduler scheduler;
    private final FileActions actions;
    private final Replays replays;
    private final LoadPlanner planner;
    private final Committer committer;
    private final Publisher publisher;
    private final Worker worker;

    public Engine(Ports ports) {
        Storage storage = ports.storage();
        this.ports = ports;
        memory = new ProjectMemory(storage.states());
        pickups = new Pickups(storage, ports.projects(), memory, ports.endpoints());
        archiveWatch = new ArchiveWatch(storage, pickups, memory, ports.clock(), ports.host()::changed);
        scanner = new FolderScanner(storage, memory, archiveWatch, ports.clock(), this::arrived, ports.host()::changed);
        archiver =
                new Archiver(storage, pickups, archiveWatch, ports.endpoints().nameLock(), ports.clock());
        flows = new Flows(ports.projects(), ports.endpoints());
        var history = new FeedHistory(ports, flows, pickups, memory);
        leases = new Leases(ports, flows);
        var claims = new Claims(ports, leases, scanner, pickups, flows, memory);
        queue = new RunQueue(ports, memory, leases);
        scheduler = new FileScheduler(ports, flows, pickups, scanner, queue);
        warnings = new FileWarnings(ports, memory);
        var abandoned = new AbandonedLoads(storage, memory, flows);
        var withdrawals = new Withdrawals(ports, history, warnings, abandoned);
        var firstParts = new FirstParts(ports, leases, history, withdrawals, queue);
        actions = new FileActions(ports, flows, pickups, history, withdrawals, queue, abandoned);
        replays = new Replays(ports, leases, history, abandoned, queue);
        planner = new LoadPlanner(ports, flows, pickups, memory, history);
        var completion = new Completion(ports, flows, memory, history, withdrawals, warnings);
        committer = new Committer(ports, leases, flows, planner, completion, firstParts);
        publisher = new Publisher(ports, leases, flows, completion);
        var finisher = new Finisher(
                ports, memory, flows, leases, abandoned, committer, completion, publisher, warnings, archiver);
        cancellations = new Cancellations(ports, leases, queue, claims, committer, abandoned, finisher, withdrawals);
        var admission = new Admission(ports, leases, flows, memory, history, firstParts, committer, abandoned);
        var fileFlows = new FileFlows(ports, flows, pickups, memory, claims, admission, archiver);
        worker = new Worker(
                ports,
                leases,
                memory,
                claims,
                actions,
                fileFlows,
                committer,
                cancellations,
                archiver,
                replays,
                withdrawals,
                firstParts,
                finisher);
    }

    /** A file's arrival alone matters only to deadlines and sequences. */
    private void arrived(String name) {
        ports.projects()
                .find(name)
                .map(Saved::document)
                .filter(project -> project.deadlines() != null || project.sequences() != null)
                .ifPresent(project -> ports.host().changed(name));
    }

    public Bookmarks bookmarks() {
        return new Bookmarks(ports, memory, pickups, scanner);
    }

    public FileWarnings warnings() {
        return warnings;
    }

    public Worker worker() {
        return worker;
    }

    public Leases leases() {
        return leases;
    }

    public RunQueue queue() {
        return queue;
    }

    public Cancellations cancellations() {
        return cancellations;
    }

    public FileScheduler scheduler() {
        return scheduler;
    }

    public FileActions actions() {
        return actions;
    }

    public Replays replays() {
        return replays;
    }

    public ProjectMemory memory() {
        return memory;
    }

    public Pickups pickups() {
        return pickups;
    }

    public FolderScanner scanner() {
        return scanner;
    }

    public Archiver archiver() {
        return archiver;
    }

    public ArchiveWatch archiveWatch() {
        return archiveWatch;
    }

    /** The open loads of a run whose lease this node holds, as the store has them. The caller closes the group. */
    public LoadGroup group(long run, long epoch) {
        return new LoadGroup(leases.held(run, epoch), ports, flows, leases, planner, committer, publisher, archiver);
    }

    /**
     * What is due now, of any project.
     *
     * @param retries the feeds with files to try again
     * @param afterReads the files whose after-read action is to be done
     */
    public record Due(List<Run> open, List<Feed> retries, List<LedgerFile> afterReads) {}

    /** One transaction, which is all that an idle engine costs. */
    public Due due() {
        Storage storage = ports.storage();
        return storage.fromTransaction(
                () -> new Due(storage.runs().open(), storage.files().withRetriesDue(ports.now()), archiver.due()));
    }
}
