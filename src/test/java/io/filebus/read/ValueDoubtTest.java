package io.filebus.read;

import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import java.io.IOException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that read well under a type or a century that nobody chose, and may still be wrong. */
class ValueDoubtTest {
    private static final ReadSettings NONE = Read.settings("{}");

    private static String csv(String... values) {
        return "name;v\nx;" + String.join("\nx;", values) + "\n";
    }

    private static ReadSettings after(String file, ReadSettings settings) throws IOException {
        return settings.withLearned(Read.of(file, settings).reading().learned());
    }

    private static ReadSettings stating(String keys) {
        return Read.settings("{`columns`: [{`name`: `v`, " + keys + "}]}");
    }

    private static void assertRefused(ThrowingCallable reading, String... words) {
        assertThatThrownBy(reading).isInstanceOf(RefusedException.class).hasMessageContainingAll(words);
    }

    @ParameterizedTest
    @CsvSource({
        "902, 00902, leading zeros", "902, -07, leading zeros", "9.25, 007.5, leading zeros",
        "902, +33612345678, plus sign", "902, +33 612 345 678, plus sign", "902, 31E4, code",
        "902, 4.00638E+12, rounded"
    })
    void aValueThatALearnedTypeWouldChangeRefusesTheFile(String first, String later, String why) throws IOException {
        ReadSettings learned = after(csv(first), NONE);
        assertRefused(() -> Read.of(csv(first, later), learned), "Line 3", later, "\"v\"", why, "type");
        assertRefused(() -> Read.of(csv(first, later), learned.withStrict(true)), "Line 3");
    }

    @Test
    void ordinaryNumbersPassUnderALearnedType() throws IOException {
        assertThat(Read.of(csv("0", "-4", "+5", "100", "1.2345678E7"), after(csv("902"), NONE))
                        .cleanRows())
                .containsExactly("x|0", "x|-4", "x|5", "x|100", "x|12345678");
        assertThat(Read.of(csv("0.05", "-0.5", ".05", "+1234567.50", "2E3"), after(csv("9.25"), NONE))
                        .cleanRows())
                .containsExactly("x|0.05", "x|-0.5", "x|0.05", "x|1234567.50", "x|2000");
    }

    @Test
    void onlyATypeThatWasChosenDropsZeros() throws IOException {
        assertThat(Read.of(csv("007"), after(csv("7"), stating("`type`: `Integer`")))
                        .cleanRows())
                .containsExactly("7");
        assertRefused(() -> Read.of(csv("007"), after(csv("7"), stating("`required`: true"))), "Line 2", "007");
    }

    @Test
    void aTypeThatWasSavedAsDetectedIsChecked() {
        assertRefused(() -> Read.of(csv("007"), stating("`type`: `Integer`, `detected`: true")), "Line 2", "detected");
    }

    @Test
    void aLayoutAsTheFirstReleaseLearnedItIsChecked() {
        ReadSettings learned =
                NONE.withLearned(Read.layout("{`format`: {`type`: `csv`, `delimiter`: `;`, `header`: true},"
                        + " `columns`: [{`name`: `name`, `type`: `String`}, {`name`: `v`, `type`: `Integer`}]}"));
        assertRefused(() -> Read.of(csv("1", "02"), learned), "Line 3", "02");
    }

    @Test
    void everyFormatIsChecked() throws IOException {
        ReadSettings json = after("[{\"v\": 7}]", NONE);
        assertRefused(() -> Read.of("[{\"v\": \"007\"}]", json), "007");
        ReadSettings xml = after("<r><i><v>7</v></i><i><v>8</v></i></r>", NONE);
        assertRefused(() -> Read.of("<r><i><v>7</v></i><i><v>08</v></i></r>", xml), "08");
        ReadSettings fixed = after("name   qty\nbolt   700\nnut     80\n", NONE);
        assertRefused(() -> Read.of("name   qty\nbolt   700\nnut    080\n", fixed), "Line 3", "080");
    }

