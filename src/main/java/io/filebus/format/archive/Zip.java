package io.filebus.format.archive;

import io.filebus.bus.RefusedException;
import io.filebus.format.Source;
import io.filebus.layout.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** The directory of a zip file, read once. It holds nothing open: each entry's stream goes straight to its bytes. */
public record Zip(Path file, List<ZipArchiveEntry> entries, Limits limits) {
    /** Whether bytes begin as a zip file does. */
    public static boolean startsWith(byte[] head) {
        return head.length >= 4
                && head[0] == 'P'
                && head[1] == 'K'
                && ((head[2] == 3 && head[3] == 4) || (head[2] == 5 && head[3] == 6));
    }

    public static Zip of(Path file, Limits limits) throws IOException {
        List<ZipArchiveEntry> entries;
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            try (ZipFile zip = ZipFile.builder().setSeekableByteChannel(channel).get()) {
                entries = Collections.list(zip.getEntries());
            } catch (IOException | IllegalArgumentException e) {
                throw Unpacked.damaged(
                        "The zip archive or workbook", new IOException("its directory is unreadable", e));
            }
        }
        double size = entries.stream().mapToDouble(ZipArchiveEntry::getSize).sum();
        Unpacked.checkExpansion((long) size, Files.size(file), limits);
        return new Zip(file, entries, limits);
    }

    /** Whether this is an Office Open XML or OpenDocument file, whose entries are parts of one document. */
    public boolean isDocument() {
        return has("[Content_Types].xml") || (has("mimetype") && has("content.xml"));
    }

    public boolean has(String name) {
        return entries.stream().anyMatch(entry -> entry.getName().equalsIgnoreCase(name));
    }

    public Source source(ZipArchiveEntry entry) {
        return new Source.Streamed(file.getFileName() + "!" + entry.getName(), file, () -> open(entry));
    }

    private InputStream open(ZipArchiveEntry entry) throws IOException {
        if (entry.getGeneralPurposeBit().usesEncryption()) {
            throw new RefusedException(
                    entry.getName() + " is protected by a password. Ask for the archive without one.");
        }
        long archiveSize = Files.size(file);
        InputStream packed = BoundedInputStream.builder()
                .setInputStream(
                        Channels.newInputStream(Files.newByteChannel(file).position(entry.getDataOffset())))
                .setMaxCount(entry.getCompressedSize())
                .get();
        return new Unpacked(entry.getName(), archiveSize, limits, packed, in -> new Verified(unpack(entry, in), entry));
    }

    private static InputStream unpack(ZipArchiveEntry entry, InputStream packed) {
        return switch (ZipMethod.getMethodByCode(entry.getMethod())) {
            case STORED -> packed;
            case DEFLATED ->
                new InflaterInputStream(packed, new Inflater(true), Unpacked.BUFFER) {
                    @Override
                    public void close() throws IOException {
                        inf.end();
                        super.close();
                    }
                };
            case ENHANCED_DEFLATED -> new Deflate64CompressorInputStream(new BufferedInputStream(packed));
            case null, default ->
                throw new RefusedException(entry.getName() + " is packed by method " + entry.getMethod()
                        + ", which Filebus does not read. Ask for an archive packed with Deflate.");
        };
    }

    /** Holds an entry's bytes to the size and checksum that the directory states. */
    private static final class Verified extends CheckedInputStream {
        private final ZipArchiveEntry entry;
        private long size;

        Verified(InputStream in, ZipArchiveEntry entry) {
            super(in, new CRC32());
            this.entry = entry;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = super.read(into, offset, length);
            size += Math.max(0, count);
            if (size > entry.getSize() || (count < 0 && getChecksum().getValue() != entry.getCrc())) {
                throw new ZipException("its size or checksum is not the stated one");
            }
            return count;
        }
    }
}
