package io.filebus.read;

import static io.filebus.layout.FormatType.JSON;
import static io.filebus.layout.FormatType.XML;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PredicateTest {
    private static Layout layout(FormatType type, String rowPath, String... sources) {
        return new Layout(
                Format.UNKNOWN.withType(type).withRowPath(rowPath),
                Stream.of(sources)
                        .map(path -> Column.of(path, ColumnType.STRING).withSource(path))
                        .toList());
    }

    /** JSON is written with backticks for its quotes here. */
    private static Read read(String text, String rowPath, String... sources) throws IOException {
        Layout layout = layout(text.startsWith("<") ? XML : JSON, rowPath, sources);
        assertThat(Layouts.problems(layout)).isEmpty();
        return Read.of(text.replace('`', '"'), ReadSettings.of(layout, Read.LOAD_TIME));
    }

    @Test
    void theDecidingChildMayComeAfterTheValueAndHoldAnything() throws IOException {
        Read read = read(
                "<r><i><p><v>1</v><n>a/b]</n></p><p><n>it's `x`</n><v>2</v></p><p><n>new</n><v>3</v></p></i></r>",
                "/r/i",
                "p[n='a/b]']/v",
                "p[n='it''s \"x\"']/v");
        assertThat(read.cleanRows()).containsExactly("1|2");
        assertThat(read.reading().leftOut()).containsExactly("/r/i/p[n='new']");
    }

    @Test
    void severalMatchesAreAListAndAWholeListMayStandBeside() throws IOException {
        Read read = read("[{`t`:[{`k`:`a`,`v`:1},{`k`:`a`,`v`:2},{`k`:5,`v`:3}]}]", "/", "t[k='a']/v", "t[k=5]/v", "t");
        assertThat(read.cleanRows().getFirst()).startsWith("[1,2]|3|[{");
        assertThat(read.reading().leftOut()).isEmpty();
    }

    @Test
    void aPredicateChoosesRowsAndTheirSiblings() throws IOException {
        String xml = "<r><s><l>1</l><l>2</l><k>rows</k></s><s><k>old</k><l>9</l></s><s><k>head</k><l>H</l></s></r>";
        assertThat(read(xml, "/r/s[k='rows']/l", ".", "/r/s[k='head']/l").cleanRows())
                .containsExactly("1|H", "2|H");
        assertThat(read(xml, "/r/s/l", ".", "/r/s[k='old']/l").cleanRows()).containsExactly("1|", "2|", "9|9", "H|");
        assertThat(read("[{`k`:`a`,`v`:1},{`k`:`b`,`v`:2}]", "/[k='b']", "v").cleanRows())
                .containsExactly("2");
        assertThat(read(xml, "/r/s[k='none']/l", ".").cleanRows()).isEmpty();
        assertThatThrownBy(() -> read(xml, "/r/s[kind='rows']/l", ".")).hasMessageContaining("matches nothing");
        assertThatThrownBy(() -> read(xml, "/r/s[k='Rows']/l", ".")).hasMessageContaining("Letter case");
    }

    @Test
    void aParentWithoutAChosenNodeGivesNoRow() throws IOException {
        String xml = "<r d='7'><o n='1'><i t='a'>1</i></o><o n='2'/><o n='3'><i t='b'>3</i></o></r>";
        assertThat(read(xml, "/r/o/i[@t='x']", "/r/@d", "/r/o/@n", ".").cleanRows())
                .isEmpty();
        assertThat(read(xml, "/r/o/i[@t='b']", "/r/@d", "/r/o/@n", ".").cleanRows())
                .containsExactly("7|3|3");
        assertThat(read(xml, "/r/o[@n='2']/i", "/r/@d", "/r/o/@n", ".").cleanRows())
                .containsExactly("7|2|");
        assertThat(read("{`d`:7,`i`:[{`t`:`a`}]}", "/i[t='x']", "/d", "t").cleanRows())
                .isEmpty();
        String lines = "{`d`:7,`i`:[{`t`:`a`}]}\n{`d`:8,`i`:[{`t`:`x`}]}\n";
        assertThat(read(lines, "/i[t='x']", "/d", "t").cleanRows()).containsExactly("8|x");
    }

    @Test
    void aLongNodeIsDecidedAtItsEnd() throws IOException {
        String lines = "<l><f n='a'>1</f><f n='b'>2</f></l>\n".repeat(40_000);
        Read read =
                read("<r><s>" + lines + "<k>x</k></s><s>" + lines + "<k>y</k></s></r>", "/r/s[k='y']/l", "f[@n='b']");
        assertThat(read.cleanRows()).hasSize(40_000).containsOnly("2");
    }

    @Test
    void aKeyWithBracketsIsStillAKey() throws IOException {
        String json = "{`a[b='c']`:[{`Weight [kg]`:1,`x[0]`:2,`t[]`:3,`f[n='y']`:4}]}";
        assertThat(read(json, "/a[b='c']", "Weight [kg]", "x[0]", "t[]", "/a[b='c']/f[n='y']")
                        .cleanRows())
                .containsExactly("1|2|3|4");
        assertThat(Read.of(json.replace('`', '"')).cleanRows()).containsExactly("1|2|3|4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"f[@n='a'", "f[@n=a]", "f[1]", "f[@n='a]/b", "f[@n!='a']", "f[@n='a']x", "f]"})
    void aFaultyPathIsAProblem(String path) {
        assertThat(Layouts.problems(layout(XML, "/r/" + path, path)))
                .extracting(Layouts.Problem::field)
                .containsExactly("format.rowPath", "columns[0].source");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '^', textBlock = """
            no, town; 1|Oslo; <set><row><field name='no'>1</field><field name='town'>Oslo</field></row></set>
            sku, Size, m/s; A|4|2; <l><item><sku>A</sku><Property><Name>Size</Name><Value>4</Value></Property><Property><Value>2</Value><Name>m/s</Name></Property></item></l>
            id, a, b; 1|2|x; [{`id`:1,`tags`:[{`key`:`a`,`value`:2},{`key`:`b`,`value`:`x`}]},{`id`:2,`tags`:[]}]
            Bal_OPBD_Amt, Bal_CLBD_Amt, Amt; 9|7|2; <D><Stmt><Bal><Tp><Cd>OPBD</Cd></Tp><Amt>9</Amt></Bal><Bal><Tp><Cd>CLBD</Cd></Tp><Amt>7</Amt></Bal><Ntry><Amt>2</Amt></Ntry></Stmt></D>
            KA1_AG_NO, KA1_WE_NO, POSEX; 5|6|10; <O><IDOC><KA1><PARVW>AG</PARVW><NO>5</NO></KA1><KA1><PARVW>WE</PARVW><NO>6</NO></KA1><P01><POSEX>10</POSEX></P01></IDOC></O>
            key, value; a|1; <settings><add key='a' value='1'/><add key='b' value='2'/></settings>
            name, value; x|1; {`data`:[{`name`:`x`,`value`:1},{`name`:`y`,`value`:2}]}
            Net price; 2; <Set><schema><element name='a'/><element name='b'/></schema><T><Net_x0020_price>2</Net_x0020_price></T></Set>
            Header_t, id; x|1; <Envelope><Header><t>x</t></Header><Body><Result><Firm><id>1</id></Firm></Result></Body></Envelope>
            type, coordinates; Line|[[1,2],[3,4]]; {`type`:`Line`,`coordinates`:[[1,2],[3,4]]}
            """)
    void findsColumnsWithoutALayout(String names, String firstRow, String text) throws IOException {
        Read read = Read.of(text.replace('`', '"'));
        assertThat(read.reading().columns()).extracting(BusColumn::name).isEqualTo(List.of(names.split(", ")));
        assertThat(read.cleanRows().getFirst()).isEqualTo(firstRow);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{`a`:1}{`a`:2} {`a`:3}",
                "{`a`:1}\n{\n`a`:2\n}\n{`a`:3}",
                "{`a`:1}\n{`a`:2}{`a`:3}\n",
                "{`a`:1},\n{`a`:2},\n{`a`:3}\n",
                "\u001e{`a`:1}\n\u001e{`a`:2}\n\u001e{`a`:3}\n"
            })
    void readsJoinedJson(String text) throws IOException {
        assertThat(Read.of(text.replace('`', '"')).cleanRows()).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            a?b=1&c=2 | bare &
            <b c='x&y'/> | bare &
            R & D | bare &
            &euro; | entity &euro;
            1 < 2 | bare <
            <b>x | expected </b>
            <b c='1>x</b> | lacks its closing quote
            """)
    void malformedXmlIsNotCalledCutOff(String fault, String words) {
        assertThatThrownBy(() -> Read.of("<r>\n<a>" + fault + "</a>\n<a>x</a>\n</r>\n"))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("Line 2,", words)
                .hasMessageNotContaining("cut off");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "x &am", "x &", "<![CDATA[R & D", "<!-- R & D", "<![CDATA[R & D]]>x", "<b c='1"})
    void xmlThatEndsEarlyIsCalledCutOff(String end) {
        assertThatThrownBy(() -> Read.of("<?xml version='1.0'?><r>\n<a>" + end))
                .hasMessageContainingAll("Line 2,", "cut off");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<!--", "<![CDATA["})
    void anUnclosedSectionIsReportedAtItsStart(String start) {
        assertThatThrownBy(() -> Read.of("<r>\n<a>" + start + "x</a>\n<a>x</a>\n</r>\n"))
                .hasMessageContainingAll("Line 2, column 4", "is not closed");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 30_000})
    void aBareAmpersandIsFoundFarIntoAFile(int rowsAfter) {
        String row = "<a>żółw</a>\r\n";
        String xml = "\uFEFF<?xml version='1.0'?>\r\n<r>\r\n" + row.repeat(9000) + "<a>x &amp;\r\nAT&T</a>"
                + row.repeat(rowsAfter) + "</r>";
        assertThatThrownBy(() -> Read.of(xml, "{`format`: {`limits`: {`fieldSize`: 1000}}}"))
                .hasMessageContainingAll("Line 9004, column 3", "bare &");
    }
}
