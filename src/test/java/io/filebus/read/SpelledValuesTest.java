package io.filebus.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.ColumnType;
import io.filebus.format.xlsx.Books;
import io.filebus.layout.Emission;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.project.Documents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns as banks, ERP systems, databases and spreadsheets write them. A bar parts their values. */
class SpelledValuesTest {
    private static String csv(String values) {
        return "v;name\n" + values.replace("|", ";x\n") + ";x\n";
    }

    private static String values(Read read) {
        return String.join("|", read.cleanRows()).replace("|x", "");
    }

    private static Read stating(String keys, String values) throws IOException {
        return Read.of(csv(values), "{`columns`: [{`name`: `v`, " + keys + "}]}");
    }

    private static ColumnType type(Read read) {
        return read.reading().columns().getFirst().type();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            ="0081"|"=""0082\"""|="83"                        => 0081|0082|83
            ="1"|2                                            => 1|2
            ="say ""no\"""|=""                                 => say "no"|
            ="17.05.2026"                                     => 2026-05-17
            8.10 DR|1,500.00 CR                               => -8.10|1500.00
            Dr. 8.10|cr 15.00|0.00                            => -8.10|15.00|0.00
            15.00 CR|8.10 DB                                  => 15.00|-8.10
            15.00|8.10 DR                                     => 15.00|-8.10
            8,10S|1.500,00H                                   => -8.10|1500.00
            8,10 € Soll|15,00 € Haben                         => -8.10|15.00
            £8.10|+ £1,500.00|- £3.00|£ -3.00|£(3.00)         => 8.10|1500.00|-3.00|-3.00|-3.00
            EUR 8,10|-EUR 5,00|3,00- EUR                      => 8.10|-5.00|-3.00
            $ -|$ 1,500.25                                    => 0|1500.25
            $1,500|$12                                        => 1500|12
            12,-|13,50|7,--                                   => 12|13.50|7
            Rs.500|Rs.50                                      => 500|50
            100+|200-                                         => 100|-200
            7,5 %|100 %                                       => 0.075|1.00
            １，２３４．５|－３                               => 1234.5|-3
            ٣٤٥|١٢٫٥                                          => 345|12.5
            ２０２６／０５／１７                              => 2026-05-17
            1.5|inf|NaN                                       => 1.5|Infinity|NaN
            18|missing                                        => 18|
            17.05.2026|00.00.0000                             => 2026-05-17|
            17-MAY-26 01.30.00.250000 PM                      => 2026-05-17T13:30:00.25
            2026-05-17-13.30.00.000000                        => 2026-05-17T13:30:00
            May  7 2026  1:30PM|May 17 2026 11:30AM           => 2026-05-07T13:30:00|2026-05-17T11:30:00
            2026-05-17 13:30:00 CEST                          => 2026-05-17T11:30:00Z
            Sun, 17 May 2026 13:30:00 GMT                     => 2026-05-17T13:30:00Z
            Sun, 17 May 2026 13:30:00 +0200                   => 2026-05-17T11:30:00Z
            Sun May 17 13:30:00 UTC 2026                      => 2026-05-17T13:30:00Z
            17/May/2026:13:30:00 +0200                        => 2026-05-17T11:30:00Z
            2026年5月17日                                     => 2026-05-17
            2026. 5. 17. 오후 1:30:00                         => 2026-05-17T13:30:00
            17 de mayo de 2026                                => 2026-05-17
            17-janv.-26                                       => 2026-01-17
            17. Mrz 2026                                      => 2026-03-17
            """)
    void readsWhatTheValuesProve(String written, String values) throws IOException {
        Read read = Read.of(csv(written));
        assertThat(values(read)).isEqualTo(values);
        assertThat(Layouts.problems(read.reading().layout())).isEmpty();
        ReadSettings later = Read.settings("{}").withLearned(read.reading().learned());
        assertThat(values(Read.of(csv(written), later))).isEqualTo(values);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "=SUM(A1)|=\"a\"&\"b\"",
                "8.10 USD|5.00 EUR",
                "$8.10|A$5.00",
                "1.50|2.50|€5.00",
                "8.10|15.00 CR",
                "-8.10 DR|5.00 CR",
                "7,50 H|8,00 H",
                "12 DR|14 DR",
                "TOP10|TOP20",
                "PHP 7.4|PHP 8.1",
                "5|12%",
                "０１２|３",
                "172.116.100.200|172.116.101.201",
                "1|2|5+",
                "(1)|(2)",
                "51 824 753 556|53 004 085 616",
                "1234-01-02|4711-10-12",
                "17/05/2569",
                "2026-05-17-05:00",
                "17.05.2026 09:00-11:00",
                "2026-05-17 13:30:00 IST",
                "1|INF",
                "inf|0.12345678901234567891"
            })
    void keepsAsTextWhatTheyDoNot(String written) throws IOException {
        Read read = Read.of(csv(written));
        assertThat(type(read)).isEqualTo(ColumnType.STRING);
        assertThat(values(read)).isEqualTo(written);
    }

    @Test
    void aHeadingKeepsVersionsAndSortCodesAsText() throws IOException {
        Read read = Read.of("appVersion,Sort code,rate,due\n1.10,20-11-05,1.10,20-11-05\n");
        assertThat(read.reading().columns().stream().map(column -> column.type().word()))
                .containsExactly("String", "String", "Decimal", "Date");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12.25      | tbd        | DECIMAL
            12.25      | 12,50      | DECIMAL
            12.25      | V45.81     | STRING
            12.25      | 1.2.3      | STRING
            12.25      | <0.5       | STRING
            101        | unknown    | INTEGER
            101        | A7         | STRING
            101        | XL         | STRING
            17.05.2026 | tbd        | DATE
            17.05.2026 | 2026-05-17 | DATE
            true       | maybe      | BOOLEAN
            """)
    void oneOddCellIsABadRowUnlessItShowsCodes(String usual, String odd, ColumnType type) throws IOException {
        for (int place : new int[] {0, 70, 200}) {
            List<String> cells = new ArrayList<>(Collections.nCopies(200, usual));
            cells.add(place, odd);
            Read read = Read.of("v;n\n" + String.join(";7\n", cells) + ";7\n");
            assertThat(type(read)).isEqualTo(type);
            assertThat(read.faults())
                    .isEqualTo(type == ColumnType.STRING ? List.of() : List.of((place + 2) + " v " + odd));
        }
    }

