package io.filebus.detect;

import io.filebus.layout.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Holds the currency of a column's amounts against its heading. */
public final class Currencies {
    private static final Map<String, String> CODES = Map.of("€", "EUR", "Euro", "EUR", "£", "GBP", "$", "USD");

    private Currencies() {}

    /** The currency in a number column's detected pattern, unless its heading names the same one. */
    public static Optional<String> notInHeading(Column column) {
        String pattern = column.pattern();
        if (pattern == null) {
            return Optional.empty();
        }
        List<String> named = Arrays.stream(column.heading().split("[^\\p{L}\\p{Sc}]+"))
                .map(Currencies::code)
                .toList();
        return Arrays.stream(pattern.split("#,##0\\.00|[; ]"))
                .filter(word -> AmountWords.isCurrency(word) && !named.contains(code(word)))
                .findFirst();
    }

    private static String code(String word) {
        return CODES.getOrDefault(word, word).toUpperCase(Locale.ROOT);
    }
}
