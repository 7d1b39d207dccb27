package io.filebus.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.filebus.format.archive.Zip;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Damage of the kinds that transfers and faulty programs do to a structured file. */
public final class Mutations {
    private static final List<String> PIECES = List.of(
            "<",
            ">",
            "/>",
            "</",
            "\"",
            "&",
            "&#0;",
            "&#xD800;",
            "<![CDATA[",
            "<!--",
            "<?",
            "<!DOCTYPE a [",
            ":",
            "[",
            "]",
            "{",
            "}",
            ",",
            "\\",
            "\\u",
            "\n",
            "\0",
            "-",
            "e99999",
            "9999999999",
            "\u00ff",
            "\u00f0\u009f",
            " ");

    private Mutations() {}

    /** A zip mostly stays sound and has one entry changed, since its checksums would catch anything else at once. */
    public static byte[] of(byte[] file, long seed) throws IOException {
        var random = new Random(seed);
        if (!Zip.startsWith(file) || random.nextInt(4) == 0) {
            return change(new String(file, ISO_8859_1), random).getBytes(ISO_8859_1);
        }
        Map<String, String> entries = new LinkedHashMap<>();
        try (var zip = new ZipInputStream(new ByteArrayInputStream(file))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                entries.put(entry.getName(), new String(zip.readAllBytes(), UTF_8));
            }
        }
        String name = List.copyOf(entries.keySet()).get(random.nextBoolean() ? 0 : random.nextInt(entries.size()));
        entries.put(name, change(entries.get(name), random));
        return Samples.zip(entries);
    }

    private static String change(String content, Random random) {
        var text = new StringBuilder(content);
        for (int left = 1 + random.nextInt(2); left > 0; left--) {
            int at = random.nextInt(text.length() + 1);
            int end = Math.min(text.length(), at + 1 + random.nextInt(20));
            switch (random.nextInt(8)) {
                case 0 -> text.setLength(at);
                case 1 -> text.delete(at, end);
                case 2 -> text.insert(at, text.substring(at, end));
                case 3, 4 -> text.replace(at, at + 1, Character.toString(random.nextInt(256)));
                default -> text.insert(at, PIECES.get(random.nextInt(PIECES.size())));
            }
        }
        return text.toString();
    }
}