    @Test
    void aSpreadsheetsErrorIsABadRowAmongAnyNumberOfValues() throws IOException {
        assertThat(Read.of("v;n\n1,5;1\n#WERT!;2\n#DIV/0!;3\n").faults()).containsExactly("3 v #WERT!", "4 v #DIV/0!");
    }

    @Test
    void aStatedTypeTakesNoLetterForASignOrCurrency() throws IOException {
        assertThat(stating("`type`: `Integer`", "4|5D").faults()).containsExactly("3 v 5D");
        assertThat(stating("`type`: `Decimal`", "4.50|1.25 S").faults()).containsExactly("3 v 1.25 S");
        assertThat(stating("`type`: `Integer`", "TOP10|TOP20").faults()).hasSize(2);
    }

    @Test
    void aDateAmongASheetsAmountsIsABadRow() throws IOException {
        String amounts = Books.row("a", "1.25").repeat(20);
        String date = Books.row("b").replace("</row>", "<c t='d'><v>2026-05-01</v></c></row>");
        Read read = Read.of(Books.book(Books.row("name", "v") + amounts + date + amounts), Read.settings("{}"));
        assertThat(read.faults()).containsExactly("22 v 2026-05-01");
    }

    @Test
    void manyOddCellsOrFewValuesMakeText() throws IOException {
        assertThat(type(Read.of(csv("1.50|2.50|tbd")))).isEqualTo(ColumnType.STRING);
        assertThat(type(Read.of(csv("1.50|2.50|3.50|free|".repeat(30) + "1.50"))))
                .isEqualTo(ColumnType.STRING);
    }

