package io.filebus.engine.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.engine.FileActions;
import io.filebus.ledger.Action;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Does with files what the pages let an operator do. Each move says whether it could be made. */
final class Person {
    private record Asked(String action, long run) {}

    static final String NAME = "ann";

    private final World world;
    private final Sender sender;
    private final Dice dice;
    private final List<Asked> open = new ArrayList<>();
    private int uploads;

    Person(World world, Sender sender) {
        this.world = world;
        this.sender = sender;
        this.dice = world.dice;
    }

    /** Takes one of the actions that are offered for a file. */
    boolean act() {
        return act(anyFile());
    }

    /** The same for a file that was refused or has grown, which the pages bring to a person's attention. */
    boolean attend() {
        return act(dice.pickIfAny(world.disk.all(LedgerFile.class).stream()
                .filter(file ->
                        file.state() == LedgerFile.State.REFUSED || (file.grewFrom() != null && file.loadId() == null))
                .toList()));
    }

    private boolean act(Optional<LedgerFile> file) {
        if (file.isEmpty()) {
            return false;
        }
        long id = file.get().id();
        FileActions.Offers offers = world.engine().actions().possible(id);
        List<Action> actions = offers.actions().stream()
                .map(FileActions.Offer::action)
                .filter(action -> action != Action.DISMISS || dice.oneIn(3))
                // A retry of a refused file seldom changes anything.
                .filter(action ->
                        action != Action.RETRY || file.get().state() != LedgerFile.State.REFUSED || dice.oneIn(2))
                .toList();
        if (!actions.isEmpty()) {
            Action action = dice.oneIn(2) ? actions.getFirst() : dice.pick(actions);
            tell(action.word(), file.get());
            take(id, action);
        } else if (offers.partialWithdrawal() != null && dice.oneIn(20)) {
            tell("partial withdraw", file.get());
            expect("partial withdraw", world.engine().actions().withdraw(id, true, NAME, run -> {}));
        } else {
            return false;
        }
        return true;
    }

    /** Asks for an action that is not offered, which must be refused with a reason and change nothing. */
    boolean insist() {
        Optional<LedgerFile> file = anyFile();
        if (file.isEmpty()) {
            return false;
        }
        List<Action> others = new ArrayList<>(List.of(Action.values()));
        world.engine().actions().possible(file.get().id()).actions().forEach(offer -> others.remove(offer.action()));
        Action action = dice.pick(others);
        tell("not offered: " + action.word(), file.get());
        long commits = world.disk.commits();
        try {
            take(file.get().id(), action);
        } catch (ConflictException e) {
            assertThat(e.getMessage()).as("the reason for a refusal").isNotBlank();
            assertThat(world.disk.commits()).as("commits after a refusal").isEqualTo(commits);
            return true;
        }
        throw new AssertionError("An action that was not offered was taken.");
    }

    /** As the Run form does it. */
    boolean upload() throws IOException {
        String folder = ".uploads/" + ++uploads + "/";
        String name = sender.upload(folder).name;
        boolean anyway = dice.oneIn(5);
        Saved<Project> project = world.versions.latest();
        InputFile input = dice.pick(project.document().operatorsOf(InputFile.class));
        var wishes = new Run.Wishes(null, null, false, Map.of(input.name(), new Run.HandedIn(name, anyway)));
        world.story.add("    for " + input.name() + (anyway ? ", to be loaded anyway" : ""));
        expect(
                "upload",
                world.engine()
                        .queue()
                        .start(
                                project,
                                new Run.Request(Run.Kind.LOAD, Run.Cause.MANUAL, NAME, List.of(), wishes),
                                Map.of(input.pathParameter(), Documents.JSON.createValue(folder + name)),
                                run -> {}));
        return true;
    }

    static boolean cancel(World world) {
        Optional<Run> run = world.dice.pickIfAny(world.disk.all(Run.class).stream()
                .filter(each -> !each.status().ended() && (each.kind() != Run.Kind.WITHDRAW || each.epoch() == 0))
                .toList());
        run.ifPresent(open -> {
            world.story.add("cancel run " + open.id());
            world.stops++;
            world.engine().cancellations().cancel(open.id(), any -> {});
        });
        return run.isPresent();
    }

    /** Each state is as likely as the others, however few files it has. */
    private Optional<LedgerFile> anyFile() {
        Map<LedgerFile.State, List<LedgerFile>> byState = world.disk.all(LedgerFile.class).stream()
                .collect(Collectors.groupingBy(LedgerFile::state, TreeMap::new, Collectors.toList()));
        return dice.pickIfAny(List.copyOf(byState.values())).map(dice::pick);
    }

    private void take(long file, Action action) {
        FileActions actions = world.engine().actions();
        switch (action) {
            case DISMISS -> {
                actions.dismiss(file, NAME, () -> {});
                world.stops++;
                world.tally.outcome(
                        action.word(), world.disk.get(LedgerFile.class, file).cause() == FileCause.DISMISSED);
            }
            case WITHDRAW -> expect(action.word(), actions.withdraw(file, false, NAME, run -> {}));
            default -> {
                world.cutRowsStay |= action == Action.LOAD_NEW_ROWS
                        && world.disk.get(LedgerFile.class, file).cause() == FileCause.PUBLISHED;
                expect(action.word(), actions.load(file, action, NAME, run -> {}));
            }
        }
    }

    private void tell(String deed, LedgerFile file) {
        world.story.add("%s %s (record %d, %s %s)"
                .formatted(deed, file.name(), file.id(), file.state(), Objects.toString(file.cause(), "")));
    }

    /** Notes a run whose outcome is to be counted. */
    void expect(String action, Run run) {
        open.add(new Asked(action, run.id()));
    }

    /** Once the runs have ended. A load has succeeded if it has committed, and not if the file was only held again. */
    void countOutcomes() {
        for (Asked asked : open) {
            Run run = world.disk.get(Run.class, asked.run());
            boolean withdrew = run != null && run.kind() == Run.Kind.WITHDRAW && run.status() == Run.Status.SUCCEEDED;
            world.tally.outcome(
                    asked.action(), withdrew || committedBy(world, asked.run()).isPresent());
        }
        open.clear();
    }

    static Optional<Load> committedBy(World world, long run) {
        return world.disk.all(Load.class).stream()
                .filter(load -> load.run() == run
                        && (load.state() == Load.State.LOADED || load.state() == Load.State.WITHDRAWN))
                .findFirst();
    }
}
