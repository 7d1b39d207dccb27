package io.filebus.format.xlsx;

import io.filebus.bus.RefusedException;
import io.filebus.format.Source;
import io.filebus.format.archive.Zip;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.commons.io.IOUtils;

/** Names the spreadsheets that pass for XLSX and are not, so that a refusal says what to ask for. */
public final class OtherSpreadsheets {
    private static final byte[] COMPOUND_FILE = HexFormat.of().parseHex("d0cf11e0a1b11ae1");
    private static final int ENTRY_SIZE = 128;
    private static final String SAVE_AS = " Save it as an Excel workbook (.xlsx) or as CSV.";

    private OtherSpreadsheets() {}

    /** Refuses an {@code .xls} file and a workbook with a password, which share one container. Any other file passes. */
    public static void refuseOldOrEncrypted(Source source) throws IOException {
        try (InputStream in = IOUtils.buffer(source.open())) {
            byte[] entry = in.readNBytes(ENTRY_SIZE);
            if (!Arrays.equals(Arrays.copyOf(entry, COMPOUND_FILE.length), COMPOUND_FILE)) {
                return;
            }
            // The container's directory may lie anywhere, but its entries are aligned and each starts with its name.
            while (in.readNBytes(entry, 0, entry.length) == ENTRY_SIZE) {
                String name = entry[1] == 0 ? new String(entry, 0, 40, StandardCharsets.UTF_16LE) : "";
                if (name.startsWith("EncryptedPackage\0") || name.startsWith("EncryptionInfo\0")) {
                    throw new RefusedException("The workbook is protected by a password. Save it without one.");
                }
                if (name.startsWith("Workbook\0") || name.startsWith("Book\0") || name.startsWith("WORKBOOK\0")) {
                    throw new RefusedException(
                            "The file is an Excel 97-2003 workbook (.xls), which Filebus does not read." + SAVE_AS);
                }
            }
        }
    }

    static void refuseUnlessZip(Source source) throws IOException {
        refuseOldOrEncrypted(source);
        try (InputStream in = source.open()) {
            if (!Zip.startsWith(in.readNBytes(4))) {
                throw notWorkbook();
            }
        }
    }

    static void refuseUnlessXlsx(Zip zip) {
        if (zip.has("xl/workbook.bin")) {
            throw new RefusedException("The file is a binary workbook (.xlsb), which Filebus does not read." + SAVE_AS);
        }
        if (zip.has("mimetype") && zip.has("content.xml")) {
            throw new RefusedException(
                    "The file is an OpenDocument file (.ods), which Filebus does not read." + SAVE_AS);
        }
        if (!zip.isDocument()) {
            throw notWorkbook();
        }
    }

    private static RefusedException notWorkbook() {
        return new RefusedException(
                "The file is not an XLSX workbook, whatever its name says. Change the format's type, or leave it out.");
    }
}
