package io.filebus.detect;

import static io.filebus.format.Samples.records;
import static io.filebus.format.Samples.source;
import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.ColumnBuilder;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StructuredDetectionTest {
    /** JSON is written with single quotes here. */
    private static Source file(String text) {
        return source(text.replace('\'', '"'));
    }

    private static Detection settle(String text) throws IOException {
        return Detector.settle(file(text), Layout.UNKNOWN, null);
    }

    private static List<String> columns(Detection detection) {
        return detection.columns().stream()
                .map(column -> column.name() + " " + column.source() + " "
                        + column.type().word())
                .toList();
    }

    private static List<String> rows(Source source, Layout given) throws IOException {
        Detection found = Detector.settle(source, given, null);
        return records(Readers.open(source, found.format(), found.columns()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            / | [{'a':1,'at':[1,2]},{'a':2,'at':[3,4]}]
            / | {'id':1,'a':2,'b':3,'c':4,'labels':[{'name':'x'}]}
            /data | {'page':1,'data':[{'a':1}],'links':{'next':null}}
            /orders | {'orders':[]}
            /orders/items | {'orders':[{'id':1,'day':2,'items':[{'q':1}]}]}
            /parts | [{'id':1,'parts':[{'q':1},{'q':2}]}]
            /lines | {'id':1,'lines':[1,2],'payments':[5,6,7]}
            /o/l | <o><l>1</l><l>2</l><total>3</total></o>
            /stock/product | <stock><product><a>1</a></product></stock>
            /cities/city/street | <cities><city><n>1</n><street><a>1</a></street><street><a>1</a></street></city></cities>
            /bill/billLine | <bill><tax><a>1</a></tax><tax><a>2</a></tax><billLine><item><a>1</a></item><q>1</q></billLine></bill>
            /feed/items/item | <feed><n>1</n><items><item a='1'/><item a='2'/></items></feed>
            /person | <person><name>A</name><phone>1</phone><phone>2</phone><a>1</a><b>1</b><c>1</c></person>
            """)
    void findsTheRowPath(String rowPath, String text) throws IOException {
        assertThat(settle(text).format().rowPath()).isEqualTo(rowPath);
    }

    @Test
    void namesAndTypesEachValueAndKeepsOtherListsWhole() throws IOException {
        assertThat(columns(settle("""
                <orders><order id='1'><tag>a</tag><tag>b</tag><item id='007'><price cur='EUR'>2.50</price></item>
                <item id='008'><due>2026-01-31</due></item></order></orders>""")))
                .containsExactly(
                        "order_id /orders/order/@id Integer",
                        "tag /orders/order/tag[] String",
                        "id /orders/order/item/@id String",
                        "price /orders/order/item/price Decimal",
                        "price_cur /orders/order/item/price/@cur String",
                        "due /orders/order/item/due Date");
        assertThat(columns(settle("[{'a':{'b':true},'a_b':'1','A/c':null,'x':1},{'x':{'y':2}}]")))
                .containsExactly("a_b_2 /a/b Boolean", "a_b /a_b String", "A/c /A~1c String", "x /x String");
        assertThat(columns(settle("[[1,'a'],[2,'b']]"))).containsExactly("field1 /1 Integer", "field2 /2 String");
    }

    @Test
    void aFieldInTheLastRecordGetsAColumn() throws IOException {
        Source lines = file("{'a':1}\n".repeat(1_100_000) + "{'a':2,'late':3}");
        assertThat(columns(Detector.settle(lines, Layout.UNKNOWN, null)))
                .containsExactly("a /a Integer", "late /late Integer");
        assertThat(Detector.detect(lines, Layout.UNKNOWN, null).warnings())
                .singleElement()
                .asString()
                .contains("start of the file");
    }

    @Test
    void aListTooLongForEveryRowIsLeftOutWithAWarning() throws IOException {
        Detection found = Detector.detect(
                file("{'rows':[" + "{'a':1},".repeat(9000) + "{}],'codes':[" + "1234,".repeat(3000) + "0]}"),
                Layout.UNKNOWN,
                null);
        assertThat(columns(found)).containsExactly("a /rows/a Integer");
        assertThat(found.warnings()).singleElement().asString().contains("/codes is left out");
    }

    @Test
    void givenColumnsLeadToTheirList() throws IOException {
        Source order = file("{'id':1,'lines':[{'q':1},{'q':2}],'payments':[{'p':5},{'p':6},{'p':7}]}");
        List<Column> byName = Stream.of("ID", "q")
                .map(name -> ColumnBuilder.builder().name(name).build())
                .toList();
        assertThat(rows(order, new Layout(null, byName))).containsExactly("1|1", "1|2");
        assertThat(rows(order, new Layout(null, List.of(byName.getLast().withSource("/payments/p")))))
                .containsExactly("5", "6", "7");
    }

    @Test
    void aGivenRowPathMustMatch() throws IOException {
        var layout = new Layout(Format.UNKNOWN.withRowPath("/o/line"), null);
        assertThatThrownBy(() -> rows(file("<o><l>1</l></o>"), layout))
                .hasMessageContainingAll("/o/line matches nothing", "/o/l.");
        assertThat(rows(file("<o/>"), layout)).isEmpty();
    }

    @Test
    void tellsJsonLinesFromJson() throws IOException {
        assertThat(settle("{'a':\n{'a':1}\n{'a':2}\n").format().type()).isEqualTo(FormatType.JSONL);
        assertThat(rows(file("{\n'a':1\n}\n{\n'a':2\n}\n"), Layout.UNKNOWN)).containsExactly("1", "2");
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-2,ISO-8859-2", "ISO-8859-1,UTF-8", "UTF-16,UTF-8", "UTF-8,UTF-16", "UTF-8,windows-1250"})
    void xmlIsReadInItsTrueEncoding(String declared, String actual) throws IOException {
        String text = "Zażółć gęślą jaźń, Łódź i Świętokrzyska";
        Source xml = source(("<?xml version='1.0' encoding='" + declared + "'?><o>" + text + "</o>")
                .getBytes(Charset.forName(actual)));
        assertThat(rows(xml, Layout.UNKNOWN)).containsExactly(text);
    }

    @Test
    void theStructureIsATreeOfPathsWithExamples() throws IOException {
        Structure top = Structure.ofSample(file("<o><l n='7'/><l/></o>"), Format.UNKNOWN.withType(FormatType.XML));
        assertThat(top.all()
                        .map(node -> node.path() + " " + node.count() + " " + node.repeats() + " " + node.example()))
                .containsExactly("/ 1 false null", "/o 1 false null", "/o/l 2 true null", "/o/l/@n 1 false 7");
    }

    @Test
    void theSheetIsTheFirstWithValues() throws IOException {
        String table = row("Stock list") + row() + row("sku", "qty") + row("A", "1") + row("B", "2.5");
        Detection found = Detector.detect(source(book("", table)), Layout.UNKNOWN, null);
        assertThat(found.format().sheet()).isEqualTo("Sheet2");
        assertThat(found.format().headerRow()).isEqualTo(3);
        assertThat(columns(found)).containsExactly("sku null String", "qty null Decimal");
        assertThat(Detector.detect(source(book(table, table)), Layout.UNKNOWN, null)
                        .format()
                        .sheet())
                .isNull();
    }
}
