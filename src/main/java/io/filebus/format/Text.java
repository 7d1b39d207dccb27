package io.filebus.format;

import io.filebus.bus.LongText;
import io.filebus.bus.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * The characters of a source, without a byte order mark at the start or Ctrl-Z at the end. A byte that the charset does
 * not allow is a {@link RefusedException} that gives its line, thrown once all the text before it has been read.
 */
public final class Text extends Reader {
    public static final char END_OF_FILE = '\u001A';

    public static final int BUFFER_SIZE = 32 << 10;

    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final char REPLACEMENT = '\uFFFD';
    private static final int LONGEST_SEQUENCE = 8;

    private final Source source;
    private final InputStream in;
    private final CharsetDecoder decoder;
    private final boolean inPieces;
    private final long firstLine;
    private final ByteBuffer bytes;
    private final CharBuffer spare = CharBuffer.allocate(2).flip();
    private long decoded;
    private boolean ended;

    public Text(Source source, Charset charset) throws IOException {
        this(source, charset, 1, BUFFER_SIZE);
    }

    /** The text of a part of a file that starts on {@code firstLine}, read {@code bufferSize} bytes at a time. */
    public Text(Source source, Charset charset, long firstLine, int bufferSize) throws IOException {
        this.firstLine = firstLine;
        this.bytes = ByteBuffer.allocate(bufferSize).flip();
        this.source = source;
        this.decoder = charset.newDecoder();
        this.inPieces = charset.equals(StandardCharsets.UTF_8);
        this.in = source.open();
    }

    public static boolean isEbcdic(Charset charset) {
        return new String(new byte[] {0x40}, charset).equals(" ");
    }

    /** All the text of some bytes. */
    public static String of(byte[] bytes, Charset charset) throws IOException {
        if (bytes.length <= BUFFER_SIZE) {
            String whole = new String(bytes, charset);
            if (whole.indexOf(REPLACEMENT) < 0
                    && whole.indexOf(BYTE_ORDER_MARK) != 0
                    && whole.indexOf(END_OF_FILE) < 0) {
                return whole;
            }
        }
        try (var text = new Text(Source.of(bytes), charset)) {
            List<String> pieces = new ArrayList<>();
            char[] piece = new char[BUFFER_SIZE];
            for (int count; (count = text.read(piece)) >= 0; ) {
                pieces.add(new String(piece, 0, count));
            }
            return LongText.joined(pieces, bytes.length);
        }
    }

    @Override
    public int read(char[] chars, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (length > 1 && !spare.hasRemaining()) {
            return decode(chars, offset, length);
        }
        // A surrogate pair needs room for two.
        if (!spare.hasRemaining()) {
            spare.limit(Math.max(0, decode(spare.clear().array(), 0, 2)));
        }
        if (!spare.hasRemaining()) {
            return -1;
        }
        chars[offset] = spare.get();
        return 1;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private RefusedException badBytes(int count) throws IOException {
        int from = bytes.arrayOffset() + bytes.position();
        String shown = HexFormat.ofDelimiter(" ")
                .withUpperCase()
                .withPrefix("0x")
                .formatHex(bytes.array(), from, from + count);
        return new RefusedException(place() + ": " + shown + " is not valid in the encoding "
                + decoder.charset().name()
                + ". The file is damaged or mixes encodings; if it has another one, set format.encoding.");
    }

    private int decode(char[] chars, int offset, int length) throws IOException {
        while (true) {
            CharBuffer out = CharBuffer.wrap(chars, offset, length);
            // The JDK's UTF-8 loop is much slower once it has had to stop at a full buffer.
            int limit = bytes.limit();
            int most = Math.max(length, LONGEST_SEQUENCE);
            boolean all = bytes.remaining() <= most;
            CoderResult result = decodeTo(all ? limit : bytes.position() + most, out);
            bytes.limit(limit);
            int count = out.position() - offset;
            boolean first = decoded == 0;
            decoded += count;
            if (count == 0 && result.isError()) {
                throw badBytes(result.length());
            }
            if (count == 0 && ended && all) {
                return -1;
            }
            if (!ended && all && result.isUnderflow()) {
                fill();
            }
            if (first && count > 0 && chars[offset] == BYTE_ORDER_MARK) {
                System.arraycopy(chars, offset + 1, chars, offset, --count);
            }
            while (count > 0 && chars[offset + count - 1] == END_OF_FILE && ended && !bytes.hasRemaining()) {
                count--;
            }
            if (count > 0) {
                return count;
            }
        }
    }

    /**
     * The JDK's UTF-8 decoder takes ASCII in bulk only up to a call's first other character. So it gets the bytes in
     * pieces that each end soon after one.
     */
    private CoderResult decodeTo(int stop, CharBuffer out) {
        boolean last = ended && stop == bytes.limit();
        byte[] array = bytes.array();
        int end = bytes.position();
        CoderResult result;
        do {
            end = inPieces ? Bytes.asciiStart(array, Math.min(stop, Bytes.asciiEnd(array, end, stop) + 2), stop) : stop;
            result = decoder.decode(bytes.limit(end), out, last && end == stop);
        } while (end < stop && result.isUnderflow());
        return result;
    }

    private void fill() throws IOException {
        bytes.compact();
        int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
        ended = count < 0;
        bytes.position(bytes.position() + Math.max(count, 0)).flip();
    }

    /** Counts lines by reading the text again, so that a good file pays nothing for it. */
    private String place() throws IOException {
        long line = firstLine;
        long position = 1;
        try (var again = new InputStreamReader(source.open(), decoder.charset())) {
            char[] chars = new char[BUFFER_SIZE];
            char last = 0;
            long left = decoded;
            for (int count; left > 0 && (count = again.read(chars, 0, (int) Math.min(left, chars.length))) > 0; ) {
                for (int i = 0; i < count; i++) {
                    line += chars[i] == '\r' || (chars[i] == '\n' && last != '\r') ? 1 : 0;
                    last = chars[i];
                    position = last == '\r' || last == '\n' ? 1 : position + 1;
                }
                left -= count;
            }
        }
        return "Line " + line + ", position " + position;
    }
}
