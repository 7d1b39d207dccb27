package io.filebus.read;

import static io.filebus.bus.ColumnType.DATE;
import static io.filebus.bus.ColumnType.INTEGER;
import static io.filebus.bus.ColumnType.STRING;
import static io.filebus.layout.FormatType.CSV;
import static io.filebus.layout.FormatType.JSON;
import static io.filebus.layout.FormatType.JSONL;
import static io.filebus.layout.FormatType.XLSX;
import static io.filebus.layout.FormatType.XML;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.format.BlockWriter;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.NodePath.Condition;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Output files whose values and settings hold markup, control characters or nothing. */
class OddWritingTest {
    private static final String CONTROL = "a\u0001b";
    private static final List<String> TEXTS = List.of(
            "<b>&amp;\"</b>",
            "]]>",
            "=A+B",
            "it's",
            "a\tb\r\nc",
            "_x004A_",
            "a\\b",
            "\uD83D\uDE00",
            CONTROL,
            "a\uFFFFb");

    static Stream<Arguments> texts() {
        return Stream.of(XML, JSON, JSONL, XLSX).flatMap(type -> TEXTS.stream().map(text -> Arguments.of(type, text)));
    }

    static Stream<Arguments> textsInTrees() {
        return Stream.of(XML, JSON)
                .flatMap(type ->
                        Stream.concat(TEXTS.stream(), Stream.of("", " a ")).map(text -> Arguments.of(type, text)));
    }

    private static Format format(FormatType type) {
        return Format.UNKNOWN.withType(type);
    }

    private static Block block(Layout layout, List<?>... rows) {
        return Block.of(Layouts.busColumns(layout), "", 1, List.of(rows));
    }

    private static byte[] write(Layout layout, List<?>... rows) throws IOException {
        var out = new ByteArrayOutputStream();
        try (BlockWriter writer = new Writing(layout.format(), layout.columns()).open(out)) {
            if (rows.length > 0) {
                writer.write(block(layout, rows));
            }
        }
        return out.toByteArray();
    }

    private static void assertReadsBack(Layout layout, List<?>... rows) throws IOException {
        byte[] file = write(layout, rows);
        Read read = Read.of(file, ReadSettings.of(layout, Read.LOAD_TIME));
        assertThat(read.rejects()).isEmpty();
        assertThat(read.portions().stream().flatMap(portion -> portion.block().rows().stream()))
                .as(layout.format().type() == XLSX ? "" : new String(file, UTF_8))
                .isEqualTo(List.of(rows));
    }

    private static String misfit(Layout layout, Object value) {
        return new Writing(layout.format(), layout.columns()).misfit(block(layout, Arrays.asList(value)), 0, 0);
    }

