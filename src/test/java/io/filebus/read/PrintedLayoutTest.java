package io.filebus.read;

import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.detect.Detector;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.operator.Graph;
import io.filebus.project.Documents;
import io.filebus.project.Project;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Later files under the layout that detection printed for the first. */
class PrintedLayoutTest {
    private static final String ITEMS = "item,price\nnut,1.5\nbolt,2.5\ncog,4.0\n";
    private static final String FIXED =
            "N001  Hex nut      12.50\nB002  Bolt          3.00\nC003  Big cog     100.25\nP004  Pin           1.25\n";

    @TempDir
    Path folder;

    private Layout printed(byte[] first) throws IOException {
        Path file = Files.write(folder.resolve("first"), first);
        Layout found = Detector.detect(Readings.sources(file, Layout.UNKNOWN).getFirst(), Layout.UNKNOWN, null)
                .marked(Layout.UNKNOWN)
                .layout();
        return Documents.read(Documents.write(found), Layout.class);
    }

    private Layout printed(String first) throws IOException {
        return printed(first.getBytes(UTF_8));
    }

    private static Layout edited(Layout layout, UnaryOperator<Format> edit) {
        return new Layout(edit.apply(Layouts.format(layout)), layout.columns());
    }

    private static List<String> rows(byte[] later, Layout layout) throws IOException {
        assertThat(Layouts.problems(layout)).isEmpty();
        return Read.of(later, ReadSettings.of(layout, Read.LOAD_TIME)).cleanRows();
    }

