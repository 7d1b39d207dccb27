package io.filebus.format.tree;

import static io.filebus.format.Samples.records;
import static io.filebus.format.Samples.source;
import static io.filebus.layout.FormatType.JSON;
import static io.filebus.layout.FormatType.JSONL;
import static io.filebus.layout.FormatType.XML;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.json.JsonCursor;
import io.filebus.format.xml.XmlCursor;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Limits;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeReaderTest {
    private static RecordReader open(Source source, Format format, String... sources) throws IOException {
        List<Column> columns = Arrays.stream(sources)
                .map(path -> Column.of(path, ColumnType.STRING).withSource(path))
                .toList();
        return new TreeReader(
                format.type() == XML ? XmlCursor.open(source, format) : JsonCursor.open(source, format),
                format,
                columns);
    }

    private static Format format(FormatType type, String rowPath) {
        return Format.UNKNOWN.withType(type).withRowPath(rowPath);
    }

    /** JSON is written with single quotes here. */
    private static RecordReader open(FormatType type, String text, String rowPath, String... sources)
            throws IOException {
        return open(source(text.replace('\'', '"')), format(type, rowPath), sources);
    }

    private static List<String> rows(FormatType type, String text, String rowPath, String... sources)
            throws IOException {
        return records(open(type, text, rowPath, sources)).stream()
                .map(row -> row.replace('"', '\''))
                .toList();
    }

    private static void assertRefused(ThrowingCallable reading, String... words) {
        assertThatThrownBy(reading).isInstanceOf(RefusedException.class).hasMessageContainingAll(words);
    }

    @Test
    void siblingListsNeverMultiply() throws IOException {
        String order = "{'id':1,'lines':[1,2],'payments':[5,6,7]}";
        assertThat(rows(JSON, order, "/lines", "/id", "/lines", "/payments"))
                .containsExactly("1|1|[5,6,7]", "1|2|[5,6,7]");
        assertThat(rows(JSON, order, "/payments", "/lines", "/payments"))
                .containsExactly("[1,2]|5", "[1,2]|6", "[1,2]|7");
    }

    @Test
    void aParentWithAnEmptyListKeepsOneRow() throws IOException {
        String orders = "[{'id':1,'lines':[]},{'id':2,'lines':[{'q':4}]},{'id':3,'lines':null},{'id':4}]";
        assertThat(rows(JSON, orders, "/lines", "/id", "/lines/q")).containsExactly("1|", "2|4", "3|", "4|");
        assertThat(rows(
                        XML,
                        "<a><o id='1'><ls/></o><o id='2'><ls><l>4</l></ls></o></a>",
                        "/a/o/ls/l",
                        "/a/o/@id",
                        "/a/o/ls/l"))
                .containsExactly("1|", "2|4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<o xmlns='urn:t'><l>1</l></o>",
                "<t:o xmlns:t='urn:t'><t:l>1</t:l></t:o>",
                "\n <?xml version='1.0' encoding='utf-16'?><o><l>1</l></o>\u001A"
            })
    void matchesLocalNames(String xml) throws IOException {
        assertThat(rows(XML, xml, "/o/l", "/o/l")).containsExactly("1");
        assertThat(rows(XML, xml, "/x:o/x:l", "/x:o/x:l")).containsExactly("1");
    }

    @Test
    void aRowPathThatMatchesNothingIsRefused() {
        assertRefused(() -> rows(XML, "<o><l>1</l></o>", "/o/line", "/o/line"), "/o/line matches nothing", "/o/l");
        assertRefused(() -> rows(XML, "<o><l>1</l></o>", "/o/line", "/o/l"), "/o/line matches nothing");
        assertRefused(() -> rows(XML, "<p><l>1</l></p>", "/o/l", "/o/l"), "which has /p");
        assertRefused(() -> rows(JSON, "{'id':1,'rows':[{'q':1}]}", "/lines", "/id", "/lines/q"), "/rows");
    }

    @Test
    void anEmptyListIsNoRows() throws IOException {
        assertThat(rows(JSON, "{'orders':[],'page':1}", "/orders/lines", "/orders/id", "/orders/lines/q"))
                .isEmpty();
        assertThat(rows(JSON, "[]", "/", "/id")).isEmpty();
        assertThat(rows(JSONL, "\n", "/", "/id")).isEmpty();
        assertThat(rows(XML, "<orders version='2'>\n</orders>", "/orders/order", "/orders/order/id"))
                .isEmpty();
    }

    @Test
    void aValueAfterTheRowsGoesOnThem() throws IOException {
        assertThat(rows(XML, "<o><l>1</l><l>2</l><total>3</total></o>", "/o/l", "/o/l", "/o/total"))
                .containsExactly("1|3", "2|3");
    }

    @Test
    void rowsThatWaitSpillAndComeBackInOrder() throws IOException {
        String json = IntStream.range(0, 60_000)
                .mapToObj(n -> "{'lines':[{'q':'" + n + "a'},{'q':'" + n + "b'}],'id':" + n + "}")
                .collect(Collectors.joining(",", "{'orders':[", "],'day':'end'}"));
        assertThat(rows(JSON, json + json, "/orders/lines", "/day", "/orders/id", "/orders/lines/q"))
                .isEqualTo(IntStream.range(0, 240_000)
                        .mapToObj(n -> "end|" + n / 2 % 60_000 + "|" + n / 2 % 60_000 + (n % 2 == 0 ? "a" : "b"))
                        .toList());
    }

    @Test
    void numbersKeepEveryDigit() throws IOException {
        assertThat(rows(JSON, "{'amount':12345678901234567.89,'b':1.50}", "/", "/amount", "/b"))
                .containsExactly("12345678901234567.89|1.50");
    }

    @Test
    void readsAttributesCdataAndTextBesideChildren() throws IOException {
        String xml =
                "<o><l n='1'> a<!-- c --><![CDATA[<&>]]>&amp;&#233; <q u='kg'>2</q></l><l xml:space='preserve'> b </l></o>";
        assertThat(rows(XML, xml, "/o/l", "@n", "/o/l", "q", "q/@u")).containsExactly("1|a<&>&é|2|kg", "| b ||");
    }

    @Test
    void whatRepeatsOutsideTheRowPathIsJsonText() throws IOException {
        String xml = "<o><t>a</t><p><v c='X'>1</v></p><t>b</t><u>c</u><l/></o>";
        assertThat(rows(XML, xml, "/o/l", "/o/t", "/o/u[]", "/o/p[]", "/o/p/v", "/o/p/v/@c"))
                .containsExactly("['a','b']|['c']|[{'v':{'@c':'X','#text':'1'}}]|1|X");
        assertThat(rows(JSON, "{'p':[{'v':1,'w':[[1,2],[]]},{'v':null}],'n':[{'v':true}]}", "/", "/p", "/p/v", "/n/v"))
                .containsExactly("[{'v':1,'w':[[1,2],[]]},{'v':null}]|[1,null]|true");
    }

    @Test
    void readsOddKeysAndTopLevelValues() throws IOException {
        assertThat(rows(JSON, "{'a':1,'a':2,'km/h':3,'':4,'~':5,'x:y':6}", "/", "/a", "/km~1h", "/~2", "/~0", "/x:y"))
                .containsExactly("[1,2]|3|4|5|6");
        assertThat(rows(JSON, "\uFEFF'text'", "/", "/")).containsExactly("text");
        assertThat(rows(JSON, "[1,null,NaN]", "/", "/")).containsExactly("1", "", "NaN");
    }

    @Test
    void aListInAListIsARecordOrABatch() throws IOException {
        assertThat(rows(JSON, "[[1,'a',[7]],[2,'b',{'c':3}]]", "/", "/1", "/2", "/3"))
                .containsExactly("1|a|[7]", "2|b|{'c':3}");
        assertThat(rows(JSON, "[[{'a':1},{'a':2}],[],[{'a':3}]]", "/", "/a")).containsExactly("1", "2", "3");
    }

    @Test
    void aMalformedLineIsOneBadRow() throws IOException {
        String lines = "{'l':[1,2]}\r\n{'l':[3,\r\n\r\n{'l':[4]} {'l':[5]\rnonsense\n{'l':[6]}";
        assertThat(rows(JSONL, lines, "/l", "/l"))
                .containsExactly("1", "2", "!2 {'l':[3,", "!4 {'l':[4]} {'l':[5]", "!5 nonsense", "6");
    }

    @Test
    void aRowHasTheLineOnWhichItStarts() throws IOException {
        assertThat(lines(open(XML, "<?xml\nversion='1.0'?>\n<o>\n<l>\n1</l>\n\n<l>2</l></o>", "/o/l", "/o/l")))
                .containsExactly(4L, 7L);
        assertThat(lines(open(JSON, "[\n{'id':1,'l':[\n{},\n{}]},\n{'id':2}]", "/l", "/id")))
                .containsExactly(3L, 4L, 5L);
    }

    private static List<Long> lines(RecordReader reader) throws IOException {
        try (reader) {
            List<Long> lines = new ArrayList<>();
            for (var cells = new Cells(); reader.next(cells); ) {
                lines.add(cells.line());
            }
            return lines;
        }
    }

    @Test
    void notesWhatIsUnlikeTheLayout() throws IOException {
        RecordReader reader = open(JSON, "[{'id':1},{'id':2,'new':{'x':1}}]", "/", "/id", "/gone");
        assertThat(records(reader)).containsExactly("1|", "2|");
        assertThat(reader.notes())
                .containsExactly(
                        "Not in this file, and so empty: /gone.", "In this file, but taken by no column: /new.");
    }

    @Test
    void refusesAnotherDocument() {
        assertRefused(
                () -> rows(JSON, "{'error':'denied'}", "/", "/id", "/qty"), "None of the layout's 2 columns", "/error");
        assertRefused(() -> rows(JSON, "{'id':1,'QTY':2}", "/", "/id", "/qty"), "/qty", "/QTY", "case");
    }

    @Test
    void refusesAFileThatIsCutOffOrHasMore() {
        assertRefused(() -> rows(JSON, "[{'a':1},\n{'a':", "/", "/a"), "Line 2", "cut off");
        assertRefused(() -> rows(JSON, "[{'a':1}] x", "/", "/a"), "not valid JSON");
        assertRefused(() -> rows(XML, "<o>\n<l>1</l>", "/o/l", "/o/l"), "Line 2", "cut off");
        assertRefused(() -> rows(XML, "<o><l>1</l></o><o/>", "/o/l", "/o/l"), "not well-formed");
        assertRefused(() -> rows(XML, "", "/o/l", "/o/l"), "not well-formed");
    }

    @Test
    void loadsNoDtdAndNoEntity(@TempDir Path folder) throws IOException {
        Path other = Files.writeString(folder.resolve("other.txt"), "private");
        assertThat(rows(XML, "<!DOCTYPE o SYSTEM '" + other.toUri() + "'><o>1</o>", "/o", "/o"))
                .containsExactly("1");
        String declared = "<!DOCTYPE o [<!ENTITY e SYSTEM '" + other.toUri() + "'>]>";
        assertRefused(() -> rows(XML, declared + "<o>&e;</o>", "/o", "/o"), "never reads a DTD");
        assertRefused(() -> rows(XML, declared + "<o a='&e;'/>", "/o", "/o/@a"), "never reads a DTD");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-32", "windows-1250", "IBM870"})
    void readsAnyEncoding(String encoding) throws IOException {
        Source xml = source(
                ("<?xml version='1.0' encoding='" + encoding + "'?><o>Łódź</o>").getBytes(Charset.forName(encoding)));
        assertThat(records(open(xml, format(XML, "/o").withEncoding(encoding), "/o")))
                .containsExactly("Łódź");
    }

    @Test
    void aRefusalNamesItsLimit() {
        var limits = new Limits(100, 150, null, 3, null, null);
        String text = "x".repeat(99);
        for (String[] sample : new String[][] {
            {"{\"a\":\"" + text.repeat(2) + "\"}", "fieldSize"},
            {"{\"a\":[\"" + text + "\",1,2]}", "fieldSize"},
            {"{\"a\":\"" + text + "\",\"b\":\"" + text + "\"}", "recordSize"},
            {"{\"z\":[[[[1]]]]}", "nesting"},
            {"<a>" + text.repeat(2) + "</a>", "fieldSize"},
            {"<a b='" + text.repeat(2000) + "'/>", "fieldSize"},
            {"<z><z><z><z/></z></z></z>", "nesting"}
        }) {
            Format format = format(sample[0].startsWith("<") ? XML : JSON, "/").withLimits(limits);
            assertRefused(() -> records(open(source(sample[0]), format, "/a", "/b")), "format.limits." + sample[1]);
        }
    }
}
