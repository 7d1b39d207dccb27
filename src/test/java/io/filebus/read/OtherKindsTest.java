package io.filebus.read;

import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.filebus.bus.RefusedException;
import io.filebus.layout.Emission;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class OtherKindsTest {
    private static final String STATEMENT =
            ":20:ST0412\r\n:25:10020030/555\r\n:28C:7/1\r\n:60F:C260411EUR10,00\r\n:62F:C260412EUR10,00\r\n";
    private static final String X12 = "ISA*00*   *00*   *ZZ*US*ZZ*THEM~\nGS*PO*US*THEM*1*2*3*4*5~\n";
    private static final String PDF = "%PDF-1.7\n1 0 obj\n<< >>\nendobj\n%%EOF\n";
    private static final String CSV = "part,count\nHinge,14\nLatch,3\n";

    static Stream<Arguments> withHiddenRecords() {
        return Stream.of(
                arguments(STATEMENT, "MT940"),
                arguments("BANKNL2A\n940\nBANKNL2A\n" + STATEMENT, "MT940"),
                arguments("{1:F01BANKDEFFXXXX0000000000}{2:I940X}{4:\r\n" + STATEMENT + "-}", "MT940"),
                arguments("{1:F01BANKDEFFXXXX0000000000}{2:I103X}{4:\r\n:20:1\r\n:23B:CRED\r\n-}", "SWIFT"),
                arguments("UNA:+.? '\nUNB+UNOC:3+US+THEM+260412:1200+1'\nUNZ+0+1'\n", "EDIFACT"),
                arguments("UNB+UNOA:2+US+THEM+260412:1200+1'UNZ+0+1'", "EDIFACT"),
                arguments(X12, "X12"),
                arguments("MSH|^~\\&|LAB|A|B\rPID|1||7\r", "HL7"),
                arguments("OFXHEADER:100\nDATA:OFXSGML\n\n<OFX></OFX>\n", "OFX"),
                arguments("!Type:Bank\nD04/12/2026\nT-4.20\n^\n", "QIF"),
                arguments("MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=x\r\n\r\n--x\r\n", "MHTML"),
                arguments("-----BEGIN PGP MESSAGE-----\n\nhQEMA5\n=abcd\n-----END PGP MESSAGE-----\n", "PGP"),
                arguments("\u0085\u0001\u000c\u0003ABCDEFGH\u0001\u0007\u00ff\u00e3", "PGP"),
                arguments("\u008c\r\u0004\t\u0003\u0002saltsalt\u00ff", "PGP"));
    }

    @ParameterizedTest
    @MethodSource("withHiddenRecords")
    void aFileWhoseRecordsAreNotReadIsNamedAndCanBeTakenWhole(String content, String name) throws IOException {
        byte[] file = content.getBytes(ISO_8859_1);
        List<ReadSettings> ways = forTables();
        ways.add(Read.settings("{}"));
        for (ReadSettings settings : ways) {
            assertThatThrownBy(() -> Read.of(file, settings), "%s", settings.layout())
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining(name);
        }
        assertThat(Read.of(file, Read.settings("{`format`: {`type`: `binary`}}"))
                        .cleanRows())
                .hasSize(1);
        assertThat(Read.of(file, Read.settings("{}").withEmission(Emission.FILE))
                        .cleanRows())
                .hasSize(1);
    }

    @Test
    void aDocumentIsOneRowUnlessATableIsExpected() throws IOException {
        Read whole = Read.of(PDF);
        assertThat(whole.cleanRows()).hasSize(1);
        assertThat(whole.notes()).contains("PDF");
        for (ReadSettings settings : forTables()) {
            assertThatThrownBy(() -> Read.of(PDF, settings)).hasMessageContaining("PDF");
            assertThatThrownBy(() -> Read.of("<html><body>\n<h1>Service Unavailable</h1>\n</body></html>\n", settings))
                    .hasMessageContaining("web page");
        }
    }

    @Test
    void aFileOfAnotherTypeThanStatedIsNamed() throws IOException {
        byte[] workbook = book(row("part", "count") + row("Hinge", "14"));
        ReadSettings csv = Read.settings("{`format`: {`type`: `csv`}}");
        assertThatThrownBy(() -> Read.of(workbook, csv)).hasMessageContainingAll("Excel workbook", "to xlsx");
        assertThatThrownBy(() -> Read.of("<a>\n<b>1</b>\n</a>\n", csv)).hasMessageContaining("is XML");
        assertThatThrownBy(() -> Read.of("[\n{\"a\": 1},\n{\"a\": 2}\n]\n", csv))
                .hasMessageContaining("is JSON");
        assertThatThrownBy(() -> Read.of("{\"a\": 1}", "{`format`: {`type`: `xml`}}"))
                .hasMessageContaining("is JSON");
        for (String type : List.of("xml", "json", "jsonl", "xlsx")) {
            assertThatThrownBy(() -> Read.of(CSV, "{`format`: {`type`: `" + type + "`}}"))
                    .hasMessageContainingAll("plain text", "to csv");
        }
    }

    @Test
    void aLearnedTypeGivesWayToATableWithTheSameHeadings() throws IOException {
        ReadSettings none = Read.settings("{}");
        List<byte[]> files = List.of(
                CSV.getBytes(ISO_8859_1),
                book(row("part", "count") + row("Hinge", "14") + row("Latch", "3")),
                "<table><tr><td>part<td>count<tr><td>Hinge<td>14<tr><td>Latch<td>3</table>".getBytes(ISO_8859_1));
        for (byte[] first : files) {
            ReadSettings later = none.withLearned(Read.of(first, none).reading().learned());
            for (byte[] next : files) {
                assertThat(Read.of(next, later).cleanRows()).containsExactly("Hinge|14", "Latch|3");
            }
        }
    }

    @Test
    void aLayoutThatCutsSuchAFileOnPurposeReadsIt() throws IOException {
        assertThat(Read.of(X12, "{`format`: {`delimiter`: `*`, `header`: false}}")
                        .cleanRows())
                .hasSize(2);
        assertThat(Read.of(STATEMENT, Read.settings("{}").withEmission(Emission.LINE))
                        .cleanRows())
                .hasSize(5);
        assertThat(Read.of("<b>new</b>\t1\n<b>old</b>\t2\n", "{`format`: {`delimiter`: `\\t`, `header`: false}}")
                        .cleanRows())
                .containsExactly("<b>new</b>|1", "<b>old</b>|2");
    }

    private static List<ReadSettings> forTables() throws IOException {
        List<ReadSettings> ways = new ArrayList<>();
        for (String type : List.of("csv", "fixed", "xlsx", "xml", "json", "jsonl")) {
            ways.add(Read.settings("{`format`: {`type`: `" + type + "`}}"));
        }
        ways.add(Read.settings("{`columns`: [{`name`: `part`}]}"));
        ways.add(Read.settings("{`format`: {`delimiter`: `;`, `header`: false}, `columns`: [{`name`: `part`}]}"));
        ways.add(Read.settings("{}").withLearned(Read.of(CSV).reading().learned()));
        return ways;
    }
}
