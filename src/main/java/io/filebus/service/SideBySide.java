package io.filebus.service;

import io.filebus.bus.Block;
import io.filebus.bus.Portion;
import io.filebus.bus.Reject;
import io.filebus.engine.Rehearsal;
import io.filebus.ledger.Counts;
import io.filebus.ledger.LedgerFile;
import io.filebus.operator.Delivery;
import io.filebus.operator.Processed;
import io.filebus.service.DryRun.Comparison;
import io.filebus.service.DryRun.Side;
import io.filebus.service.OutputDiff.Place;
import io.filebus.service.OutputDiff.Waiting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Takes one file through two versions of a project in step, so that neither's rows need be kept. */
final class SideBySide {
    private static final int REJECTS = 10;

    private final Map<String, Integer> entries = new HashMap<>();
    private final Map<String, OutputDiff> outputs = new LinkedHashMap<>();

    private SideBySide() {}

    static DryRun compare(LedgerFile file, Rehearsal saved, Rehearsal edited) {
        return new SideBySide().run(file, saved, edited);
    }

    private DryRun run(LedgerFile file, Rehearsal saved, Rehearsal edited) {
        Stream.concat(saved.columns().keySet().stream(), edited.columns().keySet().stream())
                .distinct()
                .forEach(name -> outputs.put(
                        name,
                        new OutputDiff(
                                name,
                                saved.columns().getOrDefault(name, List.of()),
                                edited.columns().getOrDefault(name, List.of()))));
        var before = new Walk(saved, diff -> diff.before);
        var after = new Walk(edited, diff -> diff.after);
        Comparator<Walk> progress = Comparator.<Walk, Place>comparing(walk -> walk.place)
                .thenComparingLong(walk -> walk.rehearsal.counts().read());
        for (Walk behind = before; !behind.place.equals(Place.END); ) {
            behind.step();
            behind = progress.compare(before, after) <= 0 ? before : after;
            Place reached = behind.place;
            outputs.values().forEach(diff -> diff.advanceTo(reached));
        }
        List<Comparison> comparisons =
                outputs.values().stream().map(OutputDiff::result).toList();
        boolean changed =
                !before.side().equals(after.side()) || comparisons.stream().anyMatch(Comparison::differs);
        return new DryRun(file.id(), file.name(), changed, before.side(), after.side(), comparisons);
    }

    private final class Walk {
        private final Rehearsal rehearsal;
        private final Function<OutputDiff, Waiting> queue;
        private final List<Reject> rejects = new ArrayList<>();
        private Place place = Place.START;

        Walk(Rehearsal rehearsal, Function<OutputDiff, Waiting> queue) {
            this.rehearsal = rehearsal;
            this.queue = queue;
        }

        void step() {
            if (!rehearsal.next(this::take)) {
                place = Place.END;
            }
        }

        private void take(Portion portion, Processed processed) {
            Block read = portion.block();
            int entry = entries.computeIfAbsent(read.file(), name -> entries.size());
            if (read.size() > 0) {
                place = new Place(entry, read.line(read.size() - 1));
            }
            processed.rejects().stream().limit(REJECTS - (long) rejects.size()).forEach(rejects::add);
            for (Delivery delivery : processed.deliveries()) {
                queue.apply(Objects.requireNonNull(outputs.get(delivery.output().name())))
                        .add(entry, delivery.block());
            }
        }

        Side side() {
            Counts counts = rehearsal.counts();
            return new Side(
                    counts.accepted(),
                    counts.rejected(),
                    rehearsal.refusal().orElse(null),
                    rejects,
                    rehearsal.parametersSet());
        }
    }
}
