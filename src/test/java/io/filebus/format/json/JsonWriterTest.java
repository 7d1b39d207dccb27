package io.filebus.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.format.BlockWriter;
import io.filebus.layout.FormatType;
import io.filebus.read.Writing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonWriterTest {
    private static String written(FormatType format, ColumnType type, Object... values) throws IOException {
        var out = new ByteArrayOutputStream();
        List<BusColumn> columns = List.of(new BusColumn("v", type));
        try (BlockWriter writer = Writing.of(format, columns).open(out)) {
            for (Object value : values) {
                writer.write(Block.of(columns, "", 1, List.of(Arrays.asList(new Object[] {value}))));
            }
        }
        return out.toString(UTF_8);
    }

    private static List<String> spelled(ColumnType type, Object... values) throws IOException {
        return written(FormatType.JSONL, type, values)
                .lines()
                .map(line -> line.substring(5, line.length() - 1))
                .toList();
    }

    @Test
    void writesAnObjectALine() throws IOException {
        assertThat(written(FormatType.JSONL, ColumnType.INTEGER, 1L, null)).isEqualTo("{\"v\":1}\n{\"v\":null}\n");
        assertThat(written(FormatType.JSON, ColumnType.INTEGER, 1L, 2L)).isEqualTo("[\n{\"v\":1},\n{\"v\":2}\n]\n");
        assertThat(written(FormatType.JSON, ColumnType.INTEGER)).isEqualTo("[]\n");
    }

    @Test
    void numbersKeepTheirDigits() throws IOException {
        String[] numbers = {"2.50", "-0.05", "0", "12345678901234567.89", "0.0000000000000000000001"};
        assertThat(spelled(
                        ColumnType.DECIMAL,
                        Arrays.stream(numbers).map(BigDecimal::new).toArray()))
                .containsExactly(numbers);
        assertThat(spelled(ColumnType.DOUBLE, 4.1, Double.NaN)).containsExactly("4.1", "\"NaN\"");
    }

    @Test
    void timesHaveSeconds() throws IOException {
        assertThat(spelled(ColumnType.DATE, LocalDate.of(987, 6, 5))).containsExactly("\"0987-06-05\"");
        assertThat(spelled(ColumnType.TIME, LocalTime.NOON, LocalTime.of(1, 2, 3, 500_000_000)))
                .containsExactly("\"12:00:00\"", "\"01:02:03.5\"");
        assertThat(spelled(ColumnType.DATE_TIME, LocalDateTime.of(1960, 1, 2, 3, 4)))
                .containsExactly("\"1960-01-02T03:04:00\"");
        assertThat(spelled(ColumnType.INSTANT, Instant.EPOCH)).containsExactly("\"1970-01-01T00:00:00Z\"");
    }

    @Test
    void anyTextFits() throws IOException {
        assertThat(spelled(ColumnType.STRING, "ł/\"\n😀", "\uD800x", "\uDC00"))
                .containsExactly("\"ł/\\\"\\n😀\"", "\"\\uD800x\"", "\"\\uDC00\"");
    }
}
