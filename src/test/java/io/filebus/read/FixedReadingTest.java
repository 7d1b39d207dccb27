package io.filebus.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.bus.RefusedException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixedReadingTest {
    private static final String BATCHES = """
            {`format`: {`type`: `fixed`, `recordTypes`: [
               {`name`: `filler`, `role`: `filler`, `code`: `9999`}, {`name`: `file`, `role`: `header`, `code`: `1`},
               {`name`: `batch`, `role`: `header`, `code`: `5`}, {`name`: `entry`, `role`: `detail`, `code`: `6`},
               {`name`: `end`, `role`: `trailer`, `code`: `9`}]},
             `columns`: [
               {`name`: `bank`, `type`: `String`, `recordType`: `file`, `start`: 2, `width`: 4},
               {`name`: `company`, `type`: `String`, `recordType`: `batch`, `start`: 2, `width`: 4},
               {`name`: `amount`, `type`: `Decimal`, `recordType`: `entry`, `start`: 2, `width`: 4, `scale`: 2},
               {`name`: `count`, `recordType`: `end`, `start`: 2, `width`: 1},
               {`name`: `total`, `recordType`: `end`, `width`: 3}]}""";

    @TempDir
    Path folder;

    /** A name of five positions, then a second column. */
    private static String layout(String format, String second) {
        return "{`format`: {`type`: `fixed`" + format + "}, `columns`: [{`name`: `name`, `type`: `String`, `width`: 5},"
                + " {`name`: `n`, " + second + "}]}";
    }

    private static List<String> rows(String text, String second) throws IOException {
        return Read.of(text, layout(", `header`: false", second)).cleanRows();
    }

    @Test
    void widthsCountCharactersOrBytes() throws IOException {
        String code = "`type`: `String`, `width`: 3";
        String inBytes = layout(", `header`: false, `widthUnit`: `bytes`, `encoding`: `UTF-8`", code);
        assertThat(rows("JOÃO 012\n😀    345\n", code)).containsExactly("JOÃO|012", "😀|345");
        assertThat(Read.of("\uFEFFJOÃO012\n", inBytes).cleanRows()).containsExactly("JOÃO|012");
        assertThat(Read.of("JOAOÃ12\n", inBytes).rejects().getFirst().reason()).contains("widthUnit");
    }

    @Test
    void paddingIsDroppedOnItsOwnSideOnly() throws IOException {
        assertThat(rows(
                        "A    00000\nB    00100\nC    -0012\nD    00-12\n",
                        "`type`: `Integer`, `width`: 5, `pad`: `0`"))
                .containsExactly("A|0", "B|100", "C|-12", "D|-12");
        assertThat(rows("A    100  \nB    100\n", "`type`: `Integer`, `width`: 5, `align`: `left`"))
                .containsExactly("A|100", "B|100");
        assertThat(rows("A    *x***\n", "`type`: `String`, `width`: 5, `pad`: `*`"))
                .containsExactly("A|*x");
        assertThat(rows("A    010226\nB    000000\n", "`type`: `Date`, `pattern`: `ddMMyy`, `width`: 6, `pad`: `0`"))
                .containsExactly("A|2026-02-01", "B|");
    }

    @ParameterizedTest
    @ValueSource(strings = {"B     123", "B     123\n", "B    0123\n", "B    1234", "B      ", "B    ", "B"})
    void aFileCutOffInItsLastAmountEndsInABadRow(String last) throws IOException {
        Read read = Read.of(
                "A     12345\n" + last, layout(", `header`: false", "`type`: `Decimal`, `width`: 6, `scale`: 2"));
        assertThat(read.rows()).containsExactly("A|123.45");
        assertThat(read.faults()).containsExactly("2 null " + last.replace("\n", ""));
    }

    @Test
    void aLineMayLackItsPadding() throws IOException {
        assertThat(rows("A    xy  \nB\n\nC    z", "`type`: `String`, `width`: 4"))
                .containsExactly("A|xy", "B|", "C|z");
        assertThat(rows("A\r\nB      12\r\nC", "`type`: `Integer`, `width`: 4")).containsExactly("A|", "B|12", "C|");
    }

    @Test
    void aValueThatOutgrowsTheLastColumnIsABadRowUnlessTheLayoutLeavesFieldsOut() throws IOException {
        String number = "`type`: `Integer`, `width`: 2";
        String plain = layout(", `header`: false", number);
        assertThat(Read.of("A    12\nB    345\nC    67\n", plain).faults()).containsExactly("2 null B    345");
        Read some = Read.of("A    129\nB    345\n", plain);
        assertThat(some.cleanRows()).containsExactly("A|12", "B|34");
        assertThat(some.notes()).contains("position 7");
        assertThat(Read.of("A    129\nB    3456\n", layout(", `header`: false, `lineWidth`: 8", number))
                        .faults())
                .containsExactly("2 null B    3456");
    }

    @Test
    void detectedWidthsNeverCutALaterValue() throws IOException {
        String rows = "Anna    12  Radom\nBob    345  Ely\nCy       6  Oslo\n";
        ReadSettings learned =
                Read.settings("{}").withLearned(Read.of(rows).reading().learned());
        Read longer = Read.of("Anna    12  Radom East\nAnnabel123  Ely\nBo12345678  Ely\n", learned);
        assertThat(longer.rows()).isEmpty();
        String header = "name     n  city\n";
        learned = learned.withLearned(Read.of(header + rows).reading().learned());
        assertThat(Read.of(header + rows.replace("Oslo", "Oslofjord"), learned).cleanRows())
                .endsWith("Cy|6|Oslofjord");
    }

    @Test
    void columnsWithoutWidthsAreFoundByTheHeader() throws IOException {
        String layout =
                "{`format`: {`type`: `fixed`}, `columns`: [{`name`: `n`, `type`: `Decimal`}, {`name`: `Name`}]}";
        assertThat(Read.of("name     n  city\nAnna    12  Radom\nBob    345  Ely\n", layout)
                        .cleanRows())
                .containsExactly("12|Anna", "345|Bob");
    }

    @Test
    void ebcdicIsReadWithOrWithoutLineFeeds() throws IOException {
        String number = "`type`: `Integer`, `width`: 2";
        String format = ", `header`: false, `bufferSize`: 16, `encoding`: `IBM1047`";
        Charset ebcdic = Charset.forName("IBM1047");
        ReadSettings unbroken = Read.settings(layout(format + ", `lineFeeds`: false, `lineWidth`: 8", number));
        Read read = Read.of("Zoë  12 Bob  34 Cy   5".getBytes(ebcdic), unbroken);
        assertThat(read.rows()).containsExactly("Zoë|12", "Bob|34");
        assertThat(read.faults()).containsExactly("3 null Cy   5");
        assertThat(Read.of("Zoë  12\u0085Bob  34\n".getBytes(ebcdic), Read.settings(layout(format, number)))
                        .cleanRows())
                .isEqualTo(read.rows());
        assertThatThrownBy(() -> Read.of("Zoë  12 \nBob  34 \n".getBytes(ebcdic), unbroken))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("lineFeeds");
    }

    @Test
    void headersRepeatOnTheirDetailsAndTrailersAreTheFooter() throws IOException {
        Read read = Read.of("1BANK\n5ACME\n60150\n60200\n5BOLT\n60001\n7????\n1NEXT\n60009\n94360\n99999\n", BATCHES);
        assertThat(read.rows()).containsExactly("BANK|ACME|1.50", "BANK|ACME|2.00", "BANK|BOLT|0.01", "NEXT||0.09");
        assertThat(read.lines()).containsExactly(3L, 4L, 6L, 9L);
        assertThat(read.faults()).containsExactly("7 null 7????");
        assertThat(read.reading().footer()).containsExactly(List.of("4", "360"));
    }

    @Test
    void aHeaderShowsThatTheWidthsHaveChanged() throws IOException {
        String layout = layout(", `header`: true", "`type`: `Integer`, `width`: 3");
        assertThat(Read.of("name   n\nAnna  12\nBob    3\n", layout).cleanRows())
                .containsExactly("Anna|12", "Bob|3");
        Read wider = Read.of("name        n\nAnnabel    12\nBob         3\n", layout);
        assertThat(wider.cleanRows()).containsExactly("Annabel|12", "Bob|3");
        assertThat(wider.notes()).contains("other positions");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", ""})
    void streamsTakenInTurnGiveTheSerialRead(String lineEnd) throws IOException {
        var text = new StringBuilder("name      n" + lineEnd);
        for (int i = 0; i < 20_481; i++) {
            text.append(i % 1000 == 7 ? " ".repeat(11) : i % 999 == 5 ? "bad       x" : "Zoë  " + (100_000 + i))
                    .append(lineEnd);
        }
        String encoding = lineEnd.isEmpty() ? "ISO-8859-1" : "UTF-8";
        Path file = Files.writeString(folder.resolve("f"), text + "END   20481", Charset.forName(encoding));
        String format =
                ", `header`: true, `footerRows`: 1, `encoding`: `" + encoding + "`, `lineFeeds`: " + !lineEnd.isEmpty();
        ReadSettings settings = Read.settings(layout(format, "`type`: `Integer`, `width`: 6"));
        Read serial = Read.of(file, settings);
        assertThat(serial.rows().size() + serial.rejects().size()).isEqualTo(20_460);
        for (int ways : List.of(2, 3, 9)) {
            try (Reading reading = Readings.open(file, settings)) {
                List<Portions> streams = reading.split(ways);
                assertThat(streams).hasSize(ways);
                List<Portion> portions = new ArrayList<>();
                for (Portion next; (next = streams.get(portions.size() % ways).next()) != null; ) {
                    portions.add(next);
                }
                var parallel = new Read(portions, reading);
                assertThat(parallel.rows()).isEqualTo(serial.rows());
                assertThat(parallel.lines()).isEqualTo(serial.lines());
                assertThat(parallel.rejects()).isEqualTo(serial.rejects());
                assertThat(reading.footer()).containsExactly(List.of("END", "20481"));
                assertThat(reading.progress()).isEqualTo(1);
            }
        }
    }

    @Test
    void aFileWhoseRecordsMaySpanLinesIsNotSplit() throws IOException {
        Path file = Files.writeString(folder.resolve("f"), "id,t\n" + "1,\"x\n9,y\"\n".repeat(9000));
        try (Reading reading = Readings.open(file, Read.settings("{}"))) {
            assertThat(reading.split(4)).containsExactly(reading);
        }
        assertThat(Read.of(file, Read.settings("{}")).cleanRows()).hasSize(9000).containsOnly("1|x\n9,y");
    }

    @Test
    void noBreakSpacesPadLikeBlanks() throws IOException {
        String text = "id  name       sum\n1   Zoë    1\u00a0234.5\n2   Tom        7.5\n3   Città      2.5\n";
        for (String padded : List.of(
                text.replace(' ', '\u00a0'),
                text.replace("id  name       ", "id  name       ".replace(' ', '\u00a0')))) {
            Read read = Read.of(padded);
            assertThat(read.names()).containsExactly("id", "name", "sum");
            assertThat(read.cleanRows()).containsExactly("1|Zoë|1234.5", "2|Tom|7.5", "3|Città|2.5");
        }
        assertThat(Read.of("id  name   sum".replace(' ', '\u00a0')
                                + "\n1   Ann    1.5\n2   Tom    7.5\n3   Robin  2.5\n")
                        .names())
                .containsExactly("id", "name", "sum");
    }

    @Test
    void aHeadingAtTheLeftNamesNumbersAtTheRight() throws IOException {
        Read read =
                Read.of("NAME        CITY      QTY    \nAnna Nowak  Warszawa       12\nBo Li       Oslo            7");
        assertThat(read.names()).containsExactly("NAME", "CITY", "QTY");
        assertThat(read.cleanRows()).containsExactly("Anna Nowak|Warszawa|12", "Bo Li|Oslo|7");
    }

    @Test
    void theHeaderOfEachPageAndTheTotalsAreLeftOutByAnyNumberOfThreads() throws IOException {
        String page = "sku     qty\n" + "A         1\n".repeat(10_000);
        Path file = Files.writeString(folder.resolve("report"), page.repeat(7) + "Total 70000\n");
        ReadSettings settings = Read.settings(
                "{`columns`: [{`name`: `sku`, `type`: `String`, `width`: 6}, {`name`: `qty`, `type`: `Integer`, `width`: 5}]}");
        for (int ways = 1; ways <= 2; ways++) {
            try (Reading reading = Readings.open(file, settings)) {
                List<Portions> streams = reading.split(ways);
                assertThat(streams).hasSize(ways);
                List<Portion> portions = new ArrayList<>();
                for (Portion next; (next = streams.get(portions.size() % ways).next()) != null; ) {
                    portions.add(next);
                }
                var read = new Read(portions, reading);
                assertThat(read.cleanRows()).hasSize(70_000).containsOnly("A|1");
                assertThat(read.notes()).contains("comes again, first on line 10002", "row of totals");
            }
        }
    }

    @Test
    void aLineThatWasPaddedInTheOtherUnitIsABadRow() throws IOException {
        String layout = "{`format`: {`header`: false, `widthUnit`: `%s`}, `columns`: [{`name`: `town`, `width`: 6},"
                + " {`name`: `code`, `type`: `String`, `width`: 4}]}";
        Read inBytes = Read.of("Graz  8010\nKöln 5066\nLinz  4020\n", layout.formatted("characters"));
        assertThat(inBytes.rows()).containsExactly("Graz|8010", "Linz|4020");
        assertThat(inBytes.rejects().getFirst().reason()).contains("format.widthUnit to bytes");

        Read inCharacters = Read.of("Graz  801 \nZürich800 \n", layout.formatted("bytes"));
        assertThat(inCharacters.rows()).containsExactly("Graz|801");
        assertThat(inCharacters.rejects().getFirst().reason()).contains("format.widthUnit to characters");

        assertThat(Read.of("Graz  8010\nKöln  506\nLinz  40\n", layout.formatted("characters"))
                        .cleanRows())
                .containsExactly("Graz|8010", "Köln|506", "Linz|40");
    }

    @Test
    void fieldsThatTouchWaitForTheirBoundaries() throws IOException {
        for (String file : List.of(
                "0001Kowalczyk0125\n0002Berg     0980\n0003Lind     0007\n",
                "20260412EUR000012500DE4711\n20260413USD000000990FR0815\n",
                "000120260412000012500000000001000000000000EUR\n000220260413000000990000000002000000000000USD\n")) {
            assertThatThrownBy(() -> Read.of(file), file).hasMessageContaining("fields touch");
        }
        assertThat(Read.of("GB29ABCD60161331926819\nGB82EFGH12345698765432\n", "{`format`: {`header`: false}}")
                        .cleanRows())
                .hasSize(2);
    }
}