    @Test
    void anIdThatASpreadsheetRoundedIsNeverANumber() throws IOException {
        assertRefused(() -> Read.of(csv("8711253001202", "8,71125E+12"), NONE), "Line 3", "8,71125E+12", "rounded");
        assertThat(Read.of(csv("8.93104E+19", "8.93105E+19"), NONE).faults()).hasSize(2);
        assertThat(Read.of(csv("8.71125E+12", "2.5"), NONE).cleanRows()).containsExactly("x|8711250000000", "x|2.5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"5500123412341230", "8.93104261234567E+18", "8.93104261234567E+19"})
    void aSheetsNumberThatHasLostDigitsIsRefused(String stored) throws IOException {
        byte[] cards = book(row("name", "v") + row("a", "12") + row("b", "1").replace(">1<", ">" + stored + "<"));
        assertRefused(() -> Read.of(cards, NONE), "Line 3", "15 digits");
        assertThat(Read.of(cards, stating("`type`: `Decimal`")).cleanRows()).hasSize(2);
    }

    @Test
    void aSheetsLongNumberWithAllItsDigitsIsRead() throws IOException {
        byte[] exact = book(row("name", "v") + row("a", "5500123412341234") + row("b", "2500000000000000"));
        assertThat(Read.of(exact, NONE).cleanRows()).containsExactly("a|5500123412341234", "b|2500000000000000");
    }

    @Test
    void aSheetsTimeKeepsItsOffset() throws IOException {
        byte[] times = book(
                row("name", "v") + row("a").replace("</row>", "<c t='d'><v>2026-05-04T10:00:00+02:00</v></c></row>"));
        assertThat(Read.of(times, NONE).cleanRows()).containsExactly("a|2026-05-04T08:00:00Z");
        assertThat(Read.of(times, stating("`type`: `DateTime`")).faults()).hasSize(1);
    }

    @Test
    void aYearThatMayBeInEitherCenturyIsRefused() throws IOException {
        String born = csv("21.05.88", "17.10.54");
        assertRefused(() -> Read.of(born, NONE), "Line 3", "17.10.54", "firstYear");
        assertRefused(() -> Read.of(born, stating("`type`: `Date`, `pattern`: `dd.MM.yy`")), "Line 3", "firstYear");
        assertRefused(() -> Read.of(csv("17.10.54 10:30"), NONE), "Line 2", "firstYear");
        assertThat(Read.of(csv("21.05.69", "17.10.39"), NONE).cleanRows())
                .containsExactly("x|1969-05-21", "x|2039-10-17");
    }

    @Test
    void firstYearSettlesTheCentury() throws IOException {
        String dates = csv("21.05.88", "17.10.54", "13.01.29", "13.01.30");
        assertThat(Read.of(dates, stating("`firstYear`: 1930")).cleanRows())
                .containsExactly("1988-05-21", "1954-10-17", "2029-01-13", "1930-01-13");
        assertThat(Read.of(csv("88032"), stating("`type`: `Date`, `pattern`: `yyDDD`, `firstYear`: 2000"))
                        .cleanRows())
                .containsExactly("2088-02-01");
    }

    @Test
    void daysThatMayBeYearsAreRefused() throws IOException {
        String days = csv("25-11-03", "25-11-04", "25-11-17");
        assertRefused(() -> Read.of(days, NONE), "Line 2", "dd-MM-yy or yy-MM-dd");
        assertThat(Read.of(days, stating("`type`: `Date`, `pattern`: `yy-MM-dd`"))
                        .cleanRows())
                .startsWith("2025-11-03");
    }

    @Test
    void theColumnsZoneSettlesANameWithSeveralMeanings() throws IOException {
        ReadSettings london = stating("`type`: `Instant`, `pattern`: `yyyy-MM-dd HH:mm z`, `zone`: `Europe/London`");
        Read read = Read.of(csv("2026-10-25 01:30 BST", "2026-10-25 01:30 GMT", "2026-10-25 01:30 CST"), london);
        assertThat(read.rows()).containsExactly("2026-10-25T00:30:00Z", "2026-10-25T01:30:00Z");
        assertThat(read.rejects())
                .singleElement()
                .satisfies(bad -> assertThat(bad.reason()).contains("zone"));
    }

    @Test
    void valuesThatWereLoadedWithoutTheCheckAreReadAsThen() throws IOException {
        ReadSettings learned = after(csv("902"), NONE).withUncheckedLines(2);
        assertThat(Read.of(csv("00902", "7"), learned).cleanRows()).containsExactly("x|902", "x|7");
        assertRefused(() -> Read.of(csv("00902", "07"), learned), "Line 3");
    }
}