    @Test
    void excelTextIsUnwrappedInHeadingsAndUnderStatedTypes() throws IOException {
        assertThat(Read.of("=\"id\",=\"qty\"\n=\"07\",4\n").names()).containsExactly("id", "qty");
        assertThat(values(stating("`type`: `String`", "=\"007\""))).isEqualTo("007");
        assertThat(values(stating("`type`: `Decimal`", "=\"1,5\"|=\"\""))).isEqualTo("1.5|");
        assertThat(values(stating("`excelText`: false", "=\"007\""))).isEqualTo("=\"007\"");
        assertThat(Read.of("[{\"v\": \"=\\\"7\\\"\"}]").cleanRows()).containsExactly("=\"7\"");
        ReadSettings lines =
                Read.settings("{`format`: {`type`: `fixed`, `header`: false}}").withEmission(Emission.LINE);
        assertThat(Read.of("=\"007\"\n", lines).cleanRows().getFirst()).endsWith("=\"007\"");
    }

    @Test
    void thePatternSaysWhichWordIsNegative() throws IOException {
        assertThat(Read.of(csv("8.10|15.00 CR")).notes()).contains("#,##0.00;#,##0.00 CR");
        assertThat(values(stating("`type`: `Decimal`, `pattern`: `0.00;0.00 CR`", "8.10|15.00 CR")))
                .isEqualTo("8.10|-15.00");
        assertThat(values(stating("`type`: `Decimal`", "8,10 H|2,00 H"))).isEqualTo("8.10|2.00");
        assertThat(stating("`type`: `Decimal`", "8.10|15.00 CR").faults()).containsExactly("3 v 15.00 CR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{`columns`: [{`name`: `v`, `type`: `Decimal`}]}"})
    void aCurrencyAfterPlainNumbersRefusesTheFile(String layout) throws IOException {
        ReadSettings first = Read.settings(layout);
        ReadSettings plain =
                first.withLearned(Read.of(csv("8.10"), first).reading().learned());
        assertThatThrownBy(() -> Read.of(csv("€5.00|€6.00"), plain)).hasMessageContainingAll("\"v\"", "€#,##0.00");
        assertThatThrownBy(() -> Read.of(csv("5,00 USD|6,00 USD"), plain)).hasMessageContaining("USD");
        assertThat(Read.of(csv("1.00|2.00|€5.00"), plain).faults()).containsExactly("4 v €5.00");
        assertThat(Read.of(csv("€5.00"), plain.withUsed(Set.of("name"))).cleanRows())
                .hasSize(1);
        assertThat(values(stating("`type`: `Decimal`, `pattern`: `€#,##0.00`", "€5.00|6.00")))
                .isEqualTo("5.00|6.00");
    }

    @Test
    void aPrintedTypeTakesOnlyTheCurrencyThatItsHeadingNames() throws IOException {
        String layout = "{`columns`: [{`name`: `Net (EUR)`, `type`: `Decimal`, `detected`: true}]}";
        assertThat(Read.of("Net (EUR);n\n€5.00;x\n", layout).cleanRows()).containsExactly("5.00");
        assertThatThrownBy(() -> Read.of("Net (EUR);n\n$5.00;x\n", layout)).hasMessageContaining("currency");
        ReadSettings asText = Read.settings(layout).withAsText(column -> true);
        assertThat(Read.of("Net (EUR);n\n$5.00;x\n", asText).cleanRows()).containsExactly("$5.00");
    }

