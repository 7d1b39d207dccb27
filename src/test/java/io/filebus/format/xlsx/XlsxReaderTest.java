package io.filebus.format.xlsx;

import static io.filebus.format.Samples.records;
import static io.filebus.format.Samples.source;
import static io.filebus.format.Samples.zip;
import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.parts;
import static io.filebus.format.xlsx.Books.row;
import static io.filebus.format.xlsx.Books.with;
import static io.filebus.format.xlsx.Books.withStrings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import io.filebus.format.RecordReader;
import io.filebus.layout.Format;
import io.filebus.layout.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.crypt.EncryptionInfo;
import org.apache.poi.poifs.crypt.EncryptionMode;
import org.apache.poi.poifs.crypt.Encryptor;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.util.DefaultTempFileCreationStrategy;
import org.apache.poi.util.TempFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XlsxReaderTest {
    private static List<String> rows(byte[] book) throws IOException {
        return rows(book, Format.UNKNOWN);
    }

    private static List<String> rows(byte[] book, Format format) throws IOException {
        return records(XlsxReader.open(source(book), format));
    }

    private static void assertRefused(byte[] book, Format format, String... words) {
        assertThatThrownBy(() -> rows(book, format))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            General | 4.0999999999999996 | 4.1
            General | 5901234123457 | 5901234123457
            General | 5.901234123457E12 | 5901234123457
            General | 12345678901234567890 | 12345678901234567890
            General | 1.0 | 1
            General | 7.0000000000000007E-2 | 0.07
            0.00E+00 | 12 | 12
            [Red]0.0 "days" | 3 | 3
            dd/mm/yyyy | 45000.416666666664 | 2023-03-15T10:00:00
            dd/mm/yyyy | 45000 | 2023-03-15
            dd/mm/yyyy | 59 | 1900-02-28
            dd/mm/yyyy | 60 | 60
            dd/mm/yyyy | -1 | -1
            dd/mm/yyyy | 1E300 | 1E+300
            yyyy"年"m"月" | 45000 | 2023-03-15
            [$-409]d\\-mmm h:mm AM/PM;@ | 45000.99999999999 | 2023-03-16T00:00:00
            mm:ss.0 | 0.500005787037037 | 12:00:00.5
            [h]:mm | 0.25 | 06:00:00
            [h]:mm | 1.5208333333333333 | 36:30:00
            """)
    void readsANumberAsItsFormatMeansIt(String code, String stored, String expected) throws IOException {
        var parts = with(
                parts("<row><c s='1'><v>" + stored + "</v></c></row>"), "xl/styles.xml", "\"@\"", "'" + code + "'");
        assertThat(rows(zip(parts))).containsExactly(expected);
    }

    @Test
    void readsDatesFrom1904() throws IOException {
        var parts = with(
                parts("<row><c s='2'><v>44000</v></c></row>"),
                "xl/workbook.xml",
                "<sheets>",
                "<workbookPr date1904='true'/><sheets>");
        assertThat(rows(zip(parts))).containsExactly("2024-06-19");
    }

    @Test
    void readsEveryKindOfCell() throws IOException {
        var parts = parts("""
                <row><c t='s'><v>1</v></c><c t='inlineStr'><is><t>a_x000A_b_x005F_x0041_</t></is></c><c t='b'><v>1</v></c>
                <c t='e'><f>1/0</f><v>#DIV/0!</v></c><c t='str'><f>A1</f><v>saved</v></c><c t='d'><v>2026-02-03</v></c></row>""");
        withStrings(
                parts, "<si><t>x</t></si><si><t>pl</t><r><rPr><b/></rPr><t>ain </t></r><rPh><t>reading</t></rPh></si>");
        assertThat(rows(zip(parts))).containsExactly("plain |a\nb_x0041_|true|#DIV/0!|saved|2026-02-03");
    }

    @Test
    void readsAStrictWorkbook() throws IOException {
        var parts = parts(row("1"));
        parts.replaceAll((name, xml) -> xml.replace(
                        "schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument")
                .replace("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"));
        assertThat(rows(zip(parts))).containsExactly("1");
    }

    @Test
    void keepsPositionsFromA1() throws IOException {
        String sheet =
                "<row r='2'><c r='C2'><v>1</v></c><c><v>2</v></c><c s='1'/></row><row/><row r='5'><c><v>3</v></c></row><row r='9'><c/></row>";
        assertThat(rows(book(sheet))).containsExactly("", "||1|2", "", "", "3");
    }

    @Test
    void notesFormulasWithoutAResult() throws IOException {
        RecordReader reader =
                XlsxReader.open(source(book("<row><c><v>1</v></c><c><f>A1</f><v/></c></row>")), Format.UNKNOWN);
        assertThat(records(reader)).containsExactly("1");
        assertThat(reader.notes()).singleElement().asString().contains("without a result", "B1");
    }

    @Test
    void findsASheetByNameOrPosition() throws IOException {
        byte[] book = book(row("1"), row("2"));
        assertThat(rows(book)).containsExactly("1");
        assertThat(rows(book, Format.UNKNOWN.withSheet("SHEET2"))).containsExactly("2");
        assertThat(rows(book, Format.UNKNOWN.withSheet("2"))).containsExactly("2");
        assertRefused(book, Format.UNKNOWN.withSheet("Stock"), "no sheet \"Stock\"", "\"Sheet1\", \"Sheet2\"");
    }

    @Test
    void sharedStringsSpillAndComeBack() throws IOException {
        String filler = "x".repeat(1000);
        int[] asked = {0, 17_999, 5, 17_000, 17_001, 17_998};
        var parts = withStrings(
                parts(IntStream.of(asked)
                        .mapToObj(n -> "<row><c t='s'><v>" + n + "</v></c></row>")
                        .collect(Collectors.joining())),
                IntStream.range(0, 18_000)
                        .mapToObj(n -> "<si><t>" + n + filler + "</t></si>")
                        .collect(Collectors.joining()));
        assertThat(rows(zip(parts)))
                .isEqualTo(IntStream.of(asked).mapToObj(n -> n + filler).toList());
    }

    @Test
    void namesWhatIsNoXlsx(@TempDir Path scratch) throws Exception {
        var old = new ByteArrayOutputStream();
        try (var book = new HSSFWorkbook()) {
            book.write(old);
        }
        assertRefused(old.toByteArray(), Format.UNKNOWN, ".xls)");

        // POI's usual folder for temporary files belongs to whichever user came first.
        TempFile.setTempFileCreationStrategy(new DefaultTempFileCreationStrategy(scratch.toFile()));
        var locked = new ByteArrayOutputStream();
        try (var container = new POIFSFileSystem()) {
            Encryptor encryptor = new EncryptionInfo(EncryptionMode.standard).getEncryptor();
            encryptor.confirmPassword("secret");
            try (var out = encryptor.getDataStream(container)) {
                out.write(book(row("1")));
            }
            container.writeFilesystem(locked);
        }
        TempFile.setTempFileCreationStrategy(new DefaultTempFileCreationStrategy());
        assertRefused(locked.toByteArray(), Format.UNKNOWN, "password");
        assertRefused(zip(Map.of("mimetype", "", "content.xml", "")), Format.UNKNOWN, ".ods");
        assertRefused(new byte[] {'a', ',', 'b'}, Format.UNKNOWN, "not an XLSX workbook");
    }

    @Test
    void refusesWhatWouldBeMisread() throws IOException {
        assertRefused(book("<row><c t='s'><v>0</v></c></row>"), Format.UNKNOWN, "damaged", "A1");
        assertRefused(book("<row r='2'/><row r='1'/>"), Format.UNKNOWN, "after row 2 comes row 1");
        var parts = parts(row("1"), row("2"));
        parts.remove("xl/worksheets/sheet1.xml");
        assertRefused(zip(parts), Format.UNKNOWN, "damaged", "Sheet1");
    }

    @Test
    void aRefusalNamesItsLimit() throws IOException {
        Format format = Format.UNKNOWN.withLimits(new Limits(10, 15, 3, null, null, null));
        assertRefused(book(row("x".repeat(11))), format, "limits.fieldSize");
        assertRefused(book(row("x".repeat(9), "x".repeat(9))), format, "limits.recordSize");
        assertRefused(book(row("1", "2", "3", "4")), format, "limits.columns");
        assertRefused(book(" ".repeat(20 << 20)), Format.UNKNOWN, "limits.expansion");
    }
}
