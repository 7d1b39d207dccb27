package io.filebus.engine.model;

import java.util.List;

/** Strikes at a node's calls to its ports. */
final class Saboteur {
    enum Fault {
        CRASH,
        POWER_CUT,
        /** The node stands still while another takes over, and then goes on. */
        FREEZE,
        /** The call fails, before or after it has had its effect. */
        OUTAGE,
        SHUTDOWN,
        /** A person cancels the run. */
        CANCEL,
        /** A person abandons the run in the middle of its commit. */
        ABANDON,
        /** A sender or a person does something while the node is at work. */
        MEDDLING
    }

    private static final int CALLS_IN_A_STEP = 200;

    private final World world;
    private Runnable meddling = () -> {};
    private Fault fault;

    /** Null for any. */
    private Call target;

    private int callsLeft;
    private int strikes;
    private int powerCuts;
    private boolean asleep;

    Saboteur(World world) {
        this.world = world;
    }

    void meddleBy(Runnable move) {
        meddling = move;
    }

    void arm() {
        Dice dice = world.dice;
        fault = dice.pick(List.of(Fault.values()));
        target = dice.oneIn(3) ? null : dice.pick(List.of(Call.values()));
        callsLeft = dice.between(1, target == null ? CALLS_IN_A_STEP : target.usual);
    }

    void disarm() {
        fault = null;
    }

    int powerCuts() {
        return powerCuts;
    }

    /** Does the work, and says whether no fault struck it. */
    boolean undisturbed(Runnable work) {
        int before = strikes;
        work.run();
        return strikes == before;
    }

    /** Senders and people do not wait for a node to finish what it had begun before it died. */
    void beforeRecovery() {
        while (world.dice.oneIn(3)) {
            aside(meddling);
        }
    }

    /** Does work that no fault strikes. */
    void aside(Runnable work) {
        boolean was = asleep;
        asleep = true;
        try {
            work.run();
        } finally {
            asleep = was;
        }
    }

    void at(Call call, Node node) {
        if (fault == null || asleep) {
            return;
        }
        if (target == null || target == call) {
            callsLeft--;
        }
        if (callsLeft > 0 || mustWait(call, node)) {
            return;
        }
        Fault striking = fault;
        disarm();
        strikes++;
        world.story.add("    fault: " + striking + " at " + call);
        world.tally.count("fault " + striking);
        // The next may strike the recovery from this one.
        if (world.dice.oneIn(3)) {
            arm();
        }
        aside(() -> strike(striking, node));
    }

    private boolean mustWait(Call call, Node node) {
        return switch (fault) {
            case CANCEL, MEDDLING -> node.storage.openTransaction().isPresent();
            case ABANDON ->
                node.storage.openTransaction().isPresent()
                        || world.abandonments.candidate().isEmpty();
            case OUTAGE -> call == Call.HOST;
            default -> false;
        };
    }

    private void strike(Fault striking, Node node) {
        switch (striking) {
            case CRASH -> node.kill();
            case POWER_CUT -> {
                node.kill();
                powerCuts++;
                world.story.add("    the store loses " + world.disk.cutPower(world.dice) + " commits");
            }
            case FREEZE -> freeze(node);
            case OUTAGE -> throw new Outage("It does not answer.");
            case SHUTDOWN -> node.stop();
            case CANCEL -> Person.cancel(world);
            case ABANDON -> world.abandonments.abandon();
            case MEDDLING -> {
                // It may write to a file that is being moved, which only the watch on the archive then finds.
                world.archiveChanged = true;
                meddling.run();
            }
        }
    }

    /** The store ends a transaction that stands still with its locks. Only some databases let a session be ended. */
    private void freeze(Node node) {
        node.storage.openTransaction().filter(StoreTransaction::holdsLocks).ifPresent(StoreTransaction::doom);
        if (world.dice.oneIn(2)) {
            node.endpoints.endSessions();
        }
        world.takeOver(world.dice.oneIn(2) ? meddling : () -> {});
        world.story.add("    the frozen node wakes");
    }
}
