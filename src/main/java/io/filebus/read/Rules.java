package io.filebus.read;

import com.google.re2j.Pattern;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.format.Sentences;
import io.filebus.layout.Column;
import io.filebus.layout.Layouts;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a column demands of each value by itself. Immutable. */
final class Rules {
    private final boolean required;
    private final @Nullable Object min;
    private final @Nullable Object max;
    private final @Nullable Pattern regex;
    private final List<String> allowedTexts;
    private final @Nullable Set<String> allowed;

    Rules(Column column) {
        ColumnType type = Layouts.type(column);
        List<Object> values = Objects.requireNonNullElse(column.allowed(), List.of());
        this.required = Boolean.TRUE.equals(column.required());
        this.min = column.min() == null ? null : Layouts.ruleValue(type, column.min());
        this.max = column.max() == null ? null : Layouts.ruleValue(type, column.max());
        this.regex = column.regex() == null ? null : Pattern.compile(column.regex());
        this.allowedTexts = values.stream().map(Values::text).toList();
        this.allowed = column.allowed() == null
                ? null
                : values.stream()
                        .map(value -> key(Objects.requireNonNullElse(Layouts.ruleValue(type, value), value)))
                        .collect(Collectors.toSet());
    }

    /** The same text for equal values, such as 1.5 and 1.50. */
    static String key(Object value) {
        return Values.key(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
    }

    boolean areAny() {
        return required || judgesValues();
    }

    /** What was expected instead of the row's value, or null if it keeps the rules. */
    @Nullable
    String expected(Vector vector, int row) {
        if (vector.isNull(row) || !judgesValues()) {
            return required && vector.isNull(row) ? "a value, as the column is required" : null;
        }
        Object value = Objects.requireNonNull(vector.get(row));
        if (min != null && compare(value, min) < 0) {
            return "at least " + Values.text(min);
        }
        if (max != null && compare(value, max) > 0) {
            return "at most " + Values.text(max);
        }
        if (regex != null && !regex.matches(Values.text(value))) {
            return "a match for " + regex.pattern();
        }
        return allowed == null || allowed.contains(key(value)) ? null : "one of " + Sentences.list(allowedTexts);
    }

    private boolean judgesValues() {
        return min != null || max != null || regex != null || allowed != null;
    }

    @SuppressWarnings("unchecked") // Both are of the column's value class, and all but a Blob's are comparable.
    private static int compare(Object value, Object bound) {
        return ((Comparable<Object>) value).compareTo(bound);
    }
}
