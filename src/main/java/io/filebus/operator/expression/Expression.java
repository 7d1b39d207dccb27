package io.filebus.operator.expression;

import io.filebus.bus.BusColumn;
import io.filebus.project.BadValue;
import io.filebus.project.Parameters;
import java.util.List;
import java.util.stream.Stream;

/** A parsed expression. Immutable. Every fault, in parsing, typing or working out a row, is a {@link BadValue}. */
public final class Expression {
    private final Syntax syntax;

    private Expression(Syntax syntax) {
        this.syntax = syntax;
    }

    public static Expression parse(String source) {
        Syntax syntax = Parsing.parse(source);
        syntax.parts().forEach(part -> {
            if (part instanceof Syntax.Call call) {
                Compiler.checkName(call.name());
            }
        });
        return new Expression(syntax);
    }

    /** The bare names in it, each of a column or else a parameter. */
    public List<String> names() {
        return parts(Syntax.Name.class).map(Syntax.Name::name).toList();
    }

    /** The parameters that it names as {@code ${name}}. */
    public List<String> references() {
        return parts(Syntax.Reference.class).map(Syntax.Reference::name).toList();
    }

    /** Types the expression for blocks that start with these columns. */
    public Term compile(List<BusColumn> columns, Parameters parameters) {
        return new Compiler(columns, parameters).term(syntax);
    }

    private <T> Stream<T> parts(Class<T> kind) {
        return syntax.parts().filter(kind::isInstance).map(kind::cast);
    }
}
