package io.filebus.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import io.filebus.format.Samples;
import io.filebus.layout.Format;
import io.filebus.layout.Limits;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class CsvRecordsTest {
    private static final Format CSV = Format.UNKNOWN;

    /** A backtick stands for a quote. */
    private static List<String> records(Format format, String text) throws IOException {
        return Samples.records(CsvRecords.open(Samples.source(text.replace('`', '"')), format)).stream()
                .map(record -> record.replace('"', '`'))
                .toList();
    }

    @Test
    void aQuoteIsEscapedByItselfByAnotherCharacterOrNotAtAll() throws IOException {
        assertThat(records(CSV, "`a``b`,`c,\nd`,5` pipe")).containsExactly("a`b|c,\nd|5` pipe");
        assertThat(records(CSV.withEscape("\\"), "`a\\`b`,c\\,d,`e\\\\`,C:\\new"))
                .containsExactly("a`b|c,d|e\\|C:\\new");
        assertThat(records(CSV.withEscape(""), "`a `b` c`,d")).containsExactly("a `b` c|d");
        assertThat(records(CSV.withQuote(""), "`a,b`\n😀,c")).containsExactly("`a|b`", "😀|c");
    }

    @Test
    void aDelimiterMayBeLongOrAbsent() throws IOException {
        assertThat(records(CSV.withDelimiter("~;"), "a~b~;`c~;d`~;")).containsExactly("a~b|c~;d|");
        assertThat(records(CSV.withDelimiter("~;").withEscape("\\"), "a\\~;b~;`c\\``"))
                .containsExactly("a~;b|c`");
        assertThat(records(CSV.withDelimiter(""), "a,b\nc")).containsExactly("a,b", "c");
    }

    @Test
    void spacesMayStandAroundQuotesAnywhereInAFile() throws IOException {
        assertThat(records(CSV, "1,`a\nb`\n\n2, `c,d` ,🐁\n3,e")).containsExactly("1|a\nb", "", "2|c,d|🐁", "3|e");
        assertThat(records(CSV.withTrim(false), "2, `c`")).containsExactly("2| `c`");
    }

    @Test
    void textAfterAClosingQuoteSpoilsOnlyItsRecord() throws IOException {
        assertThat(records(CSV, "1,a\n2,`b`c\n3,`d`\n4,`e`f")).containsExactly("1|a", "!2 2|bc", "3|d", "!4 4|ef");
    }

    @Test
    void anUnclosedQuoteIsRefusedWithTheLineWhereItOpens() {
        for (Format format : List.of(CSV, CSV.withEscape("\\"))) {
            assertThatThrownBy(() -> records(format, "a,b\n`1\r\n2`,`x\ny\n"))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContainingAll("Line 3:", "cut off");
        }
    }

    @Test
    void aBadByteIsRefusedWithItsLine() {
        byte[] bytes = ("a\r\n".repeat(20_000) + "\"b\n\u00e9\"\n").getBytes(ISO_8859_1);
        assertThatThrownBy(() -> Samples.records(CsvRecords.open(Samples.source(bytes), CSV)))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("Line 20002, position 1:", "0xE9", "UTF-8");
    }

    @Test
    void eachLimitIsNamed() throws IOException {
        Format small = CSV.withLimits(new Limits(5, 8, 3, null, null, null));
        assertThat(records(small, "12345,678,")).hasSize(1);
        assertThatThrownBy(() -> records(small, "123456")).hasMessageContaining("limits.fieldSize");
        assertThatThrownBy(() -> records(small, "`" + "x".repeat(100_000))).hasMessageContaining("limits.fieldSize");
        assertThatThrownBy(() -> records(small, "12345,6789")).hasMessageContaining("limits.recordSize");
        assertThatThrownBy(() -> records(small, ",,,")).hasMessageContaining("limits.columns");
    }
}
