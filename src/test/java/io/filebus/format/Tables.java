package io.filebus.format;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.format.xml.XmlWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Random tables of every column type. */
public final class Tables {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private Tables() {}

    /** The first column is an id, as a sheet cannot tell a last row of nulls from no row. */
    public static Arbitrary<Block> any() {
        return Arbitraries.of(ColumnType.class).list().ofMaxSize(6).flatMap(others -> {
            List<BusColumn> columns = new ArrayList<>(List.of(new BusColumn("id", ColumnType.INTEGER)));
            List<Arbitrary<Object>> cells = new ArrayList<>(List.of(values(ColumnType.INTEGER)));
            for (ColumnType type : others) {
                columns.add(new BusColumn("c" + columns.size(), type));
                cells.add(values(type).injectNull(0.15));
            }
            return Combinators.combine(cells)
                    .as(row -> row)
                    .list()
                    .ofMaxSize(8)
                    .map(rows -> Block.of(columns, "", 1, rows));
        });
    }

    private static Arbitrary<Object> values(ColumnType type) {
        Arbitrary<LocalDate> dates = Arbitraries.oneOf(
                        Arbitraries.longs().between(FIRST_DAY, LAST_DAY),
                        Arbitraries.longs().between(-25_600, 30_000))
                .map(LocalDate::ofEpochDay);
        Arbitrary<LocalTime> times = Combinators.combine(
                        Arbitraries.longs().between(0, 86_399_999_999_999L),
                        Arbitraries.of(1L, 1_000_000L, 1_000_000_000L))
                .as((nano, unit) -> LocalTime.ofNanoOfDay(nano / unit * unit));
        Arbitrary<LocalDateTime> moments = Combinators.combine(dates, times).as(LocalDateTime::of);
        Arbitrary<?> values = switch (type) {
            case STRING ->
                Arbitraries.oneOf(
                                Arbitraries.of(
                                        "=1+1", " ", "\r", "\n", "\t", "]]>", "<&\"'", "_x0041_", "😀", "007", "null",
                                        "\\", "\u0085", ",", ";", "|"),
                                Arbitraries.strings()
                                        .ofMinLength(1)
                                        .ofMaxLength(5)
                                        .filter(text -> XmlWriter.misfit(text) == null))
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(3)
                        .map(pieces -> String.join("", pieces));
            case INTEGER -> Arbitraries.longs();
            case DECIMAL ->
                Combinators.combine(
                                Arbitraries.bigIntegers()
                                        .between(BigInteger.TEN.pow(25).negate(), BigInteger.TEN.pow(25)),
                                Arbitraries.integers().between(0, 20))
                        .as(BigDecimal::new);
            case DOUBLE ->
                Arbitraries.oneOf(Arbitraries.doubles(), Arbitraries.longs().map(Double::longBitsToDouble))
                        .filter(number -> Double.isFinite(number) && !number.equals(-0.0));
            case BOOLEAN -> Arbitraries.of(true, false);
            case DATE -> dates;
            case TIME -> times;
            case DATE_TIME -> moments;
            case INSTANT -> moments.map(time -> Instant.from(time.atOffset(ZoneOffset.UTC)));
            case BLOB -> Arbitraries.bytes().array(byte[].class).ofMinSize(1).ofMaxSize(9);
        };
        return values.asGeneric();
    }
}
