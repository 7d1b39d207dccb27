package io.filebus.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Sources in memory, and what a reader makes of them. */
public final class Samples {
    private Samples() {}

    public static Source source(String text) {
        return source(text.getBytes(UTF_8));
    }

    public static Source source(byte[] bytes) {
        return new Source.Streamed("sample", Path.of("sample"), () -> new ByteArrayInputStream(bytes));
    }

    /** Each record's cells joined by bars, or a bad row as an exclamation mark, its line and its text. Closes the reader. */
    public static List<String> records(RecordReader reader) throws IOException {
        try (reader) {
            List<String> records = new ArrayList<>();
            for (var cells = new Cells(); reader.next(cells); ) {
                records.add((cells.fault() == null ? "" : "!" + cells.line() + " ") + String.join("|", cells.texts()));
            }
            return records;
        }
    }

    public static byte[] zip(Map<String, String> entries) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (var entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue().getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }
}
