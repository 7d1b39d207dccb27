package io.filebus.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages with several table elements. */
class HtmlTablesReadingTest {
    private static final String HEADER = "*part|bin|count";
    private static final String[] ROWS = {"Hinge|A|14", "Latch|B|3"};
    private static final String PARTS = table(HEADER, ROWS[0], ROWS[1]);
    private static final String STAFF = table("*name|role|town", "Anna|boss|Graz", "Bo|cook|Linz");

    /** Bars part the cells, and a star marks a row of {@code th}. */
    private static String table(String... rows) {
        return Stream.of(rows)
                .map(row -> "<tr>" + ("|" + row.replace("*", "")).replace("|", row.startsWith("*") ? "<th>" : "<td>"))
                .collect(Collectors.joining("\n", "<table>", "</table>\n"));
    }

    private static String captioned(String caption, String table) {
        return table.replace("<table>", "<table><caption>" + caption + "</caption>");
    }

    private static List<String> rows(String page, String table) throws IOException {
        return Read.of(page, "{`format`: {`table`: `" + table + "`}}").cleanRows();
    }

    private static ReadSettings learned(String page) throws IOException {
        return Read.settings("{}").withLearned(Read.of(page).reading().learned());
    }

    @Test
    void aTableOfWordsIsATableOfItsOwn() throws IOException {
        String towns = table("*city|land|river", "Rome|Italy|Tiber", "Bonn|Germany|Rhine");
        String plain = STAFF.replace("<th>", "<td>");
        for (String page : List.of(PARTS + STAFF, STAFF + PARTS, towns + STAFF, PARTS + plain, plain + PARTS)) {
            assertThatThrownBy(() -> Read.of(page), page).hasMessageContainingAll("format.table", "name role town");
            assertThat(rows(page, "role")).containsExactly("Anna|boss|Graz", "Bo|cook|Linz");
        }
        assertThat(rows(towns + STAFF, "1")).containsExactly("Rome|Italy|Tiber", "Bonn|Germany|Rhine");
    }

    @Test
    void theTableWithTheExpectedHeadingsIsRead() throws IOException {
        for (String page : List.of(PARTS + STAFF, STAFF + PARTS, PARTS + table("*name|role|town"))) {
            Read read = Read.of(page, learned(PARTS));
            assertThat(read.cleanRows()).containsExactly(ROWS);
            assertThat(read.notes()).contains("name role town");
            assertThat(Read.of(
                                    PARTS,
                                    Read.settings("{}")
                                            .withLearned(read.reading().learned()))
                            .cleanRows())
                    .containsExactly(ROWS);
        }
        assertThat(Read.of(table(HEADER) + STAFF, learned(PARTS)).cleanRows()).isEmpty();
        assertThatThrownBy(() -> Read.of(PARTS + table("*bin|part|count", "C|Rail|8"), learned(PARTS)))
                .hasMessageContaining("format.table");
    }

    @Test
    void aTableFarDownThePageIsFound() {
        String page = PARTS.replace("</table>", "<tr><td>Rail<td>C<td>8".repeat(6000) + "</TABLE>")
                + STAFF.replace("table", "TABLE");
        assertThatThrownBy(() -> Read.of(page)).hasMessageContaining("format.table");
    }

    @Test
    void particularsAndLegendsAreNoRows() throws IOException {
        for (String other : List.of(
                table("Account|4711", "Day|2026-05-01"),
                table("Acme|Stock report"),
                table("bin|place", "A|upstairs", "B|cellar"),
                table("*Notes", "counted", "checked"))) {
            for (String page : List.of(other + PARTS, PARTS + other)) {
                assertThat(Read.of(page).cleanRows()).as(page).containsExactly(ROWS);
            }
        }
        Read read = Read.of(table("Store:|North") + PARTS + table("Total||17") + STAFF, learned(PARTS));
        assertThat(read.cleanRows()).containsExactly(ROWS);
        assertThat(read.reading().footer()).containsExactly(List.of("Total", "", "17"));
    }

