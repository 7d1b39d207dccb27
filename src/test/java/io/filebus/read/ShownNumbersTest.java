package io.filebus.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.format.Samples;
import io.filebus.format.xlsx.Books;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShownNumbersTest {
    private static final ReadSettings NO_LAYOUT = Read.settings("{}");

    private static ReadSettings stated(String type) {
        return Read.settings("{`columns`: [{`name`: `value`, `type`: `" + type + "`}]}");
    }

    /** An XLSX and an XML Spreadsheet with one column, whose cells are each a number, a space and a format. */
    private static List<byte[]> books(String... cells) throws IOException {
        var formats = new StringBuilder();
        var uses = new StringBuilder("<xf numFmtId='0'/>");
        var rows = new StringBuilder(Books.row("value"));
        var styles = new StringBuilder();
        var xmlRows = new StringBuilder("<Row><Cell><Data ss:Type='String'>value</Data></Cell></Row>");
        for (int i = 1; i <= cells.length; i++) {
            String[] cell = cells[i - 1].replace("<", "&lt;").split(" ", 2);
            formats.append("<numFmt numFmtId='%d' formatCode='%s'/>".formatted(200 + i, cell[1]));
            uses.append("<xf numFmtId='%d'/>".formatted(200 + i));
            rows.append("<row><c s='%d'><v>%s</v></c></row>".formatted(i, cell[0]));
            styles.append("<Style ss:ID='s%d'><NumberFormat ss:Format='%s'/></Style>".formatted(i, cell[1]));
            xmlRows.append(
                    "<Row><Cell ss:StyleID='s%d'><Data ss:Type='Number'>%s</Data></Cell></Row>".formatted(i, cell[0]));
        }
        Map<String, String> parts = Books.parts(rows.toString());
        parts.put(
                "xl/styles.xml",
                "<styleSheet><numFmts>" + formats + "</numFmts><cellXfs>" + uses + "</cellXfs></styleSheet>");
        String xml = XmlSpreadsheetReadingTest.book(
                "<Styles>" + styles + "</Styles>" + XmlSpreadsheetReadingTest.sheet("S", xmlRows.toString()));
        return List.of(Samples.zip(parts), xml.getBytes(UTF_8));
    }

    /** A page with one column, whose cells are each a stored number, a space and the shown text. */
    private static byte[] page(String... cells) {
        var page = new StringBuilder("<meta charset=utf-8><table><tr><th>value");
        for (String cell : cells) {
            page.append("<tr><td x:num='").append(cell.replaceFirst(" ", "'>"));
        }
        return (page + "</table>").getBytes(UTF_8);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            00000                           | 1067       | 01067         | 80331      | 80331
            00000\\-0000                    | 10671234   | 01067-1234    | 803311234  | 80331-1234
            [<=99999]00000;00000\\-0000     | 1067       | 01067         | 10671234   | 01067-1234
            "INV-"0000                      | 7          | INV-0007      | 123456     | INV-123456
            000\\.000\\.000\\-00            | 1234567890 | 012.345.678-90 | 0         | 000.000.000-00
            \\0#########                    | 601234567  | 0601234567    | 221234567  | 0221234567
            [Blue]000_);\\(000\\)           | 7          | 007           | 12         | 012
            """)
    void aCodeIsTextAsShownUnlessANumberIsAskedFor(String format, String a, String shownA, String b, String shownB)
            throws IOException {
        for (byte[] book : books(a + " " + format, b + " " + format)) {
            assertThat(Read.of(book, NO_LAYOUT).cleanRows()).containsExactly(shownA, shownB);
            assertThat(Read.of(book, stated("String")).cleanRows()).containsExactly(shownA, shownB);
            assertThat(Read.of(book, stated("Integer")).cleanRows()).containsExactly(a, b);
        }
    }

    @Test
    void aFormatRoundsNoNumberAndPadsNoAmount() throws IOException {
        for (byte[] book : books("12.5 00000", "-7 000", "3 000.00", "4 #,#00", "5 0", "6 # ##0", "8 $00")) {
            assertThat(Read.of(book, NO_LAYOUT).cleanRows()).containsExactly("12.5", "-7", "3", "4", "5", "6", "8");
        }
    }

    @Test
    void aDateIsReadFromTheShownOrTheStoredDigits() throws IOException {
        ReadSettings dates = Read.settings("{`columns`: [{`name`: `value`, `type`: `Date`, `pattern`: `ddMMyyyy`}]}");
        for (byte[] book : books("1032026 00000000", "14032026 00\\-00\\-0000")) {
            assertThat(Read.of(book, dates).cleanRows()).containsExactly("2026-03-01", "2026-03-14");
        }
    }

    @Test
    void theFormatOfACodeDecidesTheTypeAlsoWhereNoZeroShows() throws IOException {
        byte[] book = books("80331 000\\.000", "10115 000\\.000").getFirst();
        assertThat(Read.of(book, Read.settings("{`columns`: [{`name`: `value`, `type`: `Integer`}]}"))
                        .cleanRows())
                .containsExactly("80331", "10115");
        assertThat(Read.of(books("80331 00000", "10115 00000").getFirst(), NO_LAYOUT)
                        .reading()
                        .columns())
                .extracting(BusColumn::type)
                .containsExactly(ColumnType.STRING);
    }

    @Test
    void aLearnedNumberLosesNoZerosOrCurrencies() throws IOException {
        ReadSettings learned = NO_LAYOUT.withLearned(
                Read.of(books("5 0", "6 0").getFirst(), NO_LAYOUT).reading().learned());
        assertThatThrownBy(() -> Read.of(books("1067 00000", "80331 00000").getFirst(), learned))
                .hasMessageContainingAll("Line 2", "01067", "String");
        assertThatThrownBy(() -> Read.of(books("5 $0", "6 €0").getFirst(), learned))
                .hasMessageContainingAll("Line 3", "6 €", "5 $");
    }

    @Test
    void aCodeRefusesANumberTypeThatWasOnlyDetected() {
        ReadSettings printed = Read.settings("{`columns`: [{`name`: `value`, `type`: `Integer`, `detected`: true}]}");
        assertThatThrownBy(() -> Read.of(books("80331 00000", "1067 00000").getFirst(), printed))
                .hasMessageContainingAll("Line 3", "01067", "type to String");
    }

    @Test
    void aCodeWhoseLastDigitsAreCutIsRefused() {
        assertThatThrownBy(() -> Read.of(
                        books("4111111111111110 0000\\-0000\\-0000\\-0000").getFirst(), NO_LAYOUT))
                .hasMessageContaining("over 15 digits");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5 [$$-409]#,##0.00  | 6 #,##0.00\\ [$€-407]
            5 "£"0.00           | -6 [$CHF]\\ 0.00
            5 0.00\\ "zł"       | 6 0.00\\ \\K\\č
            5 ""0.00" Dr"       | 6 ""0.00" Cr"
            5 0.00              | 6 0.00" DR"
            5 0" kg"            | 6 0" lb"
            5 $0.0,"K"          | 6 €0.0,"K"
            """)
    void unitsThatDifferRefuseTheFileUntilTheTypeIsStated(String first, String second) throws IOException {
        for (byte[] book : books(first, second)) {
            assertThatThrownBy(() -> Read.of(book, NO_LAYOUT))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContainingAll("Line 3", "\"value\"", "line 2", "type to Decimal");
            assertThat(Read.of(book, stated("Decimal")).cleanRows()).containsExactly("5", second.split(" ", 2)[0]);
            assertThat(Read.of(book, stated("String")).notes()).contains("Only the numbers are read");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5 [$$-409]#,##0.00           | 6 _("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)
            5 0.00\\ [$€-407]            | 6 [Red][$EUR]\\ 0.00
            5 $0.00                      | 6 General
            5 $0.00                      | 0 €0.00
            5 0.00" DR";0.00" CR"        | 6 0.00
            5 0.00" Cr"                  | -6 0.00" Dr";0.00" Dr"
            5 $0.0,"K"                   | 6 $0.0,,"M"
            5 0.00E+00                   | 6 [$-409]0" m"
            """)
    void oneUnitLeavesNumbers(String first, String second) throws IOException {
        for (byte[] book : books(first, second)) {
            assertThat(Read.of(book, NO_LAYOUT).cleanRows()).containsExactly("5", second.split(" ", 2)[0]);
        }
    }

    @Test
    void theSheetsOfAFileHaveOneCurrency() {
        String rows = "<Row><Cell><Data ss:Type='String'>value</Data></Cell></Row>"
                + "<Row><Cell ss:StyleID='%s'><Data ss:Type='Number'>5</Data></Cell></Row>";
        String book = XmlSpreadsheetReadingTest.book("<Styles><Style ss:ID='a'><NumberFormat ss:Format='£0'/></Style>"
                + "<Style ss:ID='b'><NumberFormat ss:Format='Euro Currency'/></Style></Styles>"
                + XmlSpreadsheetReadingTest.sheet("Leeds", rows.formatted("a"))
                + XmlSpreadsheetReadingTest.sheet("Lyon", rows.formatted("b")));
        assertThatThrownBy(() -> Read.of(book, "{`format`: {`sheet`: `*`}}"))
                .hasMessageContainingAll("Lyon", "5 €", "5 £");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5.5 $5.50    | 6.125 €6.13   | $5.50    | 6.125 €
            5.5 5.50 DR  | 6.5 6.50 CR   | 5.50 DR  | 6.50 CR
            5.5 5.50 PLN | -6.5 (£6.50)  | 5.50 PLN | (£6.50)
            """)
    void aPageKeepsItsUnitsAsAString(String first, String second, String firstText, String secondText)
            throws IOException {
        byte[] page = page(first, second);
        assertThatThrownBy(() -> Read.of(page, NO_LAYOUT)).hasMessageContainingAll("Line 3", "type to String");
        assertThat(Read.of(page, stated("String")).cleanRows()).containsExactly(firstText, secondText);
        assertThat(Read.of(page, stated("Decimal")).cleanRows()).containsExactly("5.5", second.split(" ", 2)[0]);
    }

    @Test
    void aPageWithOneUnitHasNumbers() throws IOException {
        assertThat(Read.of(page("5.125 $5.13 CR", "-6 $6.00 DR", "0 $ -"), NO_LAYOUT)
                        .rows())
                .startsWith("5.125", "-6");
        assertThat(Read.of(page("1 1 day", "2 2 days"), NO_LAYOUT).cleanRows()).containsExactly("1", "2");
        assertThat(Read.of(page("1200 1.2K €", "3400000 3.4M €", "7 7 €"), NO_LAYOUT)
                        .cleanRows())
                .containsExactly("1200", "3400000", "7");
    }

    @Test
    void aCurrencyInTextCountsToo() {
        assertThatThrownBy(() -> Read.of(page(" $5.50", " $7.50", "6.5 €6.50"), NO_LAYOUT))
                .hasMessageContainingAll("Line 4", "€6.50", "$5.50");
    }

    @Test
    void aColumnOfTextWithAFewNumbersIsNotRefusedOverTheirUnits() throws IOException {
        ReadSettings text = NO_LAYOUT.withLearned(
                Read.of(Books.book(Books.row("value") + Books.row("a") + Books.row("b")), NO_LAYOUT)
                        .reading()
                        .learned());
        assertThat(Read.of(books("5 $0", "6 €0").getFirst(), text).cleanRows()).hasSize(2);
    }
}
