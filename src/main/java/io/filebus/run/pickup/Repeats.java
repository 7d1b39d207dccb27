package io.filebus.run.pickup;

import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.LedgerFile.Waiver;
import io.filebus.operator.Flow;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Duplicates;
import io.filebus.store.Ledger;
import io.filebus.store.Namesakes;
import io.filebus.store.RunStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What the ledger holds against a group of files: the latest load of each name, and earlier loads of the same bytes. */
final class Repeats {
    private final InputFile input;
    private final Flow flow;
    private final Ledger ledger;
    private final RunStore runs;
    private final Map<String, LedgerFile> latestByName;
    private final Map<String, LedgerFile> twinsByDigest = new HashMap<>();

    Repeats(Pickup pickup, Flow flow, List<Found> group, Ledger ledger, Namesakes namesakes, RunStore runs) {
        this.ledger = ledger;
        this.input = pickup.input();
        this.flow = flow;
        this.runs = runs;
        Map<String, String> names = new HashMap<>();
        group.forEach(
                one -> names.put(Objects.toString(one.sha256(), ""), one.file().name()));
        ledger.loadedWith(pickup.feed(), input.duplicates() == Duplicates.LOAD ? Set.of() : names.keySet()).stream()
                .filter(earlier -> !earlier.name().equals(names.get(earlier.sha256())))
                .forEach(earlier -> twinsByDigest.put(earlier.sha256(), earlier));
        this.latestByName = namesakes.latestLoaded(pickup.feed(), names.values());
    }

    /** Whether a file of this size could repeat an earlier one. If not, nothing before its commit needs its digest. */
    static boolean arePossible(Pickup pickup, LedgerFile file, long size, Ledger ledger) {
        List<String> names = ledger.loadedOfSize(pickup.feed(), size);
        return pickup.input().duplicates() == Duplicates.LOAD ? names.contains(file.name()) : !names.isEmpty();
    }

    /** The file whose rows this one's are to take the place of. */
    Optional<LedgerFile> superseded(LedgerFile file) {
        return Optional.ofNullable(latestByName.get(file.name()))
                .filter(latest -> Boolean.TRUE.equals(input.supersede()) && file.waiver() != Waiver.NEW_ROWS);
    }

    /** What becomes of the file instead of a load; empty if it may load. */
    Optional<Change> objection(Found one) throws IOException {

        LedgerFile latest = latestByName.get(one.file().name());
        LedgerFile twin = twinsByDigest.get(one.sha256());
        if (one.file().waiver() == Waiver.NEW_ROWS && !stillGrown(one)) {
            String why =
                    "It no longer starts with rows that are loaded, so it has no new rows to tell apart. Load it anyway to get them all.";
            return Optional.of((file, now) -> file.become(State.HELD, why, now));
        }
        Optional<LedgerFile> newer = !flow.ordered()
                ? Optional.empty()
                : ledger.inState(one.file().feed(), State.LOADED).stream()
                        .filter(other -> Pickup.order(input).compare(other, one.file()) > 0)
                        .findAny();
        if (newer.isPresent()) {
            String why = "It is older than " + newer.get().name() + ", whose rows it would overwrite.";
            return Optional.of((file, now) -> file.become(State.HELD, why, now));
        }
        if (one.file().waiver() != Waiver.NONE) {
            return Optional.empty();
        }
        if (latest != null && Objects.equals(one.sha256(), latest.sha256())) {
            return Optional.of(skip("A re-send of the file that run " + latest.run() + " loaded."));
        }
        if (latest != null
                && flow.appends()
                && !Boolean.TRUE.equals(input.supersede())
                && GrowthWatch.grew(latest, one.path(), one.stamp())) {
            return Optional.of(GrowthWatch.hold(latest, one.path()));
        }
        if (latest != null
                && Boolean.TRUE.equals(input.supersede())
                && flow.hasTables()
                && runs.of(latest).isEmpty()) {
            String why = "The rows of its earlier version cannot be taken back, since retention has removed run "
                    + latest.run() + ". Delete them from the tables yourself, and then load it anyway.";
            return Optional.of((file, now) -> file.become(State.HELD, why, now));
        }
        if (twin == null) {
            return Optional.empty();
        }
        String same = "The same bytes as " + twin.name() + ", which run " + twin.run() + " loaded";
        if (input.duplicates() == Duplicates.SKIP) {
            return Optional.of(skip(same + "."));
        }
        return flow.appends()
                ? Optional.of((file, now) -> file.become(State.HELD, same + ", so its rows would be doubled.", now))
                : Optional.empty();
    }

    private boolean stillGrown(Found one) throws IOException {
        LedgerFile earlier = ledger.get(Objects.requireNonNull(one.file().grewFrom()));
        return earlier.state() == State.LOADED && GrowthWatch.grew(earlier, one.path(), one.stamp());
    }

    private Change skip(String why) {
        return (file, now) -> {
            file.become(State.SKIPPED, why, now);
            AfterReads.schedule(file, input, now);
        };
    }
}