    @Test
    void linesWithLabelsAreNoRowsOfATableOfTwoColumns() throws IOException {
        String labels = table("Contact:|Anna", "Calls:|7");
        for (String row : List.of("Graz|Austria", "Graz|14")) {
            String data = table("*city|more", row);
            for (String page : List.of(labels + data, data + labels)) {
                assertThat(Read.of(page).cleanRows()).as(page).containsExactly(row);
            }
            assertThat(rows("<h2>Towns</h2>" + labels + data, "Towns")).containsExactly(row);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Store|No. %d", "Store:|No. %d", "Store no. %d"})
    void aHeadingOnEachOfManyPagesIsNoRow(String heading) throws IOException {
        String page = IntStream.range(0, 300)
                .mapToObj(number -> table(heading.formatted(number)) + table("*part|count", "Hinge|14"))
                .collect(Collectors.joining());
        assertThat(Read.of(page).cleanRows()).hasSize(300).containsOnly("Hinge|14");
    }

    @Test
    void aTableOfOneColumnIsATableToo() throws IOException {
        for (String header : List.of("*city", "city")) {
            String towns = table(header, "Graz", "Rome");
            String page = towns + table("name", "Anna", "Bo");
            assertThatThrownBy(() -> Read.of(page)).hasMessageContaining("format.table");
            assertThat(rows(page, "1")).containsExactly("Graz", "Rome");
        }
    }

    @Test
    void aTableMayBeWrittenAsSeveral() throws IOException {
        for (String page : List.of(
                table(HEADER) + table(ROWS),
                table(HEADER + "|") + table(ROWS),
                table(HEADER) + PARTS,
                table("part|bin|count") + table(ROWS),
                table(HEADER) + table(ROWS[0]) + table(ROWS[1]),
                table(HEADER, ROWS[0]) + table(ROWS[1]),
                table("Acme|Page 1") + table(HEADER, ROWS[0]) + table("Acme|Page 2") + table(HEADER, ROWS[1]))) {
            assertThat(Read.of(page).cleanRows()).as(page).containsExactly(ROWS);
        }
        assertThat(rows(table(HEADER, ROWS[0]) + STAFF + table(HEADER, ROWS[1]), "1"))
                .containsExactly(ROWS);
    }

    @Test
    void pairsUnderATableOfTwoColumnsMayBeItsRows() throws IOException {
        String parts = table("*part|count", "Hinge|14", "Latch|3");
        String page = parts + table("Visitors|40", "Calls|7");
        for (ReadSettings settings : List.of(Read.settings("{}"), learned(parts))) {
            assertThatThrownBy(() -> Read.of(page, settings)).hasMessageContainingAll("format.table", "format.allRows");
        }
        assertThat(Read.of(page, "{`format`: {`allRows`: true}}").cleanRows()).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<table><caption> <b>%s</b> </caption>%s",
                "<h2>%s</h2><p>As counted.</p><table>%s",
                "<div><h6><a name=x><i>%s</i></a></h6></div><div><table>%s</div>",
                "<table><tr><td colspan=3>%s%s",
                "<table><tr><td><h3>%s</h3>As counted.<table>%s</table>",
                "<h3>%s</h3><table><tr><td><table>%s</table>",
                "<table><tr><td><table><caption>%s</caption>%s</table>"
            })
    void aTableIsFoundByItsCaptionOrTheHeadingAboveIt(String form) throws IOException {
        String stock = form.formatted("In stock", PARTS.substring("<table>".length()));
        String staff = form.formatted("Staff", STAFF.substring("<table>".length()));
        String returns = form.formatted("Returns", table(HEADER, "Rail|C|8").substring("<table>".length()));
        String page = "<h1>Report</h1>" + stock + staff + returns;
        assertThat(rows(page, "in stock")).containsExactly(ROWS);
        assertThat(rows(stock, "In stock")).containsExactly(ROWS);
        assertThat(rows(page, "Staff")).containsExactly("Anna|boss|Graz", "Bo|cook|Linz");
        assertThat(rows(page, "Returns")).containsExactly("Rail|C|8");
        assertThatThrownBy(() -> rows(page, "Sales")).hasMessageContainingAll("no table \"Sales\"", "name role town");
    }

    @Test
    void aCaptionHoldsForLaterPages() throws IOException {
        String rail = table(HEADER, "Rail|C|8");
        String page = captioned("Stock", PARTS) + "<h4>Page 2</h4>" + rail + captioned("Stock (continued)", rail)
                + captioned("Stock returned", rail);
        assertThat(rows(page, "Stock")).hasSize(4);
    }

    @Test
    void theSameHeaderUnderAnotherTitleNeedsAChoice() throws IOException {
        String rail = table(HEADER, "Rail|C|8");
        String page = "<h2>Sales</h2>" + PARTS + "<h2>Returns</h2>" + rail;
        assertThatThrownBy(() -> Read.of(page)).hasMessageContainingAll("Returns", "format.table");
        assertThat(rows(page, "1")).hasSize(3);
        assertThat(Read.of(captioned("Store 1", PARTS) + captioned("Store 2", rail))
                        .cleanRows())
                .hasSize(3);
    }

    @Test
    void aFullRowInTheFootWithNoLabelOrSumNeedsAChoice() throws IOException {
        String page = PARTS.replace("</table>", "<tfoot><tr><td>Rail<td>C<td>5</tfoot></table>");
        assertThatThrownBy(() -> Read.of(page)).hasMessageContaining("format.footerRows");
        assertThat(Read.of(page, "{`format`: {`footerRows`: 0}}").cleanRows()).hasSize(3);
    }
}
