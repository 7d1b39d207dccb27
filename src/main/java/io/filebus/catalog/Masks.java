package io.filebus.catalog;

import io.filebus.folder.Selection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Suggests a mask from the names in a folder. */
public final class Masks {
    private static final int MOST = 8;
    private static final Selection ANY = new Selection(null, null, null, null);

    /** What travels beside data files, besides the markers that are never picked up. */
    private static final Pattern COMPANION =
            Pattern.compile("(?is).*\\.(md5|sha\\d*|sig|ctl|ctrl|flag|flg|rdy|end|eof|lock|lck|bak|swp)");

    private Masks() {}

    static Optional<String> objection(String name) {
        return ANY.objection(name);
    }

    /** The chosen file's extension, then the others by frequency. */
    static String suggest(String chosen, List<String> names) {
        Map<String, Long> counts = names.stream()
                .filter(name -> hasExtension(name)
                        && objection(name).isEmpty()
                        && !COMPANION.matcher(name).matches())
                .collect(Collectors.groupingBy(Masks::extension, TreeMap::new, Collectors.counting()));
        Stream<String> others = counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(Map.Entry::getKey);
        return Stream.concat(Stream.of(of(chosen)), others.map(Masks::ofExtension))
                .distinct()
                .limit(MOST)
                .collect(Collectors.joining(";"));
    }

    /** The mask for files like one: its extension, or without one its name up to the first digit. */
    public static String of(String name) {
        if (hasExtension(name)) {
            return ofExtension(extension(name));
        }
        String stem = plain(name).replaceFirst("(?s)\\d.*", "*");
        return stem.equals("*") ? "[0-9]*" : stem;
    }

    private static String ofExtension(String extension) {
        return "*." + (extension.matches("\\d+") ? "[0-9]".repeat(extension.length()) : plain(extension));
    }

    private static boolean hasExtension(String name) {
        return name.lastIndexOf('.') > 0 && !name.endsWith(".");
    }

    private static String extension(String name) {
        return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    }

    private static String plain(String text) {
        return text.replaceAll("[*\\[\\]{};,$]", "?");
    }
}
