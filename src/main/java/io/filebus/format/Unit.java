package io.filebus.format;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a spreadsheet shows beside a number, and does not store with it. Either part may be empty.
 *
 * @param name a currency or a measure, such as {@code €} or {@code kg}
 * @param side a word for debit or credit
 */
public record Unit(String name, String side) {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{Sc}]+");
    private static final Pattern CURRENCY = Pattern.compile("[A-Z]{3}|[A-Z]{0,3}\\p{Sc}[A-Z]{0,3}");
    private static final Pattern SCALE_AFTER_SYMBOL = Pattern.compile("(?<=\\p{Sc})\\p{L}{1,2}$");
    private static final Set<String> SIDES = Set.of("cr", "dr", "credit", "debit", "soll", "haben");
    private static final Map<String, String> CODES =
            Map.of("€", "eur", "euro", "eur", "£", "gbp", "$", "usd", "us$", "usd", "zł", "pln", "￥", "¥");

    /**
     * Null if the text has no word or currency symbol.
     *
     * @param scaled whether the number is shown in thousands or millions, so that a word such as K is no unit
     */
    public static @Nullable Unit in(String text, boolean scaled) {
        List<String> words = Arrays.stream(BETWEEN_WORDS.split(text))
                .map(word -> scaled ? SCALE_AFTER_SYMBOL.matcher(word).replaceFirst("") : word)
                .filter(word -> !word.isEmpty())
                .toList();
        String name = words.stream()
                .filter(word ->
                        !isSide(word) && (!scaled || CURRENCY.matcher(word).matches()))
                .collect(Collectors.joining(" "));
        String side = words.stream().filter(Unit::isSide).findFirst().orElse("");
        return name.isEmpty() && side.isEmpty() ? null : new Unit(name, side);
    }

    private static boolean isSide(String word) {
        return SIDES.contains(word.toLowerCase(Locale.ROOT));
    }

    /** € is EUR, and "days" is "day". */
    public boolean isNamedLike(Unit other) {
        return name.equals(other.name) || key().equals(other.key());
    }

    private String key() {
        String lower = name.toLowerCase(Locale.ROOT).replaceFirst("(?<=\\p{L}{2})s$", "");
        return CODES.getOrDefault(lower, lower);
    }

    /** The number with the unit after it. */
    public String after(String number) {
        return number + (name.isEmpty() ? "" : " " + name) + (side.isEmpty() ? "" : " " + side);
    }
}
