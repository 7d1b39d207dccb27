package io.filebus.format.tree;

import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.tree.Cursor.Scalar;
import io.filebus.format.tree.Cursor.Shape;
import io.filebus.format.tree.Plan.Node;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Limits;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;

/**
 * Flattens XML or JSON: a row for each node at the row path, with the values of the levels above it.
 *
 * <p>A value may come after the rows that it goes on. So rows wait until the end of the outermost node of the row path
 * that has columns, called a group here. The steps above it are only walked through.
 *
 * <p>A node that predicates choose among is copied to a {@link Tape}, and read from there once they are decided.
 */
public final class TreeReader implements RecordReader {
    private static final int START_NODES = 400_000;

    private final Cursor source;
    private final Tape tape = new Tape();
    private final Limits limits;
    private final Plan plan;
    private final Strays strays;
    private final boolean byLine;
    private final boolean isXml;
    private final Node group;

    /** The levels from the group's down to the row's. */
    private final Level[] levels;

    /** For each step down to the group's, the lists that are open at it. */
    private final int[] openLists;

    /** By the number of levels that a row shares with the one before, the columns that it shares. */
    private final boolean[][] repeated;

    /** The source, or the tape within a node that is on it. */
    private Cursor cursor;

    private int step;
    private long waiting;
    private boolean ended;
    private long mostNodes = Long.MAX_VALUE;
    private long groupNodes;
    private boolean cut;
    private List<String> notes = List.of();

    /** Takes over the cursor, and closes it. Without columns, as in an empty document, there are no rows. */
    public TreeReader(Cursor cursor, Format format, List<Column> columns) {
        FormatType type = Objects.requireNonNull(format.type());
        this.source = cursor;
        this.cursor = cursor;
        this.limits = format.limitsInForce();
        this.plan = new Plan(type, Objects.requireNonNullElse(format.rowPath(), "/"), columns, limits);
        this.strays = new Strays(plan);
        this.ended = columns.isEmpty();
        this.isXml = type.has(Trait.ELEMENTS);
        this.byLine = type.has(Trait.LINES);
        this.group = plan.rowPath.stream()
                .filter(node -> byLine || node.level.hasSlots() || node.choice != null)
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
        mostNodes = byLine ? Long.MAX_VALUE : START_NODES;
        return this;
    }

    @Override
    public boolean next(Cells cells) throws IOException {
        while (waiting == 0) {
            if (cut) {
                return false;
            }
            groupNodes = 0;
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
        long rows = readStep(group);
        cursor.endDocument();
        waiting = rows;
        return true;
    }

    private boolean readGroup() throws IOException {
        while (nextOnPath()) {
            Node node = plan.rowPath.get(step);
            long line = cursor.line();
            Shape shape = cursor.shape();
            see(node);
            if (shape == Shape.LIST) {
                openLists[step]++;
            } else if (node == group) {
                waiting = readOccurrence(node, shape, line);
                return true;
            } else if (shape == Shape.VALUE) {
                readValue(node);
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
                    skip(parent, name);
                }
            }
        }
    }

    /** Reads a node of the row path, or a list of them, and gives the number of rows. */
    private long readStep(Node node) throws IOException {
        long line = cursor.line();
        Shape shape = cursor.shape();
        see(node);
        if (shape != Shape.LIST) {
            return readOccurrence(node, shape, line);
        }
        long rows = 0;
        while (!cut && cursor.nextItem()) {
            rows += readStep(node);
        }
        return rows;
    }

    private static void see(Node node) {
        node.seen = true;
        node.lastStray = null;
    }

    private long readOccurrence(Node node, Shape shape, long line) throws IOException {
        return node.choice == null ? readEntry(node, shape, line, List.of()) : readChosenStep(node, node.choice, line);
    }

    /** Reads a node of the row path's name, which a predicate may leave out or give to other columns. */
    private long readChosenStep(Node node, Choice choice, long line) throws IOException {
        boolean outermost = cursor.equals(source);
        boolean whole = !outermost || record(node != plan.row());
        long place = tape.place();
        List<Choice.Case> holding = choice.judge(node.name, tape);
        boolean taken = readCases(holding, place);
        long rows = 0;
        if (choice.filter == null || choice.filter.holds()) {
            List<Level.Slot> flags = new ArrayList<>(0);
            for (Choice.Case each : holding) {
                if (each.flag != null) {
                    flags.add(each.flag);
                }
            }
            node.matched = true;
            tape.moveTo(place);
            rows = readEntry(node, tape.shape(), line, flags);
        } else if (!taken) {
            strays.addUnchosen(node, choice.found());
        }
        cursor = outermost ? source : tape;
        cut |= !whole || groupNodes > mostNodes;
        return rows;
    }

