package io.filebus.read;

import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.format.Samples;
import io.filebus.format.xlsx.Books;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SheetsReadingTest {
    private static final String HEADER = row("sku", "qty");
    private static final String MAY = HEADER + row("A", "1") + row("B", "2");
    private static final String JUNE = row("Stock in June") + row() + row("qty", "SKU") + row("3.5", "C");
    private static final String README = row("Read me") + row("The stock is on the next sheet.");
    private static final String STAFF = row("name", "age") + row("Anna", "40");
    private static final String COLUMNS = "{`columns`: [{`name`: `sku`}, {`name`: `qty`, `type`: `Decimal`}]}";
    private static final String ORIGINS =
            "`columns`: [{`name`: `f`, `origin`: `file`}, {`name`: `s`, `origin`: `sheet`}]";
    private static final String FORMULA = "<c><f>B2*2</f><v/></c></row>";

    /** With no layout, with stated columns, and with learned ones. */
    private static List<ReadSettings> everyWay() throws IOException {
        ReadSettings none = Read.settings("{}");
        return List.of(
                none,
                Read.settings(COLUMNS),
                none.withLearned(Read.of(book(MAY), none).reading().learned()));
    }

    @Test
    void severalSheetsWithTheHeadingsAreRefusedWithTheirNames() throws IOException {
        for (ReadSettings settings : everyWay()) {
            assertThatThrownBy(() -> Read.of(book(MAY, STAFF, JUNE), settings))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContainingAll("\"Sheet1\", \"Sheet3\"", "format.sheet", "\"*\"");
        }
    }

    @Test
    void aTableThatGoesOnWithoutItsHeaderIsNotLost() throws IOException {
        byte[] book = book(MAY, row("C", "3") + row("D", "4"));
        for (ReadSettings settings : everyWay()) {
            assertThatThrownBy(() -> Read.of(book, settings)).hasMessageContaining("\"Sheet1\", \"Sheet2\"");
        }
        assertThatThrownBy(() -> Read.of(book, Read.settings("{`format`: {`sheet`: `*`}}")))
                .hasMessageContainingAll("Sheet2", "lacks");
    }

    @Test
    void theOneSheetWithTheTableIsRead() throws IOException {
        for (ReadSettings settings : everyWay()) {
            assertThat(Read.of(book(README, MAY), settings).cleanRows()).containsExactly("A|1", "B|2");
            assertThat(Read.of(hiding("Sheet1", HEADER, "", MAY, STAFF), settings)
                            .cleanRows())
                    .containsExactly("A|1", "B|2");
        }
        assertThat(Read.of(book(STAFF, MAY), Read.settings(COLUMNS)).cleanRows())
                .containsExactly("A|1", "B|2");
    }

    @Test
    void aCoverSheetOfLabelsAndValuesIsNotTheTable() throws IOException {
        String cover = row("Report", "Stock") + row("Created", "2026-03-14") + row("Records", "3");
        String stock = row("sku", "bin", "qty") + row("A", "x", "1") + row("B", "y", "2") + row("C", "z", "4");
        assertThat(Read.of(book(cover, stock), Read.settings("{}")).cleanRows())
                .containsExactly("A|x|1", "B|y|2", "C|z|4");
    }

    @Test
    void aDayWithoutRowsReadsNoOtherTable() throws IOException {
        assertThat(Read.of(book("", STAFF), Read.settings(COLUMNS)).cleanRows()).isEmpty();
        assertThat(Read.of(book(HEADER, STAFF), Read.settings(COLUMNS)).cleanRows())
                .isEmpty();
    }

    private static byte[] hiding(String name, String... sheets) throws IOException {
        return Samples.zip(
                Books.with(Books.parts(sheets), "xl/workbook.xml", name + '"', name + "\" state=\"hidden\""));
    }

    @Test
    void noOtherSheetTakesThePlaceOfAnEmptyOne() throws IOException {
        List<byte[]> hidden = List.of(hiding("Sheet2", HEADER, MAY), hiding("Sheet1", MAY, HEADER));
        for (ReadSettings settings : everyWay()) {
            for (byte[] book : hidden) {
                assertThatThrownBy(() -> Read.of(book, settings)).hasMessageContaining("\"Sheet1\", \"Sheet2\"");
            }
        }
        for (ReadSettings settings : everyWay().subList(1, 3)) {
            assertThatThrownBy(() -> Read.of(book(HEADER, MAY), settings))
                    .hasMessageContainingAll("\"Sheet1\", \"Sheet2\"", "format.sheet");
            assertThat(Read.of(book(MAY, HEADER), settings).cleanRows()).containsExactly("A|1", "B|2");
            assertThat(Read.of(book(HEADER, HEADER), settings).cleanRows()).isEmpty();
        }
        assertThat(Read.of(book(HEADER, MAY), Read.settings("{`format`: {`sheet`: `Sheet1`}}"))
                        .cleanRows())
                .isEmpty();
        for (String layout : List.of("{}", "{`format`: {`sheet`: `*`}}")) {
            assertThat(Read.of(book(HEADER, MAY), Read.settings(layout)).cleanRows())
                    .containsExactly("A|1", "B|2");
        }
    }

    @Test
    void aGlobReadsEachSheetWithTheTable() throws IOException {
        Read read = Read.of(
                book(README, MAY, "", STAFF, JUNE), Read.settings("{`format`: {`sheet`: `sheet*`}, " + ORIGINS + "}"));
        assertThat(read.cleanRows())
                .containsExactly("A|1|feed.dat|Sheet2", "B|2|feed.dat|Sheet2", "C|3.5|feed.dat|Sheet5");
        assertThat(read.notes()).contains("\"Sheet1\", \"Sheet3\", \"Sheet4\"");
        assertThatThrownBy(() -> Read.of(book(MAY), Read.settings("{`format`: {`sheet`: `Stock*`}}")))
                .hasMessageContainingAll("no sheet \"Stock*\"", "\"Sheet1\"");
    }

    @Test
    void theOriginIsTheSheetsOwnName() throws IOException {
        assertThat(Read.of(book(MAY), Read.settings("{" + ORIGINS + "}")).cleanRows())
                .startsWith("A|1|feed.dat|Sheet1");
        assertThat(Read.of(book(STAFF, MAY), Read.settings("{`format`: {`sheet`: `2`}, " + ORIGINS + "}"))
                        .cleanRows())
                .startsWith("A|1|feed.dat|Sheet2");
    }

    @Test
    void aBadRowUnderAGlobKeepsItsSheet() throws IOException {
        Read read = Read.of(book(MAY, MAY + row("C", "many")), Read.settings("""
                {`format`: {`sheet`: `*`},
                 `columns`: [{`name`: `sku`}, {`name`: `qty`, `type`: `Integer`}, {`name`: `s`, `origin`: `sheet`}]}"""));
        Reject reject = read.rejects().getFirst();
        assertThat(reject.file()).isEqualTo("feed.dat!Sheet2");
        var corrected = new LinkedHashMap<>(Map.of(reject, new Correction(Map.of("sku", "C", "qty", "9"), true)));
        List<Portion> replayed =
                Corrections.read(read.reading().layout(), corrected, Path.of("feed.dat"), Read.settings("{}"));
        assertThat(new Read(replayed, read.reading()).cleanRows()).containsExactly("C|9|Sheet2");
    }

    @Test
    void aFormulaWithoutAResultIsABadRowWhereItIsRead() throws IOException {
        byte[] book = book(row("sku", "qty", "sum")
                + row("A", "1", "2")
                + row("B", "2").replace("</row>", FORMULA)
                + row("C", "3").replace("</row>", "<c t='str'><f>\"\"</f><v/></c></row>")
                + row("D", "4").replace("</row>", "<c t='str'><f>A5</f></c></row>"));
        Read read = Read.of(book, Read.settings("{}"));
        assertThat(read.rows()).containsExactly("A|1|2", "C|3|");
        assertThat(read.faults()).containsExactly("3 sum ", "5 sum ");
        assertThat(read.rejects().getFirst().reason()).contains("formula", "without its result");
        assertThat(Read.of(book, Read.settings(COLUMNS)).cleanRows()).hasSize(4);
        assertThat(Read.of(book, Read.settings("{}").withUsed(Set.of("sku"))).cleanRows())
                .hasSize(4);
    }

    @Test
    void aRowOfSuchFormulasIsNotBlankButTheirTotalsAreAFooter() throws IOException {
        assertThat(Read.of(book(MAY + "<row><c><f>X!A1</f></c>" + FORMULA), Read.settings("{}"))
                        .faults())
                .containsExactly("4 sku ");
        assertThat(Read.of(book(MAY + row("Total").replace("</row>", FORMULA)), Read.settings("{}"))
                        .cleanRows())
                .containsExactly("A|1", "B|2");
    }
}
