package io.filebus.operator.expression;

import io.filebus.bus.ColumnType;
import io.filebus.project.BadValue;
import io.filebus.project.Casts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Comparisons, conditions and choices. Null is unknown, as in SQL, except that {@code ==} compares it as a value. */
public final class Logic {
    private Logic() {}

    /** Orders two values of one type. Decimals are equal whatever their trailing zeros. */
    @SuppressWarnings("unchecked")
    public static int compare(Object left, Object right) {
        if (left instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) right);
        }
        if (left instanceof Double number && number.doubleValue() == (Double) right) {
            return 0;
        }
        return ((Comparable<Object>) left).compareTo(right);
    }

    static Term equal(List<Term> terms) {
        List<Term> alike = alike(terms);
        Term left = alike.getFirst();
        Term right = alike.getLast();
        return new Term(ColumnType.BOOLEAN, (block, row) -> same(left.value(block, row), right.value(block, row)));
    }

    static Term ordered(List<Term> terms, IntPredicate wanted) {
        List<Term> alike = alike(terms);
        return alike.getFirst()
                .with(alike.getLast(), ColumnType.BOOLEAN, (left, right) -> wanted.test(compare(left, right)));
    }

    static Term among(Term sought, @Nullable ColumnType memberType, List<Term> members) {
        List<Term> all = new ArrayList<>(List.of(sought, Term.constant(memberType, null)));
        all.addAll(members);
        List<Term> alike = alike(all);
        Term subject = alike.getFirst();
        Set<@Nullable Object> fixed = new TreeSet<>(Comparator.nullsFirst(Logic::compare));
        List<Term> varying = new ArrayList<>();
        for (Term member : alike.subList(2, alike.size())) {
            if (member.fixed()) {
                fixed.add(member.fixedValue());
            } else {
                varying.add(member);
            }
        }
        return new Term(ColumnType.BOOLEAN, (block, row) -> {
            Object value = subject.value(block, row);
            return fixed.contains(value) || varying.stream().anyMatch(each -> same(value, each.value(block, row)));
        });
    }

    /** And, which the first false decides, or or, which the first true does. Later terms are then not worked out. */
    static Term decidedBy(Boolean decisive, List<Term> terms) {
        Term[] conditions = terms.stream().map(Term::condition).toArray(Term[]::new);
        return new Term(ColumnType.BOOLEAN, (block, row) -> {
            Boolean result = !decisive;
            for (Term condition : conditions) {
                Object value = condition.value(block, row);
                if (value == null) {
                    result = null;
                } else if (decisive.equals(value)) {
                    return decisive;
                }
            }
            return result;
        });
    }

    static Term choice(List<Term> terms) {
        Term condition = terms.getFirst().condition();
        List<Term> branches = alike(terms.subList(1, 3));
        return new Term(
                branches.getFirst().type(),
                (block, row) -> branches.get(Boolean.TRUE.equals(condition.value(block, row)) ? 0 : 1)
                        .value(block, row));
    }

    /** Of the values that are not null, the best by an order, or without one the first. */
    static Term fold(List<Term> terms, @Nullable IntPredicate better) {
        List<Term> alike = alike(terms);
        return new Term(alike.getFirst().type(), (block, row) -> {
            Object best = null;
            for (Term term : alike) {
                Object value = term.value(block, row);
                if (value == null) {
                    continue;
                }
                if (better == null) {
                    return value;
                }
                best = best == null || better.test(compare(value, best)) ? value : best;
            }
            return best;
        });
    }

    static Term empty(Term term) {
        return new Term(ColumnType.BOOLEAN, (block, row) -> {
            Object value = term.value(block, row);
            return value == null || value.equals("");
        });
    }

    private static boolean same(@Nullable Object left, @Nullable Object right) {
        return left == null ? right == null : (right != null && compare(left, right) == 0);
    }

    /** The terms as the one type that holds them all. Fixed text beside a date or time is read as one. */
    private static List<Term> alike(List<Term> terms) {
        boolean timed = terms.stream()
                .anyMatch(term -> term.type() == ColumnType.TIME || (term.type() != null && Casts.dated(term.type())));
        ColumnType common = null;
        for (Term term : terms) {
            ColumnType type = term.type();
            if (type != null && !(timed && term.fixed() && type == ColumnType.STRING)) {
                common = common == null ? type : wider(common, type);
            }
        }
        ColumnType chosen = common;
        return chosen == null
                ? terms
                : terms.stream().map(term -> term.as(chosen)).toList();
    }

    private static ColumnType wider(ColumnType one, ColumnType other) {
        if (one == other) {
            return one;
        }
        if (Casts.numeric(one) && Casts.numeric(other)) {
            return ColumnType.DECIMAL;
        }
        if (Set.of(one, other).equals(Set.of(ColumnType.DATE, ColumnType.DATE_TIME))) {
            return ColumnType.DATE_TIME;
        }
        throw new BadValue(one.word() + " and " + other.word()
                + " do not go together; convert one with text(), decimal(), date(), instant() or the like");
    }
}
