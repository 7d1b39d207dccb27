package io.filebus.engine.model;

import io.filebus.ledger.Action;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import java.util.List;

/** What becomes of an archived file that changes: its writer's completion loads by itself, and nothing else does. */
final class CompletionChecks {
    private final World world;
    private final Sender sender;
    private List<StandingFile> before = List.of();
    private int dropsBefore;
    private int upsetsBefore;

    CompletionChecks(World world, Sender sender) {
        this.world = world;
        this.sender = sender;
    }

    void check(List<StandingFile> standing) {
        List<Sender.Drop> recent =
                sender.drops().subList(dropsBefore, sender.drops().size());
        for (Sender.Drop drop : recent) {
            boolean alone = recent.stream()
                            .filter(other -> other.name.equals(drop.name))
                            .count()
                    == 1;
            if (drop.completes != null && !drop.destroyed && alone && upsets() == upsetsBefore) {
                before.stream()
                        .filter(file -> isHead(file, drop.completes))
                        .forEach(file -> follows(file, drop, standing));
            }
        }
        sender.drops().stream().filter(drop -> drop.edit).forEach(drop -> loadsOnlyIfAsked(drop, standing));
        before = standing;
        dropsBefore = sender.drops().size();
        upsetsBefore = upsets();
    }

    private int upsets() {
        return world.stops
                + world.saboteur.powerCuts()
                + (int) world.disk.all(Run.class).stream()
                        .filter(run -> run.kind() == Run.Kind.WITHDRAW && run.cause() == Run.Cause.MANUAL)
                        .count();
    }

    private static boolean isRecordOf(LedgerFile record, Sender.Drop drop) {
        return record.name().equals(drop.name) && record.stamp().modified().equals(drop.modified);
    }

    private static boolean isHead(StandingFile file, Sender.Drop drop) {
        return isRecordOf(file.records().getLast(), drop) && file.content().equals(drop.content);
    }

    private void follows(StandingFile shorter, Sender.Drop drop, List<StandingFile> standing) {
        boolean amended = standing.stream()
                // A file without rows has nothing to amend, and loads as a new one.
                .anyMatch(file -> file.content().equals(drop.content)
                        && (file.load().id() == shorter.load().id()
                                || (shorter.content().size() == 0 && file.name().equals(drop.name))));
        world.tally.count(amended ? "completions followed" : "completions left to a person");
        if (!amended && Oracle.onlyAdds(shorter.design(), shorter.content(), drop.content) && hasNoNamesake(drop)) {
            throw new AssertionError("A completed file has not been amended: " + drop);
        }
        boolean stands = standing.stream()
                .anyMatch(file -> file.load().id() == shorter.load().id());
        world.tally.count(stands ? "first parts that stand" : "first parts withdrawn");
        if (stands
                && !amended
                && shorter.records().size() == 1
                && hasNoNamesake(drop)
                && shorter.design().inputs().stream()
                        .noneMatch(input -> input.hasSink(sink -> !(sink instanceof BusSink)))) {
            throw new AssertionError("The first part of a file that does not load still stands: " + drop);
        }
        if (world.disk.all(LedgerFile.class).stream().noneMatch(record -> isRecordOf(record, drop))
                && hasNoNamesake(drop)) {
            throw new AssertionError("Nobody has noticed that a file was completed: " + drop);
        }
    }

    /** Every file of its name is a stage of this one, and no correction has been typed for any file. */
    private boolean hasNoNamesake(Sender.Drop drop) {
        return sender.drops().stream()
                                .filter(other -> other.name.equals(drop.name) && other.completes == null)
                                .count()
                        == 1
                && world.disk.all(Run.class).stream().noneMatch(run -> run.kind() == Run.Kind.REPLAY);
    }

    private void loadsOnlyIfAsked(Sender.Drop drop, List<StandingFile> standing) {
        for (StandingFile file : standing) {
            LedgerFile record = file.first();
            boolean asked = world.disk.all(Run.class).stream()
                    .anyMatch(run -> run.wishes().action() != null
                            && run.wishes().action() != Action.WITHDRAW
                            && run.subject().contains(record.id()));
            boolean sentToo = sender.drops().stream()
                    .anyMatch(
                            other -> !other.edit && other.name.equals(drop.name) && other.content.equals(drop.content));
            if (isRecordOf(record, drop) && !asked && !sentToo) {
                throw new AssertionError("A file that was edited in the archive has loaded unasked: " + drop);
            }
        }
    }
}
