package io.filebus.engine;

import io.filebus.bus.Block;
import io.filebus.bus.Vector;
import io.filebus.folder.Digests;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Pairs the rows that an output got from a file with the equal rows that the file gives now. Nearly all come in the same
 * order, so only the others are remembered.
 */
final class RowMatcher {
    /** With more rows than this that have found no partner, the file counts as changed. */
    private static final int MOST_UNPAIRED = 200_000;

    private static final long UNPAIRED_BYTES = 200;

    private final Hold memory = Memory.hold();
    private final BitSet paired = new BitSet();
    private final Map<String, Integer> onlyBefore = new HashMap<>();
    private final Map<String, Deque<Integer>> onlyAfter = new HashMap<>();
    private boolean givenUp;
    private int seen;
    private int delivered;

    /** The rows of some blocks, one after another. */
    private static final class Cursor {
        final Deque<Block> blocks;
        int row;
        int left;

        Cursor(List<Block> some) {
            blocks = new ArrayDeque<>(some);
            left = some.stream().mapToInt(Block::size).sum();
        }

        Block block() {
            return blocks.element();
        }

        long line() {
            return block().line(row);
        }

        String key() {
            return Digests.of(block().key(row));
        }

        void advance() {
            left--;
            if (++row == block().size()) {
                blocks.remove();
                row = 0;
            }
        }
    }

    /** Takes the next rows of each side. {@code moreBefore} says whether earlier rows may still follow. */
    void match(List<Block> before, List<Block> after, boolean moreBefore) {
        var old = new Cursor(before);
        var now = new Cursor(after);
        while (!givenUp && (old.left > 0 || now.left > 0)) {
            boolean both = old.left > 0 && now.left > 0;
            if (both && old.line() == now.line() && same(old, now)) {
                paired.set(seen++);
                old.advance();
                now.advance();
            } else if (both
                    ? now.line() < old.line() || (now.line() == old.line() && now.left > old.left)
                    : now.left > 0) {
                takeNew(now, moreBefore || old.left > 0);
            } else {
                takeOld(old);
            }
            givenUp = onlyBefore.size() > MOST_UNPAIRED;
            memory.needAtLeast(UNPAIRED_BYTES * (onlyBefore.size() + onlyAfter.size()));
        }
    }

    private static boolean same(Cursor old, Cursor now) {
        List<Vector> theirs = old.block().vectors();
        List<Vector> ours = now.block().vectors();
        boolean same = theirs.size() == ours.size();
        for (int column = 0; same && column < ours.size(); column++) {
            same = ours.get(column).same(now.row, theirs.get(column), old.row);
        }
        return same;
    }

    private void takeNew(Cursor now, boolean mayBePairedLater) {
        if (mayBePairedLater || !onlyBefore.isEmpty()) {
            String key = now.key();
            if (onlyBefore.containsKey(key)) {
                onlyBefore.compute(key, (same, count) -> count == null || count == 1 ? null : count - 1);
                paired.set(seen);
            } else if (mayBePairedLater) {
                onlyAfter.computeIfAbsent(key, none -> new ArrayDeque<>(1)).add(seen);
            }
        }
        seen++;
        now.advance();
    }

    private void takeOld(Cursor old) {
        String key = old.key();
        Deque<Integer> waiting = onlyAfter.get(key);
        if (waiting == null) {
            onlyBefore.merge(key, 1, Integer::sum);
        } else {
            paired.set(waiting.remove());
            if (waiting.isEmpty()) {
                onlyAfter.remove(key);
            }
        }
        old.advance();
    }

    boolean lostRows() {
        return !onlyBefore.isEmpty();
    }

    /** On a second reading, the rows of the next block that have no partner. */
    Block added(Block block) {
        int first = delivered;
        delivered += block.size();
        return block.where(row -> !paired.get(first + row));
    }
}
