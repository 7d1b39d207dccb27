package io.filebus.operator.expression;

import io.filebus.bus.ColumnType;
import io.filebus.project.BadValue;
import io.filebus.project.Casts;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One form of a function: the types it takes, and how it makes a term of arguments of those types. */
record Signature(String name, List<ColumnType> takes, Function<List<Term>, Term> maker) {
    /** The values of one call, none of them null. */
    static final class Arguments {
        private final Object[] values;

        private Arguments(Object[] values) {
            this.values = values;
        }

        Object get(int at) {
            return values[at];
        }

        String text(int at) {
            return (String) values[at];
        }

        long whole(int at) {
            return (Long) values[at];
        }

        int small(int at) {
            return Math.toIntExact(whole(at));
        }

        BigDecimal decimal(int at) {
            return (BigDecimal) values[at];
        }

        LocalDateTime dateTime(int at) {
            return (LocalDateTime) values[at];
        }
    }

    /** What a function works out from the values of a call. */
    interface Body {
        @Nullable
        Object apply(Arguments arguments);
    }

    /** A function that is null if any argument is. */
    static Signature of(String name, ColumnType result, List<ColumnType> takes, Body body) {
        return new Signature(name, takes, terms -> term(name, result, terms, body));
    }

    /** The same for a function whose second argument, a pattern or a zone, is fixed and prepared once. */
    static Signature prepared(String name, ColumnType result, List<ColumnType> takes, Function<String, Body> body) {
        return new Signature(name, takes, terms -> {
            Term setting = terms.get(1);
            if (!setting.fixed()) {
                throw new BadValue("the second value of " + name + " must be text in quotes, or a parameter");
            }
            if (!(setting.fixedValue() instanceof String text)) {
                return Term.constant(result, null);
            }
            try {
                return term(name, result, terms, body.apply(text));
            } catch (IllegalArgumentException | DateTimeException | com.google.re2j.PatternSyntaxException e) {
                throw new BadValue(name + " cannot use \"" + text + "\": " + e.getMessage());
            }
        });
    }

    private static Term term(String name, ColumnType result, List<Term> terms, Body body) {
        Term[] arguments = terms.toArray(Term[]::new);
        return new Term(result, (block, row) -> {
            Object[] values = new Object[arguments.length];
            for (int i = 0; i < values.length; i++) {
                Object value = arguments[i].value(block, row);
                if (value == null) {
                    return null;
                }
                values[i] = value;
            }
            try {
                return body.apply(new Arguments(values));
            } catch (ArithmeticException | DateTimeException | IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new BadValue(name + " failed: " + e.getMessage());
            }
        });
    }

    /** Whether each term has the type taken, or widens to it without loss. */
    boolean accepts(List<Term> terms) {
        return terms.size() == takes.size()
                && IntStream.range(0, terms.size())
                        .allMatch(i -> widens(terms.get(i).type(), takes.get(i)));
    }

    Term call(List<Term> terms) {
        return maker.apply(IntStream.range(0, terms.size())
                .mapToObj(i -> terms.get(i).as(takes.get(i)))
                .toList());
    }

    private static boolean widens(@Nullable ColumnType from, ColumnType to) {
        return from == null
                || from == to
                || (to == ColumnType.DECIMAL && Casts.numeric(from))
                || (to == ColumnType.DATE_TIME && from == ColumnType.DATE);
    }

    @Override
    public String toString() {
        return takes.stream().map(ColumnType::word).collect(Collectors.joining(", ", name + "(", ")"));
    }
}
