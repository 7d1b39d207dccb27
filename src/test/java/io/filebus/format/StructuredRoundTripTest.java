package io.filebus.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.format.json.JsonCursor;
import io.filebus.format.tree.TreeReader;
import io.filebus.format.xlsx.XlsxReader;
import io.filebus.format.xml.XmlCursor;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.read.Writing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StructuredRoundTripTest {
    @Provide
    Arbitrary<FormatType> types() {
        return Arbitraries.of(FormatType.JSON, FormatType.JSONL, FormatType.XML, FormatType.XLSX);
    }

    @Provide
    Arbitrary<Block> tables() {
        return Tables.any();
    }

    @Property(seed = "1", tries = 250)
    void aTableComesBackEqual(@ForAll("types") FormatType type, @ForAll("tables") Block table) throws IOException {
        assertThat(texts(read(type, write(type, table), table.columns()), type)).isEqualTo(texts(table.rows(), type));
    }

    @Property(seed = "2", tries = 100)
    void packedValuesAreSpelledAsAllOthers(@ForAll("tables") Block table) {
        var text = new ValueText();
        for (Vector vector : table.vectors()) {
            IntStream.range(0, table.size()).filter(row -> !vector.isNull(row)).forEach(row -> {
                int length = text.spell(vector, row);
                assertThat(new String(text.chars(), 0, length)).isEqualTo(Values.text(vector.get(row)));
            });
        }
    }

    @Property(seed = "3", tries = 500)
    void aMutatedFileIsReadOrRefusedInWords(
            @ForAll("types") FormatType type, @ForAll("tables") Block table, @ForAll long seed) throws IOException {
        byte[] file = write(type, table);
        try {
            read(type, Mutations.of(file, seed), table.columns());
        } catch (RefusedException e) {
            assertThat(e.getMessage()).hasSizeGreaterThan(20).doesNotContain("Exception", "`");
        }
    }

    private static byte[] write(FormatType type, Block table) throws IOException {
        var out = new ByteArrayOutputStream();
        try (BlockWriter writer = Writing.of(type, table.columns()).open(out)) {
            writer.write(table);
        }
        return out.toByteArray();
    }

    private static List<List<Object>> read(FormatType type, byte[] file, List<BusColumn> busColumns)
            throws IOException {
        Source source = Samples.source(file);
        Format format = Format.UNKNOWN
                .withType(type)
                .withRowPath(type == FormatType.XML ? "/rows/row" : "/")
                .withTrim(type != FormatType.XLSX);
        List<Column> columns = busColumns.stream()
                .map(column -> Column.of(column.name(), column.type()))
                .toList();
        List<List<Object>> rows = new ArrayList<>();
        try (RecordReader reader = switch (type) {
            case XLSX -> XlsxReader.open(source, format);
            case XML -> new TreeReader(XmlCursor.open(source, format), format, columns);
            default -> new TreeReader(JsonCursor.open(source, format), format, columns);
        }) {
            for (var cells = new Cells(); reader.next(cells); ) {
                if (type != FormatType.XLSX || (cells.line() > 1 && cells.size() > 0)) {
                    rows.add(typed(cells, format, columns));
                }
            }
        }
        return rows;
    }

    private static List<Object> typed(Cells cells, Format format, List<Column> columns) {
        List<Object> row = new ArrayList<>();
        for (Column column : columns) {
            var vector = new Vector(column.type(), 1);
            row.add(
                    new Typing(format, column).read(cells, row.size(), vector, 0)
                            ? vector.get(0)
                            : "bad: " + cells.text(row.size()));
        }
        return row;
    }

    /** A spreadsheet's number has no scale of its own. */
    private static List<List<String>> texts(List<List<Object>> rows, FormatType type) {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value -> type == FormatType.XLSX && value instanceof BigDecimal number
                                ? number.stripTrailingZeros()
                                : value)
                        .map(value -> value == null ? null : Values.text(value))
                        .toList())
                .toList();
    }
}
