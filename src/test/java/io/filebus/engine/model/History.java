package io.filebus.engine.model;

import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;

/** One project, and a run of moves and faults that follows from a seed. To add a move, list it in the constructor. */
final class History {
    /** Says whether it could be made. */
    private interface Deed {
        boolean make() throws IOException, SQLException;
    }

    private record Move(String name, Deed deed) {}

    private static final int LEAST_STEPS = 6;
    private static final int MOST_STEPS = 20;

    private final World world;
    private final Designs designs;
    private final Sender sender;
    private final Person person;
    private final StandingFiles files;
    private final OutputChecks outputs;
    private final LedgerChecks ledger;
    private final CompletionChecks completions;

    /** Each as often as it is likely. */
    private final List<Move> moves = new ArrayList<>();

    private long lastRunTold;

    private History(World world) {
        this.world = world;
        designs = new Designs(world.dice);
        sender = new Sender(world);
        person = new Person(world, sender);
        var mender = new Mender(world, sender, person);
        files = new StandingFiles(world, sender, mender);
        outputs = new OutputChecks(world);
        ledger = new LedgerChecks(world, sender);
        completions = new CompletionChecks(world, sender);

        add(7, "drop", sender::dropNew);
        add(3, "drop late", sender::dropLate);
        add(2, "re-send", sender::resend);
        add(1, "copy", sender::copy);
        add(3, "correct", sender::correct);
        add(5, "grow", sender::grow);
        add(5, "grow in the archive", sender::growArchived);
        add(2, "edit in the archive", sender::editArchived);
        add(1, "delete from the archive", sender::deleteArchived);
        add(2, "upload", person::upload);
        add(16, "action", person::act);
        add(14, "action on a refused or grown file", person::attend);
        add(1, "action that is not offered", person::insist);
        add(20, "replay", mender::replay);
        add(10, "retry after an abandon", world.abandonments::retry);
        add(4, "cancel", () -> Person.cancel(world));
        add(2, "edit", () -> save(designs.edited(world.versions.designs().getLast())));
        world.saboteur.meddleBy(this::move);
    }

    /** Each history leaves some moves out and makes much of others. The first move is in all, since it is always possible. */
    private void add(int weight, String name, Deed deed) {
        int liking = world.dice.pick(List.of(moves.isEmpty() ? 1 : 0, 1, 1, 1, 4));
        moves.addAll(Collections.nCopies(weight * liking, new Move(name, deed)));
    }

    /** A failure has all that is needed to understand the history and to run it again. */
    static void run(long seed, Path folder, ExecutorService threads, Tally tally) throws IOException, SQLException {
        try (var world = new World(seed, folder.resolve("history-" + seed), threads, tally)) {
            var history = new History(world);
            try {
                history.play();
            } catch (AssertionError | RuntimeException e) {
                history.tellRuns();
                throw new AssertionError(
                        "%s\nRun it again with -Dfilebus.seed=%d -Dfilebus.histories=1\n  %s\nThe ledger:\n%s"
                                .formatted(e.getMessage(), seed, String.join("\n  ", world.story), history.records()),
                        e);
            }
        }
    }

    private void play() throws IOException, SQLException {
        Dice dice = world.dice;
        boolean calm = dice.oneIn(4);
        save(designs.first());
        for (int steps = dice.between(LEAST_STEPS, MOST_STEPS); steps > 0; steps--) {
            do {
                move();
            } while (dice.oneIn(3));
            if (!calm && !dice.oneIn(3)) {
                world.saboteur.arm();
            }
            boolean settled = world.settle();
            world.saboteur.disarm();
            tellRuns();
            if (!settled) {
                throw new AssertionError("Filebus does not come to rest.");
            }
            check();
            world.tally.count("steps");
        }
        for (int left = world.abandonments.open().size(); left > 0 && world.abandonments.retry(); left--) {
            world.settle();
            tellRuns();
            check();
        }
        world.tally.count(
                world.abandonments.open().isEmpty() ? "histories" : "histories with a load that no retry finishes");
    }

    private void move() {
        world.clock.advance(Duration.ofSeconds(1));
        try {
            Move move;
            do {
                move = world.dice.pick(moves);
            } while (!move.deed().make());
            world.tally.count("move " + move.name());
        } catch (IOException | SQLException e) {
            throw new AssertionError("A move has failed.", e);
        }
    }

    private boolean save(Design design) throws IOException, SQLException {
        for (Design.Input input : design.inputs()) {
            for (Design.Branch branch : input.branches()) {
                branch.sink().prepare(world);
            }
        }
        world.story.add("save version " + (world.versions.designs().size() + 1) + ": " + design);
        world.versions.save(design);
        return true;
    }

    private void check() throws IOException, SQLException {
        List<StandingFile> standing = files.now();
        outputs.check(standing, files.superseded());
        ledger.check(standing);
        completions.check(standing);
        new FolderChecks(world, sender).check();
        person.countOutcomes();
    }

    private void tellRuns() {
        for (Run run : world.disk.all(Run.class)) {
            if (run.id() > lastRunTold) {
                List<String> loads = world.disk.all(Load.class).stream()
                        .filter(load -> load.run() == run.id())
                        .map(load -> "record " + load.file() + " " + load.state())
                        .toList();
                world.story.add("    run " + run.id() + " " + run.kind() + " " + run.status() + " " + loads + " "
                        + Objects.toString(run.error(), ""));
                lastRunTold = run.id();
            }
        }
        world.story.add("--");
    }

    private String records() {
        return world.disk.all(LedgerFile.class).stream()
                .map(file -> "  %d %s %s at %s (%s), ordered %s%s: %s %s"
                        .formatted(
                                file.id(),
                                file.operator(),
                                file.name(),
                                file.location(),
                                file.action().stage(),
                                file.orderTime().orElse(null),
                                file.grewFrom() == null ? "" : ", grew from " + file.grewFrom(),
                                file.state(),
                                Objects.toString(file.reason(), "")))
                .collect(Collectors.joining("\n"));
    }
}
