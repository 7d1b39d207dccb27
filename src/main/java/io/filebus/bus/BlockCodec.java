package io.filebus.bus;

import io.filebus.memory.Memory;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;

/**
 * A block as bytes to store: a version, the plain length, and then, compressed with LZ4, the file, the lines, and each
 * column's name, type and values. Stored blocks must stay readable, so any change here needs a new version.
 */
public final class BlockCodec {
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 5;
    private static final byte NULL = 0;
    private static final byte PACKED = 1;
    private static final byte BYTES = 2;
    private static final int LONGEST_NUMBER = 10;

    /** For the file's name, and for the name and type of each column. */
    private static final int ROOM = 4096;

    private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();

    private byte[] bytes;
    private int position;

    private BlockCodec(byte[] bytes) {
        this.bytes = bytes;
    }

    public static byte[] encode(Block block) {
        long texts = block.vectors().stream().mapToLong(Vector::writtenBytes).sum();
        var plain = new BlockCodec(
                new byte
                        [Math.toIntExact(
                                ROOM + 8L * block.size() * block.columns().size() + texts)]);
        plain.putBlock(block);
        var compressor = LZ4.fastCompressor();
        byte[] stored = new byte[HEADER_BYTES + compressor.maxCompressedLength(plain.position)];
        ByteBuffer.wrap(stored).put(VERSION).putInt(plain.position);
        int length = HEADER_BYTES + compressor.compress(plain.bytes, 0, plain.position, stored, HEADER_BYTES);
        // A block is stored only if there is also the memory to read it again.
        Memory.step(plain.position + 2 * block.bytes());
        // Lets go of one large array before the next is made.
        plain.bytes = stored;
        return Arrays.copyOf(stored, length);
    }

    public static Block decode(byte[] stored) {
        if (stored[0] != VERSION) {
            throw new IllegalStateException("A block of version " + stored[0] + " was stored by a newer Filebus.");
        }
        int length = ByteBuffer.wrap(stored).getInt(1);
        Memory.step(3L * length);
        byte[] plain = new byte[length];
        LZ4.safeDecompressor().decompress(stored, HEADER_BYTES, stored.length - HEADER_BYTES, plain, 0);
        return new BlockCodec(plain).takeBlock();
    }

    private void putBlock(Block block) {
        putText(block.file());
        putNumber(block.size());
        for (int row = 0; row < block.size(); row++) {
            putNumber(block.line(row) - (row == 0 ? 0 : block.line(row - 1)));
        }
        putNumber(block.columns().size());
        for (int column = 0; column < block.columns().size(); column++) {
            putText(block.columns().get(column).name());
            putText(block.columns().get(column).type().name());
            putVector(block.vector(column), block.size());
        }
    }

    private Block takeBlock() {
        String file = takeText();
        long[] lines = new long[(int) takeNumber()];
        for (int row = 0; row < lines.length; row++) {
            lines[row] = takeNumber() + (row == 0 ? 0 : lines[row - 1]);
        }
        List<BusColumn> columns = new ArrayList<>();
        List<Vector> vectors = new ArrayList<>();
        for (long left = takeNumber(); left > 0; left--) {
            var column = new BusColumn(takeText(), ColumnType.valueOf(takeText()));
            columns.add(column);
            vectors.add(takeVector(column.type(), lines.length));
        }
        return new Block(columns, vectors, file, lines, lines.length);
    }

    /** The form of every row, and then the values. A packed value is the difference from the one before it. */
    private void putVector(Vector vector, int size) {
        reserve(size);
        for (int row = 0; row < size; row++) {
            bytes[position++] = vector.isNull(row) ? NULL : vector.isPacked(row) ? PACKED : BYTES;
        }
        boolean hasExtra = Vector.hasExtra(vector.type());
        long previous = 0;
        for (int row = 0; row < size; row++) {
            if (vector.isPacked(row)) {
                putNumber(vector.bits(row) - previous);
                previous = vector.bits(row);
                if (hasExtra) {
                    putNumber(vector.extra(row));
                }
            } else if (!vector.isNull(row)) {
                if (vector.object(row) instanceof byte[] blob) {
                    putBytes(blob);
                } else {
                    putText(vector.object(row).toString());
                }
            }
        }
    }

    private Vector takeVector(ColumnType type, int size) {
        var vector = new Vector(type, size);
        int forms = position;
        position += size;
        boolean hasExtra = Vector.hasExtra(type);
        long previous = 0;
        for (int row = 0; row < size; row++) {
            if (bytes[forms + row] == PACKED) {
                previous += takeNumber();
                if (hasExtra) {
                    vector.setPacked(row, previous, (int) takeNumber());
                } else {
                    vector.setPacked(row, previous);
                }
            } else if (bytes[forms + row] == BYTES) {
                switch (type) {
                    case STRING -> vector.setString(row, takeText());
                    case DECIMAL -> vector.set(row, new BigDecimal(takeText()));
                    default -> vector.set(row, takeBytes());
                }
            }
        }
        return vector;
    }

    /** Zigzag, seven bits a byte. */
    private void putNumber(long number) {
        reserve(LONGEST_NUMBER);
        long rest = (number << 1) ^ (number >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[position++] = (byte) (rest | 0x80);
        }
        bytes[position++] = (byte) rest;
    }

    private long takeNumber() {
        long zigzag = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
    }

    private void putText(String text) {
        if (text.length() <= LongText.PIECE) {
            putBytes(text.getBytes(StandardCharsets.UTF_8));
        } else {
            putNumber(LongText.utf8Length(text));
            LongText.inPieces(text, piece -> append(piece.getBytes(StandardCharsets.UTF_8)));
        }
    }

    private String takeText() {
        int length = (int) takeNumber();
        position += length;
        return LongText.ofUtf8(bytes, position - length, position);
    }

    private void putBytes(byte[] value) {
        putNumber(value.length);
        append(value);
    }

    private void append(byte[] value) {
        reserve(value.length);
        System.arraycopy(value, 0, bytes, position, value.length);
        position += value.length;
    }

    private byte[] takeBytes() {
        int length = (int) takeNumber();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    private void reserve(int count) {
        if (position + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(bytes.length + bytes.length / 2, position + count + LONGEST_NUMBER));
        }
    }
}
