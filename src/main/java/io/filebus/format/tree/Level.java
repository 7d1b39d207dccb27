package io.filebus.format.tree;

import io.filebus.format.Cells;
import io.filebus.format.Limit;
import io.filebus.format.Spill;
import io.filebus.format.tree.Cursor.Scalar;
import io.filebus.layout.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values found at one step of the row path: a queue with an entry for each time that the step's node occurred,
 * which knows how many rows it stands over. It is filled, then emptied, then cleared, and spills to disk when it is long.
 *
 * <p>An entry is a run of values, each a slot, a scalar, a length and its characters; then END, its line and its rows.
 */
final class Level implements Closeable {
    /** Characters held in memory. */
    private static final int HELD = 1 << 20;

    private static final int END = -1;
    private static final int VALUE_HEAD = 5;
    private static final Scalar[] SCALARS = Scalar.values();

    private final Limits limits;
    private final List<Slot> slots = new ArrayList<>();
    private @Nullable Spill spill;

    private char[] tail = new char[1024];
    private int tailEnd;
    private int entryStart;
    private long entryLine;
    private boolean filled;

    private char[] head = tail;
    private int headAt;
    private int headEnd;
    private int chunksRead;
    private long entriesRead;
    private long line;
    private long rowsLeft;

    Level(Limits limits) {
        this.limits = limits;
    }

    /** The place of one node's value in every entry. */
    final class Slot {
        private final int number = slots.size();
        private final boolean alwaysList;
        private final StringBuilder list = new StringBuilder();
        private long entry;
        private int count;
        private int at;

        private Slot(Plan.Form form) {
            this.alwaysList = form == Plan.Form.LIST;
        }

        boolean isList() {
            return alwaysList;
        }

        /** Puts the value that the cursor stands on. */
        void put(Cursor cursor) throws IOException {
            char[] chars = cursor.chars();
            put(cursor.scalar(), chars, cursor.offset(), cursor.length());
        }

        void putJson(String json) {
            put(Scalar.JSON, json.toCharArray(), 0, json.length());
        }

        @SuppressWarnings("EnumOrdinal") // The number never outlives this queue.
        private void put(Scalar scalar, char[] chars, int offset, int length) {
            Limit.FIELD_SIZE.check(length, limits, entryLine);
            Limit.RECORD_SIZE.check((long) tailEnd - entryStart + length, limits, entryLine);

            reserve(VALUE_HEAD + length);
            putInt(number);
            tail[tailEnd++] = (char) scalar.ordinal();
            putInt(length);
            System.arraycopy(chars, offset, tail, tailEnd, length);
            tailEnd += length;
        }

        /** Adds the value in the entry of the current row. */
        void addTo(Cells cells) {
            if (entry != entriesRead) {
                cells.addAbsent();
            } else if (count > 1 || alwaysList) {
                cells.add(Cells.Kind.QUOTED, "[" + list + "]");
            } else {
                int length = intAt(at + 3);
                switch (SCALARS[head[at + 2]]) {
                    case NULL -> cells.addAbsent();
                    case TEXT -> cells.add(Cells.Kind.TEXT, head, at + VALUE_HEAD, length);
                    case QUOTED, JSON -> cells.add(Cells.Kind.QUOTED, head, at + VALUE_HEAD, length);
                    case NUMBER -> cells.add(Cells.Kind.NUMBER, head, at + VALUE_HEAD, length);
                    case BOOLEAN -> cells.addValue(head[at + VALUE_HEAD] == 't');
                }
            }
        }

        private void found(int position) {
            if (entry != entriesRead) {
                entry = entriesRead;
                count = 0;
                at = position;
            }
            count++;
            if (count == (alwaysList ? 1 : 2)) {
                list.setLength(0);
                appendToList(at);
            }
            if (count > 1) {
                list.append(',');
                appendToList(position);
            }
        }

        private void appendToList(int position) {
            JsonText.append(list, SCALARS[head[position + 2]], head, position + VALUE_HEAD, intAt(position + 3));
        }
    }

    Slot newSlot(Plan.Form form) {
        var slot = new Slot(form);
        slots.add(slot);
        return slot;
    }

    boolean hasSlots() {
        return !slots.isEmpty();
    }

    /** Starts an entry. Line 0 stands for a node that is missing under a parent that keeps its row. */
    void begin(long startLine) {
        entryLine = startLine;
        filled |= startLine > 0;
    }

    /** Whether the node has occurred. */
    boolean wasFilled() {
        return filled;
    }

    long entryLine() {
        return entryLine;
    }

    boolean entryHasValues() {
        return tailEnd > entryStart;
    }

    /** Ends the entry being filled, which stands over at least one row. */
    void end(long rows) throws IOException {
        reserve(10);
        putInt(END);
        putLong(entryLine);
        putLong(rows);
        if (tailEnd > HELD) {
            spill = spill == null ? new Spill() : spill;
            spill.add(tail, tailEnd);
            tailEnd = 0;
        }
        entryStart = tailEnd;
    }

    /** Moves on by one row, and so to the next entry if this one has had all its rows. */
    void nextRow() throws IOException {
        if (rowsLeft == 0) {
            readEntry();
        }
        rowsLeft--;
    }

    /** The line of the current row's entry, or 0 if the node did not occur. */
    long line() {
        return line;
    }

    private void readEntry() throws IOException {
        if (headAt == headEnd) {
            if (spill != null && chunksRead < spill.size()) {
                head = spill.get(chunksRead++);
                headEnd = head.length;
            } else {
                head = tail;
                headEnd = tailEnd;
            }
            headAt = 0;
        }
        entriesRead++;
        int at = headAt;
        for (int slot = intAt(at); slot != END; slot = intAt(at)) {
            slots.get(slot).found(at);
            at += VALUE_HEAD + intAt(at + 3);
        }
        line = longAt(at + 2);
        rowsLeft = longAt(at + 6);
        headAt = at + 10;
    }

    void clear() {
        tailEnd = 0;
        entryStart = 0;
        headAt = 0;
        headEnd = 0;
        chunksRead = 0;
        rowsLeft = 0;
        if (spill != null) {
            spill.clear();
        }
    }

    private void reserve(int count) {
        if (tailEnd + count > tail.length) {
            tail = Arrays.copyOf(tail, tailEnd + Math.max(tailEnd / 2, count));
        }
    }

    private void putInt(int value) {
        tail[tailEnd++] = (char) (value >> 16);
        tail[tailEnd++] = (char) value;
    }

    private void putLong(long value) {
        putInt((int) (value >> 32));
        putInt((int) value);
    }

    private int intAt(int at) {
        return head[at] << 16 | head[at + 1];
    }

    private long longAt(int at) {
        return (long) intAt(at) << 32 | Integer.toUnsignedLong(intAt(at + 2));
    }

    @Override
    public void close() throws IOException {
        if (spill != null) {
            spill.close();
        }
    }
}
