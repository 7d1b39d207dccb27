package io.filebus.engine;

import io.filebus.bus.Block;
import io.filebus.operator.Delivery;
import io.filebus.operator.Processed;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** What an amendment changes: the file as it stands and as it is to be, taken through its flow side by side. */
final class Amendment {
    private final Map<String, RowMatcher> outputs = new HashMap<>();
    private final BitSet knownBad;
    private final BitSet stillBad = new BitSet();
    private final StoredRejects rejects;
    private final Map<String, Long> countsBefore;
    private final long acceptedBefore;

    /** Reads both passes to their ends. */
    Amendment(LoadedFile.Content earlier, FlowPass before, FlowPass after, Runnable check) throws IOException {
        this.rejects = earlier.rejects;
        this.knownBad = rejects.unloaded();
        after.columns().keySet().forEach(output -> outputs.put(output, new RowMatcher()));
        boolean moreBefore = true;
        boolean moreAfter = true;
        while (moreBefore || moreAfter) {
            check.run();
            long behind = Long.compare(before.records(), after.records());
            Processed old = moreBefore && (behind <= 0 || !moreAfter) ? before.next() : NOTHING;
            Processed now = moreAfter && (behind >= 0 || !moreBefore) ? after.next() : NOTHING;
            moreBefore &= old != null;
            moreAfter &= now != null;
            Processed was = Objects.requireNonNullElse(old, NOTHING);
            Processed is = Objects.requireNonNullElse(now, NOTHING);
            // Retention may have removed the stored rejects, which the reader then finds again.
            was.rejects().forEach(reject -> knownBad.set(Math.toIntExact(reject.record())));
            is.rejects().forEach(reject -> stillBad.set(Math.toIntExact(reject.record())));
            for (Map.Entry<String, RowMatcher> output : outputs.entrySet()) {
                output.getValue().match(blocks(was, output.getKey()), blocks(is, output.getKey()), moreBefore);
            }
        }
        earlier.verify(before);
        this.countsBefore = before.counts();
        this.acceptedBefore = before.accepted();
    }

    private static final Processed NOTHING = new Processed(List.of(), List.of(), 0);

    private static List<Block> blocks(Processed processed, String output) {
        return processed.deliveries().stream()
                .filter(delivery -> delivery.output().name().equals(output))
                .map(Delivery::block)
                .toList();
    }

    /** The outputs that had a row which the file no longer gives. */
    Set<String> changed() {
        return outputs.keySet().stream()
                .filter(name -> Objects.requireNonNull(outputs.get(name)).lostRows())
                .collect(Collectors.toSet());
    }

    /** Of an output's next block, the rows that it does not have yet. To be called for each of its blocks in turn. */
    Block added(String output, Block block) {
        return Objects.requireNonNull(outputs.get(output)).added(block);
    }

    /** Whether the record counts against this load: it is being replayed, or was not a bad row before. */
    boolean isNewReject(long record) {
        return !knownBad.get(Math.toIntExact(record)) || rejects.isAsked(record);
    }

    long newRejects() {
        return stillBad.stream().filter(this::isNewReject).count();
    }

    long earlierRejects() {
        return stillBad.cardinality() - newRejects();
    }

    /** The ids of the earlier rejects that load now though nobody corrected them. */
    List<Long> acceptedUnasked() {
        return rejects.acceptedUnasked(stillBad);
    }

    long acceptedBefore() {
        return acceptedBefore;
    }

    /** The rows that each operator has more than before. */
    Map<String, Long> more(Map<String, Long> counts) {
        Map<String, Long> more = new LinkedHashMap<>(counts);
        more.replaceAll((bus, count) -> count - countsBefore.getOrDefault(bus, 0L));
        return more;
    }
}
