package io.filebus.detect;

import static io.filebus.detect.Detecting.columns;
import static io.filebus.detect.Detecting.detect;
import static io.filebus.detect.Detecting.settle;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitersTest {
    static Stream<Arguments> dialects() {
        return Stream.of(
                arguments("A;2,50\nB;7,25\n", "; \" \""),
                arguments("1,5;2,5\n3,5;4,5\n", "; \" \""),
                arguments("a\tb\nx, y\t1,5\nz, w\t2,5\n", "\t \" \""),
                arguments("id,tags\n1,a|b|c|d\n2,e|f|g|h\n", ", \" \""),
                arguments("id;tags\n1;a,b,c,d\n2;e,f,g,h\n", "; \" \""),
                arguments("id,at\n1,10:30:00\n2,11:45:00\n", ", \" \""),
                arguments("a|b\n1|x\n", "| \" \""),
                arguments("a||b\n1||x\n2||y\n", "|| \" \""),
                arguments("a~|~b\n1~|~x\n2~|~y\n", "~|~ \" \""),
                arguments("a^b\n1^x\n2^y\n", "^ \" \""),
                arguments("user:uid:home\nann:1000:/home/ann\nbo:1001:/home/bo\n", ": \" \""),
                arguments("id name\n1 \"Ann Lee\"\n22 Bo\n333 \"Cy Young\"\n", "  \" \""),
                arguments("id,t\n1,'a, b'\n2,'c'\n", ", ' '"),
                arguments("id,t\n1,'s-Hertogenbosch\n2,O'Neil\n3,'007\n", ", \" \""),
                arguments("id,t\n1,\"a \\\"b\\\" c\"\n", ", \" \\"),
                arguments("id,t\n1,C:\\new\n2,\"C:\\dir\\\"\n", ", \" \""),
                arguments("id,t\n1,\"a;b\nc;d\ne;f\"\n", ", \" \""),
                arguments("id,t\n1,a\n2,\"cut off", ", \" \""));
    }

    @ParameterizedTest
    @MethodSource("dialects")
    void findsDelimiterQuoteAndEscape(String text, String expected) {
        Format format = detect(text).format();
        assertThat(format.delimiter() + " " + format.quote() + " " + format.escape())
                .isEqualTo(expected);
    }

    @Test
    void followsADeclaredDelimiter() {
        Detection found = detect("sep=;\nsku;qty\nA;1\n");
        assertThat(found.format().delimiter()).isEqualTo(";");
        assertThat(found.format().headerRow()).isEqualTo(2);
        assertThat(columns(found)).isEqualTo("sku:String qty:Integer");
        assertThat(detect("sep=;\nA;1\nB;2\n").format().skipRows()).isEqualTo(1);
        assertThat(columns(detect("sep=,\nsku\nA\nB\n"))).isEqualTo("sku:String");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "price\n2,50\n7,25\n",
                "name\nSmith, Ann\nLee, Bo\n",
                "full name\nAnn Smith\nBo Lee\n",
                "at\n10:30:00\n11:45:00\n",
                "2026-01-05 10:30\n2026-01-06 11:45\n",
                "site\nhttp://a.example\nhttp://b.example\n"
            })
    void leavesOneColumnWhole(String text) {
        Detection found = detect(text);
        assertThat(found.format().type()).isEqualTo(FormatType.CSV);
        assertThat(found.columns()).hasSize(1);
        assertThat(text).doesNotContain(found.format().delimiter());
    }

    @Test
    void keepsWhatIsGiven() {
        Detection found = settle("a;b,c\n1;2,3\n", "{'format': {'delimiter': ',', 'quote': '', 'header': false}}");
        assertThat(found.format().quote()).isEmpty();
        assertThat(columns(found)).isEqualTo("field1:String field2:String");
    }

    @Test
    void tellsTheTypeByContent() {
        assertThat(detect("[{\"a\":1},\n{\"a\":2}]").format().type()).isEqualTo(FormatType.JSON);
        assertThat(detect("{\"a\":1}\n{\"a\":2}\n").format().type()).isEqualTo(FormatType.JSONL);
        assertThat(detect("<a><b>1</b></a>").format().type()).isEqualTo(FormatType.XML);
        assertThat(detect("[id],[name]\n1,a\n").format().type()).isEqualTo(FormatType.CSV);
        assertThat(detect("{\"a\":1};x\n{\"a\":2};y\n").format().type()).isEqualTo(FormatType.CSV);
        assertThat(detect("id,t\n1,a\0\n2,b\n").format().type()).isEqualTo(FormatType.CSV);
        for (String bytes : List.of("%PDF-1.7\nplain so far", "ab\0cd\1\2\3\u00ff\u00fe more")) {
            Detection found = detect(bytes.getBytes(ISO_8859_1), null);
            assertThat(found.format().type()).isEqualTo(FormatType.BINARY);
            assertThat(found.emission()).isEqualTo(Emission.FILE);
        }
    }

    @Test
    void sentencesAreOneMessageAndALogIsOneALine() {
        Detection letter = detect(
                "Dear Ann,\n\nthe bolts that you ordered, all of them, left the plant today.\nThey should be with you on Monday.\n");
        assertThat(letter.format().type()).isEqualTo(FormatType.TEXT);
        assertThat(letter.emission()).isEqualTo(Emission.FILE);
        Detection log = detect(
                "2026-01-05 10:30:00 INFO the press has started\n2026-01-05 10:31:07 ERROR oil is low in line 4\n");
        assertThat(log.emission()).isEqualTo(Emission.LINE);
    }

    @Test
    void theCommaOfAGreetingIsNoDelimiter() {
        assertThat(Detecting.detect("Dear all,\nthe line stops at noon.")
                        .format()
                        .type())
                .isEqualTo(FormatType.TEXT);
    }
}
