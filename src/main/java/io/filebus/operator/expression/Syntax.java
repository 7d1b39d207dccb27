package io.filebus.operator.expression;

import io.filebus.bus.ColumnType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression as it was written, before any name has a type. */
sealed interface Syntax {
    /** A number, a text, true, false or null. */
    record Literal(@Nullable ColumnType type, @Nullable Object value) implements Syntax {}

    /** A column, or else a parameter. */
    record Name(String name) implements Syntax {}

    /** {@code ${name}}: a parameter, whatever the columns are called. */
    record Reference(String name) implements Syntax {}

    /** A function by its name, an operator by its sign, or a list as {@link #LIST}. */
    record Call(String name, List<Syntax> arguments) implements Syntax {
        static final String LIST = "[]";
    }

    default Stream<Syntax> parts() {
        return this instanceof Call call
                ? Stream.concat(Stream.of(this), call.arguments().stream().flatMap(Syntax::parts))
                : Stream.of(this);
    }
}
