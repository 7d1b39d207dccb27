package io.filebus.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Quotes, padding and escapes as senders write them. */
class CsvQuirksTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 5000})
    void twoStrayQuotesThatSwallowRowsRefuseTheFile(int rows) throws IOException {
        String plain = "K;9;Nut\n".repeat(rows);
        for (String after : new String[] {"", plain}) {
            String text = "sku;qty;text\n" + plain + "A;4;\"\nB;9;Bend\nC;2;\"\n" + after;
            assertThatThrownBy(() -> Read.of(text))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContainingAll("line " + (rows + 2) + " to " + (rows + 4), "format.quote");
            assertThat(Read.of(text, "{`format`: {`quote`: ``}}").cleanRows()).contains("A|4|\"", "B|9|Bend");
            assertThat(Read.of(text, "{`format`: {`allRows`: true}}").cleanRows())
                    .contains("A|4|\nB;9;Bend\nC;2;");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,address,qty\n1,\"Main St,Flat 2\nOslo,Norway\",4\n2,Rome,9\n",
                "id,steps\n1,\"Open it\n2, close it\"\n2,None\n",
                "name,note\nAnn,\"Hello\nThanks,Ann\"\nBo,Fine\n"
            })
    void aValueOfSeveralLinesIsOneValue(String text) throws IOException {
        assertThat(Read.of(text).cleanRows()).hasSize(2);
    }

    @Test
    void amongQuotedFieldsOnlyInchesAreDoubted() throws IOException {
        String text = "sku,text,qty\nA,\"Bend, big\",9\nB,\"Long hose,4\nC,%s\",2\n";
        assertThatThrownBy(() -> Read.of(text.formatted("Hose 3/4"))).hasMessageContaining("line 3 to 4");
        assertThat(Read.of(text.formatted("Hose")).cleanRows()).hasSize(2);
    }

    @Test
    void tabsMayStandAroundQuotes() throws IOException {
        assertThat(Read.of("id;text;qty\n1;\"a;b\"\t;2\n2;\t\"c\" \t;3\n").cleanRows())
                .containsExactly("1|a;b|2", "2|c|3");
    }

    @Test
    void aTabSeparatedFieldMayStartWithWordsInQuotes() throws IOException {
        assertThat(Read.of("id\ttitle\n1\t\"Rain\" live\n2\tSun\n").cleanRows())
                .containsExactly("1|\"Rain\" live", "2|Sun");
    }

    @Test
    void paddedFieldsUnderAPreambleAreCsv() throws IOException {
        Read read = Read.of("Card statement\n\nHolder:\n\nday,due,text\n"
                + "2026-05-04   \t,\"-7.25    \t\",Tram   \t,\n".repeat(6));
        assertThat(read.names()).containsExactly("day", "due", "text");
        assertThat(read.cleanRows()).hasSize(6).containsOnly("2026-05-04|-7.25|Tram");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aDumpEscapesLineBreaksInAndOutOfQuotes(String end) throws IOException {
        for (String quote : new String[] {"", "\""}) {
            Read read = Read.of("1\t'up\\/down'\t5/2\t'a\\\\b'\t\\N/3\t'c'\t7/"
                    .replace("/", end)
                    .replace("'", quote));
            assertThat(read.cleanRows()).containsExactly("1|up" + end + "down|5", "2|a\\b|", "3|c|7");
            assertThat(read.lines()).containsExactly(1L, 3L, 4L);
        }
    }

    @Test
    void aDumpWritesNullAlsoInAColumnOfText() throws IOException {
        assertThat(Read.of("id,text,qty\n1,Tea,\\N\n2,\\N,4\n").cleanRows()).containsExactly("1|Tea|", "2||4");
        assertThat(Read.of("id,text\n1,\\\\N\n2,\\N\n3,\"\\N\"\n", "{`format`: {`escape`: `\\\\`}}")
                        .cleanRows())
                .containsExactly("1|\\N", "2|", "3|\\N");
    }

    @Test
    void aFolderMayEndALineWithABackslash() throws IOException {
        assertThat(Read.of("id,path\n1,C:\\in\\\n2,C:\\out\\\n3,D:\\New\n").cleanRows())
                .containsExactly("1|C:\\in\\", "2|C:\\out\\", "3|D:\\New");
    }
}
