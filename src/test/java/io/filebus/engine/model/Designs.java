package io.filebus.engine.model;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes up projects, and edits of them. */
final class Designs {
    private final Dice dice;
    private final List<String> databases;
    private int sinks;

    Designs(Dice dice) {
        this.dice = dice;
        this.databases = dice.oneIn(2) ? List.of("erp") : List.of("erp", "dwh");
    }

    Design first() {
        List<Design.Input> inputs =
                dice.oneIn(4) ? List.of(input("lines", 2), input("payments", 2)) : List.of(input("lines", 3));
        return new Design(inputs, settings(dice.oneIn(3)));
    }

    /** It keeps the inputs and {@code orderBy}, which say what the feeds and their order are. */
    Design edited(Design design) {
        if (dice.oneIn(4)) {
            return new Design(design.inputs(), settings(design.settings().byName()));
        }
        List<Design.Input> inputs = new ArrayList<>(design.inputs());
        int at = dice.between(0, inputs.size() - 1);
        inputs.set(at, edited(inputs.get(at)));
        return new Design(inputs, design.settings());
    }

    private Design.Input edited(Design.Input input) {
        if (dice.oneIn(4)) {
            return new Design.Input(input.name(), !input.unique(), maxRejects(), input.branches());
        }
        List<Design.Branch> branches = new ArrayList<>(input.branches());
        int at = dice.between(0, branches.size() - 1);
        Design.Branch old = branches.get(at);
        switch (dice.between(1, branches.size() > 1 ? 5 : 4)) {
            case 1 -> branches.set(at, new Design.Branch(steps(), old.sink()));
            case 2 -> branches.set(at, new Design.Branch(old.steps(), old.sink().edited()));
            case 3 -> branches.set(at, branch());
            case 4 -> branches.add(branch());
            default -> branches.remove(at);
        }
        return new Design.Input(input.name(), input.unique(), input.maxRejects(), branches);
    }

    private Design.Settings settings(boolean byName) {
        return new Design.Settings(
                byName,
                dice.oneIn(3),
                dice.pick(List.of("hold", "hold", "hold", "skip", "load")),
                dice.pick(List.of("move", "move", "none", "rename", "delete")),
                dice.oneIn(4) ? 5 : 0);
    }

    private Design.Input input(String name, int mostBranches) {
        int count = dice.between(1, mostBranches);
        return new Design.Input(
                name,
                dice.oneIn(3),
                maxRejects(),
                Stream.generate(this::branch).limit(count).toList());
    }

    private int maxRejects() {
        return dice.pick(List.of(0, 0, 1, 10, 10));
    }

    private Design.Branch branch() {
        return new Design.Branch(steps(), sink());
    }

    private List<Step> steps() {
        return Stream.generate(() -> Step.any(dice))
                .limit(dice.pick(List.of(0, 0, 1, 1, 2)))
                .toList();
    }

    private Sink sink() {
        String name = "out" + ++sinks;
        if (dice.oneIn(3)) {
            return dice.pick(List.of(
                    new BusSink(name), new BusSink(name), new BusSink(name), new QueueSink(name), new FileSink(name)));
        }
        return new TableSink(
                name,
                dice.pick(databases),
                dice.pick(List.of(TableMode.values())),
                dice.pick(List.of(TableSink.Origin.values())));
    }
}
