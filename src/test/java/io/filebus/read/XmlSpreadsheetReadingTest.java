package io.filebus.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.format.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XmlSpreadsheetReadingTest {
    static final String PARTS = row(text("part"), text("count"))
            + row(text("Hinge"), cell("", "Number", "14"))
            + row(text("Latch"), cell("", "Number", "3"));

    static String book(String content) {
        return "<?xml version='1.0'?>\n<?mso-application progid='Excel.Sheet'?>\n"
                + "<Workbook xmlns='urn:schemas-microsoft-com:office:spreadsheet'"
                + " xmlns:ss='urn:schemas-microsoft-com:office:spreadsheet'>" + content + "</Workbook>";
    }

    static String sheet(String name, String rows) {
        return "<Worksheet ss:Name='" + name + "'><Table>" + rows + "</Table></Worksheet>";
    }

    private static String row(String... cells) {
        return "<Row>" + String.join("", cells) + "</Row>\n";
    }

    private static String text(String text) {
        return cell("", "String", text);
    }

    private static String cell(String attributes, String type, String data) {
        return "<Cell " + attributes + "><Data ss:Type='" + type + "'>" + data + "</Data></Cell>";
    }

    @Test
    void cellsHaveTheirTypes() throws IOException {
        String styles = """
                <Styles><Style ss:ID='day'><NumberFormat ss:Format='Short Date'/></Style>
                <Style ss:ID='bold' ss:Parent='day'><Font ss:Bold='1'/></Style>
                <Style ss:ID='money'><NumberFormat ss:Format='Currency'/></Style>
                <Style ss:ID='stamp'><NumberFormat ss:Format='yyyy\\-mm\\-dd hh:mm'/></Style>
                <Style ss:ID='long'><NumberFormat ss:Format='[h]:mm:ss'/></Style></Styles>""";
        String rows = "<Column ss:Index='2' ss:StyleID='bold'/>"
                + row(
                        text("day"),
                        text("serial"),
                        text("at"),
                        text("time"),
                        text("took"),
                        text("net"),
                        text("paid"),
                        text("memo"))
                + row(
                        cell("", "DateTime", "2026-03-14T00:00:00.000"),
                        cell("", "Number", "46095"),
                        cell("ss:StyleID='stamp'", "DateTime", "2026-03-14T00:00:00.000"),
                        cell("", "DateTime", "1899-12-31T10:30:00.000"),
                        cell("ss:StyleID='long'", "DateTime", "1900-01-01T12:30:00.000"),
                        cell("ss:StyleID='money'", "Number", "4.0999999999999996"),
                        cell("", "Boolean", "1"),
                        "<Cell><ss:Data ss:Type='String'>very <B>ur<I>gent</I></B>&#10;now</ss:Data>"
                                + "<Comment><ss:Data>not this</ss:Data></Comment></Cell>");
        assertThat(Read.of(book(styles + sheet("S", rows))).cleanRows())
                .containsExactly(
                        "2026-03-14|2026-03-14|2026-03-14T00:00:00|10:30:00|36:30:00|4.1|true|very urgent\nnow");
    }

    @Test
    void rowsAndCellsKeepTheirPlaces() throws IOException {
        Read read = Read.of(book(sheet(
                "S",
                row(text("a"), text("b"), text("c"))
                        + row(cell("", "Number", "1"), cell("ss:Index='3'", "Number", "3"))
                        + "<Row ss:Span='1'/>"
                        + row(cell("ss:MergeAcross='1'", "Number", "4"), cell("", "Number", "6"))
                        + "<Row ss:Index='9'>" + cell("", "Number", "7") + "<Cell/>" + cell("", "Number", "8")
                        + "</Row>")));
        assertThat(read.cleanRows()).containsExactly("1||3", "4||6", "7||8");
        assertThat(read.lines()).containsExactly(2L, 5L, 9L);
    }

    @Test
    void sheetsAreChosenAsInAnyWorkbook() throws IOException {
        String book = book(sheet("Read me", row(text("The parts are on the next sheets.")))
                + sheet("May", PARTS)
                + sheet("May", PARTS.replace("Hinge", "Rail")));
        assertThatThrownBy(() -> Read.of(book)).hasMessageContainingAll("\"May\", \"May (3)\"", "format.sheet");
        assertThat(Read.of(book, "{`format`: {`sheet`: `*`}}").cleanRows())
                .containsExactly("Hinge|14", "Latch|3", "Rail|14", "Latch|3");
        assertThat(Read.of(book, "{`format`: {`sheet`: `3`}}").cleanRows()).containsExactly("Rail|14", "Latch|3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "ISO-8859-2"})
    void eachOfManySheetsHasItsRowsAndTheStyles(String encoding) throws IOException {
        var content =
                new StringBuilder("<Styles><Style ss:ID='d'><NumberFormat ss:Format='Short Date'/></Style></Styles>");
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            String rows =
                    row(text("part"), text("day")) + row(text("Dąb " + i), cell("ss:StyleID='d'", "Number", "46095"));
            content.append("\r\n<!-- ż -->").append(sheet("Część", rows + " ".repeat(i == 20 ? 2_200_000 : 3_001)));
            expected.add("Dąb " + i + "|2026-03-14");
        }
        String book = (encoding.equals("UTF-8") ? "\ufeff" : "")
                + book(content + "<Worksheet ss:Name='Empty'/>")
                        .replace("'1.0'", encoding.startsWith("ISO") ? "'1.0' encoding='ISO-8859-2'" : "'1.0'");
        assertThat(Read.of(book.getBytes(Charset.forName(encoding)), Read.settings("{`format`: {`sheet`: `*`}}"))
                        .cleanRows())
                .isEqualTo(expected);
    }

    @Test
    void aFileIsOpenedNoMoreOftenForMoreSheets() throws IOException {
        assertThat(opensFor(40)).isEqualTo(opensFor(4));
    }

    @Test
    @Timeout(20)
    void manySheetsShareManyStyles() throws IOException {
        String styles = IntStream.range(0, 40_000)
                .mapToObj(id -> "<Style ss:ID='s" + id + "'><NumberFormat ss:Format='Short Date'/></Style>\n")
                .collect(Collectors.joining("", "<Styles>", "</Styles>"));
        String rows =
                row(text("part"), text("due")) + row(text("Hinge"), cell("ss:StyleID='s39999'", "Number", "46095"));
        assertThat(Read.of(book(styles + sheet("S", rows).repeat(300)), "{`format`: {`sheet`: `*`}}")
                        .cleanRows())
                .hasSize(300)
                .containsOnly("Hinge|2026-03-14");
    }

    private static int opensFor(int sheets) throws IOException {
        byte[] book = book(sheet("S", PARTS).repeat(sheets)).getBytes(UTF_8);
        var opens = new AtomicInteger();
        var source = new Source.Streamed("parts.xls", Path.of("parts.xls"), () -> {
            opens.incrementAndGet();
            return new ByteArrayInputStream(book);
        });
        int portions = 0;
        try (var reading = new FileReading(List.of(source), Read.settings("{`format`: {`sheet`: `*`}}"))) {
            while (reading.next() != null) {
                portions++;
            }
        }
        assertThat(portions).isGreaterThanOrEqualTo(sheets);
        return opens.get();
    }

    @Test
    void aFaultInALaterSheetHasItsLineInTheFile() {
        String book = book(sheet("May", PARTS) + sheet("June", PARTS + "<Row ss:Index='x'/>"));
        assertThatThrownBy(() -> Read.of(book, "{`format`: {`sheet`: `*`}}")).hasMessageContaining("on line 9 ");
        String styled = book.replaceFirst("<Worksheet", "<Styles>\n\n</Styles>\n<Worksheet");
        assertThatThrownBy(() -> Read.of(styled, "{`format`: {`sheet`: `*`}}")).hasMessageContaining("on line 12 ");
    }

    @Test
    void aFormulaWithoutItsResultIsABadRow() throws IOException {
        Read read = Read.of(book(sheet("S", PARTS + row(text("Rail"), "<Cell ss:Formula='=1+1'/>"))));
        assertThat(read.rows()).hasSize(2);
        assertThat(read.rejects()).hasSize(1);
    }

    @Test
    void aCutAfterTheSheetIsRefused() {
        String book = book(sheet("May", PARTS) + sheet("June", PARTS));
        assertThatThrownBy(() -> Read.of(book.substring(0, book.length() - 60), "{`format`: {`sheet`: `May`}}"))
                .hasMessageContaining("cut off");
    }

    @Test
    void theDeclaredEncodingHolds() throws IOException {
        String book =
                book(sheet("Części", PARTS.replace("Hinge", "Dąb"))).replace("'1.0'", "'1.0' encoding='ISO-8859-2'");
        assertThat(Read.of(book.getBytes(Charset.forName("ISO-8859-2")), Read.settings("{`format`: {`sheet`: `Cz*`}}"))
                        .cleanRows())
                .containsExactly("Dąb|14", "Latch|3");
    }

    @Test
    void aLayoutForXmlStillReadsItsNodes() throws IOException {
        assertThat(Read.of(
                                book(sheet("S", PARTS)),
                                "{`format`: {`type`: `xml`, `rowPath`: `/Workbook/Worksheet/Table/Row/Cell`},"
                                        + " `columns`: [{`name`: `Data`, `source`: `Data`}]}")
                        .cleanRows())
                .containsExactly("part", "count", "Hinge", "14", "Latch", "3");
    }
}
