package io.filebus.format;

import io.filebus.bus.Conversion;
import io.filebus.bus.Values;
import io.filebus.memory.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** The raw cells of one record, in a buffer that is used again for the next. */
public final class Cells {
    /** What the file itself says of a cell. */
    public enum Kind {
        /** No cell: an absent or null node, or a gap in a sheet. */
        ABSENT,
        /** Text, spelled as the layout says. */
        TEXT,
        /** Text that stood in quotes. */
        QUOTED,
        /** A number of the format's own, spelled as in JSON whatever the layout's decimal mark is. */
        NUMBER,
        /** An object: a Boolean, LocalDate, LocalTime, LocalDateTime, Instant, String or byte array. */
        VALUE,
        /** A spreadsheet's error, such as {@code #DIV/0!}, as text. */
        ERROR
    }

    private record Written(Unit unit, String text) {}

    /** A record with more characters than this is no footer, so that a dozen of them need not be held back. */
    private static final int HUGE = 256 << 10;

    /** A buffer of more characters than this is not kept. */
    private static final int LARGE = 1 << 20;

    /** The buffer, and the strings that are made of it with the JDK's draft of one. */
    private static final int BYTES_OF_CHARACTER = 5;

    private static final int LEAST_OF_CELL = 64;

    private static final boolean[] NONE = {};

    /** After the kinds themselves come a number with a unit, and a code. */
    private static final Kind[] KINDS = ArrayUtils.addAll(Kind.values(), Kind.NUMBER, Kind.VALUE);

    private static final byte WITH_UNIT = (byte) (KINDS.length - 2);
    private static final byte CODE = (byte) (KINDS.length - 1);
    private static final byte TEXT = code(Kind.TEXT);

    private char[] chars;

    /** Where the text of each cell starts, and then where the last ends. */
    private int[] bounds;

    private byte[] kinds;
    private @Nullable Object[] values;
    private int size;
    private int length;
    private long line;
    private @Nullable String fault;
    private @Nullable String raw;
    private boolean[] repeated = NONE;
    private boolean shortened;
    private boolean footer;
    private @Nullable BitSet uncalculated;

    public Cells() {
        this(new char[256], 16);
    }

    private Cells(char[] chars, int capacity) {
        this.chars = chars;
        this.bounds = new int[capacity + 1];
        this.kinds = new byte[capacity];
        this.values = new Object[capacity];
    }

    /** Empties the buffer for a record that starts on the given line, from 1. */
    public void begin(long startLine) {
        size = 0;
        length = 0;
        line = startLine;
        fault = null;
        raw = null;
        repeated = NONE;
        shortened = false;
        footer = false;
        uncalculated = null;
    }

    /** Says which cells are the very same as in the record before, so that they need not be converted again. */
    public void repeat(boolean[] cells) {
        repeated = cells;
    }

    public void repeatNone() {
        repeated = NONE;
    }

    public boolean repeats(int cell) {
        return cell < repeated.length && repeated[cell];
    }

    /** Says that the record starts on another line. */
    public void moveTo(long startLine) {
        line = startLine;
    }

    /** The record in a buffer of its own. */
    public Cells copy() {
        var copy = new Cells(new char[length], Math.max(1, size));
        copy.set(this);
        return copy;
    }

    /** Replaces the record with another's. */
    public void set(Cells other) {
        begin(other.line);
        reserve(other.length);
        if (other.size > kinds.length) {
            makeRoom(other.size);
        }
        System.arraycopy(other.chars, 0, chars, 0, other.length);
        System.arraycopy(other.bounds, 0, bounds, 0, other.size + 1);
        System.arraycopy(other.kinds, 0, kinds, 0, other.size);
        System.arraycopy(other.values, 0, values, 0, other.size);
        size = other.size;
        length = other.length;
        fault = other.fault;
        raw = other.raw;
        shortened = other.shortened;
        footer = other.footer;
        uncalculated = other.uncalculated;
    }

    public boolean isHuge() {
        return length > HUGE || shortened;
    }

    /**
     * Frees a very large buffer, and keeps of each long text only the start, without the space around it. That is enough
     * to tell its type, or for a record that has been used.
     */
    public void shorten() {
        if (chars.length <= LARGE) {
            return;
        }
        int most = length <= LARGE ? length : Math.max(LEAST_OF_CELL, HUGE / size);
        var kept = new StringBuilder();
        for (int cell = 0, from = 0; cell < size; cell++) {
            int end = bounds[cell + 1];
            int to = end;
            while (to - from > most && Conversion.isSpace(chars[from])) {
                from++;
            }
            while (to - from > most && Conversion.isSpace(chars[to - 1])) {
                to--;
            }
            bounds[cell + 1] =
                    kept.append(chars, from, Math.min(most, to - from)).length();
            from = end;
        }
        shortened = isHuge();
        chars = kept.toString().toCharArray();
        length = chars.length;
        raw = shortened ? null : raw;
    }

    public void add(Kind kind, char[] text, int offset, int count) {
        reserve(count);
        System.arraycopy(text, offset, chars, length, count);
        close(kind, count);
    }

    public void add(Kind kind, String text) {
        reserve(text.length());
        text.getChars(0, text.length(), chars, length);
        close(kind, text.length());
    }

    /** Whether the other record has the same texts. */
    public boolean isLike(Cells other) {
        return size == other.size
                && length == other.length
                && Arrays.equals(chars, 0, length, other.chars, 0, length)
                && texts().equals(other.texts());
    }

    public void addValue(Object value) {
        close(Kind.VALUE, 0);
        values[size - 1] = value;
    }

