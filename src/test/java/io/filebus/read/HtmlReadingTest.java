package io.filebus.read;

import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HtmlReadingTest {
    private static final String HEADER = "<tr><th>part</th><th>count</th></tr>\n";
    private static final String ROWS = "<tr><td>Hinge</td><td>14</td></tr>\n<tr><td>Latch</td><td>3</td></tr>\n";
    private static final String TABLE = "<table>" + HEADER + ROWS + "</table>";
    private static final List<String> READ = List.of("Hinge|14", "Latch|3");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%s",
                "\ufeff\r\n<style>td {color: red}</style><div>%s</div>",
                "<!DOCTYPE html><html><head><title>Parts</title></head><body><h1>Parts</h1>%s<p>Bye</body></html>",
                "<?xml version=\"1.0\"?>\n<!-- made today --><html xmlns=\"http://www.w3.org/1999/xhtml\">%s</html>",
                "<table><tr><td>Parts in store</td></tr></table>%s",
                "<table><tr><td>&nbsp;</td><td><form>%s</form></td></tr></table>",
                "<html>%s<script>x = '<tr><td>1'</script></html>"
            })
    void theTableIsFoundInAnyPage(String page) throws IOException {
        Read read = Read.of(page.formatted(TABLE));
        assertThat(read.names()).containsExactly("part", "count");
        assertThat(read.cleanRows()).isEqualTo(READ);
    }

    @Test
    void aTableAfterLongStylesIsFound() throws IOException {
        assertThat(Read.of("<html><style>" + "td {color: red}\n".repeat(9000) + "</style>" + TABLE)
                        .cleanRows())
                .isEqualTo(READ);
    }

    @Test
    void aCellHasTheTextThatABrowserShows() throws IOException {
        assertThat(Read.of("""
                        <TABLE><THEAD><TR><TH>no<TH>text<TBODY>
                        <TR><TD>1<TD> Nuts &amp;
                            <b>bol</b>ts&nbsp;
                        <TR><TD>2<TD>one <BR> two<!-- three --><script>four()</script>
                        <TR><TD>3<TD><p>one</p><p>two</p>
                        <TR><TD>4<TD><table><tr><td>small</td><td>table</td></tr></table>
                        <TR><TD>5<TD><input value="typed"><input type=hidden value=secret>
                        <TR><TD>6<TD>&nbsp;
                        </TABLE>""").cleanRows())
                .containsExactly("1|Nuts & bolts", "2|one\ntwo", "3|one\ntwo", "4|small table", "5|typed", "6|");
    }

    @Test
    void spanningCellsKeepTheOthersInTheirColumns() throws IOException {
        Read read = Read.of("""
                <table><tr><th rowspan=2>Order</th><th colspan=2>Billing</th><th rowspan=2>Net</th></tr>
                <tr><th>City</th><th>Zip</th></tr>
                <tr><td>1</td><td rowspan=2>Graz</td><td>A8010</td><td>2.5</td></tr>
                <tr><td>2</td><td>A8020</td><td>4.5</td></tr>
                <tr><td>3</td><td colspan="2">Linz</td><td>1.5</td></tr></table>""");
        assertThat(read.names()).containsExactly("Order", "Billing City", "Billing Zip", "Net");
        assertThat(read.cleanRows()).containsExactly("1|Graz|A8010|2.5", "2||A8020|4.5", "3|Linz||1.5");
    }

    @Test
    void aTableOnEachPageIsOneTableAndAPositionPicksOne() throws IOException {
        String pages = TABLE + "<table>" + HEADER + "<tr><td>Rail</td><td>8</td></tr></table>";
        assertThat(Read.of(pages).cleanRows()).containsExactly("Hinge|14", "Latch|3", "Rail|8");
        assertThat(Read.of(pages, "{`format`: {`sheet`: `2`}}").cleanRows()).containsExactly("Rail|8");
        assertThat(Read.of(pages, "{`format`: {`sheet`: `*`}}").cleanRows()).hasSize(3);
        assertThatThrownBy(() -> Read.of(pages, "{`format`: {`sheet`: `3`}}")).hasMessageContaining("no table 3");
    }

    @Test
    void aFileThatIsCutAnywhereInItsTableNeverGivesRows() {
        ReadSettings settings = Read.settings("{`format`: {`type`: `html`}}");
        for (int end = 1; end < TABLE.length() - 1; end++) {
            String start = TABLE.substring(0, end);
            assertThatThrownBy(() -> Read.of(start, settings), start).isInstanceOf(RefusedException.class);
        }
    }

    @Test
    void theCharsetIsThatOfTheBytesAndTheMetaTagOnlyAHint() throws IOException {
        String page = "<meta http-equiv=Content-Type content='text/html; charset=iso-8859-2'>"
                + TABLE.replace("Hinge", "Dąbrowa");
        for (Charset charset : List.of(Charset.forName("ISO-8859-2"), UTF_8, UTF_16)) {
            assertThat(Read.of(page.getBytes(charset), Read.settings("{}")).cleanRows())
                    .containsExactly("Dąbrowa|14", "Latch|3");
        }
    }

    @Test
    void aLayoutForOneWorkbookReadsTheOthers() throws IOException {
        byte[] html = TABLE.getBytes(UTF_8);
        byte[] xlsx = book(row("part", "count") + row("Hinge", "14") + row("Latch", "3"));
        byte[] xml = XmlSpreadsheetReadingTest.book(
                        XmlSpreadsheetReadingTest.sheet("Sheet1", XmlSpreadsheetReadingTest.PARTS))
                .getBytes(UTF_8);
        for (String type : List.of("xlsx", "html", "spreadsheetml")) {
            for (byte[] first : List.of(html, xlsx, xml)) {
                ReadSettings stated = Read.settings("{`format`: {`type`: `" + type + "`, `sheet`: `Sheet1`}}");
                ReadSettings later =
                        stated.withLearned(Read.of(first, stated).reading().learned());
                for (byte[] next : List.of(html, xlsx, xml)) {
                    assertThat(Read.of(next, later).cleanRows()).isEqualTo(READ);
                }
            }
        }
    }

    @Test
    void aLongRowIsRefusedByItsLimit() {
        String wide = TABLE.replace("Latch", "x".repeat(50_000));
        assertThatThrownBy(() -> Read.of(wide, "{`format`: {`limits`: {`recordSize`: 20000}}}"))
                .hasMessageContaining("format.limits.recordSize");
    }

    @Test
    void otherMarkupIsNoTable() throws IOException {
        assertThat(Read.of("<table><row><a>1</a><b>2</b></row><row><a>3</a><b>4</b></row></table>")
                        .cleanRows())
                .containsExactly("1|2", "3|4");
        assertThat(Read.of("<html><p>Closed today.</html>").names()).contains("textData");
    }
}
