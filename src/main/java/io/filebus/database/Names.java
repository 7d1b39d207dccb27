package io.filebus.database;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds what a user meant by a name. */
final class Names {
    private static final Pattern GAPS = Pattern.compile("[\\s_-]");

    private Names() {}

    /** The candidate of exactly that name, or else the only one that has it in another case. */
    static <T> Optional<T> find(String name, List<T> candidates, Function<T, String> nameOf) throws SQLException {
        Optional<T> exact = candidates.stream()
                .filter(each -> nameOf.apply(each).equals(name))
                .findFirst();
        return exact.isPresent() ? exact : only(name, candidates, nameOf, name::equalsIgnoreCase);
    }

    /** The same, and failing that {@code order_date} for "Order date" or "orderDate". */
    static Optional<TableColumn> column(String name, List<TableColumn> columns) throws SQLException {
        Optional<TableColumn> near = find(name, columns, TableColumn::name);
        return near.isPresent()
                ? near
                : only(name, columns, TableColumn::name, other -> closed(other).equalsIgnoreCase(closed(name)));
    }

    private static String closed(String name) {
        return GAPS.matcher(name).replaceAll("");
    }

    private static <T> Optional<T> only(
            String name, List<T> candidates, Function<T, String> nameOf, Predicate<String> like) throws SQLException {
        List<T> found = candidates.stream()
                .filter(each -> like.test(nameOf.apply(each)))
                .toList();
        List<String> spellings = found.stream().map(nameOf).distinct().toList();
        if (spellings.size() > 1) {
            throw new SQLException(
                    name + " could be " + String.join(" or ", spellings) + "; spell it exactly", "42702");
        }
        return found.stream().findFirst();
    }
}
