package io.filebus.engine;

import io.filebus.bus.Block;
import io.filebus.bus.Portion;
import io.filebus.bus.Reject;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.read.Reading;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A digest of a file's first records. It tells a file that is saved again with more rows where its bytes do not: a
 * workbook, an archive, a tree, or a table with a title or a footer.
 */
final class RowDigest {
    /** A sample has all records up to this number, then one in so many, and the last. */
    private static final int SAMPLE_STEP = 256;

    private static final long MIXER = 0x9E3779B97F4A7C15L;

    /** What the digest has come to. {@code first} is the digest of the first record alone. */
    record Value(long records, long first, long sum) {
        static Value parse(String text) {
            String[] parts = text.split(",", -1);
            return new Value(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
        }
    }

    private final int[] columns;
    private final int step;
    private final long limit;
    private long records;
    private long first;
    private long last;
    private long sum;
    private boolean packed;

    private RowDigest(Reading reading, int step, long limit) {
        // The time of the load and the like are not in the file.
        Set<String> added = Objects.requireNonNullElse(reading.layout().columns(), List.<Column>of()).stream()
                .filter(column -> column.origin() != null)
                .map(Column::name)
                .collect(Collectors.toSet());
        this.columns = IntStream.range(0, reading.columns().size())
                .filter(at -> !added.contains(reading.columns().get(at).name()))
                .toArray();
        this.step = step;
        this.limit = limit;
    }

    /** Of up to {@code limit} records. A sample costs a load next to nothing. */
    static RowDigest of(Reading reading, boolean sample, long limit) {
        return new RowDigest(reading, sample ? SAMPLE_STEP : 1, limit);
    }

    void add(Portion portion) {
        Block block = portion.block();
        packed |= block.file().contains("!");
        long end = Math.min(records + portion.records(), limit);
        int[] places = portion.rejects().isEmpty() ? null : portion.places();
        for (int row = 0; row < block.size(); row++) {
            long number = records + (places == null ? row : places[row]);
            if (number < end && (isSampled(number) || number == end - 1)) {
                note(number, end, digest(block, row));
            }
        }
        for (Reject reject : portion.rejects()) {
            if (reject.record() >= 0 && records + reject.record() < end) {
                note(records + reject.record(), end, reject.row().hashCode());
            }
        }
        records += portion.records();
    }

    private boolean isSampled(long number) {
        return number < step || (number & (step - 1)) == 0;
    }

    private void note(long number, long end, long digest) {
        first = number == 0 ? digest : first;
        last = number == end - 1 ? digest : last;
        sum += isSampled(number) ? mix(mix(0, number), digest) : 0;
    }

    private long digest(Block block, int row) {
        long digest = 0;
        for (int column : columns) {
            Object value = block.vector(column).get(row);
            digest = mix(digest, value instanceof byte[] blob ? Arrays.hashCode(blob) : Objects.hashCode(value));
        }
        return digest;
    }

    private static long mix(long digest, long value) {
        return Long.rotateLeft((digest + value + 1) * MIXER, 31);
    }

    /** Whether the file has gone on after the limit. */
    boolean hasMore() {
        return records > limit;
    }

    Value value() {
        return new Value(Math.min(records, limit), first, mix(sum, last));
    }

    /** For the ledger, after the last portion. Null where a longer file would start with the same bytes. */
    @Nullable
    String toKeep(Reading reading) {
        Format format = Layouts.format(reading.layout());
        boolean plain = !packed
                && format.has(Trait.LINES)
                && Objects.requireNonNullElse(format.skipRows(), 0) == 0
                && reading.footer().isEmpty();
        Value value = value();
        return plain || records == 0 ? null : value.records() + "," + value.first() + "," + value.sum();
    }
}
