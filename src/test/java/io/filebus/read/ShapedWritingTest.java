package io.filebus.read;

import static io.filebus.layout.FormatType.CSV;
import static io.filebus.layout.FormatType.JSON;
import static io.filebus.layout.FormatType.JSONL;
import static io.filebus.layout.FormatType.XLSX;
import static io.filebus.layout.FormatType.XML;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.Block;
import io.filebus.bus.ColumnType;
import io.filebus.format.BlockWriter;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipInputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Output files with paths, patterns and sheets. */
class ShapedWritingTest {
    private static byte[] write(Layout layout, List<? extends List<?>> rows) throws IOException {
        var out = new ByteArrayOutputStream();
        try (BlockWriter writer = new Writing(layout.format(), layout.columns()).open(out)) {
            for (List<?> row : rows) {
                writer.write(Block.of(Layouts.busColumns(layout), "", 1, List.of(row)));
            }
        }
        return out.toByteArray();
    }

    private static String text(String layout, List<?>... rows) throws IOException {
        return new String(write(layout(layout), List.of(rows)), UTF_8).replace('"', '\'');
    }

    private static Layout layout(String json) {
        return Read.layout(json.replace('\'', '`'));
    }

    @SafeVarargs
    private static <T> T any(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Property(seed = "1", tries = 600)
    void whatIsWrittenReadsBackWithTheSameLayout(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        FormatType type = any(random, XML, XML, JSON, JSONL, CSV, XLSX);
        List<String> levels = type == XML
                ? any(
                        random,
                        List.of("/a/b"),
                        List.of("/a/b", "/a/b/c/d"),
                        List.of("/a/b", "/a/b/c[k='x']", "/a/b/c[k='x']/d"))
                : any(
                        random,
                        List.of("/"),
                        List.of("/", "/b/c"),
                        List.of("/a/b"),
                        List.of("/a", "/a/b[k='x']", "/a/b[k='x']/c"));
        boolean tree = type != CSV && type != XLSX;
        Format format = Format.UNKNOWN
                .withType(type)
                .withRowPath(tree ? levels.getLast() : null)
                .withSheet(type == XLSX ? "R&D <1>" : null)
                .withTrim(type == XLSX ? false : null)
                .withAllRows(tree ? null : true)
                .withDelimiter(type == CSV ? ";" : null)
                .withGuardFormulas(type == CSV ? false : null)
                .withDecimalSeparator(type == XLSX ? null : any(random, ".", ","));
        List<Column> columns = new ArrayList<>(tree ? List.of() : List.of(Column.of("id", ColumnType.INTEGER)));
        for (int count = 2 + random.nextInt(5); columns.size() < count; ) {
            String path = any(random, "v#", "@v#", "in/v#", "in/@v#", "f[@n='#/]']/v", "p[t/c='#']/v")
                    .replace("#", "" + columns.size());
            ColumnType kind = any(random, ColumnType.STRING, ColumnType.INTEGER, ColumnType.DECIMAL, ColumnType.DATE);
            String pattern = switch (kind) {
                case INTEGER -> any(random, null, "#,##0", "00000", "0 'pcs'");
                case DECIMAL -> any(random, null, "$#,##0.00", "0.0%", "%0.0", "#,##0.00;(#,##0.00)", "0.00E0");
                case DATE -> any(random, null, "dd.MM.yyyy", "d MMM yyyy", "yyyyMMdd");
                default -> null;
            };
            columns.add(Column.of("c" + columns.size(), kind)
                    .withPattern(pattern)
                    .withSource(
                            tree
                                    ? levels.get(
                                                    columns.size() == 1
                                                            ? levels.size() - 1
                                                            : random.nextInt(levels.size()))
                                            + "/" + path
                                    : null));
        }
        List<List<Object>> rows = new ArrayList<>();
        for (int count = random.nextInt(9); rows.size() < count; ) {
            List<Object> row = new ArrayList<>();
            for (Column column : columns) {
                boolean again = !rows.isEmpty() && random.nextInt(3) > 0;
                row.add(
                        column.name().equals("id")
                                ? (Object) 1L
                                : again ? rows.getLast().get(row.size()) : value(column, random));
            }
            // An empty element is read as no row.
            while (type == XML && row.get(1) == null) {
                row.set(1, value(columns.get(1), random));
            }
            rows.add(row);
        }
        var layout = new Layout(format, columns);
        assertThat(Layouts.problems(layout)).isEmpty();
        byte[] file = write(layout, rows);
        Read read = Read.of(file, ReadSettings.of(layout, Read.LOAD_TIME));
        String shown = layout + "\n" + (type == XLSX ? "" : new String(file, UTF_8));
        assertThat(read.portions().stream()
                        .flatMap(portion -> portion.block().rows().stream())
                        .map(ShapedWritingTest::plain))
                .as(shown)
                .isEqualTo(rows.stream().map(ShapedWritingTest::plain).toList());
        assertThat(read.reading().leftOut()).as(shown).isEmpty();
    }

    private static List<Object> plain(List<Object> row) {
        return row.stream()
                .map(value -> value instanceof BigDecimal number ? number.stripTrailingZeros() : value)
                .toList();
    }

    private static Object value(Column column, Random random) {
        return random.nextInt(3) == 0
                ? null
                : switch (column.type()) {
                    case INTEGER -> (Object) (long) random.nextInt(-2_000_000, 2_000_000);
                    case DECIMAL -> BigDecimal.valueOf(random.nextInt(-2_000_000, 2_000_000), random.nextInt(5));
                    case DATE -> LocalDate.ofEpochDay(random.nextInt(-40_000, 40_000));
                    default -> any(random, "a", " b ", "=1+1", "<&\"'>", "x\ty\r\nz", "007", "żółw");
                };
    }

    @Test
    void rowsOfOneParentAreGrouped() throws IOException {
        String layout = "{'format': {'type': 'TYPE', 'rowPath': '/all/order/item'}, 'columns': ["
                + "{'name': 'no', 'source': '/all/order/@no'}, {'name': 'sku'}, {'name': 'sum', 'source': '/all/order/sum'}]}";
        List<?>[] rows = {List.of("1", "A", "9"), List.of("1", "B", "9"), Arrays.asList("2", null, "0")};
        assertThat(text(layout.replace("TYPE", "xml"), rows).replace("\n", ""))
                .endsWith("<all><order no='1'><item><sku>A</sku></item><item><sku>B</sku></item><sum>9</sum></order>"
                        + "<order no='2'><sum>0</sum></order></all>");
        assertThat(text(layout.replace("TYPE", "json"), rows))
                .isEqualTo("{'all':{'order':[{'@no':'1','item':[{'sku':'A'},{'sku':'B'}],'sum':'9'},"
                        + "{'@no':'2','item':[],'sum':'0'}]}}\n");
    }

    @Test
    void namesArePathsBothWays() throws IOException {
        String layout =
                "{'format': {'type': 'xml'}, 'columns': [{'name': '@no'}, {'name': 'price/net'}, {'name': 'Unit size'}]}";
        String xml = text(layout, List.of("a", "b", "c"));
        assertThat(xml).contains("<row no='a'><price><net>b</net></price><Unit_size>c</Unit_size></row>");
        assertThat(Read.of(xml, layout.replace('\'', '`')).cleanRows()).containsExactly("a|b|c");
    }

    @Test
    void aPatternFormatsANumberAndNeverRoundsIt() throws IOException {
        String layout = "{'format': {'type': 'csv', 'delimiter': ';', 'header': false}, 'columns': ["
                + "{'name': 'a', 'type': 'Decimal', 'pattern': '$#,##0.00'}, {'name': 'b', 'type': 'Integer', 'pattern': '#,##0'}]}";
        String csv = text(layout, List.of(new BigDecimal("-1234.5"), 1234L), List.of(new BigDecimal("0.125"), 7L));
        assertThat(csv).isEqualTo("-$1,234.50;1,234\n$0.125;7\n");
        assertThat(Read.of(csv, layout.replace('\'', '`')).cleanRows()).containsExactly("-1234.50|1234", "0.125|7");
    }

    @Test
    void aWorkbookHasItsSheetAndItsCellFormats() throws IOException {
        Layout layout = layout(
                "{'format': {'type': 'xlsx', 'sheet': 'Stock'}, 'columns': ["
                        + "{'name': 'a', 'type': 'Decimal', 'pattern': '#,##0.00'}, {'name': 'b', 'type': 'Date', 'pattern': 'dd.MM.yyyy'}]}");
        var parts = new StringBuilder();
        try (var zip = new ZipInputStream(new ByteArrayInputStream(write(layout, List.of())))) {
            while (zip.getNextEntry() != null) {
                parts.append(new String(zip.readAllBytes(), UTF_8));
            }
        }
        assertThat(parts).contains("<sheet name=\"Stock\"", "formatCode=\"#,##0.00\"", "formatCode=\"dd\\.mm\\.yyyy\"");
    }

    @Test
    void theRootElementHasOneValueAndPathsMustNotClash() {
        Layout layout = layout("{'format': {'type': 'xml'}, 'columns': [{'name': 'a', 'source': '/rows/@day'}]}");
        var writing = new Writing(layout.format(), layout.columns());
        Block block = Block.of(Layouts.busColumns(layout), "", 1, List.of(List.of("x"), List.of("y")));
        assertThat(writing.misfit(block, 0, 0)).isNull();
        assertThat(writing.misfit(block, 0, 1)).contains("occurs only once");
        assertThatThrownBy(() -> text("{'format': {'type': 'json'}, 'columns': [{'name': 'a'}, {'name': 'a/b'}]}"))
                .hasMessageContaining("/a cannot hold both a value and /a/b");
    }
}
