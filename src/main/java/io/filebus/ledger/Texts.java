package io.filebus.ledger;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Texts as the store holds them. */
public final class Texts {
    private Texts() {}

    /** PostgreSQL has no room for the null character. */
    public static @Nullable String storable(@Nullable String text) {
        return text == null ? null : text.replace('\0', '\u2400');
    }

    static String join(Collection<?> values) {
        return values.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    static <T> List<T> split(String joined, Function<String, T> value) {
        return joined.isEmpty()
                ? List.of()
                : Arrays.stream(joined.split(",")).map(value).toList();
    }
}