    private static List<String> rows(String later, Layout layout) throws IOException {
        return rows(later.getBytes(UTF_8), layout);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                            | item,price~      | Total,8.0~
            Parts list~Shop: North~~      | item,price~      | Total,8.0~3 rows selected~
            ''                            | item,price~,EUR~ | ''
            Export of 2026-05-04~~        | ''               | ''
            Acme Ltd export~Parts list~~  | ''               | Total,8.0~
            """)
    void findsTitlesUnitsAndFootersAgain(String titles, String header, String footer) throws IOException {
        String body = ITEMS.substring(ITEMS.indexOf("nut"));
        String dressed = (titles + header + body + footer).replace('~', '\n');
        String bare = header.isEmpty() ? body : ITEMS;
        for (String first : List.of(dressed, bare)) {
            for (String later : List.of(dressed, bare)) {
                assertThat(rows(later, printed(first))).containsExactly("nut|1.5", "bolt|2.5", "cog|4.0");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Parts of today\n\n", "Parts list\nPrinted 2026-03-01\n\nCode  Name         Price\n"})
    void findsTitlesAgainInFixedWidths(String top) throws IOException {
        List<String> days = List.of(top + FIXED, top.substring(top.indexOf("\n\n") + 2) + FIXED);
        for (String first : days) {
            for (String later : days) {
                assertThat(rows(later, printed(first)))
                        .containsExactly(
                                "N001|Hex nut|12.50", "B002|Bolt|3.00", "C003|Big cog|100.25", "P004|Pin|1.25");
            }
        }
    }

    @Test
    void aDetectedNumberTypeDropsNoZeros() throws IOException {
        Layout layout = printed("part,qty\n52,1\n53,2\n");
        assertThatThrownBy(() -> rows("part,qty\n0052,1\n", layout)).hasMessageContaining("leading zeros");
    }

    @Test
    void aChangedOrAddedKeyIsStated() throws IOException {
        Layout layout = printed(ITEMS + "Total,8.0\n");
        assertThat(Layouts.format(layout).footerRows()).isEqualTo(1);
        assertThat(rows(ITEMS, edited(layout, format -> format.withFooterRows(2))))
                .containsExactly("nut|1.5");
        assertThat(rows(ITEMS, edited(layout, format -> format.withSkipRows(2))))
                .containsExactly("cog|4.0");
        assertThat(rows(ITEMS + "Total,8.0\n", edited(layout, format -> format.withFooterRows(0))))
                .endsWith("Total|8.0");
        assertThat(Layouts.problems(edited(layout, format -> format.withAllRows(true))))
                .extracting(Layouts.Problem::field)
                .containsExactly("format.footerRows");
        assertThat(rows("a,b\nc,d\n", edited(printed("field1,field2\nc,d\n"), format -> format.withHeader(false))))
                .containsExactly("a|b", "c|d");
    }

    @Test
    void aRefusalSaysHowToStateTheValueThatWasDetected() throws IOException {
        Layout layout = printed(ITEMS + "Total,8.0\n");
        String later = "item,price\nnut,1100.25\nbolt,2200.50\ncog,4000.10\nZork,7300.85\n";
        assertThatThrownBy(() -> rows(later, layout))
                .hasMessageContainingAll("Set format.footerRows to 1", "remove footerRows from format.detected");
        Layout followed = Documents.read(
                Documents.write(layout).replaceFirst("(\"detected\":\\{.*)\"footerRows\":1,", "$1"), Layout.class);
        assertThat(rows(later, followed)).containsExactly("nut|1100.25", "bolt|2200.50", "cog|4000.10");
    }

    @Test
    void anEncodingCountsOnlyAsFarAsTheFirstFileProvedIt() throws IOException {
        byte[] close = "city;n\nDąbrowa;1\n".getBytes(Charset.forName("windows-1250"));
        assertThatThrownBy(() -> rows(close, printed(close)))
                .hasMessageContaining("remove encoding from format.detected");
        Layout proved = printed("city;n\nŁódź Śródmieście;1\nŚwiętokrzyskie;2\nDąbrowa Górnicza;3\n"
                .getBytes(Charset.forName("windows-1250")));
        assertThat(rows(close, proved)).containsExactly("Dąbrowa|1");
        assertThat(rows(
                        "city;n\nНижний Новгород;1\nСанкт-Петербург;2\n".getBytes(Charset.forName("windows-1251")),
                        proved))
                .containsExactly("Нижний Новгород|1", "Санкт-Петербург|2");
    }

    @Test
    void findsTheSheetAgain() throws IOException {
        String table = row("item", "qty") + row("nut", "1") + row("cog", "2");
        Layout layout = printed(book("", table));
        assertThat(Layouts.format(layout).sheet()).isEqualTo("Sheet2");
        assertThat(rows(book(table), layout)).containsExactly("nut|1", "cog|2");
        assertThatThrownBy(() -> rows(book("", table, table), layout)).hasMessageContaining("have the same columns");
    }

    @Test
    void isValidForAnInputAndAnOutput() throws IOException {
        for (Layout layout : List.of(
                printed("Parts list\n\n" + ITEMS + "Total,8.0\n"),
                printed("Parts of today\n\n" + FIXED),
                printed("[{\"id\": 1, \"price\": 2.5}, {\"id\": 2, \"price\": 3.5}]"),
                printed("<a><b><id>1</id><p>2.5</p></b><b><id>2</id><p>n/a</p></b></a>"),
                printed(book("", row("item", "qty") + row("nut", "1.5") + row("pin", "n/a") + row("cog", "2"))))) {
            String keys = Documents.write(layout).substring(1);
            String project = """
                    {"operators": [{"name": "in", "type": "inputFile", "connection": "inbox", %s,
                      {"name": "out", "type": "outputFile", "from": "in", "connection": "outbox", "fileName": "a", %s]}""".formatted(keys, keys);
            assertThat(Graph.problems(Documents.read(project, Project.class))).isEmpty();
        }
    }

    @Test
    void aStatedKeyThatLeavesOutARowIsNamed() throws IOException {
        ReadSettings settings = Read.settings("{`format`: {`footerRows`: 1}}");
        assertThat(Read.of(ITEMS, settings).notes()).contains("Line 4 is left out by footerRows,");
        assertThat(Read.of(ITEMS, settings.withFooterChecked(true)).notes()).doesNotContain("left out by");
        assertThat(Read.of(ITEMS, "{`format`: {`skipRows`: 1}}").notes()).contains("Line 2 is left out by skipRows,");
    }
}