    @Test
    void anotherCurrencyIsNeverDropped() throws IOException {
        assertThat(stating("`type`: `Decimal`", "$8.10|$2.00|€5.00").faults()).containsExactly("4 v €5.00");
        ReadSettings dollars =
                Read.settings("{}").withLearned(Read.of(csv("$8.10")).reading().learned());
        assertThat(Read.of(csv("€5.00|€6.00|€7.00"), dollars).faults()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Date     | 1900 | 46159            | 2026-05-17
            Date     | 1904 | 44697            | 2026-05-17
            Date     | 1900 | 59               | 1900-02-28
            Date     | 1900 | 2026-05-17       | 2026-05-17
            DateTime | 1900 | 46159,60417      | 2026-05-17T14:30:00
            DateTime | 1900 | 46159.5000028935 | 2026-05-17T12:00:00.25
            Time     | 1900 | 0.75             | 18:00:00
            """)
    void excelDatesReadsSerials(String type, int system, String written, String value) throws IOException {
        assertThat(values(stating("`type`: `" + type + "`, `excelDates`: " + system, written)))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            46159|46160                 => 2026-05-17|2026-05-18
            46159|18.05.2026|19.05.2026 => 2026-05-17|2026-05-18|2026-05-19
            2026-05-16|46159            => 2026-05-16|2026-05-17
            16.05.2026|46159,5          => 2026-05-16T00:00:00|2026-05-17T12:00:00
            0.75|10:30                  => 18:00:00|10:30:00
            """)
    void excelDatesNeedsNoType(String written, String values) throws IOException {
        ReadSettings settings = Read.settings("{`columns`: [{`name`: `v`, `excelDates`: 1900}]}");
        assertThat(values(Read.of(csv(written), settings))).isEqualTo(values);
        Layout afterNoValues = Read.of(csv(""), settings).reading().learned();
        assertThat(values(Read.of(csv(written), settings.withLearned(afterNoValues))))
                .isEqualTo(values);
    }

    @Test
    void aSerialIsOtherwiseABadRowThatNamesTheSetting() throws IOException {
        assertThat(stating("`type`: `Date`", "46159").rejects().getFirst().reason())
                .contains("46159", "Excel", "excelDates");
        assertThat(stating("`type`: `Date`, `excelDates`: 1900", "60|0|46159.5|-1")
                        .faults())
                .hasSize(4);
        assertThat(Stream.of("\"type\": \"Date\", \"excelDates\": 1970", "\"type\": \"Integer\", \"excelDates\": 1900"))
                .allSatisfy(keys -> assertThat(Layouts.problems(
                                Documents.read("{\"columns\": [{\"name\": \"v\", " + keys + "}]}", Layout.class)))
                        .extracting(Layouts.Problem::field)
                        .containsExactly("columns[0].excelDates"));
    }

    @Test
    void nanAndInfinityInJsonMakeADouble() throws IOException {
        Read read = Read.of("[{\"v\": NaN}, {\"v\": 2}, {\"v\": -Infinity}, {\"v\": \"NaN\"}]");
        assertThat(type(read)).isEqualTo(ColumnType.DOUBLE);
        assertThat(values(read)).isEqualTo("NaN|2.0|-Infinity|NaN");
        assertThat(values(Read.of("[{\"v\": NaN}, {\"v\": 9007199254740993}]"))).isEqualTo("NaN|9007199254740993");
    }

    @Test
    void aDoubleRoundsNothingInSilence() throws IOException {
        String fine = "0.12345678901234567891";
        assertThat(type(Read.of(csv("1.5e-300|" + fine)))).isEqualTo(ColumnType.DECIMAL);
        assertThat(stating("`type`: `Double`, `detected`: true", fine).faults()).hasSize(1);
        assertThat(stating("`type`: `Double`", "9007199254740993").faults()).hasSize(1);
        assertThat(stating("`type`: `Double`", "0.5|" + fine).notes()).contains("line 3", "rounded");
        assertThat(stating("`type`: `Double`", "0.30000000000000004|0.10000000000000001")
                        .notes())
                .doesNotContain("rounded");
    }

    @Test
    void aPercentSignBeforeAPatternsDigitsIsOnlyText() throws IOException {
        String layout = "{`columns`: [{`name`: `id`}, {`name`: `rate`, `type`: `Decimal`, `pattern`: `%#,##0.00`}]}";
        assertThat(Read.of("id,rate\n1,%12.50\n2,7.25\n", layout).cleanRows()).containsExactly("1|12.50", "2|7.25");
        assertThat(Read.of("id,rate\n1,%12.5\n", layout.replace("%#,##0.00", "0.0%"))
                        .cleanRows())
                .containsExactly("1|0.125");
    }
}
