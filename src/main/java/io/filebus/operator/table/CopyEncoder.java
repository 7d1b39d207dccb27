package io.filebus.operator.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.filebus.bus.Block;
import io.filebus.bus.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes fitted rows in PostgreSQL's binary COPY format, straight from their packed form. */
final class CopyEncoder {
    private static final byte[] SIGNATURE = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', (byte) 0xFF, '\r', '\n', 0};
    private static final int SEND_SIZE = 64 << 10;

    /** The most that a value of fixed size, or a packed decimal, takes with its length. */
    private static final int FIXED_ROOM = 32;

    private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;
    private static final int GROUP_DIGITS = 4;
    private static final int GROUP = 10_000;
    private static final short NEGATIVE = 0x4000;

    /** Where the bytes go. */
    interface Sink {
        void send(byte[] bytes, int length) throws SQLException;
    }

    private final Sink sink;
    private final TableColumn[] columns;
    private final @Nullable TableColumn loadColumn;
    private final int rowRoom;
    private final short[] groups = new short[8];
    private ByteBuffer buffer;

    CopyEncoder(List<TableColumn> columns, @Nullable TableColumn loadColumn, Sink sink) {
        this.sink = sink;
        this.columns = columns.toArray(TableColumn[]::new);
        this.loadColumn = loadColumn;
        this.rowRoom = (columns.size() + 2) * FIXED_ROOM;
        this.buffer = ByteBuffer.allocate(SEND_SIZE + 2 * rowRoom);
        buffer.put(SIGNATURE).putInt(0).putInt(0);
    }

    void write(Block block, UUID load) throws SQLException {
        Vector[] vectors = block.vectors().toArray(Vector[]::new);
        byte[] loadBytes = loadColumn == null ? null : text(loadColumn, load.toString());
        short fields = (short) (columns.length + (loadBytes == null ? 0 : 1));
        for (int row = 0; row < block.size(); row++) {
            buffer.putShort(fields);
            for (int column = 0; column < vectors.length; column++) {
                value(columns[column], vectors[column], row);
            }
            if (loadBytes != null) {
                bytes(loadBytes);
            }
            if (buffer.position() >= SEND_SIZE) {
                send();
            }
        }
    }

    void end() throws SQLException {
        buffer.putShort((short) -1);
        send();
    }

    private void send() throws SQLException {
        sink.send(buffer.array(), buffer.position());
        buffer.clear();
    }

    private void value(TableColumn column, Vector values, int row) {
        ByteBuffer out = buffer;
        if (!values.isPacked(row)) {
            if (values.isNull(row)) {
                out.putInt(-1);
            } else {
                object(column, values.object(row));
            }
            return;
        }
        long bits = values.bits(row);
        switch (column.kind()) {
            case WHOLE -> whole(out, column.size(), bits);
            case DECIMAL -> decimal(bits, values.extra(row));
            case REAL -> out.putInt(4).putFloat((float) Double.longBitsToDouble(bits));
            case DOUBLE -> out.putInt(8).putLong(bits);
            case BOOLEAN -> out.putInt(1).put((byte) bits);
            case DATE -> out.putInt(4).putInt((int) (bits - EPOCH_DAY));
            case TIME -> out.putInt(8).putLong(bits / 1000);
            case TIMESTAMP, TIMESTAMPTZ ->
                out.putInt(8).putLong((bits - EPOCH_SECOND) * 1_000_000 + values.extra(row) / 1000);
            default -> throw new IllegalArgumentException("The block was not fitted to " + column.name());
        }
    }

    private static void whole(ByteBuffer out, int size, long value) {
        if (size == Long.SIZE) {
            out.putInt(8).putLong(value);
        } else if (size == Integer.SIZE) {
            out.putInt(4).putInt((int) value);
        } else {
            out.putInt(2).putShort((short) value);
        }
    }

    private void object(TableColumn column, Object value) {
        if (value instanceof String text) {
            bytes(text(column, text));
        } else if (value instanceof BigDecimal number) {
            wideDecimal(number);
        } else {
            bytes((byte[]) value);
        }
    }

    private static byte[] text(TableColumn column, String text) {
        return switch (column.kind()) {
            case UUID -> HexFormat.of().parseHex(text.replace("-", ""));
            // A jsonb starts with the version of its format.
            case JSONB -> ("\1" + text).getBytes(UTF_8);
            default -> text.getBytes(UTF_8);
        };
    }

    private void bytes(byte[] bytes) {
        reserve(bytes.length);
        buffer.putInt(bytes.length).put(bytes);
    }

    /** Makes room for a value of any size, and for the rest of its row. */
    private void reserve(int length) {
        if (buffer.remaining() < length + rowRoom) {
            int capacity = buffer.capacity() + Math.max(length + rowRoom, buffer.capacity() / 2);
            buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
        }
    }

    /** A numeric is groups of four digits on either side of the point, the highest first. */
    private void decimal(long unscaled, int scale) {
        if (scale < 0) {
            wideDecimal(BigDecimal.valueOf(unscaled, scale));
            return;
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
        decimalHead(count, Long.signum(unscaled), scale);
        while (count > 0) {
            buffer.putShort(groups[--count]);
        }
    }

    private void wideDecimal(BigDecimal number) {
        int scale = Math.max(0, number.scale());
        int places = Math.ceilDiv(scale, GROUP_DIGITS) * GROUP_DIGITS;
        String digits = number.abs()
                .setScale(places, RoundingMode.UNNECESSARY)
                .unscaledValue()
                .toString();
        int count = Math.ceilDiv(digits.length(), GROUP_DIGITS);
        reserve(2 * count);
        decimalHead(count, number.signum(), scale);
        for (int end = digits.length() - (count - 1) * GROUP_DIGITS; end <= digits.length(); end += GROUP_DIGITS) {
            buffer.putShort((short) Integer.parseInt(digits, Math.max(0, end - GROUP_DIGITS), end, 10));
        }
    }

    private void decimalHead(int count, int sign, int scale) {
        int weight = count - 1 - Math.ceilDiv(scale, GROUP_DIGITS);
        buffer.putInt(8 + 2 * count)
                .putShort((short) count)
                .putShort((short) weight)
                .putShort(sign < 0 ? NEGATIVE : 0)
                .putShort((short) scale);
    }
}
