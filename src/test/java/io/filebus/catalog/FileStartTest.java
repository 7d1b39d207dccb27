package io.filebus.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.format.xlsx.Books;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.read.ReadSettings;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileStartTest {
    @TempDir
    Path folder;

    private Path file(String start, String row, int rows) throws IOException {
        return Files.writeString(folder.resolve("big"), start + row.repeat(rows));
    }

    private static Preview preview(Path file, Emission emission) throws IOException {
        return FileStart.read(
                file, ReadSettings.of(Layout.UNKNOWN, Instant.EPOCH).withEmission(emission));
    }

    /** The file goes on with a hole of nulls, which would refuse it if it were read. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Stock é\\n\\nid;price;due\\n | 17;2,50;25.04.2026\\n                                | ROWS | 17
            Stock é\\n\\nid;price;due\\n | 17;2,50;25.04.2026\\n                                | LINE | big
            {"id":17,"t":"é"}\\n         | {"id":17,"t":"x"}\\n                                 | ROWS | 17
            <all note="é">               | <o><id>17</id><a>1</a><b>2</b><c>3</c><d>4</d></o> | ROWS | é
            """)
    void readsOnlyTheStartOfAHugeFile(String start, String row, Emission emission, String first) throws IOException {
        Path file =
                file(start.replace("\\n", "\n"), row.replace("\\n", "\n"), row.startsWith("{") ? 1_100_000 : 400_000);
        try (var longer = new RandomAccessFile(file.toFile(), "rw")) {
            longer.setLength(1L << 31);
        }
        Preview preview = preview(file, emission);
        assertThat(preview.error()).isNull();
        assertThat(preview.rows().size()).isEqualTo(Preview.ROWS);
        assertThat(preview.rows().row(0).getFirst()).hasToString(first);
        assertThat(preview.more()).isTrue();
    }

    @Test
    void showsEachSheetUnderAGlob() throws IOException {
        var all = ReadSettings.of(new Layout(Format.UNKNOWN.withSheet("*"), null), Instant.EPOCH);
        String header = Books.row("sku", "qty");
        for (int rows : List.of(2, 200)) {
            byte[] book = Books.book(
                    header + Books.row("A", "1"), header + Books.row("B", "2").repeat(rows));
            Preview preview = FileStart.read(Files.write(folder.resolve("a.xlsx"), book), all);
            assertThat(preview.rows().rows())
                    .hasSize(Math.min(rows + 1, Preview.ROWS))
                    .startsWith(List.of("A", 1L), List.of("B", 2L));
            assertThat(preview.more()).isEqualTo(rows > Preview.ROWS);
        }
    }

    @Test
    void saysWhatASmallFileLeavesAmbiguousAsARunWould() throws IOException {
        assertThat(preview(file("id,due\n", "1,03/04/2026\n", 3), Emission.ROWS).error())
                .contains("pattern");
    }

    @Test
    void savesNeitherAnUnprovedEncodingNorTheRowsThatComeAndGo() throws IOException {
        Path file = Files.writeString(folder.resolve("a"), "Stock report\n\nsku;qty\nA;1\nB;2\nTotal;3\n");
        Finding found = Finding.of(file, Layout.UNKNOWN, null);
        assertThat(found.detection().format().headerRow()).isEqualTo(3);
        assertThat(found.detection().format().footerRows()).isEqualTo(1);

        Path tomorrow = Files.write(
                folder.resolve("b"), "sku;qty\nŻółć gęślą;4\nD;5\n".getBytes(Charset.forName("windows-1250")));
        Preview preview = FileStart.read(
                tomorrow, ReadSettings.of(found.lasting(), Instant.EPOCH).withStrict(true));
        assertThat(preview.rows().rows()).containsExactly(List.of("Żółć gęślą", 4L), List.of("D", 5L));

        Layout stated = new Layout(Format.UNKNOWN.withHeaderRow(3).withEncoding("UTF-8"), null);
        assertThat(Finding.of(file, stated, null).lasting().format())
                .extracting(Format::headerRow, Format::encoding, Format::footerRows)
                .containsExactly(3, "UTF-8", null);
    }
}
