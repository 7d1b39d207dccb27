package io.filebus.bus;

import static java.util.Map.entry;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The offset that a zone's name stands for. Java takes a name for a place, so that EST in July is an hour off, and picks
 * any of the places that share a name.
 */
public final class ZoneNames {
    /** In hours. Names with several meanings, such as BST, CST and IST, are not here. */
    private static final Map<String, Integer> OFFSETS = Map.ofEntries(
            entry("UTC", 0),
            entry("GMT", 0),
            entry("WET", 0),
            entry("WEST", 1),
            entry("CET", 1),
            entry("CEST", 2),
            entry("EET", 2),
            entry("EEST", 3),
            entry("MSK", 3),
            entry("JST", 9),
            entry("KST", 9),
            entry("AEST", 10),
            entry("AEDT", 11),
            entry("NZST", 12),
            entry("NZDT", 13),
            entry("EDT", -4),
            entry("EST", -5),
            entry("CDT", -5),
            entry("MDT", -6),
            entry("MST", -7),
            entry("PDT", -7),
            entry("PST", -8),
            entry("AKDT", -8),
            entry("AKST", -9),
            entry("HST", -10));

    private ZoneNames() {}

    /** Whether a name has one meaning. */
    public static boolean isFixed(String name) {
        return OFFSETS.containsKey(name);
    }

    public static boolean areIn(String pattern) {
        return pattern.replaceAll("'[^']*'", "").contains("z");
    }

    /**
     * Empty if the name in the text does not settle it.
     *
     * @param parsed the zone that Java has taken the name for
     * @param stated the column's zone, whose own names come first
     */
    public static Optional<ZoneOffset> offset(
            String text, LocalDateTime time, ZoneId parsed, @Nullable ZoneId stated, Locale locale) {
        String upper = text.toUpperCase(Locale.ROOT);
        List<String> words = Arrays.asList(upper.split("[^A-Z]+"));
        if (parsed.normalized() instanceof ZoneOffset fixed
                && (parsed instanceof ZoneOffset || text.contains(parsed.getId()))) {
            return Optional.of(fixed);
        }
        if (parsed.getId().contains("/") && text.contains(parsed.getId())) {
            List<ZoneOffset> offsets = parsed.getRules().getValidOffsets(time);
            return offsets.size() == 1 ? Optional.of(offsets.getFirst()) : Optional.empty();
        }
        return Optional.ofNullable(stated)
                .flatMap(zone -> namedSo(zone, time, "z", locale, words::contains))
                .or(() -> namedSo(parsed, time, "zzzz", locale, upper::contains))
                .or(() -> words.stream()
                        .filter(OFFSETS::containsKey)
                        .findFirst()
                        .map(name -> ZoneOffset.ofHours(OFFSETS.getOrDefault(name, 0))));
    }

    /** The offset under which the zone has, at that time, a name that is in the text. */
    private static Optional<ZoneOffset> namedSo(
            ZoneId zone, LocalDateTime time, String style, Locale locale, Predicate<String> inText) {
        DateTimeFormatter name = DateTimeFormatter.ofPattern(style, locale);
        return zone.getRules().getValidOffsets(time).stream()
                .filter(offset -> inText.test(
                        name.format(time.toInstant(offset).atZone(zone)).toUpperCase(Locale.ROOT)))
                .findFirst();
    }
}
