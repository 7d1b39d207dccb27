package io.filebus.read;

import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.Portions;
import io.filebus.bus.RefusedException;
import io.filebus.layout.Emission;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a file holds and no row gets is refused, or reported for the incident {@code columns}. */
class LeftOutTest {
    private static final byte[] CSV = "sku,qty\nA,1\nB,2\n".getBytes(UTF_8);
    private static final String FIXED = """
            {`format`: {`type`: `fixed`, `header`: false}, `columns`: [
              {`name`: `sku`, `type`: `String`, `width`: 4}, {`name`: `city`, `type`: `String`, `width`: 6}]}""";

    private static List<String> leftOut(String first, String later) throws IOException {
        Reading learning = Read.of(first).reading();
        assertThat(learning.leftOut()).isEmpty();
        return Read.of(later, Read.settings("{}").withLearned(learning.learned()))
                .reading()
                .leftOut();
    }

    @Test
    void aNodeThatNoColumnTakes() throws IOException {
        assertThat(leftOut("[{\"a\":1},{\"a\":2}]", "[{\"a\":1},{\"a\":2,\"b\":3}]"))
                .containsExactly("/b");
        assertThat(leftOut("<o><r><a>1</a></r><r><a>2</a></r></o>", "<o><r id='7'><a>1</a><b>2</b></r></o>"))
                .containsExactly("/o/r/@id", "/o/r/b");
    }

    @Test
    void textAfterTheLastFixedColumn() throws IOException {
        assertThat(Read.of("A001Oslo  \n", FIXED).reading().leftOut()).isEmpty();
        assertThat(Read.of("A001Oslo  red\n", FIXED).reading().leftOut()).containsExactly("text after position 10");
    }

    @Test
    void textThatOneOfSeveralThreadsFinds(@TempDir Path folder) throws IOException {
        String lines = "A001Oslo  \n".repeat(200_000);
        Path file = Files.writeString(folder.resolve("large"), lines + "A002Oslo  red\n" + lines);
        try (Reading reading = Readings.open(file, Read.settings(FIXED))) {
            List<Portions> streams = reading.split(2);
            assertThat(streams).hasSize(2);
            int turn = 0;
            while (streams.get(turn % 2).next() != null) {
                turn++;
            }
            assertThat(reading.leftOut()).containsExactly("text after position 10");
        }
    }

    @Test
    void cellsBesideATable() throws IOException {
        Read read = Read.of(
                book(row("sku", "qty") + row("A", "1") + row("B", "2", "red")),
                Read.settings("{`columns`: [{`name`: `sku`}, {`name`: `qty`}]}"));
        assertThat(read.reading().leftOut()).containsExactly("cells to the right of the table");
    }

    @Test
    void aListThatIsTooLongForEachRowIsLeftOutOnlyOnceTheRowsAreChosen() throws IOException {
        String json = "{\"codes\":[" + "\"abcdefghij\",".repeat(4000) + "\"z\"],\"items\":["
                + "{\"a\":1,\"b\":2,\"c\":3},".repeat(4000) + "{\"a\":1}]}";
        assertThatThrownBy(() -> Read.of(json))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("/codes", "rowPath", "/items");
        Read chosen = Read.of(json, "{`format`: {`rowPath`: `/items`}}");
        assertThat(chosen.cleanRows()).hasSize(4001);
        assertThat(chosen.reading().leftOut()).containsExactly("/codes");
    }

    @Test
    void anArchiveInAnArchiveIsRefused() throws IOException {
        for (byte[] nested :
                List.of(zip(zip(CSV)), zip(gzip(CSV)), gzip(zip(CSV)), gzip(tar(CSV)), zip(CSV, zip(CSV)))) {
            for (String layout : List.of("{}", "{`format`: {`type`: `csv`, `encoding`: `ISO-8859-1`}}")) {
                assertThatThrownBy(() -> Read.of(nested, Read.settings(layout)))
                        .isInstanceOf(RefusedException.class)
                        .hasMessageContainingAll("feed.dat!", "an archive inside an archive");
            }
        }
    }

    @Test
    void aWorkbookInAnArchiveIsReadAndSoIsAnEntryThatIsWantedWhole() throws IOException {
        assertThat(Read.of(zip(book(row("sku", "qty") + row("A", "1"))), Read.settings("{}"))
                        .cleanRows())
                .containsExactly("A|1");
        assertThat(Read.of(zip(zip(CSV)), Read.settings("{}").withEmission(Emission.FILE))
                        .cleanRows())
                .hasSize(1);
    }

    private static byte[] zip(byte[]... entries) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (int i = 0; i < entries.length; i++) {
                zip.putNextEntry(new ZipEntry("entry" + i));
                zip.write(entries[i]);
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] gzip(byte[] content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(content);
        }
        return bytes.toByteArray();
    }

    private static byte[] tar(byte[] content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(bytes)) {
            var entry = new TarArchiveEntry("entry");
            entry.setSize(content.length);
            tar.putArchiveEntry(entry);
            tar.write(content);
            tar.closeArchiveEntry();
        }
        return bytes.toByteArray();
    }
}