    /** Reads a node off the row path, or a list of them, for each path that takes it. */
    private void readChosen(Node node, Choice choice) throws IOException {
        if (!node.wanted && choice.wholes.isEmpty() && cursor.isList() && !choice.isKey(node.name)) {
            while (!cut && cursor.nextItem()) {
                readChosen(node, choice);
            }
            return;
        }
        boolean outermost = cursor.equals(source);
        boolean whole = !outermost || record(false);
        long place = tape.place();
        if (!choice.isKey(node.name)) {
            if (node.wanted) {
                readAt(place, node);
            }
            for (Node taker : choice.wholes) {
                readAt(place, taker);
            }
            tape.moveTo(place);
        }
        readItems(node, choice);
        cursor = outermost ? source : tape;
        cut |= !whole || groupNodes > mostNodes;
    }

    private void readItems(Node node, Choice choice) throws IOException {
        if (tape.isList() && !choice.isKey(node.name)) {
            while (tape.nextItem()) {
                readItems(node, choice);
            }
            return;
        }
        long place = tape.place();
        boolean isNull = tape.shape() == Shape.VALUE && tape.scalar() == Scalar.NULL;
        if (!readCases(choice.judge(node.name, tape), place) && !isNull) {
            strays.addUnchosen(node, choice.found());
        }
    }

    /** Says whether any case took the node. */
    private boolean readCases(List<Choice.Case> holding, long place) throws IOException {
        boolean taken = false;
        for (Choice.Case each : holding) {
            if (each.node != null) {
                readAt(place, each.node);
                taken = true;
            }
        }
        return taken;
    }

    private void readAt(long place, Node node) throws IOException {
        node.seen = true;
        tape.moveTo(place);
        readContent(node, tape.shape());
    }

    private boolean record(boolean withLines) throws IOException {
        boolean whole = tape.record(source, withLines, mostNodes);
        cursor = tape;
        return whole;
    }

    private long readEntry(Node node, Shape shape, long line, List<Level.Slot> flags) throws IOException {
        if (shape == Shape.VALUE && cursor.scalar() == Scalar.NULL && node.slot == null) {
            return 0;
        }
        node.level.begin(line);
        long rows = readContent(node, shape);
        if (rows == 0 && (node == plan.row() || node.level.entryHasValues())) {
            rows = 1;
            for (Node below : plan.rowPath.subList(node.step + 1, plan.rowPath.size())) {
                below.level.begin(0);
                below.level.end(1);
            }
        }
        if (rows > 0) {
            for (int flag = 0; flag < flags.size(); flag++) {
                flags.get(flag).raise();
            }
            node.level.end(rows);
        }
        cut |= ++groupNodes > mostNodes && cursor.equals(source);
        return rows;
    }

    /** Puts the values in and under a node into their slots, and gives the number of rows under it. */
    private long readContent(Node node, Shape shape) throws IOException {
        if (shape == Shape.VALUE) {
            readValue(node);
        } else if (node.takesAsJson(shape)) {
            JsonText.take(cursor, node, limits);
        } else if (shape == Shape.LIST) {
            while (cursor.nextItem()) {
                readContent(node, cursor.shape());
            }
        } else {
            return readChildren(node);
        }
        return 0;
    }

    private void readValue(Node node) throws IOException {
        if (node.slot != null) {
            node.slot.put(cursor);
        } else if (cursor.scalar() != Scalar.NULL && !node.decides) {
            strays.add(node, Cursor.TEXT, cursor);
        }
    }

    private long readChildren(Node node) throws IOException {
        long rows = 0;
        for (String name = cursor.nextChild(); name != null; name = cut ? null : cursor.nextChild()) {
            groupNodes++;
            Node child = node.child(name);
            if (child == null) {
                if (isXml && name.equals(Cursor.TEXT)) {
                    readValue(node);
                } else {
                    skip(node, name);
                }
            } else if (child.step >= 0) {
                rows += readStep(child);
            } else if (child.choice != null) {
                readChosen(child, child.choice);
            } else {
                child.seen = true;
                Shape shape = cursor.shape();
                if (shape == Shape.VALUE) {
                    readValue(child);
                } else {
                    readContent(child, shape);
                }
            }
        }
        return rows;
    }

    private void skip(Node parent, String name) throws IOException {
        strays.add(parent, name, cursor);
        cursor.skip();
    }

    @Override
    public void close() throws IOException {
        try (source;
                tape) {
            IOUtils.close(levels);
        }
    }
}
