package io.filebus.operator.expression;

import io.filebus.bus.Block;
import io.filebus.bus.ColumnType;
import io.filebus.project.BadValue;
import io.filebus.project.Casts;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A typed expression, ready to work out rows. It keeps no state.
 *
 * @param type null for a bare {@code null}, which goes with any type
 */
public record Term(@Nullable ColumnType type, Evaluator evaluator) {
    /** Works out one row's value, an instance of the type's value class or null. */
    public interface Evaluator {
        @Nullable
        Object value(Block block, int row);
    }

    /** The same value for every row. */
    record Constant(@Nullable Object value) implements Evaluator {
        @Override
        public @Nullable Object value(Block block, int row) {
            return value;
        }
    }

    static Term constant(@Nullable ColumnType type, @Nullable Object value) {
        return new Term(type, new Constant(value));
    }

    public @Nullable Object value(Block block, int row) {
        return evaluator.value(block, row);
    }

    /** This term as another type. A value that does not convert exactly is a bad one. */
    public Term as(ColumnType other) {
        if (type == null || type == other) {
            return new Term(other, evaluator);
        }
        if (!Casts.possible(type, other)) {
            throw new BadValue(type.withArticle() + " cannot become " + other.withArticle());
        }
        return map(other, value -> Casts.exact(value, other));
    }

    /** This term, if it is true or false. */
    public Term condition() {
        if (type != ColumnType.BOOLEAN) {
            throw new BadValue("expected a condition, such as amount > 0, found " + word());
        }
        return this;
    }

    /** A function of this term's value, null for null. That of a constant is worked out now. */
    Term map(ColumnType result, UnaryOperator<Object> function) {
        if (evaluator instanceof Constant(Object value)) {
            return constant(result, value == null ? null : function.apply(value));
        }
        return new Term(result, (block, row) -> {
            Object value = evaluator.value(block, row);
            return value == null ? null : function.apply(value);
        });
    }

    /** A function of two terms' values, null if either is. */
    Term with(Term other, ColumnType result, BinaryOperator<Object> function) {
        return new Term(result, (block, row) -> {
            Object left = evaluator.value(block, row);
            Object right = other.evaluator.value(block, row);
            return left == null || right == null ? null : function.apply(left, right);
        });
    }

    boolean fixed() {
        return evaluator instanceof Constant;
    }

    /** The value of a term that is {@link #fixed}, else null. */
    @Nullable
    Object fixedValue() {
        return evaluator instanceof Constant(Object value) ? value : null;
    }

    String word() {
        return type == null ? "null" : type.word();
    }
}
