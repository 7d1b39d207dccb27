package io.filebus.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BlockCodecTest {
    private static final List<BusColumn> COLUMNS = Arrays.stream(ColumnType.values())
            .map(type -> new BusColumn("zażółć " + type, type))
            .toList();

    private static Object value(ColumnType type, Random random) {
        Instant time = Instant.ofEpochSecond(
                random.nextLong(-60_000_000_000L, 250_000_000_000L), random.nextInt(1_000_000_000));
        byte[] bytes = new byte[random.nextInt(1, 30)];
        random.nextBytes(bytes);
        return random.nextInt(5) == 0
                ? null
                : switch (type) {
                    case STRING -> new String(bytes, StandardCharsets.UTF_8).substring(1);
                    case INTEGER -> random.nextLong() >> random.nextInt(64);
                    case DECIMAL -> new BigDecimal(new BigInteger(bytes), random.nextInt(-5, 30));
                    case DOUBLE -> random.nextGaussian();
                    case BOOLEAN -> random.nextBoolean();
                    case DATE -> LocalDate.ofInstant(time, ZoneOffset.UTC);
                    case TIME -> LocalTime.ofInstant(time, ZoneOffset.UTC);
                    case DATE_TIME -> LocalDateTime.ofInstant(time, ZoneOffset.UTC);
                    case INSTANT -> time;
                    case BLOB -> bytes;
                };
    }

    @Property(tries = 100, seed = "1")
    void givesBackEveryValueWithItsFileAndLine(@ForAll long seed) {
        var random = new Random(seed);
        List<List<Object>> rows = IntStream.range(0, random.nextInt(1, 200))
                .mapToObj(row -> COLUMNS.stream()
                        .map(column -> value(column.type(), random))
                        .toList())
                .toList();

        Block block = BlockCodec.decode(BlockCodec.encode(Block.of(COLUMNS, "a.zip!b.csv", 5_000_000_000L, rows)));

        assertThat(block.columns()).isEqualTo(COLUMNS);
        assertThat(block.rows().stream().map(List::toArray).toArray())
                .isEqualTo(rows.stream().map(List::toArray).toArray());
        assertThat(block.file()).isEqualTo("a.zip!b.csv");
        assertThat(block.line(rows.size() - 1)).isEqualTo(5_000_000_000L + rows.size() - 1);
    }

    @Test
    void refusesANewerVersion() {
        byte[] stored = BlockCodec.encode(Block.of(COLUMNS, "", 1, List.of()));
        stored[0] = 2;

        assertThatThrownBy(() -> BlockCodec.decode(stored)).hasMessageContaining("newer Filebus");
    }
}
