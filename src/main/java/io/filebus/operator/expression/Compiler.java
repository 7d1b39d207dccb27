package io.filebus.operator.expression;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.project.BadValue;
import io.filebus.project.ParameterType;
import io.filebus.project.Parameters;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives syntax its types, and turns it into terms. */
final class Compiler {
    private static final Set<String> SPECIAL = Set.of("if", "coalesce", "concat", "empty", "size", "min", "max", "now");

    private final List<BusColumn> columns;
    private final Parameters parameters;

    Compiler(List<BusColumn> columns, Parameters parameters) {
        this.columns = columns;
        this.parameters = parameters;
    }

    static void checkName(String function) {
        boolean sign = !Character.isJavaIdentifierStart(function.charAt(0));
        if (!sign && !SPECIAL.contains(function) && !Functions.names().contains(function)) {
            Set<String> names = new TreeSet<>(SPECIAL);
            names.addAll(Functions.names());
            throw new BadValue("there is no function " + function + "; there are " + String.join(", ", names));
        }
    }

    Term term(Syntax syntax) {
        return switch (syntax) {
            case Syntax.Literal literal -> Term.constant(literal.type(), literal.value());
            case Syntax.Reference reference -> parameter(reference.name());
            case Syntax.Name name -> named(name.name());
            case Syntax.Call call -> call(call);
        };
    }

    private Term named(String name) {
        int column = indexOf(name);
        if (column >= 0) {
            return new Term(
                    columns.get(column).type(),
                    (block, row) -> block.vector(column).get(row));
        }
        if (parameters.type(name) == null) {
            String names = columns.stream().map(BusColumn::name).collect(Collectors.joining(", "));
            throw new BadValue("there is no column or parameter \"" + name + "\"; the columns are " + names);
        }
        return parameter(name);
    }

    private int indexOf(String name) {
        return columns.stream().map(BusColumn::name).toList().indexOf(name);
    }

    private Term parameter(String name) {
        ParameterType type = parameters.type(name);
        if (type == null) {
            throw new BadValue(parameters.unknown(name));
        }
        if (type.array()) {
            throw misplacedList();
        }
        return Term.constant(type.element(), parameters.value(name));
    }

    /** The members of a list or of an array parameter; null for anything else. */
    private @Nullable Members members(Syntax syntax) {
        if (syntax instanceof Syntax.Call call && call.name().equals(Syntax.Call.LIST)) {
            return new Members(null, terms(call));
        }
        String name = switch (syntax) {
            case Syntax.Reference reference -> reference.name();
            case Syntax.Name bare when indexOf(bare.name()) < 0 -> bare.name();
            default -> "";
        };
        ParameterType type = parameters.type(name);
        if (type == null || !type.array()) {
            return null;
        }
        List<?> values = parameters.value(name) instanceof List<?> list ? list : List.of();
        return new Members(
                type.element(),
                values.stream()
                        .map(value -> Term.constant(type.element(), value))
                        .toList());
    }

    private record Members(@Nullable ColumnType type, List<Term> terms) {}

    private Term call(Syntax.Call call) {
        Members list =
                call.arguments().isEmpty() ? null : members(call.arguments().getLast());
        if (list != null && call.name().equals("=~")) {
            return Logic.among(term(call.arguments().getFirst()), list.type(), list.terms());
        }
        if (list != null && call.name().equals("size") && call.arguments().size() == 1) {
            return Term.constant(ColumnType.INTEGER, (long) list.terms().size());
        }
        List<Term> terms = terms(call);
        return switch (call.name()) {
            case Syntax.Call.LIST -> throw misplacedList();
            case "+", "-", "*", "/", "%" -> Arithmetic.of(call.name(), terms);
            case "==" -> Logic.equal(terms);
            case "<" -> Logic.ordered(terms, order -> order < 0);
            case "<=" -> Logic.ordered(terms, order -> order <= 0);
            case ">" -> Logic.ordered(terms, order -> order > 0);
            case ">=" -> Logic.ordered(terms, order -> order >= 0);
            case "&&" -> Logic.decidedBy(Boolean.FALSE, terms);
            case "||" -> Logic.decidedBy(Boolean.TRUE, terms);
            case "!" -> terms.getFirst().condition().map(ColumnType.BOOLEAN, flag -> !(Boolean) flag);
            case "=~" -> Functions.call("matches", terms);
            case "size" -> Functions.call("length", terms);
            case "if" -> Logic.choice(counted(call, terms, 3, 3));
            case "coalesce" -> Logic.fold(counted(call, terms, 1, Integer.MAX_VALUE), null);
            case "min" -> Logic.fold(counted(call, terms, 1, Integer.MAX_VALUE), order -> order < 0);
            case "max" -> Logic.fold(counted(call, terms, 1, Integer.MAX_VALUE), order -> order > 0);
            case "empty" -> Logic.empty(counted(call, terms, 1, 1).getFirst());
            case "now" -> {
                counted(call, terms, 0, 0);
                yield Term.constant(ColumnType.INSTANT, parameters.time().truncatedTo(ChronoUnit.SECONDS));
            }
            case "concat" -> TextFunctions.concat(terms);
            default -> Functions.call(call.name(), terms);
        };
    }

    private List<Term> terms(Syntax.Call call) {
        return call.arguments().stream().map(this::term).toList();
    }

    private static List<Term> counted(Syntax.Call call, List<Term> terms, int least, int most) {
        if (terms.size() < least || terms.size() > most) {
            throw new BadValue(call.name() + " takes " + least + (most > least ? " or more" : "") + " values, found "
                    + terms.size());
        }
        return terms;
    }

    private static BadValue misplacedList() {
        return new BadValue("a list can stand only after =~ or !~, or in size()");
    }
}
