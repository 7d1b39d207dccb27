package io.filebus.read;

import static io.filebus.format.xlsx.Books.book;
import static io.filebus.format.xlsx.Books.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Portion;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StructuredReadingTest {
    @TempDir
    Path folder;

    /** The rows, each block's followed by its rejects. */
    private List<String> read(byte[] bytes, Layout layout) throws IOException {
        List<String> rows = new ArrayList<>();
        try (Reading reading =
                Readings.open(Files.write(folder.resolve("in"), bytes), ReadSettings.of(layout, Instant.EPOCH))) {
            for (Portion portion = reading.next(); portion != null; portion = reading.next()) {
                portion.block().rows().forEach(row -> rows.add(row.toString()));
                portion.rejects().forEach(bad -> rows.add("line " + bad.line() + " " + bad.column() + " " + bad.raw()));
            }
        }
        return rows;
    }

    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    private static Layout lines() {
        return new Layout(
                Format.UNKNOWN.withRowPath("/l"),
                List.of(
                        Column.of("n", ColumnType.INTEGER).withSource("/l"),
                        Column.of("id", ColumnType.INTEGER).withSource("/id")));
    }

    @Test
    void aParentsValueIsItsOwnAfterABadRow() throws IOException {
        byte[] orders = json("[{'id':1,'l':[1,2]},\n{'id':2,'l':['x',4,5]},\n{'id':'y','l':[6,7]}]");
        assertThat(read(orders, lines()))
                .containsExactly("[1, 1]", "[2, 1]", "[4, 2]", "[5, 2]", "line 2 n x", "line 3 id y", "line 3 id y");
    }

    @Test
    void aParentsValueGoesOnIntoTheNextBlock() throws IOException {
        String items = IntStream.range(0, 9000).mapToObj(Integer::toString).collect(Collectors.joining(","));
        assertThat(read(json("{'l':[" + items + "],'id':7}"), lines()))
                .isEqualTo(
                        IntStream.range(0, 9000).mapToObj(n -> "[" + n + ", 7]").toList());
    }

    @Test
    void commentsAndATrailingCommaChangeNothing() throws IOException {
        assertThat(read(json("// exported today\n[\n{'a':1,},\n{'a':2}, /* last */\n]"), Layout.UNKNOWN))
                .containsExactly("[1]", "[2]");
        assertThat(read(json("// exported today\n{'a':1,'b':2}\n{'a':3,'b':4}\n"), Layout.UNKNOWN))
                .containsExactly("[1, 2]", "[3, 4]");
        assertThatThrownBy(() -> read(json("```json\n{\n'a':1\n}\n```"), Layout.UNKNOWN))
                .hasMessageContainingAll("Line 1", "not valid JSON");
    }

    @Test
    void anEmptyDocumentHasNoRowsAndNoRowPath() throws IOException {
        assertThat(read(json("{}"), Layout.UNKNOWN)).isEmpty();
        assertThat(read(
                        json("<o/>"),
                        new Layout(
                                null, List.of(Column.of("q", ColumnType.INTEGER).withSource("/o/l/q")))))
                .isEmpty();
        try (Reading reading = Readings.open(
                Files.writeString(folder.resolve("empty"), "<o>\n</o>"),
                ReadSettings.of(Layout.UNKNOWN, Instant.EPOCH))) {
            assertThat(reading.next()).isNull();
            assertThat(reading.layout().format().rowPath()).isNull();
        }
    }

    @Test
    void aDecimalKeepsEveryDigit() throws IOException {
        assertThat(read(json("{'amount':12345678901234567.89}"), Layout.UNKNOWN))
                .containsExactly("[12345678901234567.89]");
    }

    @Test
    void aMalformedLineIsARejectThatHoldsIt() throws IOException {
        assertThat(read(json("{'a':1}\n{'a':,}\n{'a':3}"), Layout.UNKNOWN))
                .containsExactly("[1]", "[3]", "line 2 null {\"a\":,}");
    }

    @Test
    void anErrorCellIsABadRowAndANumberAsTextHasAllItsDigits() throws IOException {
        byte[] book = book(row("code", "qty") + row("5901234123457", "2")
                + "<row><c><v>1</v></c><c t='e'><v>#DIV/0!</v></c></row>");
        var layout =
                new Layout(null, List.of(Column.of("code", ColumnType.STRING), Column.of("qty", ColumnType.INTEGER)));
        assertThat(read(book, layout)).containsExactly("[5901234123457, 2]", "line 3 qty #DIV/0!");
    }

    @Test
    void aValueToTheRightOfTheHeaderIsReadOrNoted() throws IOException {
        String top = row("sku", "qty") + row("A", "1");
        assertThat(read(book(top + row("B", "2", "", "late")), Layout.UNKNOWN))
                .containsExactly("[A, 1, null]", "[B, 2, late]");

        Path file = Files.write(
                folder.resolve("long"), book(top + row("B", "2").repeat(100) + row("C", "3", "late") + row("D", "4")));
        try (Reading reading = Readings.open(
                file,
                ReadSettings.of(
                        new Layout(
                                null,
                                List.of(Column.of("sku", ColumnType.STRING), Column.of("qty", ColumnType.INTEGER))),
                        Instant.EPOCH))) {
            assertThat(reading.next().block().size()).isEqualTo(103);
            assertThat(reading.next()).isNull();
            assertThat(reading.notes()).singleElement().asString().contains("to the right", "103");
        }
    }

    @Test
    void readsAWorkbookInsideAnArchive() throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(book(row("sku", "qty") + row("A", "2")));
        }
        assertThat(read(packed.toByteArray(), Layout.UNKNOWN)).containsExactly("[A, 2]");
    }

    @Test
    void theDeclaredEncodingGoesBeforeTheLayouts() throws IOException {
        byte[] xml = "<?xml version='1.0' encoding='ISO-8859-2'?><o>\u00b1</o>".getBytes(ISO_8859_1);
        assertThat(read(xml, new Layout(Format.UNKNOWN.withEncoding("windows-1252"), null)))
                .containsExactly("[ą]");
    }

    @Test
    void xmlThatIsCutOffBeforeAnyEndTagIsRefused() {
        for (String text : List.of(
                "<r>\n<a>x", "<r>\r\n  <a", "<r><a>x", "<r n='1'>\nx", "<r>\n", "<r", "<r>x", "<!-- a -->\n<r>")) {
            assertThatThrownBy(() -> Read.of(text), "%s", text).hasMessageContaining("cut off");
        }
    }

    @Test
    void headingsInAngleBracketsAreNoXml() throws IOException {
        for (String text : List.of("<DAY>,<QTY>\n1,2\n", "<DAY>\t<QTY>\n1\t2\n", "<QTY>\n1\n")) {
            assertThat(Read.of(text).cleanRows()).as(text).hasSize(1);
        }
    }
}
