package io.filebus.engine.model;

import io.filebus.engine.Engine;
import io.filebus.engine.Host;
import io.filebus.engine.Ports;
import io.filebus.engine.StoppedException;
import io.filebus.fault.Faults;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Feed;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.memory.Budget;
import io.filebus.memory.Memory;
import io.filebus.memory.Share;
import io.filebus.pickup.Pickup;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;

/** One process of Filebus, from its start to its death. */
final class Node implements Host {
    private static final int MOST_JOBS = 500;

    private final Map<Long, Integer> jobs = new HashMap<>();
    private static final int WRITES_BETWEEN_LACKS = 23;

    final MemoryStorage storage;
    final NodeEndpoints endpoints;
    final Engine engine;

    private final Budget budget = new Budget(120 << 20);
    private final World world;
    private final String id;
    private int writes;
    private boolean dead;
    private boolean stopping;

    Node(World world, String id) {
        this.world = world;
        this.id = id;
        storage = new MemoryStorage(world.disk, this::call);
        endpoints = new NodeEndpoints(world, this::call);
        engine = new Engine(new Ports(storage, world.versions, endpoints, this, world.clock, budget));
    }

    private void call(Call call) {
        if (!dead) {
            world.saboteur.at(call, this);
        }
        if (dead) {
            throw new Killed();
        }
        if (world.shortOfMemory && (call == Call.DATABASE_STATEMENT || call == Call.SEND)) {
            lackMemory();
        }
    }

    void kill() {
        dead = true;
        endpoints.endSessions();
    }

    void stop() {
        stopping = true;
    }

    /** Now and then stops the run that called, unless it has the turn. */
    private void lackMemory() {
        if (++writes % WRITES_BETWEEN_LACKS == 0 && budget.used() == 0) {
            world.story.add("    no memory");
            Share other = budget.awaitTurn(() -> {});
            try (other) {
                Memory.step(budget.total() / 2);
            }
        }
    }

    boolean mustRestart() {
        return dead || stopping;
    }

    /** What the server's timers and listeners do, once. */
    void round() {
        Saved<Project> project = world.versions.latest();
        workOnMessages();
        for (InputFile input : project.document().operatorsOf(InputFile.class)) {
            chore(() -> {
                Pickup pickup = engine.pickups().of(project, input);
                engine.scheduler().scan(project, pickup, "file " + input.name(), Map.of());
            });
            workOnMessages();
        }
        chore(() -> {
            Engine.Due due = engine.due();
            if (due.open().isEmpty()) {
                due.retries().forEach(engine.scheduler()::retry);
            }
            engine.archiver().performDue(due.afterReads());
            engine.queue().wakeOverdue(due.open());
        });
        workOnMessages();
        chore(() -> engine.archiveWatch().findDue().forEach(engine.archiveWatch()::look));
    }

    private void workOnMessages() {
        while (!world.messages.isEmpty() && !mustRestart()) {
            long run = world.messages.remove();
            chore(() -> engine.worker().work(Versions.PROJECT, run));
        }
    }

    private interface Chore {
        void run() throws IOException;
    }

    /** The server logs a chore that fails, and comes to it again. Only a fault of the engine's own fails the history. */
    private void chore(Chore chore) {
        try {
            if (!mustRestart()) {
                chore.run();
            }
        } catch (Killed | ConflictException | StoppedException e) {
            // The store has what is left to do.
        } catch (IOException | RuntimeException e) {
            if (!dead && Faults.unexpected(e)) {
                throw new AssertionError("The engine broke down.", e);
            }
        }
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public boolean stopping() {
        return stopping;
    }

    @Override
    public boolean wake(String project, long run) {
        call(Call.HOST);
        return world.messages.add(run);
    }

    @Override
    public void inBackground(Runnable work) {
        work.run();
    }

    @Override
    public void runJob(long run, long epoch) {
        call(Call.HOST);
        if (jobs.merge(run, 1, Integer::sum) > MOST_JOBS) {
            throw new AssertionError("Run " + run + " does not come to an end.");
        }
        new BatchJob(engine.group(run, epoch), storage, world.dice).run();
    }

    @Override
    public void ended(Run run) {
        call(Call.HOST);
        expireScans();
    }

    /** As when it gets the lease on the folder. */
    void expireScans() {
        world.versions
                .designs()
                .getLast()
                .inputs()
                .forEach(input -> engine.scanner().expire(new Feed(Versions.PROJECT, input.name())));
    }

    @Override
    public void changed(String project) {}

    @Override
    public ExecutorService threads() {
        return world.threads;
    }

    @Override
    public void pause(Duration time) {
        world.clock.advance(time);
    }

    @Override
    public Path scratch() {
        return world.root;
    }
}
