package io.filebus.format.tree;

import io.filebus.format.Source;
import io.filebus.format.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.commons.io.input.ReaderInputStream;

/** A source's {@link Text} as UTF-8 bytes, on which the parsers are fastest. They check the bytes themselves. */
public final class Utf8 extends PushbackInputStream {
    private static final byte[] MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

    private boolean started;

    private Utf8(InputStream in) {
        super(in, MARK.length);
    }

    public static InputStream open(Source source, Charset charset) throws IOException {
        return charset.equals(StandardCharsets.UTF_8)
                ? new Utf8(source.open())
                : ReaderInputStream.builder()
                        .setReader(new Text(source, charset))
                        .setCharset(StandardCharsets.UTF_8)
                        .get();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!started) {
            started = true;
            byte[] head = in.readNBytes(MARK.length);
            unread(head, 0, Arrays.equals(head, MARK) ? 0 : head.length);
        }
        int count = super.read(into, offset, length);
        if (count > 0 && into[offset + count - 1] == Text.END_OF_FILE) {
            int next = read();
            if (next < 0) {
                return count == 1 ? -1 : count - 1;
            }
            unread(next);
        }
        return count;
    }
}
