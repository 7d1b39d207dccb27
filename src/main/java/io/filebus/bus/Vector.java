package io.filebus.bus;

import io.filebus.memory.Memory;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column in one block. Every row starts as null. One thread fills a vector; after that it is only read.
 *
 * <p>{@link #get} and {@link #set} take objects. The hot paths use the packed form, which allocates nothing:
 *
 * <ul>
 *   <li>Integer: {@code bits} is the value. Double: its raw bits. Boolean: 0 or 1.
 *   <li>Date: the epoch day. Time: the nanosecond of the day.
 *   <li>DateTime (taken as UTC) and Instant: the epoch second, with the nanoseconds in {@code extra}.
 *   <li>Decimal: the unscaled value, with the scale in {@code extra}. One of over 18 digits is not packed.
 *   <li>String and Blob are never packed.
 * </ul>
 */
public final class Vector {
    private static final byte NULL = 0;
    private static final byte PACKED = 1;
    private static final byte OBJECT = 2;
    private static final int PACKED_DIGITS = 18;

    /** A string's or array's own bytes, and the reference to it. */
    private static final int OBJECT_BYTES = 48;

    private static final int PACKED_BYTES = 13;
    private static final int COUNTED_FROM = 1 << 20;

    private final ColumnType type;
    private final byte[] forms;
    private final long[] bits;
    private final int[] extras;
    private final @Nullable Object[] objects;

    /** The bytes of the texts and blobs when they are written, and how many more they take in the heap. */
    private long written;

    private long moreInHeap;

    public Vector(ColumnType type, int capacity) {
        boolean neverPacked = type == ColumnType.STRING || type == ColumnType.BLOB;

        this.type = type;
        this.forms = new byte[capacity];
        this.bits = new long[neverPacked ? 0 : capacity];
        this.extras = new int[hasExtra(type) ? capacity : 0];
        this.objects = new Object[neverPacked || type == ColumnType.DECIMAL ? capacity : 0];
    }

    static boolean hasExtra(ColumnType type) {
        return type == ColumnType.DECIMAL || type == ColumnType.DATE_TIME || type == ColumnType.INSTANT;
    }

    public ColumnType type() {
        return type;
    }

    public boolean isNull(int row) {
        return forms[row] == NULL;
    }

    public boolean isPacked(int row) {
        return forms[row] == PACKED;
    }

    public long bits(int row) {
        return bits[row];
    }

    public int extra(int row) {
        return extras[row];
    }

    /** The String, byte array or wide BigDecimal of a row that is neither null nor packed. */
    public Object object(int row) {
        return Objects.requireNonNull(objects[row]);
    }

    /** The characters of a row's text or the bytes of its blob, and 0 for any other value. */
    public int length(int row) {
        Object value = forms[row] == OBJECT ? objects[row] : null;
        return value instanceof String text ? text.length() : value instanceof byte[] blob ? blob.length : 0;
    }

    public void setNull(int row) {
        forms[row] = NULL;
    }

    public void setPacked(int row, long value) {
        forms[row] = PACKED;
        bits[row] = value;
    }

    public void setPacked(int row, long value, int extra) {
        setPacked(row, value);
        extras[row] = extra;
    }

    public void setString(int row, String value) {
        setObject(row, value);
        if (value.length() <= LongText.PIECE) {
            count(value.length());
        } else {
            int bytes = LongText.utf8Length(value);
            moreInHeap += LongText.heapBytes(value) - bytes;
            count(bytes);
        }
    }

    private void setBlob(int row, byte[] value) {
        setObject(row, value);
        count(value.length);
    }

    /** An expression or a query can fill a vector with far more than a file's record may have. */
    private void count(int bytes) {
        written += bytes;
        if (written > COUNTED_FROM) {
            Memory.step(written + moreInHeap);
        }
    }

    /** Roughly the memory that it holds with so many rows. A selection counts the values of all the rows it was taken from. */
    long heapBytes(int rows) {
        return (long) rows * (bits.length == 0 ? OBJECT_BYTES : PACKED_BYTES) + written + moreInHeap;
    }

    long writtenBytes() {
        return written;
    }

    private Vector withSameValues(int capacity) {
        var other = new Vector(type, capacity);
        other.written = written;
        other.moreInHeap = moreInHeap;
        return other;
    }

    private void setDecimal(int row, BigDecimal number) {
        if (number.precision() <= PACKED_DIGITS) {
            setPacked(row, number.scaleByPowerOfTen(number.scale()).longValue(), number.scale());
        } else {
            setObject(row, number);
        }
    }

    private void setMoment(int row, Instant time) {
        setPacked(row, time.getEpochSecond(), time.getNano());
    }

    private void setObject(int row, Object value) {
        forms[row] = OBJECT;
        objects[row] = value;
    }

    /** The value as an instance of the type's {@link ColumnType#valueClass() value class}. */
    public @Nullable Object get(int row) {
        if (forms[row] != PACKED) {
            return forms[row] == NULL ? null : objects[row];
        }
        long value = bits[row];
        return switch (type) {
            case INTEGER -> Long.valueOf(value);
            case DECIMAL -> BigDecimal.valueOf(value, extras[row]);
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(value));
            case BOOLEAN -> Boolean.valueOf(value != 0);
            case DATE -> LocalDate.ofEpochDay(value);
            case TIME -> LocalTime.ofNanoOfDay(value);
            case DATE_TIME -> LocalDateTime.ofEpochSecond(value, extras[row], ZoneOffset.UTC);
            case INSTANT -> Instant.ofEpochSecond(value, extras[row]);
            case STRING, BLOB -> throw new IllegalStateException(type + " is never packed");
        };
    }

    /** Sets null or an instance of the type's {@link ColumnType#valueClass() value class}. */
    public void set(int row, @Nullable Object value) {
        if (value == null) {
            setNull(row);
            return;
        }
        switch (type) {
            case STRING -> setString(row, (String) value);
            case INTEGER -> setPacked(row, (Long) value);
            case DECIMAL -> setDecimal(row, (BigDecimal) value);
            case DOUBLE -> setPacked(row, Double.doubleToRawLongBits((Double) value));
            case BOOLEAN -> setPacked(row, (Boolean) value ? 1 : 0);
            case DATE -> setPacked(row, ((LocalDate) value).toEpochDay());
            case TIME -> setPacked(row, ((LocalTime) value).toNanoOfDay());
            case DATE_TIME -> setMoment(row, ((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case INSTANT -> setMoment(row, (Instant) value);
            case BLOB -> setBlob(row, (byte[]) value);
        }
    }

    /** A new vector of the first {@code count} of the given rows, in that order. */
    public Vector select(int[] rows, int count) {
        Vector selected = withSameValues(count);
        for (int to = 0; to < count; to++) {
            selected.copy(to, this, rows[to]);
        }
        return selected;
    }

    /** Whether a row has exactly the value of a row of another vector. */
    public boolean same(int row, Vector other, int otherRow) {
        if (type != other.type || forms[row] != other.forms[otherRow]) {
            return false;
        }
        return forms[row] == PACKED
                ? bits[row] == other.bits[otherRow] && (extras.length == 0 || extras[row] == other.extras[otherRow])
                : forms[row] == NULL || Objects.deepEquals(objects[row], other.objects[otherRow]);
    }

    /** A copy with room for more rows. */
    public Vector grown(int capacity) {
        Vector grown = withSameValues(capacity);
        for (int row = 0; row < forms.length; row++) {
            grown.copy(row, this, row);
        }
        return grown;
    }

    /** Sets a row to the value in a row of a vector of the same type, which may be this one. */
    public void copy(int to, Vector source, int from) {
        forms[to] = source.forms[from];
        if (forms[to] == OBJECT) {
            objects[to] = source.objects[from];
        } else if (forms[to] == PACKED) {
            bits[to] = source.bits[from];
            if (extras.length > 0) {
                extras[to] = source.extras[from];
            }
        }
    }
}
