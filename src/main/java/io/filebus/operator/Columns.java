package io.filebus.operator;

import io.filebus.bus.BusColumn;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lookups among a bus's columns. */
final class Columns {
    private Columns() {}

    static List<String> names(List<BusColumn> columns) {
        return columns.stream().map(BusColumn::name).toList();
    }

    /** Where a column is, or -1. */
    static int indexOf(List<BusColumn> columns, String name) {
        return names(columns).indexOf(name);
    }

    /** Where the named columns are, or all of them for null. */
    static int[] positions(List<BusColumn> columns, @Nullable List<String> names) {
        return names == null
                ? IntStream.range(0, columns.size()).toArray()
                : names.stream().mapToInt(name -> indexOf(columns, name)).toArray();
    }

    static <T> List<T> pick(List<T> all, int[] positions) {
        return IntStream.of(positions).mapToObj(all::get).toList();
    }

    /** Refuses the fields that name a column which is not there. */
    static void require(Map<String, String> byField, List<String> names) {
        InvalidException.throwIfAny(byField.entrySet().stream()
                .filter(use -> !names.contains(use.getValue()))
                .map(use -> new Problem(
                        use.getKey(),
                        "there is no column \"" + use.getValue() + "\"; the columns are " + String.join(", ", names)))
                .toList());
    }

    static void requireDistinct(String field, List<String> names) {
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw new InvalidException(field, "the name \"" + name + "\" would occur twice");
            }
        }
    }
}
