package io.filebus.engine.model;

import io.filebus.engine.Engine;
import io.filebus.folder.Roots;
import io.filebus.ledger.AfterReadStep;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import org.apache.commons.io.file.PathUtils;

/** All that outlives a node in one history, and the node that runs now. */
final class World implements AutoCloseable {
    private static final int MOST_ROUNDS = 50;

    /** Enough for a file that looks unfinished to have stood still. */
    private static final int QUIET_ROUNDS = 4;

    private static final Duration LONGER_THAN_A_LEASE = Duration.ofSeconds(31);

    final Dice dice;

    /** Whether other work keeps taking the memory that a run needs for its next rows. */
    final boolean shortOfMemory;

    final Path root;
    final Path inbox;
    final Roots roots;
    final ExecutorService threads;
    final Tally tally;
    final FakeClock clock = new FakeClock();
    final Disk disk = new Disk();
    final Versions versions = new Versions(disk);
    final TargetDatabases databases = new TargetDatabases();
    final Saboteur saboteur = new Saboteur(this);
    final Abandonments abandonments = new Abandonments(this);

    /** The runs that workers have been asked to take. */
    final Deque<Long> messages = new ArrayDeque<>();

    /** For each queue, the rows of each load. The broker drops a second sending of a load. */
    final Map<String, Map<UUID, List<Row>>> queues = new HashMap<>();

    /** What has happened, for a person to read. */
    final List<String> story = new ArrayList<>();

    /** How often a person has cancelled a run or dismissed a file. */
    int stops;

    /** Whether a person has agreed that a message or an output file keeps a row that was cut off. */
    boolean cutRowsStay;

    /** Whether an archived file has changed since Filebus last came to rest. The store does not show the wait for it. */
    boolean archiveChanged;

    private Node node;

    World(long seed, Path root, ExecutorService threads, Tally tally) throws IOException {
        this.dice = new Dice(seed);
        this.shortOfMemory = seed % 5 == 0;
        this.root = root;
        this.inbox = Files.createDirectories(root.resolve("inbox"));
        this.roots = new Roots(List.of(root), List.of());
        this.threads = threads;
        this.tally = tally;
        this.node = new Node(this, "first");
    }

    Engine engine() {
        return node.engine;
    }

    /** Lets time pass until Filebus has nothing left to do, and says whether it came to that. */
    boolean settle() {
        boolean settled = settle(MOST_ROUNDS);
        archiveChanged = false;
        return settled;
    }

    private boolean settle(int rounds) {
        int quiet = 0;
        for (int round = 0; round < rounds; round++) {
            long before = disk.commits();
            boolean undisturbed = saboteur.undisturbed(node::round);
            quiet = undisturbed && !node.mustRestart() && disk.commits() == before && idle() ? quiet + 1 : 0;
            if (node.mustRestart()) {
                node.kill();
                messages.clear();
                node = new Node(this, node.id());
                saboteur.aside(node.engine.leases()::expireOwn);
                saboteur.beforeRecovery();
            } else if (quiet >= (archiveChanged ? QUIET_ROUNDS : 1)) {
                return true;
            }
            clock.advance(idle() && !archiveChanged ? Duration.ofSeconds(1) : LONGER_THAN_A_LEASE);
        }
        return false;
    }

    private boolean idle() {
        return disk.all(Run.class).stream().allMatch(run -> run.status().ended())
                && disk.all(LedgerFile.class).stream()
                        .allMatch(file -> file.state().settled() && !awaitsArchiving(file));
    }

    /** A file stays where it is while one of its inputs holds it for a person. */
    private boolean awaitsArchiving(LedgerFile file) {
        return file.action().stage() == AfterReadStep.Stage.PENDING
                && file.unit().stream()
                        .noneMatch(id -> disk.get(LedgerFile.class, id).state() == LedgerFile.State.HELD);
    }

    /** While the present node is frozen, its lease ends and another works. That may wait for the frozen one's locks. */
    void takeOver(Runnable meanwhile) {
        Node frozen = node;
        node = new Node(this, "second");
        try {
            clock.advance(LONGER_THAN_A_LEASE);
            settle(dice.between(1, 4));
            meanwhile.run();
            settle(dice.between(0, 3));
        } finally {
            node.kill();
            node = frozen;
        }
        frozen.expireScans();
    }

    @Override
    public void close() throws SQLException, IOException {
        node.kill();
        databases.close();
        PathUtils.deleteDirectory(root);
    }
}
