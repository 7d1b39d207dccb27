package io.filebus.operator.expression;

import io.filebus.bus.ColumnType;
import io.filebus.project.BadValue;
import io.filebus.project.Casts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The five signs. Integers stay whole and never wrap, and decimals keep every digit, except that a quotient has at most
 * 34 significant ones. A Double makes the result a Double.
 */
final class Arithmetic {
    private Arithmetic() {}

    static Term of(String sign, List<Term> terms) {
        Term left = terms.size() == 1 ? Term.constant(ColumnType.INTEGER, 0L) : terms.getFirst();
        Term right = terms.getLast();
        List<@Nullable ColumnType> types = Arrays.asList(left.type(), right.type());
        if (sign.equals("+") && types.contains(ColumnType.STRING)) {
            return left.as(ColumnType.STRING)
                    .with(
                            right.as(ColumnType.STRING),
                            ColumnType.STRING,
                            (a, b) -> TextFunctions.bounded((String) a + b));
        }
        if (types.stream().anyMatch(type -> type != null && !Casts.numeric(type))) {
            throw new BadValue(sign + " needs numbers, found " + left.word() + " and " + right.word()
                    + "; convert text with decimal(), and move dates with addDays()");
        }
        if (types.contains(ColumnType.DOUBLE)) {
            DoubleBinaryOperator operator = binary(sign);
            return left.with(
                    right,
                    ColumnType.DOUBLE,
                    (a, b) -> finite(operator.applyAsDouble(((Number) a).doubleValue(), ((Number) b).doubleValue())));
        }
        if (types.contains(ColumnType.DECIMAL) || sign.equals("/")) {
            BinaryOperator<BigDecimal> operator = decimal(sign);
            return left.as(ColumnType.DECIMAL)
                    .with(
                            right.as(ColumnType.DECIMAL),
                            ColumnType.DECIMAL,
                            (a, b) -> Casts.bounded(operator.apply((BigDecimal) a, (BigDecimal) b)));
        }
        LongBinaryOperator operator = whole(sign);
        return left.with(right, ColumnType.INTEGER, (a, b) -> {
            try {
                return operator.applyAsLong((Long) a, (Long) b);
            } catch (ArithmeticException e) {
                throw b.equals(0L)
                        ? divisionByZero()
                        : new BadValue(a + " " + sign + " " + b + " is too large for an Integer; use decimal()");
            }
        });
    }

    static double finite(double result) {
        if (!Double.isFinite(result)) {
            throw new BadValue("the result is not a finite number");
        }
        return result;
    }

    private static LongBinaryOperator whole(String sign) {
        return switch (sign) {
            case "+" -> Math::addExact;
            case "-" -> Math::subtractExact;
            case "*" -> Math::multiplyExact;
            default -> (a, b) -> a % b;
        };
    }

    private static BinaryOperator<BigDecimal> decimal(String sign) {
        return switch (sign) {
            case "+" -> BigDecimal::add;
            case "-" -> BigDecimal::subtract;
            case "*" -> BigDecimal::multiply;
            case "/" -> Arithmetic::quotient;
            default -> (a, b) -> a.remainder(divisor(b));
        };
    }

    private static DoubleBinaryOperator binary(String sign) {
        return switch (sign) {
            case "+" -> (a, b) -> a + b;
            case "-" -> (a, b) -> a - b;
            case "*" -> (a, b) -> a * b;
            case "/" -> (a, b) -> a / b;
            default -> (a, b) -> a % b;
        };
    }

    private static BigDecimal quotient(BigDecimal dividend, BigDecimal by) {
        // Most quotients are short, and at 34 digits BigDecimal is slow to strip their zeros.
        BigDecimal quotient = dividend.divide(divisor(by), MathContext.DECIMAL64);
        if (quotient.multiply(by).compareTo(dividend) != 0) {
            quotient = dividend.divide(by, MathContext.DECIMAL128);
        }
        return quotient.scale() < 0 ? quotient.setScale(0, RoundingMode.UNNECESSARY) : quotient;
    }

    private static BigDecimal divisor(BigDecimal number) {
        if (number.signum() == 0) {
            throw divisionByZero();
        }
        return number;
    }

    private static BadValue divisionByZero() {
        return new BadValue("division by zero");
    }
}