    /** Adds a number that is shown as a code, such as 00417. Its value is the text, and its characters are the number. */
    public void addCode(String shown, String number) {
        add(Kind.VALUE, number);
        mark(CODE, shown);
    }

    /** Gives the number that was added last the unit of its format, if there is one. */
    public void markUnit(@Nullable Unit unit) {
        if (unit != null) {
            mark(WITH_UNIT, unit);
        }
    }

    /** Gives the number that was added last a unit, and a text that has both. */
    public void markUnit(Unit unit, String text) {
        mark(WITH_UNIT, new Written(unit, text));
    }

    private void mark(byte kind, Object value) {
        kinds[size - 1] = kind;
        values[size - 1] = value;
    }

    public boolean isCode(int cell) {
        return cell < size && kinds[cell] == CODE;
    }

    /** The digits of a number or a {@link #addCode code}. */
    public String number(int cell) {
        return new String(chars, start(cell), end(cell) - start(cell));
    }

    public @Nullable Unit unit(int cell) {
        Object mark = unitMark(cell);
        return mark instanceof Written written ? written.unit() : (Unit) mark;
    }

    /** Null unless the file writes the number's unit as text. */
    public @Nullable String textWithUnit(int cell) {
        return unitMark(cell) instanceof Written written ? written.text() : null;
    }

    private @Nullable Object unitMark(int cell) {
        return cell < size && kinds[cell] == WITH_UNIT ? values[cell] : null;
    }

    public void addAbsent() {
        close(Kind.ABSENT, 0);
    }

    /** Says that a cell, which is absent, is a formula that was saved without its result. */
    public void markUncalculated(int cell) {
        if (uncalculated == null) {
            uncalculated = new BitSet();
        }
        uncalculated.set(cell);
    }

    public boolean isUncalculated(int cell) {
        return uncalculated != null && uncalculated.get(cell);
    }

    /** The number of formulas that were saved without their result. */
    public int uncalculated() {
        return uncalculated == null ? 0 : uncalculated.cardinality();
    }

    /** Says that the file's markup puts the record in its table's footer. */
    public void markFooter() {
        footer = true;
    }

    public boolean isFooter() {
        return footer;
    }

    /** Marks the record as a bad row, such as a line that ends inside a number. */
    public void fault(String reason) {
        fault = reason;
    }

    /** Keeps the record as it was written, where the cells do not show all of it. */
    public void raw(String text) {
        raw = text;
    }

    public @Nullable String raw() {
        return raw;
    }

    /** The characters in all cells. */
    public int length() {
        return length;
    }

    /** Whether a cell is absent or holds only space. */
    public boolean isBlank(int cell) {
        if (cell >= size || kind(cell) == Kind.VALUE) {
            return cell >= size || (values[cell] instanceof String text && text.isBlank());
        }
        for (int at = start(cell); at < end(cell); at++) {
            if (!Conversion.isSpace(chars[at]) && chars[at] != Text.END_OF_FILE) {
                return false;
            }
        }
        return true;
    }

    /** The number of cells up to the last that is not blank. */
    public int filled() {
        int count = size;
        while (count > 0 && isBlank(count - 1)) {
            count--;
        }
        return count;
    }

    public @Nullable String fault() {
        return fault;
    }

    public long line() {
        return line;
    }

    public int size() {
        return size;
    }

    public Kind kind(int cell) {
        return cell < size ? KINDS[kinds[cell]] : Kind.ABSENT;
    }

    /** Whether the kind is {@link Kind#TEXT}, as it is for most cells. */
    boolean isText(int cell) {
        return cell < size && kinds[cell] == TEXT;
    }

    /** The buffer in which a cell's text lies, from {@link #start} to {@link #end}. */
    public char[] chars() {
        return chars;
    }

    public int start(int cell) {
        return bounds[cell];
    }

    public int end(int cell) {
        return bounds[cell + 1];
    }

    /** The object in a cell of kind {@link Kind#VALUE}, else null. */
    public @Nullable Object value(int cell) {
        return kind(cell) == Kind.VALUE ? values[cell] : null;
    }

    /** Any cell as text; "" if it is absent. */
    public String text(int cell) {
        Object value = value(cell);
        if (value != null) {
            return Values.text(value);
        }
        return cell < size ? new String(chars, start(cell), end(cell) - start(cell)) : "";
    }

    public List<String> texts() {
        List<String> texts = new ArrayList<>(size);
        for (int cell = 0; cell < size; cell++) {
            texts.add(text(cell));
        }
        return texts;
    }

    private void reserve(int count) {
        if (length + count > chars.length) {
            grow(length + count);
        }
    }

    private void grow(int least) {
        int capacity =
                least <= LARGE ? Math.max(chars.length * 2, least) : Math.max(length + length / 4, least) + HUGE / 4;
        Memory.step((long) BYTES_OF_CHARACTER * capacity);
        chars = Arrays.copyOf(chars, capacity);
    }

    private void makeRoom(int cells) {
        bounds = Arrays.copyOf(bounds, cells + 1);
        kinds = Arrays.copyOf(kinds, cells);
        values = Arrays.copyOf(values, cells);
    }

    private void close(Kind kind, int count) {
        if (size == kinds.length) {
            makeRoom(size * 2);
        }
        length += count;
        kinds[size++] = code(kind);
        bounds[size] = length;
    }

    @SuppressWarnings("EnumOrdinal") // Storing a byte costs less than storing a reference.
    private static byte code(Kind kind) {
        return (byte) kind.ordinal();
    }
}
