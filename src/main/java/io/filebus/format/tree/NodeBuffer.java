package io.filebus.format.tree;

import io.filebus.format.Spill;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A copy of one node, which can be walked several times: first to see what a predicate asks about, wherever that
 * stands, and then for its values. A long node spills to disk.
 *
 * <p>A node is a token of its shape, its name's number, its line, and for a value the scalar and its characters. Its
 * children follow, and then END. No token lies in two chunks.
 */
public final class NodeBuffer implements Cursor {
    /** Characters held in memory. */
    private static final int HELD = 1 << 18;

    private static final int MOST_NAMES = 4096;
    private static final int LONGEST_NAME = 100;
    private static final char END = 0xFFFF;
    private static final char NO_NAME = 0xFFFF;
    private static final char SPELLED_NAME = 0xFFFE;
    private static final int HEAD = 5;
    private static final Shape[] SHAPES = Shape.values();
    private static final Scalar[] SCALARS = Scalar.values();

    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final Hold memory = Memory.hold();
    private final Hold chunkMemory = Memory.hold();
    private @Nullable Spill spill;
    private long nodesLeft;

    private char[] tail = new char[1024];
    private int tailEnd;
    private int spilled;

    private char[] head = tail;
    private int chunk;
    private int headEnd;
    private int token;
    private int next;

    private Shape shape = Shape.VALUE;
    private String name = "";
    private Scalar scalar = Scalar.NULL;
    private int offset;
    private int length;

    /**
     * Uses up the node that the source stands on, and stands on its copy.
     *
     * @param withLines whether the lines of the nodes under it will be asked for
     * @param mostNodes after so many, the rest is left unread, and the source is of no more use
     * @return false if a rest was left
     */
    public boolean record(Cursor source, boolean withLines, long mostNodes) throws IOException {
        if (spill != null) {
            spill.clear();
        }
        spilled = 0;
        tailEnd = 0;
        nodesLeft = mostNodes;
        copy(source, null, withLines);
        chunk = -1;
        moveTo(0);
        return nodesLeft > 0;
    }

    /** The place of the node that the buffer stands on. */
    public long place() {
        return (long) chunk << 32 | token;
    }

    /** Stands on the node at that place again. */
    public void moveTo(long place) throws IOException {
        if (chunk != (int) (place >> 32)) {
            load((int) (place >> 32));
        }
        next = (int) place;
        advance();
    }

    @SuppressWarnings("EnumOrdinal") // The numbers never outlive this buffer.
    private void copy(Cursor source, @Nullable String nodeName, boolean withLines) throws IOException {
        nodesLeft--;
        long line = withLines ? source.line() : 0;
        Shape found = source.shape();
        char number = number(nodeName);
        char[] spelled = nodeName != null && number == SPELLED_NAME ? nodeName.toCharArray() : null;
        char[] chars = found == Shape.VALUE ? source.chars() : null;
        Scalar kind = chars == null ? Scalar.NULL : source.scalar();
        int count = kind == Scalar.NULL ? 0 : source.length();

        reserve(HEAD + 4 + count + (spelled == null ? 0 : spelled.length));
        char[] into = tail;
        int at = tailEnd;
        into[at] = (char) (found.ordinal() << 8 | kind.ordinal());
        into[at + 1] = number;
        into[at + 2] = (char) (line >> 32);
        into[at + 3] = (char) (line >> 16);
        into[at + 4] = (char) line;
        tailEnd = at + HEAD;
        if (spelled != null) {
            put(spelled, 0, spelled.length);
        }
        if (chars != null) {
            put(chars, count == 0 ? 0 : source.offset(), count);
            return;
        }

        if (found == Shape.LIST) {
            while (nodesLeft > 0 && source.nextItem()) {
                copy(source, null, withLines);
            }
        } else {
            for (String child; nodesLeft > 0 && (child = source.nextChild()) != null; ) {
                copy(source, child, withLines);
            }
        }
        reserve(1);
        tail[tailEnd++] = END;
    }

    private char number(@Nullable String nodeName) {
        if (nodeName == null) {
            return NO_NAME;
        }
        Integer number = numbers.get(nodeName);
        if (number == null) {
            if (names.size() == MOST_NAMES || nodeName.length() > LONGEST_NAME) {
                return SPELLED_NAME;
            }
            number = names.size();
            numbers.put(nodeName, number);
            names.add(nodeName);
        }
        return (char) number.intValue();
    }

    private void put(char[] chars, int from, int count) {
        tail[tailEnd] = (char) (count >> 16);
        tail[tailEnd + 1] = (char) count;
        System.arraycopy(chars, from, tail, tailEnd + 2, count);
        tailEnd += 2 + count;
    }

    private void reserve(int count) throws IOException {
        if (tailEnd + count <= tail.length) {
            return;
        }
        if (tailEnd >= HELD) {
            spill = spill == null ? new Spill() : spill;
            spill.add(tail, tailEnd);
            spilled++;
            tailEnd = 0;
        }
        if (tailEnd + count > tail.length) {
            int capacity = tailEnd + Math.max(tailEnd, count);
            memory.need((long) Character.BYTES * capacity);
            tail = Arrays.copyOf(tail, capacity);
        }
    }

    private void load(int wanted) throws IOException {
        chunk = wanted;
        head = tail; // Lets go of the last chunk before the next is read.
        headEnd = tailEnd;
        if (spill != null && wanted < spilled) {
            head = spill.get(wanted);
            headEnd = head.length;
            chunkMemory.needAtLeast((long) Character.BYTES * head.length);
        }
    }

    /** Reads a token, and says whether it is a node. */
    private boolean advance() throws IOException {
        if (next == headEnd) {
            load(chunk + 1);
            next = 0;
        }
        token = next;
        char kind = head[token];
        if (kind == END) {
            next++;
            return false;
        }
        shape = SHAPES[kind >> 8];
        scalar = SCALARS[kind & 0xFF];
        next += HEAD;
        char number = head[token + 1];
        if (number == SPELLED_NAME) {
            readText();
            name = new String(head, offset, length);
        } else if (number != NO_NAME) {
            name = names.get(number);
        }
        if (shape == Shape.VALUE) {
            readText();
        }
        return true;
    }

    private void readText() {
        length = head[next] << 16 | head[next + 1];
        offset = next + 2;
        next = offset + length;
    }

    @Override
    public boolean nextDocument() {
        return false;
    }

    @Override
    public void endDocument() {}

    @Override
    public @Nullable String nextChild() throws IOException {
        return advance() ? name : null;
    }

    @Override
    public boolean nextItem() throws IOException {
        return advance();
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public boolean isList() {
        return shape == Shape.LIST;
    }

    @Override
    public void skip() throws IOException {
        for (int open = shape == Shape.VALUE ? 0 : 1; open > 0; ) {
            open += !advance() ? -1 : shape == Shape.VALUE ? 0 : 1;
        }
    }

    @Override
    public long line() {
        return (long) head[token + 2] << 32 | (long) head[token + 3] << 16 | head[token + 4];
    }

    @Override
    public Scalar scalar() {
        return scalar;
    }

    @Override
    public char[] chars() {
        return head;
    }

    @Override
    public int offset() {
        return offset;
    }

    @Override
    public int length() {
        return length;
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
