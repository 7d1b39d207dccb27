package io.filebus.format.tree;

import io.filebus.format.Cells;
import io.filebus.format.Limit;
import io.filebus.format.Spill;
import io.filebus.format.tree.Cursor.Scalar;
import io.filebus.layout.Limits;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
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

    private static final Cells.Kind[] KINDS = Arrays.stream(SCALARS)
            .map(scalar -> switch (scalar) {
                case NULL -> Cells.Kind.ABSENT;
                case TEXT -> Cells.Kind.TEXT;
                case QUOTED, JSON -> Cells.Kind.QUOTED;
                case NUMBER -> Cells.Kind.NUMBER;
                case BOOLEAN -> Cells.Kind.VALUE;
            })
            .toArray(Cells.Kind[]::new);

    private final Limits limits;
    private final int longestValue;
    private final int longestEntry;
    private final Hold memory = Memory.hold();
    private Slot[] slots = {};
    private final Hold chunkMemory = Memory.hold();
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
        this.longestValue = limits.maxFieldSize();
        this.longestEntry = limits.maxRecordSize();
    }

    /** The place of one node's value in every entry. */
    final class Slot {
        private final int number = slots.length;
        private final boolean alwaysList;
        private final StringBuilder list = new StringBuilder();
        private long entry;
        private boolean listed;
        private int at;
        private int length;
        private int scalar;

        private Slot(Plan.Form form) {
            this.alwaysList = form == Plan.Form.LIST;
        }

        boolean isList() {
            return alwaysList;
        }

        /** Puts the value that the cursor stands on. */
        void put(Cursor cursor) throws IOException {
            char[] chars = cursor.chars();
            Scalar found = cursor.scalar();
            put(found, chars, cursor.offset(), found == Scalar.NULL ? 0 : cursor.length());
        }

        void putJson(String json) {
            put(Scalar.JSON, json.toCharArray(), 0, json.length());
        }

        /** Makes the slot {@link #isFilled filled}, with no value. */
        void raise() {
            put(Scalar.NULL, tail, 0, 0);
        }

        /** Whether the entry of the current row has this slot. */
        boolean isFilled() {
            return entry == entriesRead;
        }

        @SuppressWarnings("EnumOrdinal") // The number never outlives this queue.
        private void put(Scalar scalar, char[] chars, int offset, int length) {
            int at = tailEnd;
            if (length > longestValue || length > longestEntry - (at - entryStart)) {
                throw (length > longestValue ? Limit.FIELD_SIZE : Limit.RECORD_SIZE).exceeded(limits, entryLine);
            }
            reserve(VALUE_HEAD + length);
            char[] into = tail;
            into[at + 4] = (char) length;
            into[at + 3] = (char) (length >> 16);
            into[at + 2] = (char) scalar.ordinal();
            into[at + 1] = (char) number;
            into[at] = (char) (number >> 16);
            System.arraycopy(chars, offset, into, at + VALUE_HEAD, length);
            tailEnd = at + VALUE_HEAD + length;
        }

        /** Adds the value in the entry of the current row. */
        void addTo(Cells cells) {
            if (entry != entriesRead) {
                cells.addAbsent();
            } else if (listed) {
                cells.add(Cells.Kind.QUOTED, "[" + list + "]");
            } else if (KINDS[scalar] == Cells.Kind.VALUE) {
                cells.addValue(head[at + VALUE_HEAD] == 't');
            } else {
                cells.add(KINDS[scalar], head, at + VALUE_HEAD, length);
            }
        }

        private void found(int position, int characters) {
            if (entry == entriesRead) {
                if (!listed) {
                    beginList();
                }
                list.append(',');
                appendToList(position);
                return;
            }
            entry = entriesRead;
            at = position;
            length = characters;
            scalar = head[position + 2];
            listed = false;
            if (alwaysList) {
                beginList();
            }
        }

        private void beginList() {
            listed = true;
            list.setLength(0);
            appendToList(at);
        }

        private void appendToList(int position) {
            JsonText.append(list, SCALARS[head[position + 2]], head, position + VALUE_HEAD, intAt(position + 3));
        }
    }

    Slot newSlot(Plan.Form form) {
        var slot = new Slot(form);
        slots = Arrays.copyOf(slots, slots.length + 1);
        slots[slots.length - 1] = slot;
        return slot;
    }

    boolean hasSlots() {
        return slots.length > 0;
    }

    /** Starts an entry. Line 0 stands for a node that is missing under a parent that keeps its row. */
    void begin(long startLine) throws IOException {
        if (tailEnd > HELD) {
            spill = spill == null ? new Spill() : spill;
            spill.add(tail, tailEnd);
            tailEnd = 0;
            entryStart = 0;
        }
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

    /** Forgets the entry being filled, which stands over no row. */
    void drop() {
        tailEnd = entryStart;
    }

    /** Ends the entry being filled, which stands over at least one row. */
    void end(long rows) {
        reserve(10);
        putInt(END);
        putLong(entryLine);
        putLong(rows);

        entryStart = tailEnd;
    }

    /** Moves on by one row, and so to the next entry if this one has had all its rows. True if it stays in its entry. */
    boolean nextRow() throws IOException {
        boolean stays = rowsLeft > 0;
        if (!stays) {
            readEntry();
        }
        rowsLeft--;
        return stays;
    }

    /** The line of the current row's entry, or 0 if the node did not occur. */
    long line() {
        return line;
    }

    private void readEntry() throws IOException {
        if (headAt == headEnd) {
            head = tail; // Lets go of the last chunk before the next is read.
            if (spill != null && chunksRead < spill.size()) {
                head = spill.get(chunksRead++);
                chunkMemory.needAtLeast((long) Character.BYTES * head.length);
                headEnd = head.length;
            } else {
                headEnd = tailEnd;
            }
            headAt = 0;
        }
        entriesRead++;
        int at = headAt;
        for (int slot = intAt(at); slot != END; slot = intAt(at)) {
            int length = intAt(at + 3);
            slots[slot].found(at, length);
            at += VALUE_HEAD + length;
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
            int capacity = tailEnd + Math.max(Math.min(tailEnd / 2, HELD), count + Math.min(count / 8, HELD / 16));
            memory.need((long) Character.BYTES * capacity);
            tail = Arrays.copyOf(tail, capacity);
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
        memory.close();
        chunkMemory.close();
        if (spill != null) {
            spill.close();
        }
    }
}
