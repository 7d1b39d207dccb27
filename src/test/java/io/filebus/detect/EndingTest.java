package io.filebus.detect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.layout.FormatType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndingTest {
    @TempDir
    Path folder;

    private Ending of(byte[] bytes) throws IOException {
        return Ending.of(Files.write(folder.resolve("file"), bytes), null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                            | EMPTY
            id,qty~1,1~                                   | LINE_END
            id,qty~1,1                                    | NO_LINE_END
            id,qty~1,1~°°                                 | ZEROS
            °°°                                           | ZEROS
            0001ANN  0002BOB                              | NO_LINE_END
            [{"a":1},{"a":"]"}]                           | COMPLETE
            [{"a":1},{"a":2}~                             | NO_BRACKET
            {"rows":[{"a":1}                              | NO_BRACKET
            {"a":1}~{"a":2}~                              | LINE_END
            {"a":1}~{"a":2}~{"a                           | NO_LINE_END
            [2026-01-05] started~                         | LINE_END
            <?xml version="1.0"?>~<!-- <x> --><r><a/></r> | COMPLETE
            <order><orders>1</orders>~                    | NO_TAG
            <?xml version="1.0"?>~                        | NO_TAG
            <r a="1"/>                                    | COMPLETE
            %PDF-1.4~text~%%EOF~                          | COMPLETE
            %PDF-1.4~text~                                | NO_PDF_END
            """)
    void tellsAFinishedFileFromOneThatIsCutOff(String text, Ending expected) throws IOException {
        assertThat(of(text.replace('~', '\n').replace('°', '\0').getBytes(UTF_8)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-16", "UTF-32LE"})
    void aZeroByteOfALineEndIsNoGap(String charset) throws IOException {
        for (int rows : new int[] {2, 40_001}) {
            String text = "id,qty\r\n" + "1,1\r\n".repeat(rows);
            byte[] bytes = text.getBytes(Charset.forName(charset));

            assertThat(of(bytes)).isEqualTo(Ending.LINE_END);
            assertThat(of((text + "2,1").getBytes(Charset.forName(charset)))).isEqualTo(Ending.NO_LINE_END);
            assertThat(of(Arrays.copyOf(bytes, bytes.length + 4))).isEqualTo(Ending.ZEROS);
        }
    }

    @Test
    void aLargeDocumentIsJudgedByItsLastBytes() throws IOException {
        String json = "[" + "{\"a\":1},".repeat(20_000) + "{\"a\":1}";
        String xml = "<?xml version=\"1.0\"?>\n<r>" + "<a>1</a>".repeat(20_000);

        assertThat(of(json.getBytes(UTF_8))).isEqualTo(Ending.NO_BRACKET);
        assertThat(of((json + "]\n").getBytes(UTF_8))).isEqualTo(Ending.COMPLETE);
        assertThat(of(xml.getBytes(UTF_8))).isEqualTo(Ending.NO_TAG);
        assertThat(of((xml + "</r>").getBytes(UTF_8))).isEqualTo(Ending.COMPLETE);
    }

    @Test
    void aPackedFileNeedsItsEnd() throws IOException {
        var zip = new ByteArrayOutputStream();
        try (var out = new ZipOutputStream(zip)) {
            out.putNextEntry(new ZipEntry("a.csv"));
            out.write("id\n1".getBytes(UTF_8));
        }
        var gzip = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(gzip)) {
            out.write("id\n1".getBytes(UTF_8));
        }

        assertThat(of(zip.toByteArray())).isEqualTo(Ending.COMPLETE);
        assertThat(of(Arrays.copyOf(zip.toByteArray(), zip.size() - 1))).isEqualTo(Ending.NO_ZIP_DIRECTORY);
        assertThat(of(gzip.toByteArray())).isEqualTo(Ending.COMPLETE);
        assertThat(of(Arrays.copyOf(gzip.toByteArray(), gzip.size() - 1))).isEqualTo(Ending.CUT_GZIP);
    }

    @Test
    void aStatedTypeDecidesWhichEndIsWanted() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "[1,2");

        assertThat(Ending.of(file, FormatType.BINARY)).isEqualTo(Ending.COMPLETE);
        assertThat(Ending.of(file, FormatType.CSV)).isEqualTo(Ending.NO_LINE_END);
        assertThat(Ending.of(file, FormatType.JSON)).isEqualTo(Ending.NO_BRACKET);
    }
}
