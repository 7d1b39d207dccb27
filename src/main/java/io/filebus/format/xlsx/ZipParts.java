package io.filebus.format.xlsx;

import io.filebus.format.archive.Zip;
import io.filebus.format.workbook.SheetReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.poi.openxml4j.util.ZipEntrySource;
import org.jspecify.annotations.Nullable;

/**
 * Gives POI a workbook's parts under Filebus's limits, from any file system. Parts that no cell depends on are
 * withheld, since POI would load some of them whole, and give up on the workbook over a fault in one.
 */
final class ZipParts implements ZipEntrySource {
    /** Bytes in a part that POI reads whole: the content types, or a list of relationships. */
    private static final int INDEX_SIZE = 8 << 20;

    /** XML parts but for document properties, and the relationships of the package and the workbook. */
    private static final Pattern NEEDED = Pattern.compile("(?!docprops/).*\\.xml|([^/]*/)?_rels/[^/]*\\.rels");

    private final Zip zip;
    private final List<ZipArchiveEntry> entries;

    ZipParts(Zip zip) {
        this.zip = zip;
        this.entries = zip.entries().stream()
                .filter(entry -> NEEDED.matcher(name(entry)).matches())
                .toList();
    }

    private static String name(ZipArchiveEntry entry) {
        return entry.getName().replace('\\', '/').toLowerCase(Locale.ROOT);
    }

    @Override
    public Enumeration<? extends ZipArchiveEntry> getEntries() {
        return Collections.enumeration(entries);
    }

    @Override
    public @Nullable ZipArchiveEntry getEntry(String path) {
        return entries.stream()
                .filter(entry -> name(entry).equalsIgnoreCase(path))
                .findFirst()
                .orElse(null);
    }

    @Override
    public InputStream getInputStream(ZipArchiveEntry entry) throws IOException {
        if (entry.getSize() > INDEX_SIZE
                && (name(entry).endsWith(".rels") || name(entry).startsWith("["))) {
            throw SheetReader.damaged("its index " + entry.getName() + " is over 8 MB");
        }
        return zip.source(entry).open();
    }

    @Override
    public void close() {}

    @Override
    public boolean isClosed() {
        return false;
    }
}
