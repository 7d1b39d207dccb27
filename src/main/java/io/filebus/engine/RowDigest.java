package io.filebus.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.filebus.bus.Block;
import io.filebus.bus.Portion;
import io.filebus.bus.Reject;
import io.filebus.layout.Column;
import io.filebus.layout.Layouts;
import io.filebus.read.Reading;
import java.math.BigDecimal;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** A digest of a sample of a file's records. It tells a file that is saved again with more rows where its bytes do not. */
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
    private long records;
    private long first;
    private long last;
    private long sum;

    RowDigest(Reading reading) {
        // The time of the load and the like are not in the file.
        Set<String> added = Layouts.columns(reading.layout()).stream()
                .filter(column -> column.origin() != null)
                .map(Column::name)
                .collect(Collectors.toSet());
        this.columns = IntStream.range(0, reading.columns().size())
                .filter(at -> !added.contains(reading.columns().get(at).name()))
                .toArray();
    }

    /** Looks only at the records of the sample, so it costs a load next to nothing. */
    void add(Portion portion) {
        int end = portion.records() - 1;
        for (long digest : digests(portion, place -> place == end || isSampled(records + place))) {
            add(digest);
        }
    }

    /** Adds the next record by its own digest. */
    void add(long digest) {
        first = records == 0 ? digest : first;
        last = digest;
        sum += isSampled(records) ? mix(mix(0, records), digest) : 0;
        records++;
    }

    /** The digest of each record. */
    long[] ofEach(Portion portion) {
        return digests(portion, place -> true);
    }

    private long[] digests(Portion portion, IntPredicate wanted) {
        long[] digests = new long[portion.records()];
        Block block = portion.block();
        int[] places = portion.rejects().isEmpty() ? null : portion.places();
        for (int row = 0; row < block.size(); row++) {
            int place = places == null ? row : places[row];
            if (wanted.test(place)) {
                digests[place] = digest(block, row);
            }
        }
        for (Reject reject : portion.rejects()) {
            if (reject.record() >= 0) {
                digests[(int) reject.record()] = digest(reject.row().toString());
            }
        }
        return digests;
    }

    private static boolean isSampled(long number) {
        return number < SAMPLE_STEP || number % SAMPLE_STEP == 0;
    }

    private long digest(Block block, int row) {
        long digest = 0;
        for (int column : columns) {
            Object value = block.vector(column).get(row);
            digest = value == null ? mix(digest, 0) : mix(mix(digest, 1), digest(value));
        }
        return digest;
    }

    /** A spreadsheet saves 1.50 as 1.5. Java's own hash codes are the same for 0 and -1, or "Aa" and "BB". */
    private static long digest(Object value) {
        return switch (value) {
            case Long number -> number;
            case BigDecimal number -> digest(number.stripTrailingZeros().toString());
            case byte[] blob -> MurmurHash3.hash128x64(blob)[0];
            default -> digest(value.toString().getBytes(UTF_8));
        };
    }

    private static long mix(long digest, long value) {
        return Long.rotateLeft((digest + value + 1) * MIXER, 31);
    }

    Value value() {
        return new Value(records, first, mix(sum, last));
    }

    /** For the ledger, after the last portion. Null without records. */
    @Nullable
    String toKeep() {
        return records == 0 ? null : records + "," + first + "," + value().sum();
    }
}
