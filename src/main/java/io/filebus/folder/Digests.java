package io.filebus.folder;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.input.BoundedInputStream;

/** SHA-256, in hexadecimal. */
public final class Digests {
    private static final int BUFFER_BYTES = 1 << 16;

    private Digests() {}

    public static String of(String text) {
        return DigestUtils.sha256Hex(text);
    }

    /** The digest of a file's first {@code length} bytes. */
    public static String of(Path file, long length) throws IOException {
        return of(file, length, () -> {});
    }

    /** {@code progress} runs after each read. */
    public static String of(Path file, long length, Runnable progress) throws IOException {
        try (InputStream in = BoundedInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .setMaxCount(length)
                .setAfterRead(count -> progress.run())
                .get()) {
            return of(in, length);
        }
    }

    /** The digest of a whole stream, of about that length. */
    static String of(InputStream in, long length) throws IOException {
        MessageDigest digest = DigestUtils.getSha256Digest();
        // The library's own loop reads 1 KB at a time.
        byte[] buffer = new byte[Math.clamp(length, 1, BUFFER_BYTES)];
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            digest.update(buffer, 0, count);
        }
        return HexFormat.of().formatHex(digest.digest());
    }
}
