package io.filebus.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReadingTest {
    private static final String SKU_QTY =
            "{`columns`: [{`name`: `sku`, `type`: `String`}, {`name`: `qty`, `type`: `Integer`}]}";
    private static final String DAY_FIRST = "{`columns`: [{`name`: `due`, `type`: `Date`, `pattern`: `dd/MM/yyyy`}]}";

    @ParameterizedTest
    @ValueSource(strings = {"{}", SKU_QTY})
    void marksOfOtherProgramsAreNoData(String layout) throws IOException {
        assertThat(Read.of("\uFEFF\"sku\",qty\nA,1\n", layout).names()).containsExactly("sku", "qty");
        assertThat(Read.of("sku,qty\r\nA,1\r\n\u001A", layout).cleanRows()).containsExactly("A|1");
        assertThat(Read.of("sku,qty\r\nA,1\u001A", layout).cleanRows()).containsExactly("A|1");
        Read read = Read.of("sep=;\nsku;qty\nA;1\n", layout);
        assertThat(read.cleanRows()).containsExactly("A|1");
        assertThat(read.lines()).containsExactly(3L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", SKU_QTY})
    void whatLooksSpecialIsData(String layout) throws IOException {
        assertThat(Read.of("sku,qty\n#1,1\nC:\\new,2\nNA,3\n\"x\u001Ay\",4\n\" a \",5\n", layout)
                        .cleanRows())
                .containsExactly("#1|1", "C:\\new|2", "NA|3", "x\u001Ay|4", " a |5");
        assertThat(Read.of("sku,qty\n000417,1\n1234567890123456789012,2\n", layout)
                        .cleanRows())
                .containsExactly("000417|1", "1234567890123456789012|2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", SKU_QTY})
    void accentsAreRightHoweverLateTheyCome(String layout) throws IOException {
        String ascii = "sku,qty\n" + "abc,1\n".repeat(40_000);
        assertThat(Read.of((ascii + "café,2\n").getBytes(ISO_8859_1), Read.settings(layout))
                        .cleanRows())
                .endsWith("café|2");
        for (String pad : List.of("a", "ab")) {
            assertThat(Read.of("sku,qty\n" + pad + "ż".repeat(40_000) + ",1\n", layout)
                            .cleanRows())
                    .containsExactly(pad + "ż".repeat(40_000) + "|1");
        }
        byte[] damaged = "sku,qty\nżółć,1\ngęś,2\n?,3\n".getBytes(UTF_8);
        damaged[damaged.length - 4] = (byte) 0xE9;
        assertThatThrownBy(() -> Read.of(damaged, Read.settings(layout))).hasMessageContaining("Line 4");
    }

    @Test
    void aFileMayHaveNoHeader() throws IOException {
        Read read = Read.of("A;2,50\nB;7,25\n");
        assertThat(read.names()).containsExactly("field1", "field2");
        assertThat(read.cleanRows()).containsExactly("A|2.50", "B|7.25");
        assertThat(Read.of(
                                "A,x,1\nB,y,2\n",
                                "{`format`: {`header`: false}, `columns`: [{`name`: `n`, `source`: `field3`}]}")
                        .cleanRows())
                .containsExactly("1", "2");
    }

    @Test
    void columnsAreMatchedByName() throws IOException {
        Read read = Read.of(" QTY ,extra,Sku\n2,x,A\n", SKU_QTY);
        assertThat(read.cleanRows()).containsExactly("A|2");
        assertThat(read.notes()).contains("\"extra\"");
        assertThatThrownBy(() -> Read.of("sku,quantity\nA,2\n", SKU_QTY))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("lacks the column \"qty\"", "\"quantity\"");
    }

    @Test
    void aLateValueWidensADetectedTypeAndIsABadRowUnderAStatedOne() throws IOException {
        String text = "sku,qty\n" + "A,1\n".repeat(90_000) + "B,2.6\n";
        assertThat(Read.of(text).cleanRows()).endsWith("B|2.6");
        assertThat(Read.of(text, SKU_QTY).faults()).containsExactly("90002 qty 2.6");
    }

    @Test
    void datesAreNeitherRolledOverNorSwapped() throws IOException {
        assertThat(Read.of("due\n2026-02-28\n2026-02-30\n", "{`columns`: [{`name`: `due`, `type`: `Date`}]}")
                        .faults())
                .containsExactly("3 due 2026-02-30");
        Read read = Read.of("due\n03/04/2026\n32/01/2026\n04/25/2026\n", DAY_FIRST);
        assertThat(read.rows()).containsExactly("2026-04-03");
        assertThat(read.rejects()).hasSize(2);
        assertThat(Read.of("due\n01/13/2026\n", DAY_FIRST).faults()).containsExactly("2 due 01/13/2026");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{`columns`: [{`name`: `id`}, {`name`: `due`, `type`: `Date`}]}"})
    void theWholeFileSettlesDayAndMonthOrElseItIsRefused(String layout) throws IOException {
        String text = "id,due\n" + "1,03/04/2026\n".repeat(90_000);
        assertThat(Read.of(text + "2,25/04/2026\n", layout).cleanRows()).startsWith("1|2026-04-03");
        assertThatThrownBy(() -> Read.of(text, layout))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("pattern");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                SKU_QTY,
                "{`format`: {`delimiter`: `,`, `quote`: `\\``}, `columns`: [{`name`: `sku`}, {`name`: `qty`}]}"
            })
    void aFileThatEndsInsideAQuoteIsRefused(String layout) {
        assertThatThrownBy(() -> Read.of("qty,sku\n1,a\n2,\"b\nc", layout))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("Line 3", "cut off");
    }

    @Test
    void linesCountQuotedBreaks() throws IOException {
        Read read = Read.of("qty,sku\n1,\"a\nb\"\nX,c\n3,d\n", SKU_QTY);
        assertThat(read.lines()).containsExactly(2L, 5L);
        assertThat(read.faults()).containsExactly("4 qty X");
        assertThat(read.rejects().getFirst().reason()).contains("Integer", "\"X\"");
    }

    @Test
    void aRecordWithTooFewOrTooManyFieldsIsABadRow() throws IOException {
        Read read = Read.of("sku,qty\nA,1\nB\nC,2,50\n\"D,\",4,\nE,5\nF,6\n", SKU_QTY);
        assertThat(read.rows()).containsExactly("A|1", "E|5", "F|6");
        assertThat(read.faults()).containsExactly("3 null B", "4 null C,2,50", "5 null \"D,\",4,");
    }

    @Test
    void aStrayQuoteMakesABadRowThatShowsIt() throws IOException {
        assertThat(Read.of("sku,qty\n\"A\",1\n\"B\"b,2\nC,3\n", SKU_QTY).faults())
                .containsExactly("3 null \"B\"b,2");
    }

    @Test
    void statedRowsAreSkippedAndTheFooterIsKept() throws IOException {
        Read read = Read.of(
                "Stock\n\nsku,qty\n,pcs\nA,1\nB,2\nEND, 2,3\n\n",
                "{`format`: {`headerRow`: 3, `skipRows`: 1, `footerRows`: 1}}");
        assertThat(read.cleanRows()).containsExactly("A|1", "B|2");
        assertThat(read.reading().footer()).containsExactly(List.of("END", "2", "3"));
    }

    @Test
    void aStatedFooterThatReadsAsARowIsNoted() throws IOException {
        Read read = Read.of("sku,qty\nA,1\nB,2\n", "{`format`: {`footerRows`: 1}}");
        assertThat(read.cleanRows()).containsExactly("A|1");
        assertThat(read.notes()).contains("Line 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Total,70000\n",
                "Total in April,70000\n",
                ",70000\n",
                "Total,70000\n\nPage 1 of 1\n",
                "TRAILER,70000\n"
            })
    void theFooterOfAFileBeyondTheSampleIsFoundToo(String footer) throws IOException {
        Read read = Read.of("sku,qty\n" + "A,1\n".repeat(70_000) + footer, SKU_QTY);
        assertThat(read.cleanRows()).hasSize(70_000).containsOnly("A|1");
        assertThat(read.notes()).contains("Line 70002", "not read as data");
        assertThat(read.reading().footer().getFirst()).endsWith("70000");
    }

    @Test
    void aLastRowBeyondTheSampleThatOnlyLooksLikeTotalsIsDataOrRefused() throws IOException {
        String rows = "sku,qty\n" + "A,1\n".repeat(70_000);
        assertThat(Read.of(rows + "Total Energy,5\n", SKU_QTY).cleanRows())
                .hasSize(70_001)
                .endsWith("Total Energy|5");
        assertThatThrownBy(() -> Read.of(rows + "Total,5\n", SKU_QTY))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("70002", "footerRows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "sku,qty\n", "\n\n"})
    void aFileMayHaveNoRows(String text) throws IOException {
        assertThat(Read.of(text, SKU_QTY).cleanRows()).isEmpty();
        assertThat(Read.of(text).cleanRows()).isEmpty();
    }

    @Test
    void aPortionIsBoundedByRowsRejectsAndCharacters() throws IOException {
        assertThat(Read.of("sku,qty\n" + "A,x\n".repeat(10_000), SKU_QTY).portions())
                .hasSize(3);
        assertThat(Read.of("sku,qty\n" + ("A".repeat(600_000) + ",1\n").repeat(4), SKU_QTY)
                        .portions())
                .hasSize(2);
    }
}
