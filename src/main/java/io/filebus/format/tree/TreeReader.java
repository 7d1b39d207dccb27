package io.filebus.format.tree;

import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.tree.Cursor.Shape;
import io.filebus.format.tree.Plan.Node;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;

/**
 * Flattens XML or JSON: a row for each node at the row path, with the values of the levels above it.
 *
 * <p>A value may come after the rows that it goes on. So rows wait until the end of the outermost node of the row path
 * that has columns, called a group here. The steps above it are only walked through.
 */
public final class TreeReader implements RecordReader {
    private static final int START_NODES = 400_000;

    private final Cursor cursor;
    private final NodeGroupReader groups;
    private final Plan plan;
    private final Strays strays;
    private final boolean byLine;
    private final Node group;

    /** The levels from the group's down to the row's. */
    private final Level[] levels;

    /** For each step down to the group's, the lists that are open at it. */
    private final int[] openLists;

    /** By the number of levels that a row shares with the one before, the columns that it shares. */
    private final boolean[][] repeated;

    private int step;
    private long waiting;
    private boolean ended;
    private List<String> notes = List.of();

    /** Takes over the cursor, and closes it. Without columns, as in an empty document, there are no rows. */
    public TreeReader(Cursor cursor, Format format, List<Column> columns) {
        FormatType type = Objects.requireNonNull(format.type());
        this.cursor = cursor;
        this.plan = new Plan(type, Objects.requireNonNullElse(format.rowPath(), "/"), columns, format.limitsInForce());
        this.strays = new Strays(plan);
        this.ended = columns.isEmpty();
        this.groups = new NodeGroupReader(cursor, format, plan, strays);
        this.byLine = type.has(Trait.LINES);
        this.group = plan.rowPath.stream()
                .filter(node -> byLine || node.level.hasSlots() || node.matcher != null)
                .findFirst()
                .orElse(plan.row());
        this.levels =
                plan.rowPath.stream().skip(group.step).map(node -> node.level).toArray(Level[]::new);
        this.openLists = new int[group.step + 1];
        this.repeated = new boolean[levels.length][columns.size()];
        for (int column = 0; column < columns.size(); column++) {
            int level = List.of(levels).indexOf(plan.sources.get(column).level);
            for (int shared = level + 1; shared < levels.length; shared++) {
                repeated[shared][column] = true;
            }
        }
    }

    /** Ends the reading within a very long group, whose rows then lack the values that come after them. */
    public TreeReader onlyTheStart() {
        groups.limitNodes(byLine ? Long.MAX_VALUE : START_NODES);
        return this;
    }

    @Override
    public boolean next(Cells cells) throws IOException {
        while (waiting == 0) {
            if (groups.isCut()) {
                return false;
            }
            groups.beginGroup();
            for (Level level : levels) {
                level.clear();
            }
            try {
                if (ended || !(byLine ? readLine() : readGroup())) {
                    ended = true;
                    notes = strays.judge();
                    return false;
                }
            } catch (Cursor.BadLine bad) {
                bad.fill(cells);
                return true;
            }
        }
        waiting--;
        long line = 0;
        int staying = 0;
        for (Level level : levels) {
            staying += level.nextRow() ? 1 : 0;
            line = Math.max(line, level.line());
        }
        cells.begin(line);
        cells.repeat(repeated[staying]);
        if (plan.guards != null) {
            addGuarded(plan.guards, cells);
            return true;
        }
        for (Level.Slot slot : plan.slots) {
            slot.addTo(cells);
        }
        return true;
    }

    private void addGuarded(Level.Slot[][] guards, Cells cells) {
        for (int column = 0; column < guards.length; column++) {
            boolean holds = true;
            for (Level.Slot flag : guards[column]) {
                holds &= flag.isFilled();
            }
            if (holds) {
                plan.slots[column].addTo(cells);
            } else {
                cells.addAbsent();
            }
        }
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public List<String> leftOut() {
        return strays.paths();
    }

    private boolean readLine() throws IOException {
        if (!cursor.nextDocument()) {
            return false;
        }
        long rows = groups.readStep(group);
        cursor.endDocument();
        waiting = rows;
        return true;
    }

    private boolean readGroup() throws IOException {
        while (nextOnPath()) {
            Node node = plan.rowPath.get(step);
            long line = cursor.line();
            Shape shape = cursor.shape();
            NodeGroupReader.see(node);
            if (shape == Shape.LIST) {
                openLists[step]++;
            } else if (node == group) {
                waiting = groups.readOccurrence(node, shape, line);
                return true;
            } else if (shape == Shape.VALUE) {
                groups.readValue(node);
            } else {
                step++;
            }
        }
        return false;
    }

    /** Moves to the next node of the row path at the current step, or at one above it. */
    private boolean nextOnPath() throws IOException {
        while (true) {
            if (openLists[step] > 0) {
                if (cursor.nextItem()) {
                    return true;
                }
                openLists[step]--;
            } else if (step == 0) {
                return cursor.nextDocument();
            } else {
                Node parent = plan.rowPath.get(step - 1);
                String name = cursor.nextChild();
                if (name == null) {
                    step--;
                } else if (parent.child(name) != null) {
                    return true;
                } else {
                    groups.skip(parent, name);
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (cursor;
                groups) {
            IOUtils.close(levels);
        }
    }
}
