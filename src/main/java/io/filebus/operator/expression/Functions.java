package io.filebus.operator.expression;

import static io.filebus.bus.ColumnType.BOOLEAN;
import static io.filebus.bus.ColumnType.DATE;
import static io.filebus.bus.ColumnType.DATE_TIME;
import static io.filebus.bus.ColumnType.DECIMAL;
import static io.filebus.bus.ColumnType.DOUBLE;
import static io.filebus.bus.ColumnType.INSTANT;
import static io.filebus.bus.ColumnType.INTEGER;
import static io.filebus.bus.ColumnType.STRING;
import static io.filebus.bus.ColumnType.TIME;

import io.filebus.bus.ColumnType;
import io.filebus.project.BadValue;
import io.filebus.project.Casts;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that an expression can call. Of a function's forms, the first that fits is taken. */
final class Functions {
    private static final Map<String, List<Signature>> FORMS = Stream.of(
                    TextFunctions.all(), DateFunctions.all(), numbers(), casts(), origins())
            .flatMap(Function.identity())
            .collect(Collectors.groupingBy(Signature::name));

    private Functions() {}

    static Set<String> names() {
        return FORMS.keySet();
    }

    static Term call(String name, List<Term> terms) {
        List<Signature> forms = FORMS.getOrDefault(name, List.of());
        for (Signature form : forms) {
            if (form.accepts(terms)) {
                return form.call(terms);
            }
        }
        throw new BadValue("expected " + forms.stream().map(Signature::toString).collect(Collectors.joining(" or "))
                + terms.stream().map(Term::word).collect(Collectors.joining(", ", ", found " + name + "(", ")")));
    }

    private static Stream<Signature> numbers() {
        Stream<Signature> roundings = Map.of(
                        "round", RoundingMode.HALF_UP,
                        "roundEven", RoundingMode.HALF_EVEN,
                        "floor", RoundingMode.FLOOR,
                        "ceil", RoundingMode.CEILING,
                        "truncate", RoundingMode.DOWN)
                .entrySet()
                .stream()
                .flatMap(way -> Stream.of(
                        Signature.of(
                                way.getKey(),
                                DECIMAL,
                                List.of(DECIMAL),
                                a -> a.decimal(0).setScale(0, way.getValue())),
                        Signature.of(
                                way.getKey(),
                                DECIMAL,
                                List.of(DECIMAL, INTEGER),
                                a -> rounded(a.decimal(0), a.whole(1), way.getValue()))));
        return Stream.concat(
                roundings,
                Stream.of(
                        Signature.of("abs", INTEGER, List.of(INTEGER), a -> Math.absExact(a.whole(0))),
                        Signature.of("abs", DOUBLE, List.of(DOUBLE), a -> Math.abs((Double) a.get(0))),
                        Signature.of(
                                "abs",
                                DECIMAL,
                                List.of(DECIMAL),
                                a -> a.decimal(0).abs()),
                        Signature.of("sign", INTEGER, List.of(DECIMAL), a ->
                                (long) a.decimal(0).signum())));
    }

    private static BigDecimal rounded(BigDecimal number, long places, RoundingMode mode) {
        if (places < -Casts.MAX_DIGITS || places > Casts.MAX_DIGITS) {
            throw BadValue.expected("at most " + Casts.MAX_DIGITS + " places", places);
        }
        BigDecimal rounded = number.setScale((int) places, mode);
        return places < 0 ? rounded.setScale(0, mode) : rounded;
    }

    /** Exact conversions. The date functions come first, so that {@code date(DateTime)} drops the time. */
    private static Stream<Signature> casts() {
        Map<String, ColumnType> types = Map.of(
                "text", STRING,
                "integer", INTEGER,
                "decimal", DECIMAL,
                "double", DOUBLE,
                "boolean", BOOLEAN,
                "date", DATE,
                "time", TIME,
                "dateTime", DATE_TIME,
                "instant", INSTANT);
        return types.entrySet().stream()
                .flatMap(cast -> Stream.of(ColumnType.values())
                        .filter(from -> Casts.possible(from, cast.getValue()))
                        .sorted(Comparator.comparing(from -> from == DECIMAL))
                        .map(from -> new Signature(
                                cast.getKey(),
                                List.of(from),
                                terms -> terms.getFirst().as(cast.getValue()))));
    }

    private static Stream<Signature> origins() {
        return Stream.of(
                new Signature("file", List.of(), none -> new Term(STRING, (block, row) -> block.file())),
                new Signature("line", List.of(), none -> new Term(INTEGER, (block, row) -> block.line(row))));
    }
}
