package io.filebus.service;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.Values;
import io.filebus.service.DryRun.Comparison;
import io.filebus.service.DryRun.Difference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Compares the rows that two versions of a project give one output, as they come. It holds only those not yet matched. */
final class OutputDiff {
    private static final int SAMPLES = 20;
    private static final int SHOWN_CHARACTERS = 200;

    /** Past so many blocks, which takes a file with all its rows on one line, a row is no longer kept for a match. */
    private static final int MOST_WAITING = 32;

    /** Where a row comes from: which entry of an archive, and which line. */
    record Place(int entry, long line) implements Comparable<Place> {
        static final Place START = new Place(-1, 0);
        static final Place END = new Place(Integer.MAX_VALUE, 0);

        @Override
        public int compareTo(Place other) {
            return entry != other.entry ? Integer.compare(entry, other.entry) : Long.compare(line, other.line);
        }
    }

    /** One side's rows that wait to be compared. */
    static final class Waiting {
        private record Piece(int entry, Block block) {}

        private final Deque<Piece> pieces = new ArrayDeque<>();
        private int row;

        void add(int entry, Block block) {
            pieces.add(new Piece(entry, block));
        }

        private Block block() {
            return pieces.element().block();
        }

        private Place place() {
            return pieces.isEmpty() ? Place.END : new Place(pieces.element().entry(), block().line(row));
        }

        private void drop() {
            if (++row == block().size()) {
                pieces.remove();
                row = 0;
            }
        }
    }

    private record Shared(String name, int before, int after) {}

    final Waiting before = new Waiting();
    final Waiting after = new Waiting();

    private final String output;
    private final List<String> columns = new ArrayList<>();
    private final List<Shared> shared = new ArrayList<>();
    private final List<Difference> samples = new ArrayList<>();
    private long same;
    private long changed;
    private long added;
    private long removed;

    /** A side that lacks the output has no columns. */
    OutputDiff(String output, List<BusColumn> old, List<BusColumn> now) {
        this.output = output;
        List<String> oldNames = old.stream().map(BusColumn::name).toList();
        for (int at = 0; at < now.size(); at++) {
            BusColumn column = now.get(at);
            int earlier = oldNames.indexOf(column.name());
            if (earlier < 0) {
                columns.add(column.name() + " is added.");
            } else {
                shared.add(new Shared(column.name(), earlier, at));
                if (old.get(earlier).type() != column.type()) {
                    columns.add(column.name() + " changes from "
                            + old.get(earlier).type().word() + " to "
                            + column.type().word() + ".");
                }
            }
        }
        Set<String> kept = shared.stream().map(Shared::name).collect(Collectors.toSet());
        oldNames.stream().filter(name -> !kept.contains(name)).forEach(name -> columns.add(name + " is removed."));
    }

    /** Compares what it can, given that neither side has more rows from before the place. */
    void advanceTo(Place reached) {
        while (!before.pieces.isEmpty() || !after.pieces.isEmpty()) {
            int order = before.place().compareTo(after.place());
            Waiting first = order < 0 ? before : after;
            boolean bothThere = !before.pieces.isEmpty() && !after.pieces.isEmpty();
            if (order == 0) {
                comparePair();
            } else if (bothThere || first.place().compareTo(reached) < 0 || first.pieces.size() > MOST_WAITING) {
                removed += order < 0 ? 1 : 0;
                added += order < 0 ? 0 : 1;
                if (samples.size() < SAMPLES) {
                    String row = shown(first.block().texts(first.row).toString());
                    samples.add(
                            new Difference(first.place().line(), null, order < 0 ? row : null, order < 0 ? null : row));
                }
                first.drop();
            } else {
                return;
            }
        }
    }

    private void comparePair() {
        boolean differs = false;
        for (Shared column : shared) {
            Object old = before.block().vector(column.before()).get(before.row);
            Object now = after.block().vector(column.after()).get(after.row);
            if (!Objects.deepEquals(old, now) && !Objects.equals(text(old), text(now))) {
                differs = true;
                if (samples.size() < SAMPLES) {
                    samples.add(
                            new Difference(before.place().line(), column.name(), shown(text(old)), shown(text(now))));
                }
            }
        }
        changed += differs ? 1 : 0;
        same += differs ? 0 : 1;
        before.drop();
        after.drop();
    }

    private static @Nullable String text(@Nullable Object value) {
        return value == null ? null : Values.text(value);
    }

    private static @Nullable String shown(@Nullable String text) {
        return StringUtils.abbreviate(text, SHOWN_CHARACTERS);
    }

    Comparison result() {
        return new Comparison(output, columns, same, changed, added, removed, samples);
    }
}
