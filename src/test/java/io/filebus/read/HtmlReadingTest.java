package io.filebus.read;

import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import io.filebus.format.html.HtmlPage;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<table><tr><td><span>1</span><td><a href='#'>2</a><td><a href='#'>3</a></table>",
                "<a href='#'>...</a>&nbsp;<a href='#'>11</a>&nbsp;<span>12</span>&nbsp;<a href='#'>&gt;&gt;</a>",
                "<a href='#'>First</a> <a href='#'>1</a> … <b>7</b> <a href='#'>8</a> <a href='#'>Last</a>",
                "<table><tr><td><a href='#'>Next</a></table>"
            })
    void aPagerIsNoRow(String links) throws IOException {
        String pager = "<tr><td colspan=2>" + links + "</td></tr>";
        for (String rows : List.of(
                HEADER + ROWS + pager, pager + HEADER + ROWS + pager, HEADER + ROWS + "<tfoot>" + pager + "</tfoot>")) {
            Read read = Read.of("<table>" + rows + "</table>");
            assertThat(read.names()).containsExactly("part", "count");
            assertThat(read.cleanRows()).isEqualTo(READ);
            assertThat(read.notes()).contains("links to other pages");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<tr><td colspan=2><a href='#'>4711</a>",
                "<tr><td colspan=2><a href='#'>4711</a> <a href='#'>4790</a>",
                "<tr><td colspan=2><a href='#'>Rail</a> 2",
                "<tr><td><a href='#'>1</a> <a href='#'>2</a>",
                "<tr><td colspan=2><a href='#'>1</a> <a href='#'>2</a><tr><td>Rail<td>5"
            })
    void otherLinksAreNoPager(String rows) throws IOException {
        Read read = Read.of("<table>" + HEADER + ROWS + rows + "</table>", "{`format`: {`allRows`: true}}");
        assertThat(read.rows()).hasSize(2 + StringUtils.countMatches(rows, "<tr>"));
    }

    @Test
    @Timeout(20)
    void aLongLineOfTheLayoutTakesLittleTime() throws IOException {
        String page = "<table><tr><td>" + "7 ".repeat(150_000) + "©<tr><td>" + TABLE + "</table>";
        assertThat(Read.of(page).cleanRows()).isEqualTo(READ);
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
    void aRowspanEndsWithItsRowGroup() throws IOException {
        assertThat(Read.of("""
                        <table><thead><tr><th rowspan=2>id<th>name</thead>
                        <tbody><tr><td rowspan=3>1<td>a<tr><td>b</tbody>
                        <tbody><tr><td rowspan=0>2<td>c<tr><td>d</tbody><tbody><tr><td>3<td>e</table>""").cleanRows()).containsExactly("1|a", "|b", "2|c", "|d", "3|e");
    }

    @ParameterizedTest
    @CsvSource({"Total,17", "All stores,17", "'',8.5", "Page total,117", "Checked by,Anna"})
    void aFootIsTheFooterWhereverItIsWritten(String label, String value) throws IOException {
        String foot = "<tfoot><tr><td>" + label + "<td>" + value + "</tfoot>";
        for (String body : List.of(foot + "<tbody>" + ROWS, ROWS + foot)) {
            String page = "<table>" + HEADER + body + "</table>";
            Read read = Read.of(page);
            assertThat(read.cleanRows()).isEqualTo(READ);
            assertThat(read.reading().footer()).containsExactly(List.of(label, value));
            assertThat(Read.of(page + page).cleanRows()).hasSize(4);
        }
    }

    @Test
    void aFootIsDataIfThatIsStatedOrItHasAllRows() throws IOException {
        String page = "<table>" + HEADER + "<tfoot><tr><td>Rail<td>8</tfoot><tbody>" + ROWS + "</table>";
        assertThat(Read.of(page, "{`format`: {`footerRows`: 0}}").cleanRows())
                .containsExactly("Hinge|14", "Latch|3", "Rail|8");
        for (int times : List.of(1, 16)) {
            assertThat(Read.of("<table>" + HEADER + "<tfoot>" + ROWS.repeat(times) + "</table>")
                            .cleanRows())
                    .hasSize(2 * times);
        }
    }

    @Test
    void aTableOnEachPageIsOneTableOfOneSheet() throws IOException {
        String pages = TABLE + "<table>" + HEADER + "<tr><td>Rail</td><td>8</td></tr></table>";
        for (String layout : List.of("{}", "{`format`: {`sheet`: `1`}}", "{`format`: {`sheet`: `*`}}")) {
            assertThat(Read.of(pages, layout).cleanRows()).containsExactly("Hinge|14", "Latch|3", "Rail|8");
        }
        assertThatThrownBy(() -> Read.of(pages, "{`format`: {`sheet`: `2`}}")).hasMessageContaining("format.table");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s%s", "<table><tr><td><a>Home</a><td><a>Help</a><tr><td>%s<td>%s</table>"})
    void aTableIsChosenByPositionOrHeading(String around) throws IOException {
        String page = around.formatted(TABLE, "<table><tr><th>city<th>zip<tr><td>Graz<td>8010</table>");
        for (String table : List.of("1", "part")) {
            assertThat(Read.of(page, "{`format`: {`table`: `" + table + "`}}").cleanRows())
                    .isEqualTo(READ);
        }
        for (String table : List.of("2", "zip")) {
            assertThat(Read.of(page, "{`format`: {`table`: `" + table + "`}}").cleanRows())
                    .containsExactly("Graz|8010");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<table><tr><td colspan=2>Parts in store<tr><td><a href=a>Home</a><td>%s</table>",
                "<table><tr><td><a href=a>Home</a><td><a href=b>Help</a><tr><td colspan=2>%s</table>",
                "<table><tr><td>Acme<td>Parts<tr><td>Home<td>Help<tr><td colspan=2>%s<tr><td>&copy; 2026 Acme<td>Contact</table>",
                "<table><tr><td>Store:<td>North<tr><td>Day:<td>2026-05-01<tr><td colspan=2>%s</table>",
                "<table><tr><td>Acme<tr><td><table><tr><td><div><h2>Parts</h2>%s</div></table></table>",
                "<table><tr><td><a href=a>Home</a><td><a href=b>Help</a></table>%s"
            })
    void aTableOfAnySizeIsFoundInThePagesLayout(String page) throws IOException {
        assertThat(Read.of(page.formatted(TABLE)).cleanRows()).isEqualTo(READ);
        // The limit is far below the table's size, so the table is never held as a whole.
        Read large = Read.of(
                page.formatted("<table>" + HEADER + ROWS.repeat(5000) + "</table>"),
                "{`format`: {`limits`: {`recordSize`: 50000}}}");
        assertThat(large.names()).containsExactly("part", "count");
        assertThat(large.cleanRows()).hasSize(10_000).containsOnlyElementsOf(READ);
    }

    @Test
    void rowsThatScrollKeepTheirHeader() throws IOException {
        Read read = Read.of("<table>" + HEADER + "<tr><td colspan=2><div><table>" + ROWS + "</table></div></table>");
        assertThat(read.names()).containsExactly("part", "count");
        assertThat(read.cleanRows()).isEqualTo(READ);
    }

    @ParameterizedTest
    @ValueSource(strings = {"<tr><th>id<th>parts", "<tr><td>id<td>parts"})
    void aTableInARowOfDataIsText(String header) throws IOException {
        String inner = "<table><tr><td>7<td>p<tr><td>8<td>q</table>";
        assertThat(Read.of("<table>" + header + "<tr><td>1<td>" + inner + "</table>")
                        .cleanRows())
                .containsExactly("1|7 p\n8 q");
        String data = "<table>" + header + "<tr><td>1<td>x<tr><td>2<td>" + inner + "<tr><td>3<td>y</table>";
        for (String page : List.of(data, "<table><tr><td>Orders<tr><td>" + data + "</table>")) {
            assertThat(Read.of(page).cleanRows()).containsExactly("1|x", "2|7 p\n8 q", "3|y");
        }
    }

    @Test
    void aLargeTableInARowOfDataIsTextToo() throws IOException {
        assertThat(Read.of("<table><tr><th>id<th>parts<tr><td>1<td><table>" + ROWS.repeat(5000)
                                + "</table><tr><td>2<td>x</table>")
                        .cleanRows())
                .hasSize(2)
                .endsWith("2|x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <td>a<span style='DISPLAY: none'>key</span><i hidden>key</i><b class='x key'>key</b> | a
            <td><span class=tab>a</span><span class=paper>b</span>     | ab
            <td><select><option>x<option selected>y</select>           | y
            <td><select><option>x<option>y</select>                    | x
            <td>10<sup>2</sup>                                         | 10²
            <td>H<sub>2</sub>O 1<sup>st</sup>                          | H₂O 1st
            <td><input type=checkbox checked>                          | true
            <td><input type=CHECKBOX>                                  | false
            <td><input type=radio>S <input type=radio checked>M        | [ ] S [x] M
            <td><input type=email value=a@b.example>                   | a@b.example
            <td style='display:none'>kept                              | kept
            <td hidden>key<td>a                                        | a
            <td x:num='5901234123457'>5.90123E+12                      | 5901234123457
            <td x:num='1234.5678'>1,234.57                             | 1234.5678
            <td x:num='-1234.5678'>(1.235 €)                           | -1234.5678
            <td x:num='4.0999999999999996'>####                        | 4.1
            <td x:num='0.1234'>12%                                     | 0.1234
            <td x:num='1234567'>1,235K                                 | 1234567
            <td x:num='98765432109876543.75'>98,765,432,109,876,543.75 | 98765432109876543.75
            <td x:num='-98765432109876543.75'>(98765432109876544)      | -98765432109876543.75
            <td sdval='9.87654321098765E+16'>98765432109876543.75      | 98765432109876543.75
            <td x:num='0.10000000000000001'>0.10000000000000001        | 0.10000000000000001
            <td x:num='0.10000000000000001'>0.10                       | 0.1
            <td x:num='0'>0.00 €                                       | 0
            <td sdval='2.345'>2.35                                     | 2.345
            <td x:num>12                                               | 12
            <td x:num='46095'>2026-03-14                               | 2026-03-14
            <td x:num='46095'>March                                    | March
            <td x:num='0.4375'>10:30:00                                | 10:30:00
            <td x:num='123'>00123                                      | 00123
            <td x:str="'007">007                                       | 007
            <td x:str='in full'>####                                   | in full
            """)
    void aCellHasItsValue(String cell, String value) throws IOException {
        String style =
                "<style>.key, .tab {display: none} .tab.on {display: block} @media print {.paper {display: none}}</style>";
        assertThat(Read.of(style + "<table><tr><th>id<th>value<tr><td>1" + cell + "</table>")
                        .cleanRows())
                .containsExactly("1|" + value);
    }

    @Test
    void aHiddenRowWithValuesNeedsASetting() throws IOException {
        String page = TABLE.replace("</table>", "<tr style='display:none'><td>Sample<td>0</table>");
        assertThatThrownBy(() -> Read.of(page))
                .hasMessageContainingAll("Line 4", "format.allRows", "format.skipPattern");
        assertThat(Read.of(page, "{`format`: {`allRows`: true}}").cleanRows()).endsWith("Sample|0");
        assertThat(Read.of(page, "{`format`: {`skipPattern`: `^Sample 0`}}").cleanRows())
                .isEqualTo(READ);
        for (String noData : List.of(
                "<tr hidden><td><td>",
                "<tr hidden><td colspan=2>Nothing found",
                "<template><tr><td>a<td>0</template>")) {
            assertThat(Read.of(TABLE.replace("</table>", noData + "</table>")).cleanRows())
                    .isEqualTo(READ);
        }
    }

    @Test
    void whatExcelHidesIsData() throws IOException {
        assertThat(Read.of("<html><head><meta name=ProgId content=Excel.Sheet></head><table>" + HEADER
                                + "<tr style='display:none'><td>Hin<span style='display:none'>ge</span><td>14"
                                + "<tr><td>Latch<td>3<span class=msocomspan1>[1]</span></table>")
                        .cleanRows())
                .isEqualTo(READ);
    }

    @Test
    void aWholePageIsNotTakenForACutOne() throws IOException {
        String open = TABLE.replace("</table>", "");
        for (String page : List.of(
                TABLE + "<script>s = '<td>'</script>",
                TABLE + "<!-- <tr><td> -->",
                TABLE + "<script>" + "x = 1;\n".repeat(40_000) + "</script>",
                "<html><body>" + open + "</body></html>",
                "<div>" + open + "</div>\n")) {
            assertThat(Read.of(page).cleanRows()).isEqualTo(READ);
            assertThat(HtmlPage.isClosedBy(StringUtils.right(page, 64 << 10))).isTrue();
        }
    }

    @Test
    void aCutIsFoundAfterAnythingThatLooksLikeAnEnd() {
        String page = "<table>" + HEADER + ROWS + "<tr><td title=\"a>b\">" + TABLE
                + "<td><script>s = '</table></html>'</script><!-- </body> --><select><option>1</select></table";
        for (int end = TABLE.length(); end < page.length(); end++) {
            String start = page.substring(0, end);
            assertThatThrownBy(() -> Read.of(start), start).hasMessageContaining("cut off");
        }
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
