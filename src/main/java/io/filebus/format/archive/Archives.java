package io.filebus.format.archive;

import io.filebus.bus.RefusedException;
import io.filebus.format.Source;
import io.filebus.layout.Limits;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Looks into gzip and zip files, which are known by their content and never unpacked to disk. */
public final class Archives {
    private static final Set<String> LITTER = Set.of("Thumbs.db", "desktop.ini", "__MACOSX");

    /** A file below this size is held in memory, since its start is read several times to complete its layout. */
    private static final int SMALL = 64 << 10;

    /** How gzip, 7z, RAR, bzip2, xz, Zstandard and tar start, and a zip whose first entry is no part of an office document. */
    public static final Pattern PACKED = Pattern.compile(
            "(?s)\\x1f\\x8b\\x08|7z\\xbc\\xaf|Rar!\\x1a|BZh.1AY&SY|\\xfd7zXZ|\\x28\\xb5\\x2f\\xfd|.{257}ustar(\\x00|  \\x00)"
                    + "|PK\\x03\\x04.{26}(?!\\[Content_Types]|\\[trash]|mimetype|(_rels|docProps|docMetadata|customXml|xl|word|ppt)[/\\\\])");

    private static final int SIGNATURE = 512;

    private Archives() {}

    /**
     * What a file holds: a gzip file's content, a zip file's entries in their order, or else the file itself. A workbook
     * or other office document is no archive. Folders, hidden files and what operating systems leave behind are skipped.
     */
    public static List<Source> entries(Path file, Limits limits) throws IOException {
        return entries(Source.of(file), limits);
    }

    /** The same under the source's name, which need not be that of its file. */
    public static List<Source> entries(Source whole, Limits limits) throws IOException {
        Path file = whole.file();
        byte[] head;
        try (InputStream in = whole.open()) {
            head = in.readNBytes(SMALL);
        }
        if (head.length >= 4 && head[0] == 0x1F && head[1] == (byte) 0x8B && head[2] == 8) {
            String name = whole.name() + "!" + whole.name().replaceFirst("(?i)\\.gz(ip)?$", "");
            return List.of(new Source.Streamed(name, file, () -> gunzip(name, file, limits)));
        }
        if (!Zip.startsWith(head)) {
            return List.of(
                    head.length < SMALL
                            ? new Source.Streamed(whole.name(), file, () -> new ByteArrayInputStream(head))
                            : whole);
        }
        Zip zip = Zip.of(file, limits);
        if (zip.isDocument()) {
            return List.of(whole);
        }
        List<Source> entries = zip.entries().stream()
                .filter(entry -> !entry.isDirectory() && !isLitter(entry.getName()))
                .<Source>map(entry ->
                        new Source.Streamed(whole.name() + "!" + entry.getName(), file, zip.source(entry)::open))
                .toList();
        if (entries.isEmpty()) {
            throw new RefusedException("The zip archive holds no file to read.");
        }
        return entries;
    }

    /** Refuses an entry that is itself an archive, whose rows would otherwise be missing. */
    public static void refuseNested(Source entry) throws IOException {
        try (InputStream in = entry.open()) {
            if (PACKED.matcher(new String(in.readNBytes(SIGNATURE), StandardCharsets.ISO_8859_1))
                    .lookingAt()) {
                throw new RefusedException(
                        entry.name() + " is an archive inside an archive, which Filebus does not open."
                                + " Ask for the files in one zip archive, or set emission to file to take each entry as it is.");
            }
        }
    }

    private static boolean isLitter(String entry) {
        for (String part : entry.split("[/\\\\]", -1)) {
            if (LITTER.contains(part) || part.startsWith("~$") || part.matches("(?s)\\.[^.].*")) {
                return true;
            }
        }
        return false;
    }

    private static InputStream gunzip(String name, Path file, Limits limits) throws IOException {
        return new Unpacked(
                name,
                Files.size(file),
                limits,
                new BufferedInputStream(Files.newInputStream(file)),
                packed -> new GZIPInputStream(packed, Unpacked.BUFFER));
    }
}
