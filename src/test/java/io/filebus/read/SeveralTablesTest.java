package io.filebus.read;

import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.project.Documents;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A layout chooses one table of a file, however many rows each has that day. */
class SeveralTablesTest {
    private static String choosing(String table) {
        return "{`format`: {`table`: `" + table + "`}}";
    }

    private static String titled(int orders, int returns) {
        return "Orders\nid,qty,price\n" + "1,5,2.50\n".repeat(orders) + "\nReturns\nid,reason\n"
                + "2,late\n".repeat(returns) + "\nStock\nsku,name,qty,bin\nA,Hat,4,N1\n";
    }

    @ParameterizedTest
    @CsvSource({"1, 1|5|2.50", "orders, 1|5|2.50", "2, 2|late", "Reason, 2|late", "Returns, 2|late"})
    void theFirstOrAMiddleTableIsReadEachDay(String table, String row) throws IOException {
        ReadSettings settings = Read.settings(choosing(table));
        Layout learned = Read.of(titled(2, 2), settings).reading().learned();
        for (int orders : List.of(0, 1, 300)) {
            for (int returns : List.of(0, 1, 90)) {
                Read read = Read.of(titled(orders, returns), settings.withLearned(learned));
                assertThat(read.cleanRows())
                        .hasSize(row.startsWith("1") ? orders : returns)
                        .allMatch(row::equals);
                assertThat(read.notes()).contains("Only table " + row.charAt(0));
            }
        }
    }

    @Test
    void tablesNeedNoLineBetweenThem() throws IOException {
        String text = "day;in\n2026-03-01;1\n2026-03-02;2\nTotal;3\nday;out\n2026-03-01;4\nday;lost\n2026-03-01;5\n";
        assertThatThrownBy(() -> Read.of(text)).hasMessageContainingAll("Line 5", "format.table");
        assertThat(Read.of(text, choosing("in")).cleanRows()).containsExactly("2026-03-01|1", "2026-03-02|2");
        assertThat(Read.of(text, choosing("2")).lines()).containsExactly(6L);
        assertThatThrownBy(() -> Read.of(text, choosing("day"))).hasMessageContainingAll("line 1", "line 5", "both");
        assertThatThrownBy(() -> Read.of(text, choosing("4"))).hasMessageContainingAll("3 tables", "day lost");
    }

    @Test
    void aSheetHasTablesToo() throws IOException {
        byte[] book = book(row("No", "In") + row("1", "5") + row("No", "Out") + row("2", "6") + row("3", "7"));
        assertThat(Read.of(book, Read.settings(choosing("1"))).cleanRows()).containsExactly("1|5");
        assertThat(Read.of(book, Read.settings(choosing("Out"))).cleanRows()).containsExactly("2|6", "3|7");
    }

    @Test
    void aRowWithEmptyCellsOrTheHeaderAgainEndsNoTable() throws IOException {
        String text = "sku,t,qty\nA,a,1\nB,b,\nsku,t,qty\nC,c,3\nD,,\n\nzone,shops\nN,4\n";
        assertThat(Read.of(text, choosing("1")).cleanRows()).containsExactly("A|a|1", "B|b|", "C|c|3", "D||");
    }

    @Test
    void aSmallTableAboveALargerOneIsNoTitle() {
        String text = "id,qty\n1,5\n2,6\n\nsku,name,price,stock\n" + "A,Hat,2.50,4\n".repeat(5);
        assertThatThrownBy(() -> Read.of(text))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("Line 5", "format.table");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "`table`: `0`",
                "`table`: `1`, `header`: false",
                "`table`: `1`, `type`: `fixed`",
                "`table`: `1`, `type`: `xml`"
            })
    void aChoiceWithoutEffectIsRefusedOnSave(String keys) {
        Layout layout = Documents.read(("{`format`: {" + keys + "}}").replace('`', '"'), Layout.class);
        assertThat(Layouts.problems(layout)).singleElement().asString().contains("table");
    }

    @Test
    void aRowWithAWordForItsNumberDoesNotEndTheTable() throws IOException {
        String text = "name,city,qty\nAnn,Oslo,1\nBob,Rome,2\n\nCy,Bern,pending\nDi,Paris,4\n";
        assertThatThrownBy(() -> Read.of(text, choosing("1"))).hasMessageContaining("Line 5");
        assertThat(Read.of(text.replace("Cy,Bern,pending", "firm,town,staff"), choosing("1"))
                        .cleanRows())
                .containsExactly("Ann|Oslo|1", "Bob|Rome|2");
    }
}