    private static boolean lacks(FormatType type, String text) {
        return type == XML && (text.equals(CONTROL) || text.contains("\uFFFF"));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void aValueReadsBackOrIsABadRow(FormatType type, String text) throws IOException {
        var layout = new Layout(
                format(type).withRowPath(type == XML ? "/r/i" : null),
                List.of(Column.of("a", STRING), Column.of("@b", STRING)));
        if (lacks(type, text)) {
            assertThat(misfit(new Layout(layout.format(), layout.columns().subList(0, 1)), text))
                    .contains("XML cannot hold");
        } else {
            assertReadsBack(layout, List.of(text, text));
        }
    }

    @ParameterizedTest
    @MethodSource("texts")
    void aColumnMayHaveAnyName(FormatType type, String name) throws IOException {
        Format format = format(type).withRowPath(type == XML ? "/r/i" : null);
        var bus = Layouts.busColumns(new Layout(format, List.of(Column.of(name, STRING), Column.of("n", INTEGER))));
        assertReadsBack(new Layout(format, Writing.underTheirNames(format, bus)), List.of("x", 1L));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void aDatePatternMayHoldAnyText(FormatType type, String text) throws IOException {
        Column column = Column.of("a", DATE).withPattern("yyyy'" + text.replace("'", "''") + "'MM-dd");
        var layout = new Layout(format(type).withRowPath(type == XML ? "/r/i" : null), List.of(column));
        LocalDate date = LocalDate.of(2026, 3, 14);
        if (lacks(type, text)) {
            assertThat(misfit(layout, date)).contains("XML cannot hold");
        } else {
            assertReadsBack(layout, List.of(date));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"XML", "JSON", "XLSX"})
    void aNumberPatternMayHoldMarkup(FormatType type) throws IOException {
        Column column = Column.of("a", INTEGER).withPattern("=<\"0&>");
        assertReadsBack(
                new Layout(format(type).withRowPath(type == XML ? "/r/i" : null), List.of(column)),
                List.of(-7L),
                List.of(7L));
    }

    @ParameterizedTest
    @MethodSource("textsInTrees")
    void aPredicateReadsBackOrIsRefused(FormatType type, String text) throws IOException {
        var layout = new Layout(
                format(type).withRowPath("/r/i"),
                List.of(
                        Column.of("a", STRING).withSource("f" + new Condition(List.of("@k"), text) + "/v"),
                        Column.of("b", STRING).withSource("g" + new Condition(List.of("k"), text) + "/v")));
        if (lacks(type, text)) {
            assertThatThrownBy(() -> new Writing(layout.format(), layout.columns()))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("XML cannot hold");
        } else {
            assertReadsBack(layout, List.of("x", "y"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"<b>&amp;\"", "=A+B", "_x004A_", "a\uFFFFb", "\uD83D\uDE00"})
    void aSheetKeepsItsName(String name) throws IOException {
        assertReadsBack(new Layout(format(XLSX).withSheet(name), List.of(Column.of("a", INTEGER))), List.of(1L));
    }

    @Test
    void aPatternOrNullWordThatTheEncodingLacksMakesABadRow() {
        Column column = Column.of("a", INTEGER).withPattern("0 €").withNullWords(List.of("—"));
        var layout = new Layout(format(CSV).withEncoding("ISO-8859-1"), List.of(column));
        assertThat(misfit(layout, 1L)).contains("ISO-8859-1 lacks");
        assertThat(misfit(layout, null)).contains("ISO-8859-1 lacks");
    }

    @ParameterizedTest
    @EnumSource(names = {"XML", "JSON", "JSONL"})
    void rowsAndParentsMayBeMissing(FormatType type) throws IOException {
        var layout = new Layout(
                format(type).withRowPath("/r/p/i"),
                List.of(Column.of("a", STRING).withSource("/r/p/id"), Column.of("b", STRING)));
        List<?> nothing = Arrays.asList(null, null);
        assertReadsBack(layout);
        assertReadsBack(layout, Arrays.asList(null, "x"), Arrays.asList("p", null), Arrays.asList(null, "y"));
        if (type == XML) {
            assertThat(new String(write(layout, nothing), UTF_8)).contains("<i/>");
        } else {
            assertReadsBack(layout, nothing, Arrays.asList("p", null), Arrays.asList("p", null), nothing);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            JSON | v | v | has another value already
            XML | v | /r/i/v | has another value already
            XML | @v | /r/i/@v | has another value already
            JSON | v | v/w | cannot hold both
            XML | v/w | v | cannot hold both
            XML | . | v | cannot hold both
            XML | /r | v | cannot hold both
            JSON | f[k='x']/k | v | has another value already
            """)
    void pathsThatClashAreRefused(FormatType type, String first, String second, String words) {
        List<Column> columns = List.of(
                Column.of("a", STRING).withSource(first), Column.of("b", STRING).withSource(second));
        assertThatThrownBy(() -> new Writing(format(type).withRowPath("/r/i"), columns))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(words);
    }

    @Test
    void namesWithoutALayoutAreElementsAndEqualOnesAreNumbered() throws IOException {
        List<BusColumn> bus = Stream.of("#text", "@xmlns", "a b", "a/b")
                .map(name -> new BusColumn(name, INTEGER))
                .toList();
        var layout = new Layout(format(XML), Writing.underTheirNames(format(XML), bus));
        assertThat(new String(write(layout, List.of(1L, 2L, 3L, 4L)), UTF_8))
                .contains("<row><_text>1</_text><_xmlns>2</_xmlns><a_b>3</a_b><a_b_2>4</a_b_2></row>");
    }

    @Test
    void aSecondRootElementIsNeverWritten() {
        var layout = new Layout(format(XML), List.of(Column.of("a", STRING).withSource("/rows/@day")));
        assertThatThrownBy(() -> write(layout, List.of("x"), List.of("y")))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("occurs only once");
    }
}
