package io.filebus.detect;

import io.filebus.format.Source;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;

/** The first bytes of a source. */
final class Sample {
    static final int SIZE = 64 << 10;

    private final Source source;
    private final byte[] bytes;

    private Sample(Source source, byte[] bytes) {
        this.source = source;
        this.bytes = bytes;
    }

    static Sample of(Source source) throws IOException {
        try (InputStream in = source.open()) {
            return new Sample(source, in.readNBytes(SIZE));
        }
    }

    Source source() {
        return source;
    }

    byte[] bytes() {
        return bytes;
    }

    boolean isWholeFile() {
        return bytes.length < SIZE;
    }

    boolean startsWith(byte[] prefix) {
        return bytes.length >= prefix.length && Arrays.equals(bytes, 0, prefix.length, prefix, 0, prefix.length);
    }

    /** The text without a byte order mark, an end-of-file mark or a last line that the sample cuts. */
    String text(Charset charset) {
        String text = new String(bytes, charset);
        int start = text.startsWith("\ufeff") ? 1 : 0;
        int end = text.length();
        int lastBreak = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'));
        if (!isWholeFile() && lastBreak > 0) {
            end = lastBreak + 1;
        }
        while (end > start && (text.charAt(end - 1) == 0x1a || text.charAt(end - 1) == 0)) {
            end--;
        }
        return text.substring(start, end);
    }
}
