package io.filebus.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.filebus.bus.Block;
import io.filebus.bus.LongText;
import io.filebus.bus.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes fitted rows in PostgreSQL's binary COPY format, straight from their packed form. Each method that writes a
 * value takes the position in the buffer and returns the next, which is much faster than a ByteBuffer's field.
 */
final class CopyEncoder {
    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** The signature, no flags and no extension. */
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);

    private static final int SEND_SIZE = 64 << 10;

    /** The most that a value of fixed size, or a packed decimal, takes with its length. */
    private static final int FIXED_ROOM = 32;

    /** Longer text is left to the JDK, which is faster for it but allocates. */
    private static final int SHORT_TEXT = 40;

    private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;
    private static final int GROUP_DIGITS = 4;
    private static final int GROUP = 10_000;
    private static final int DECIMAL_HEAD = 12;
    private static final long NEGATIVE = 0x4000;

    /** Where the bytes go. */
    interface Sink {
        void send(byte[] bytes, int length) throws SQLException;
    }

    private final Sink sink;
    private final TableColumn[] columns;
    private final @Nullable TableColumn loadColumn;
    private final int rowRoom;
    private final short[] groups = new short[8];
    private byte[] buffer;
    private int filled = HEADER.length;

    CopyEncoder(List<TableColumn> columns, @Nullable TableColumn loadColumn, Sink sink) {
        this.sink = sink;
        this.columns = columns.toArray(TableColumn[]::new);
        this.loadColumn = loadColumn;
        this.rowRoom = (columns.size() + 2) * FIXED_ROOM;
        this.buffer = Arrays.copyOf(HEADER, SEND_SIZE + 2 * rowRoom);
    }

    void write(Block block, UUID load) throws SQLException {
        Vector[] vectors = block.vectors().toArray(Vector[]::new);
        byte[] loadBytes = loadColumn == null ? null : encoded(loadColumn, load.toString());
        short fields = (short) (columns.length + (loadBytes == null ? 0 : 1));
        for (int row = 0; row < block.size(); row++) {
            SHORTS.set(buffer, filled, fields);
            int at = row(vectors, row, filled + 2);
            filled = loadBytes == null ? at : bytes(at, loadBytes);
            if (filled >= SEND_SIZE) {
                sink.send(buffer, filled);
                filled = 0;
            }
        }
    }

    void end() throws SQLException {
        SHORTS.set(buffer, filled, (short) -1);
        sink.send(buffer, filled + 2);
    }

    private int row(Vector[] vectors, int row, int start) throws SQLException {
        int at = start;
        for (int column = 0; column < vectors.length; column++) {
            Vector values = vectors[column];
            if (values.isPacked(row)) {
                at = packed(at, columns[column], values, row);
            } else if (values.isNull(row)) {
                INTS.set(buffer, at, -1);
                at += 4;
            } else {
                at = object(at, columns[column], values.object(row));
            }
        }
        return at;
    }

    private int packed(int at, TableColumn column, Vector values, int row) {
        long bits = values.bits(row);
        return switch (column.kind()) {
            case WHOLE -> fixed(at, column.size() / Byte.SIZE, bits);
            case DECIMAL -> decimal(at, bits, values.extra(row));
            case REAL -> fixed(at, 4, Float.floatToRawIntBits((float) Double.longBitsToDouble(bits)));
            case DOUBLE -> fixed(at, 8, bits);
            case BOOLEAN -> fixed(at, 1, bits);
            case DATE -> fixed(at, 4, bits - EPOCH_DAY);
            case TIME -> fixed(at, 8, bits / 1000);
            case TIMESTAMP, TIMESTAMPTZ -> fixed(at, 8, (bits - EPOCH_SECOND) * 1_000_000 + values.extra(row) / 1000);
            default -> throw new IllegalArgumentException("The block was not fitted to " + column.name());
        };
    }

    /** Always writes eight bytes; what lies past the length is written over next. */
    private int fixed(int at, int length, long value) {
        INTS.set(buffer, at, length);
        LONGS.set(buffer, at + 4, value << (Long.SIZE - length * Byte.SIZE));
        return at + 4 + length;
    }

    private int object(int at, TableColumn column, Object value) throws SQLException {
        if (value instanceof String text) {
            if (text.length() > LongText.PIECE) {
                return longText(at, column, text);
            }
            boolean plain = column.kind() == TableColumn.Kind.TEXT && text.length() <= SHORT_TEXT;
            return plain ? shortText(at, text) : bytes(at, encoded(column, text));
        }
        return value instanceof BigDecimal number ? wideDecimal(at, number) : bytes(at, (byte[]) value);
    }

    /** Sent in pieces, so that it is never copied whole. */
    private int longText(int at, TableColumn column, String text) throws SQLException {
        byte[] start = encoded(column, "");
        int end = bytes(at, start);
        INTS.set(buffer, at, start.length + LongText.utf8Length(text));
        sink.send(buffer, end);
        LongText.inPieces(text, piece -> {
            byte[] bytes = piece.getBytes(UTF_8);
            sink.send(bytes, bytes.length);
        });
        return 0;
    }

    /** UTF-8 for the characters that take one or two bytes, which most are. */
    private int shortText(int at, String text) throws SQLException {
        byte[] out = reserve(at, 2 * text.length());
        int end = at + 4;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < 0x80) {
                out[end++] = (byte) next;
            } else if (next < 0x800) {
                out[end++] = (byte) (0xC0 | (next >> 6));
                out[end++] = (byte) (0x80 | (next & 0x3F));
            } else {
                return bytes(at, text.getBytes(UTF_8));
            }
        }
        INTS.set(out, at, end - at - 4);
        return end;
    }

    private static byte[] encoded(TableColumn column, String text) {
        return switch (column.kind()) {
            case UUID -> HexFormat.of().parseHex(text.replace("-", ""));
            // A jsonb starts with the version of its format.
            case JSONB -> ("\1" + text).getBytes(UTF_8);
            default -> text.getBytes(UTF_8);
        };
    }

    private int bytes(int at, byte[] bytes) throws SQLException {
        if (bytes.length > SEND_SIZE) {
            INTS.set(buffer, at, bytes.length);
            sink.send(buffer, at + 4);
            sink.send(bytes, bytes.length);
            return 0;
        }
        INTS.set(reserve(at, bytes.length), at, bytes.length);
        System.arraycopy(bytes, 0, buffer, at + 4, bytes.length);
        return at + 4 + bytes.length;
    }

    /** Makes room for a value of any size, and for the rest of its row. */
    private byte[] reserve(int at, int length) {
        if (buffer.length - at < length + rowRoom) {
            buffer = Arrays.copyOf(buffer, buffer.length + Math.max(length + rowRoom, buffer.length / 2));
        }
        return buffer;
    }

    /** A numeric is groups of four digits on either side of the point, the highest first. */
    private int decimal(int at, long unscaled, int scale) {
        if (scale < 0) {
            return wideDecimal(at, BigDecimal.valueOf(unscaled, scale));
        }
        long rest = Math.abs(unscaled);
        int count = 0;
        int odd = scale % GROUP_DIGITS;
        if (odd > 0) {
            long higher = odd == 2 ? rest / 100 : rest / Fit.TENS[odd];
            groups[count++] = (short) ((rest - higher * Fit.TENS[odd]) * Fit.TENS[GROUP_DIGITS - odd]);
            rest = higher;
        }
        for (; rest != 0; rest /= GROUP) {
            groups[count++] = (short) (rest % GROUP);
        }
        int end = decimalHead(at, count, Long.signum(unscaled), scale);
        for (; count > 0; end += 2) {
            SHORTS.set(buffer, end, groups[--count]);
        }
        return end;
    }

    private int wideDecimal(int at, BigDecimal number) {
        int scale = Math.max(0, number.scale());
        int places = Math.ceilDiv(scale, GROUP_DIGITS) * GROUP_DIGITS;
        String digits = number.abs()
                .setScale(places, RoundingMode.UNNECESSARY)
                .unscaledValue()
                .toString();
        int count = Math.ceilDiv(digits.length(), GROUP_DIGITS);
        reserve(at, 2 * count);
        int end = decimalHead(at, count, number.signum(), scale);
        for (int to = digits.length() - (count - 1) * GROUP_DIGITS;
                to <= digits.length();
                to += GROUP_DIGITS, end += 2) {
            SHORTS.set(buffer, end, (short) Integer.parseInt(digits, Math.max(0, to - GROUP_DIGITS), to, 10));
        }
        return end;
    }

    /** The length, then 16 bits each for the count of groups, the weight of the first, the sign and the scale. */
    private int decimalHead(int at, int count, int sign, int scale) {
        long weight = (count - 1L - (scale + GROUP_DIGITS - 1) / GROUP_DIGITS) & 0xFFFF;
        INTS.set(buffer, at, 8 + 2 * count);
        LONGS.set(buffer, at + 4, ((long) count << 48) | (weight << 32) | (sign < 0 ? NEGATIVE << 16 : 0) | scale);
        return at + DECIMAL_HEAD;
    }
}
