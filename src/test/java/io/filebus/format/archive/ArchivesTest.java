package io.filebus.format.archive;

import static io.filebus.format.Samples.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import io.filebus.format.Source;
import io.filebus.format.xlsx.Books;
import io.filebus.layout.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchivesTest {
    @TempDir
    Path folder;

    private List<String> contents(String name, byte[] bytes) throws IOException {
        List<String> contents = new ArrayList<>();
        for (Source source : Archives.entries(Files.write(folder.resolve(name), bytes), Limits.DEFAULT)) {
            try (var in = source.open()) {
                contents.add(source.name() + "=" + new String(in.readAllBytes(), UTF_8));
            }
        }
        return contents;
    }

    private static byte[] gzip(String... members) throws IOException {
        var bytes = new ByteArrayOutputStream();
        for (String member : members) {
            try (var out = new GZIPOutputStream(bytes)) {
                out.write(member.getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    private void assertRefused(byte[] bytes, String words) {
        assertThatThrownBy(() -> contents("file", bytes))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(words);
    }

    @Test
    void goesByContentAndNotByName() throws IOException {
        assertThat(contents("a.zip", "PK,qty".getBytes(UTF_8))).containsExactly("a.zip=PK,qty");
        assertThat(contents("a.csv.GZ", gzip("one ", "two"))).containsExactly("a.csv.GZ!a.csv=one two");
        assertThat(contents("a.csv", zip(Map.of("b.csv", "x")))).containsExactly("a.csv!b.csv=x");
    }

    @Test
    void aWorkbookIsNoArchive() throws IOException {
        Path file = Files.write(folder.resolve("a.zip"), Books.book(""));
        assertThat(Archives.entries(file, Limits.DEFAULT)).containsExactly(Source.of(file));
    }

    @Test
    void skipsFoldersAndLitter() throws IOException {
        Map<String, String> entries = new LinkedHashMap<>();
        List.of("z/", "z/łódź.csv", "__MACOSX/z/._a.csv", ".DS_Store", "z/Thumbs.db", "~$a.xlsx", "./a.csv")
                .forEach(name -> entries.put(name, ""));
        assertThat(contents("a.zip", zip(entries))).containsExactly("a.zip!z/łódź.csv=", "a.zip!./a.csv=");
        assertRefused(zip(Map.of(".DS_Store", "")), "no file");
    }

    @Test
    void refusesWhatIsCutOffOrDamaged() throws IOException {
        byte[] gzip = gzip("some text");
        assertRefused(Arrays.copyOf(gzip, gzip.length - 3), "damaged or cut off");
        byte[] zip = zip(Map.of("a", "some text"));
        assertRefused(Arrays.copyOf(zip, zip.length - 30), "damaged or cut off");
        zip[new String(zip, ISO_8859_1).indexOf("PK\1\2") + 16]++;
        assertRefused(zip, "checksum");
    }

    @Test
    void refusesAnEntryWithAPassword() throws IOException {
        byte[] zip = zip(Map.of("a", "some text"));
        zip[new String(zip, ISO_8859_1).indexOf("PK\1\2") + 8] |= 1;
        assertRefused(zip, "password");
    }

    @Test
    void refusesTooMuchExpansion() throws IOException {
        String zeros = "0".repeat(20 << 20);
        assertRefused(gzip(zeros), "format.limits.expansion");
        assertRefused(zip(Map.of("a", zeros)), "format.limits.expansion");
    }
}
