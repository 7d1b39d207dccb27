package io.filebus.format.tree;

import io.filebus.format.tree.Cursor.Scalar;
import io.filebus.format.tree.Cursor.Shape;
import io.filebus.format.tree.Plan.Node;
import io.filebus.layout.Format;
import io.filebus.layout.Limits;
import io.filebus.layout.Trait;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the values in one group of a {@link TreeReader} into the plan's levels. A node that predicates choose among is
 * copied to a {@link NodeBuffer}, and read from there once they are decided.
 */
final class NodeGroupReader implements Closeable {
    private final Cursor source;
    private final NodeBuffer buffer = new NodeBuffer();
    private final Plan plan;
    private final Strays strays;
    private final Limits limits;
    private final boolean isXml;

    /** The last step of the row path that has a predicate. A node above it has no row without a chosen node. */
    private final int lastFiltered;

    /** The source, or the buffer within a node that is copied to it. */
    private Cursor cursor;

    private long mostNodes = Long.MAX_VALUE;
    private long groupNodes;

    /** How many nodes the last predicate has let through. */
    private long chosen;

    private boolean cut;

    /** Does not close the source. */
    NodeGroupReader(Cursor source, Format format, Plan plan, Strays strays) {
        this.source = source;
        this.cursor = source;
        this.plan = plan;
        this.strays = strays;
        this.limits = format.limitsInForce();
        this.isXml = format.has(Trait.ELEMENTS);
        this.lastFiltered = plan.rowPath.stream()
                .filter(node -> node.matcher != null && node.matcher.filter != null)
                .mapToInt(node -> node.step)
                .max()
                .orElse(0);
    }

    /** Leaves the rest of a group unread after so many nodes. */
    void limitNodes(long most) {
        mostNodes = most;
    }

    /** Whether a rest was left unread, so that the source is of no more use. */
    boolean isCut() {
        return cut;
    }

    void beginGroup() {
        groupNodes = 0;
    }

    /** Reads a node of the row path, or a list of them, and gives the number of rows. */
    long readStep(Node node) throws IOException {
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

    static void see(Node node) {
        node.seen = true;
        node.lastStray = null;
    }

    long readOccurrence(Node node, Shape shape, long line) throws IOException {
        return node.matcher == null
                ? readEntry(node, shape, line, List.of())
                : readChosenStep(node, node.matcher, line);
    }

    /** Reads a node of the row path's name, which a predicate may leave out or give to other columns. */
    private long readChosenStep(Node node, PredicateMatcher matcher, long line) throws IOException {
        boolean outermost = cursor.equals(source);
        boolean whole = !outermost || record(node != plan.row());
        long place = buffer.place();
        List<PredicateMatcher.Case> holding = matcher.match(node.name, buffer);
        boolean taken = readCases(holding, place);
        long rows = 0;
        if (matcher.filter == null || matcher.filter.holds()) {
            List<Level.Slot> flags = new ArrayList<>(0);
            for (PredicateMatcher.Case each : holding) {
                if (each.flag != null) {
                    flags.add(each.flag);
                }
            }
            node.matched = true;
            buffer.moveTo(place);
            rows = readEntry(node, buffer.shape(), line, flags);
        } else if (!taken) {
            strays.addUnchosen(node, matcher.found());
        }
        cursor = outermost ? source : buffer;
        cut |= !whole || groupNodes > mostNodes;
        return rows;
    }

    /** Reads a node off the row path, or a list of them, for each path that takes it. */
    private void readChosen(Node node, PredicateMatcher matcher) throws IOException {
        if (!node.wanted && matcher.wholes.isEmpty() && cursor.isList() && !matcher.isKey(node.name)) {
            while (!cut && cursor.nextItem()) {
                readChosen(node, matcher);
            }
            return;
        }
        boolean outermost = cursor.equals(source);
        boolean whole = !outermost || record(false);
        long place = buffer.place();
        if (!matcher.isKey(node.name)) {
            if (node.wanted) {
                readAt(place, node);
            }
            for (Node taker : matcher.wholes) {
                readAt(place, taker);
            }
            buffer.moveTo(place);
        }
        readItems(node, matcher);
        cursor = outermost ? source : buffer;
        cut |= !whole || groupNodes > mostNodes;
    }

    private void readItems(Node node, PredicateMatcher matcher) throws IOException {
        if (buffer.isList() && !matcher.isKey(node.name)) {
            while (buffer.nextItem()) {
                readItems(node, matcher);
            }
            return;
        }
        long place = buffer.place();
        boolean isNull = buffer.shape() == Shape.VALUE && buffer.scalar() == Scalar.NULL;
        if (!readCases(matcher.match(node.name, buffer), place) && !isNull) {
            strays.addUnchosen(node, matcher.found());
        }
    }

    /** Says whether any case took the node. */
    private boolean readCases(List<PredicateMatcher.Case> holding, long place) throws IOException {
        boolean taken = false;
        for (PredicateMatcher.Case each : holding) {
            if (each.node != null) {
                readAt(place, each.node);
                taken = true;
            }
        }
        return taken;
    }

    private void readAt(long place, Node node) throws IOException {
        node.seen = true;
        buffer.moveTo(place);
        readContent(node, buffer.shape());
    }

    private boolean record(boolean withLines) throws IOException {
        boolean whole = buffer.record(source, withLines, mostNodes);
        cursor = buffer;
        return whole;
    }

    private long readEntry(Node node, Shape shape, long line, List<Level.Slot> flags) throws IOException {
        if (shape == Shape.VALUE && cursor.scalar() == Scalar.NULL && node.slot == null) {
            return 0;
        }
        long chosenBefore = chosen;
        chosen += node.step == lastFiltered ? 1 : 0;
        node.level.begin(line);
        long rows = readContent(node, shape);
        boolean mayKeepRow = node.step > lastFiltered || chosen > chosenBefore;
        if (rows == 0 && (node == plan.row() || (mayKeepRow && node.level.entryHasValues()))) {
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
        } else {
            node.level.drop();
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

    void readValue(Node node) throws IOException {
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
            } else if (child.matcher != null) {
                readChosen(child, child.matcher);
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

    void skip(Node parent, String name) throws IOException {
        strays.add(parent, name, cursor);
        cursor.skip();
    }

    @Override
    public void close() throws IOException {
        buffer.close();
    }
}
