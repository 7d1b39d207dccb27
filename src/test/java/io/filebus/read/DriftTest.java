package io.filebus.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DriftTest {
    private static final String CLEAN = "id,name,amount,due\n1,Zoë,1234.5,2026-04-25\n2,Jürgen,7.25,2026-04-03\n";
    private static final List<String> ROWS = List.of("1|Zoë|1234.5|2026-04-25", "2|Jürgen|7.25|2026-04-03");
    private static final String POLISH = """
            {`format`: {`type`: `csv`, `encoding`: `windows-1250`, `delimiter`: `;`, `decimalSeparator`: `,`},
             `columns`: [{`name`: `city`}, {`name`: `sum`, `type`: `Decimal`},
                         {`name`: `due`, `type`: `Date`, `pattern`: `dd/MM/yyyy`}]}""";

    /** With no layout, with the clean file's as stated, and with it as learned. */
    private static List<ReadSettings> everyWay() throws IOException {
        Reading clean = Read.of(CLEAN).reading();
        ReadSettings none = Read.settings("{}");
        return List.of(none, none.withLayout(clean.layout()), none.withLearned(clean.learned()));
    }

    static Stream<String> forms() {
        String semicolons = CLEAN.replace(',', ';');
        return Stream.of(
                CLEAN.replace("\n", "\r"),
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replaceFirst("\n", "\r\n").replace("\n2", "\r2"),
                CLEAN.strip(),
                CLEAN.replace("\n2", "\nid,name,amount,due\n2"),
                "\n" + CLEAN.replace("\n", "\n\n  \n,,,\n"),
                CLEAN.replace("\n", ",\n"),
                CLEAN.replaceAll("(\\d)\n", "$1,\n"),
                CLEAN.replace(",", ", "),
                CLEAN.replaceAll("[^,\n]+", "\"$0\""),
                CLEAN.replaceAll("[^,\n]+", "\"$0\"").replace(",", ", "),
                CLEAN.replace(',', '\t'),
                CLEAN.replace(',', '|'),
                "Monthly orders\nExported 2026-05-01, by Anna\n\n" + CLEAN,
                "sep=;\n" + semicolons,
                CLEAN.replace("1234.5", "\"1,234.5\""),
                CLEAN.replace("1234.5", "\"1234,5\"").replace("7.25", "\"7,25\""),
                semicolons.replace("1234.5", "1.234,5").replace("7.25", "7,25"),
                semicolons.replace("1234.5", "1 234,5").replace("7.25", "7,25"),
                CLEAN.replace("1234.5", "1.2345E+03"),
                CLEAN.replaceAll("2026-04-(..)", "$1.04.2026"),
                CLEAN.replaceAll("2026-04-(..)", "04/$1/2026"),
                CLEAN.replaceAll("2026-04-(..)", "$1-Apr-2026"),
                CLEAN.replaceAll("2026-04-(..)", "\"April $1, 2026\""),
                CLEAN + "Total,,1241.75,\n",
                CLEAN.replace("due\n", "due\n,,EUR,\n"));
    }

    @ParameterizedTest
    @MethodSource("forms")
    void aFileAsPeopleSaveItGivesTheCleanRows(String text) throws IOException {
        for (ReadSettings settings : everyWay()) {
            assertThat(Read.of(text, settings).cleanRows()).as("%s", settings).isEqualTo(ROWS);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "UTF-16", "UTF-16LE", "x-UTF-16LE-BOM"})
    void anotherEncodingGivesTheCleanRows(String encoding) throws IOException {
        for (ReadSettings settings : everyWay()) {
            assertThat(Read.of(CLEAN.getBytes(Charset.forName(encoding)), settings)
                            .cleanRows())
                    .isEqualTo(ROWS);
        }
    }

    @Test
    void utf8UnderALegacyLayoutIsReadRightWithANoteHoweverLateItShows() throws IOException {
        Read read = Read.of("city;sum;due\n" + "Radom;1,5;25/04/2026\n".repeat(9000) + "Łódź;2,5;03/04/2026\n", POLISH);
        assertThat(read.cleanRows()).endsWith("Łódź|2.5|2026-04-03");
        assertThat(read.notes()).contains("UTF-8, not windows-1250");
    }

    @Test
    void theLayoutSettlesAmbiguityUntilTheFileDrifts() throws IOException {
        Read read = Read.of("city;sum;due\nRadom;1,234;03/04/2026\n", POLISH);
        assertThat(read.cleanRows()).containsExactly("Radom|1.234|2026-04-03");
        assertThat(read.notes()).isEmpty();
        assertThat(Read.of("Sales report\n\ncity;sum;due\nRadom;1,234;03/04/2026\n", POLISH)
                        .cleanRows())
                .isEqualTo(read.rows());
        assertThatThrownBy(() -> Read.of("city,sum,due\nRadom,1.5,03/04/2026\n", POLISH))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("delimiter", "03/04/2026");
        assertThatThrownBy(() -> Read.of("city;sum;due\nŁódź;1,234;25/04/2026\n", POLISH))
                .hasMessageContainingAll("UTF-8", "1,234");
    }

    @Test
    void afterDriftTheFileProvesItsOwnSpelling() throws IOException {
        Read read = Read.of("city,sum,due\nRadom,1.5,03/04/2026\nOpole,\"1,234\",03/25/2026\n", POLISH);
        assertThat(read.cleanRows()).containsExactly("Radom|1.5|2026-03-04", "Opole|1234|2026-03-25");
        assertThat(read.notes()).contains("delimiter is \",\", not \";\"", "MM/dd/yyyy");
    }

    @Test
    void manyDatesInTheOtherOrderAreNotSwappedOneByOne() throws IOException {
        Read read = Read.of("city;sum;due\nRadom;1;03/04/2026\n" + "Opole;2;03/25/2026\n".repeat(3), POLISH);
        assertThat(read.cleanRows()).startsWith("Radom|1|2026-03-04");
    }

    @Test
    void numbersThatMayHaveEitherMarkRefuseTheFile() {
        assertThatThrownBy(() -> Read.of("city;sum;due\nRadom;1.5;\nOpole;1.234;\n", POLISH))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("1234 or 1.234", "decimalSeparator");
    }

    @Test
    void anotherDialectWithoutTheColumnsIsRefusedWithTheDifference() {
        assertThatThrownBy(() -> Read.of(
                        "city,sum,day\nRadom,1,2026-01-02\n", POLISH.replace("`csv`,", "`csv`, `header`: true,")))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("column \"due\"", "delimiter is \",\"");
    }

    @Test
    void strictRefusesWhatDeparts() {
        ReadSettings strict = Read.settings(POLISH.replace("`csv`,", "`csv`, `header`: true,"))
                .withStrict(true);
        assertThatThrownBy(() -> Read.of("city,sum,due\nRadom,1,25/04/2026\n", strict))
                .hasMessageContaining("lacks");
        assertThatThrownBy(() -> Read.of("city;sum;due\nŁódź;1;25/04/2026\n", strict))
                .hasMessageContaining("UTF-8");
    }

    @Test
    void aFileWithoutAHeaderKeepsItsDelimiter() throws IOException {
        ReadSettings learned =
                Read.settings("{}").withLearned(Read.of("A;2\nB;7\n").reading().learned());
        assertThatThrownBy(() -> Read.of("A,2\nB,7\n", learned)).hasMessageContaining("delimiter is \",\", not \";\"");
    }

    @Test
    void whatIsLearnedKeepsNamesAndTypesButNoTitleOrFooter() throws IOException {
        Layout learned = Read.of("Stock list\n\nqty,price\n2,9.5\n3,1.5\nTotal,11.0\n")
                .reading()
                .learned();
        Read next =
                Read.of(" PRICE ,Qty\n9,2\n1,2.6\n4,3\n", Read.settings("{}").withLearned(learned));
        assertThat(next.names()).containsExactly("qty", "price");
        assertThat(next.rows()).containsExactly("2|9", "3|4");
        assertThat(next.faults()).containsExactly("3 qty 2.6");
    }

    @Test
    void asciiTeachesNoEncodingAndAnEmptyFileNoTypes() throws IOException {
        Layout learned = Read.of("city,n\nRadom,1\n").reading().learned();
        assertThat(Layouts.format(learned).encoding()).isNull();
        Layout later = Read.of("city,n\nŁódź,1\n", Read.settings("{}").withLearned(learned))
                .reading()
                .learned();
        assertThat(Layouts.format(later).encoding()).isEqualTo("UTF-8");
        assertThat(Read.of("city,n\n").reading().learned()).isEqualTo(Layout.UNKNOWN);
    }

    @Test
    void aDoubtfulEncodingIsNotKeptForLaterFiles() throws IOException {
        Read first = Read.of("city,n\nMichał,1\n".getBytes(Charset.forName("windows-1250")), Read.settings("{}"));
        assertThat(first.notes()).contains("is close", "format.encoding");
        assertThat(Layouts.format(first.reading().learned()).encoding()).isNull();
    }
}
