package io.filebus.engine.model;

import io.filebus.bus.Reject;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.RejectedRow;
import io.filebus.ledger.Run;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Corrects and replays rejects, and remembers what it typed. */
final class Mender {
    /** {@code origin} is the load that rejected the rows. */
    private record Replay(long run, Load origin, Map<Content.Spot, Map<String, String>> changes) {}

    private final World world;
    private final Sender sender;
    private final Person person;
    private final List<Replay> replays = new ArrayList<>();

    /** The cells of each reject that has been tried, as they were before anything was typed. */
    private final Map<Long, Map<String, String>> untouched = new HashMap<>();

    Mender(World world, Sender sender, Person person) {
        this.world = world;
        this.sender = sender;
        this.person = person;
    }

    /** Replays some of the rejects of one load, and says whether there were any. */
    boolean replay() {
        List<RejectedRow> open = world.disk.all(RejectedRow.class).stream()
                .filter(row ->
                        row.open() && world.disk.get(Load.class, row.loadId()).state() == Load.State.LOADED)
                .toList();
        if (open.isEmpty()) {
            return false;
        }
        RejectedRow first = world.dice.pick(open);
        Map<Long, Map<String, String>> request = new HashMap<>();
        Map<Content.Spot, Map<String, String>> changes = new LinkedHashMap<>();
        for (RejectedRow row : open) {
            if (row.id() == first.id() || (row.loadId() == first.loadId() && world.dice.oneIn(2))) {
                Reject reject = row.reject();
                // What was typed for a replay that failed is still there, so it is typed over.
                Map<String, String> cells = new HashMap<>(untouched.getOrDefault(row.id(), Map.of()));
                Map<String, String> read = untouched.computeIfAbsent(row.id(), id -> reject.row());
                Map<String, String> typed = new Contents(world.dice).correction(new Row("", "", "").with(read));
                typed.entrySet().removeAll(read.entrySet());
                cells.putAll(typed);
                request.put(row.id(), cells);
                changes.put(new Content.Spot(StringUtils.substringAfter(reject.file(), "!"), reject.line()), typed);
            }
        }
        Load load = world.disk.get(Load.class, first.loadId());
        world.story.add("replay in %s (record %d) %s".formatted(load.name(), load.file(), changes));
        try {
            Run run = world.engine().replays().request(first.run(), request, Person.NAME, any -> {});
            replays.add(new Replay(run.id(), load, changes));
            person.expect("replay", run);
        } catch (ConflictException e) {
            world.story.add("    refused: " + e.getMessage());
            world.tally.outcome("replay", false);
        }
        return true;
    }

    /**
     * What has been replayed for a file and those that it grew from. It is void for a record whose bytes have changed
     * since, and for a line that was cut off and that the sender has since completed.
     */
    Map<Content.Spot, Map<String, String>> corrections(Set<Long> records, Content content) {
        Map<Content.Spot, Map<String, String>> all = new HashMap<>();
        for (Replay replay : replays) {
            Load origin = replay.origin();
            Optional<Load> load = Person.committedBy(world, replay.run());
            if (load.isPresent()
                    && records.contains(origin.file())
                    && origin.sha256()
                            .equals(world.disk
                                    .get(LedgerFile.class, origin.file())
                                    .sha256())) {
                replay.changes().forEach((spot, cells) -> {
                    if (!content.completes(sender.content(load.get().sha256()), spot)) {
                        all.computeIfAbsent(spot, none -> new HashMap<>()).putAll(cells);
                    }
                });
            }
        }
        return all;
    }
}
