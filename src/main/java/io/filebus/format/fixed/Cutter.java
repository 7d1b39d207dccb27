package io.filebus.format.fixed;

import io.filebus.bus.ColumnType;
import io.filebus.format.Cells;
import io.filebus.layout.Column.Align;
import io.filebus.layout.Format;
import io.filebus.layout.Format.WidthUnit;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Takes fields out of lines, and tells a line that lacks only padding from one that is cut off. */
final class Cutter {
    /** A file shows that it drops trailing padding if it did so within this many lines. */
    private static final int RECENT_LINES = 100;

    private final @Nullable CharsetDecoder decoder;
    private final boolean spaced;

    /** Of the last field. */
    private final int end;

    /** Where digits have ended in lines that go on. A spaced field may also have the gap after its numbers. */
    private final BitSet digitEnds = new BitSet();

    private long firstLine;
    private long lastShortLine = -RECENT_LINES;

    Cutter(Format format, int end) {
        this.spaced = Boolean.TRUE.equals(format.spaced());
        this.end = end;
        Charset charset = format.charset();
        this.decoder = format.widthUnit() == WidthUnit.BYTES && !isSingleByte(charset) ? charset.newDecoder() : null;
    }

    static boolean isSingleByte(Charset charset) {
        return charset.canEncode() && charset.newEncoder().maxBytesPerChar() == 1;
    }

    /** Whether lines must be read a character a byte, to be decoded field by field. */
    boolean countsBytes() {
        return decoder != null;
    }

    void cut(Lines line, Field field, Cells cells) {
        int from = line.index(field.start());
        int to = line.index(field.end());
        if (firstLine == 0) {
            firstLine = line.number();
        }
        if (line.length() < field.end() && cells.fault() == null && isCutOff(line, field, from, to)) {
            cells.fault("the line ends at position " + line.length() + ", before the end of \""
                    + field.column().name() + "\" at " + field.end() + ", so it is cut off");
        }
        if (spaced && field.align() == Align.RIGHT && line.length() > field.end()) {
            markDigitEnd(line, field, from, to);
        }
        if (decoder == null) {
            field.add(line.chars(), from, to, cells);
            return;
        }
        try {
            CharBuffer text = decoder.decode(bytes(new String(line.chars(), from, to - from)));
            field.add(text.array(), 0, text.limit(), cells);
        } catch (CharacterCodingException e) {
            cells.fault("the bytes of \"" + field.column().name() + "\" are not valid "
                    + decoder.charset().name() + "; if a character spans two fields, check format.widthUnit");
            cells.addAbsent();
        }
    }

    /** The line for a person to read. */
    String text(Lines line) {
        return decoder == null
                ? line.text()
                : decoder.charset().decode(bytes(line.text())).toString();
    }

    private static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    private void markDigitEnd(Lines line, Field field, int from, int to) {
        int last = to;
        while (last > from && !Character.isDigit(line.chars()[last - 1])) {
            last--;
        }
        if (last > from) {
            digitEnds.set(field.end() - (to - last));
        }
    }

    /** Whether the line reaches as far as the field's numbers in earlier lines. Without those, nothing shows it. */
    private boolean endsInGap(Lines line, Field field) {
        int usual = digitEnds.nextSetBit(field.start() + 1);
        return spaced && field.end() < end && line.isTerminated() && usual > 0 && usual <= line.length();
    }

    private boolean isCutOff(Lines line, Field field, int from, int to) {
        boolean blank = line.isBlankFrom(field.start());
        if (!blank && field.align() == Align.RIGHT) {
            // A number whose alignment is not stated may be left-aligned, if it starts with the field.
            char first = line.chars()[from];
            boolean zeros = first == '0' && to - from > 1 && Character.isDigit(line.chars()[from + 1]);
            if (field.column().align() != null
                    || field.pad() != ' '
                    || zeros
                    || (first == ' ' && !endsInGap(line, field))) {
                return true;
            }
        }
        if (line.isTerminated()) {
            lastShortLine = line.number();
            return false;
        }
        if (line.number() - lastShortLine <= RECENT_LINES || field.type() == ColumnType.STRING) {
            return false;
        }
        return line.number() > firstLine || (from < to && field.align() == Align.RIGHT);
    }
}
