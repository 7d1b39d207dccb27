package io.filebus.operator;

import io.filebus.bus.BusColumn;
import io.filebus.operator.expression.Expression;
import io.filebus.operator.expression.Term;
import io.filebus.project.BadValue;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Parses each expression once, however many loads and runs use it. */
final class Expressions {
    private static final int REMEMBERED = 2000;
    private static final Map<String, Expression> PARSED = new ConcurrentHashMap<>();

    private Expressions() {}

    static Expression parse(String source) {
        if (PARSED.size() > REMEMBERED) {
            PARSED.clear();
        }
        return PARSED.computeIfAbsent(source, Expression::parse);
    }

    static Optional<Expression> valid(String source) {
        try {
            return Optional.of(parse(source));
        } catch (BadValue e) {
            return Optional.empty();
        }
    }

    static Term condition(String field, String source, List<BusColumn> columns, Parameters parameters) {
        return at(field, () -> parse(source).compile(columns, parameters).condition());
    }

    /** Does some work on a setting, whose field is named if the work meets a bad value. */
    static <T> T at(String field, Supplier<T> work) {
        try {
            return work.get();
        } catch (BadValue e) {
            throw new InvalidException(field, e.reason());
        }
    }
}
