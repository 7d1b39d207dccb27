package io.filebus.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.format.BlockWriter;
import io.filebus.format.Mutations;
import io.filebus.format.Tables;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class WritingTest {
    private static final int WIDTH = 90;

    @Provide
    Arbitrary<Block> tables() {
        return Tables.any();
    }

    @Provide
    Arbitrary<Format> formats() {
        Format csv = Format.UNKNOWN.withType(FormatType.CSV).withGuardFormulas(false);
        Format fixed = Format.UNKNOWN.withType(FormatType.FIXED);
        Arbitrary<Format> dialects = Combinators.combine(
                        Arbitraries.of(",", ";", "\t", "||", " "),
                        Arbitraries.of("\"", "'"),
                        Arbitraries.of(true, false))
                .as((delimiter, quote, doubled) ->
                        csv.withDelimiter(delimiter).withQuote(quote).withEscape(doubled ? quote : "\\"));
        Arbitrary<Format> widths = Combinators.combine(
                        Arbitraries.of(Format.WidthUnit.class), Arbitraries.of(true, false))
                .as((unit, feeds) -> fixed.withWidthUnit(unit).withLineFeeds(feeds));
        return Combinators.combine(
                        Arbitraries.oneOf(dialects, widths),
                        Arbitraries.of("UTF-8", "GB18030"),
                        Arbitraries.of(".", ","),
                        Arbitraries.of("\n", "\r\n"),
                        Arbitraries.of(true, false))
                .as((format, encoding, mark, lineEnd, header) -> format.with(keys -> keys.encoding(encoding)
                        .decimalSeparator(mark)
                        .lineEnd(lineEnd)
                        .header(header)
                        .skipRows(0)
                        .footerRows(0)));
    }

    private static Layout layout(Format format, Block table) {
        Integer width = format.type() == FormatType.FIXED ? WIDTH : null;
        return new Layout(
                format,
                table.columns().stream()
                        .map(column -> Column.of(column.name(), column.type()).withWidth(width))
                        .toList());
    }

    private static byte[] write(Layout layout, Block table) throws IOException {
        var out = new ByteArrayOutputStream();
        try (BlockWriter writer = new Writing(layout.format(), layout.columns()).open(out)) {
            writer.write(table);
        }
        return out.toByteArray();
    }

    private static String write(String json, List<?>... rows) throws IOException {
        Layout layout = Read.layout(json);
        return new String(write(layout, Block.of(Layouts.busColumns(layout), "", 1, List.of(rows))), UTF_8);
    }

    /** A fixed field holds no line break, and no space at its ends. */
    private static Block fitted(Format format, Block table) {
        if (format.type() == FormatType.CSV) {
            return table;
        }
        List<List<Object>> rows = new ArrayList<>();
        for (List<Object> row : table.rows()) {
            row.replaceAll(value -> value instanceof String text ? "<" + text.replaceAll("[\r\n]", "") + ">" : value);
            rows.add(row);
        }
        return Block.of(table.columns(), "", 1, rows);
    }

    @Property(seed = "1", tries = 300)
    void aTableComesBackEqual(@ForAll("formats") Format format, @ForAll("tables") Block any) throws IOException {
        Block table = fitted(format, any);
        Layout layout = layout(format, table);
        Read read = Read.of(
                write(layout, table), ReadSettings.of(layout, Read.LOAD_TIME).withStrict(true));
        assertThat(read.cleanRows())
                .isEqualTo(table.rows().stream().map(Read::text).toList());
    }

    @Property(seed = "2", tries = 400)
    void aMutatedFileIsReadOrRefusedInWords(
            @ForAll("formats") Format format, @ForAll("tables") Block table, @ForAll long seed) throws IOException {
        Assume.that(table.size() > 0);
        Layout layout = layout(format, table);
        byte[] file = Mutations.of(write(layout, fitted(format, table)), seed);
        for (Layout given : List.of(layout, Layout.UNKNOWN)) {
            try {
                assertThat(Read.of(file, ReadSettings.of(given, Read.LOAD_TIME)).rejects())
                        .allMatch(
                                reject -> reject.line() > 0 && !reject.reason().isBlank());
            } catch (RefusedException e) {
                assertThat(e.getMessage()).hasSizeGreaterThan(20).doesNotContain("Exception");
            }
        }
    }

    @Test
    void textStaysTextInASpreadsheet() throws IOException {
        String layout =
                "{`format`: {`type`: `csv`}, `columns`: [{`name`: `=t`, `type`: `String`}, {`name`: `n`, `type`: `Integer`}]}";
        assertThat(write(layout, List.of("=1+1", -1L), List.of("\t@a", 2L), List.of("-5", 3L), List.of("a;=b", 4L)))
                .isEqualTo("'=t,n\n'=1+1,-1\n\"'\t@a\",2\n-5,3\n\"a;=b\",4\n");
    }

    @Test
    void aFixedFieldIsPaddedAndSpelledByItsKeys() throws IOException {
        String layout = """
                {`format`: {`type`: `fixed`, `lineWidth`: 18}, `columns`: [
                  {`name`: `sum`, `type`: `Decimal`, `width`: 6, `scale`: 2, `pad`: `0`},
                  {`name`: `due`, `type`: `Date`, `start`: 8, `width`: 8, `pattern`: `ddMMyyyy`}]}""";
        assertThat(write(layout, List.of(new BigDecimal("-1.5"), LocalDate.of(2026, 4, 3)), Arrays.asList(null, null)))
                .isEqualTo("-00150 03042026   \n" + " ".repeat(18) + "\n");
    }

    @Test
    void aValueThatDoesNotFitIsKnownBeforehandAndNeverCut() {
        Layout layout = Read.layout(
                "{`format`: {`type`: `fixed`, `encoding`: `ISO-8859-1`}, `columns`: [{`name`: `t`, `type`: `String`, `width`: 3}]}");
        List<BusColumn> columns = Layouts.busColumns(layout);
        Block block = Block.of(columns, "", 1, List.of(List.of("Zoë"), List.of("Anna"), List.of("Łoś")));
        var writing = new Writing(layout.format(), layout.columns());
        assertThat(writing.misfit(block, 0, 0)).isNull();
        assertThat(writing.misfit(block, 0, 1)).contains("4", "3");
        assertThat(writing.misfit(block, 0, 2)).contains("ISO-8859-1");
        assertThatThrownBy(() -> write(layout, block)).isInstanceOf(RefusedException.class);
    }
}
