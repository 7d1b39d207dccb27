package io.filebus.detect;

import io.filebus.bus.ExcelText;
import io.filebus.layout.Column;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The names of a header's columns, and how they are compared. */
public final class Names {
    private static final Pattern POSITIONAL = Pattern.compile("field[1-9]\\d{0,5}");

    private Names() {}

    /** A distinct name for each cell: {@code field3} for a blank third one, {@code qty_2} for a second {@code qty}. */
    public static List<String> of(List<String> header) {
        Set<String> written = new HashSet<>();
        header.forEach(text -> written.add(key(text)));
        Set<String> taken = new HashSet<>();
        Map<String, Integer> repeats = new HashMap<>();
        List<String> names = new ArrayList<>(header.size());
        for (String text : header) {
            boolean own = !key(text).isEmpty();
            String stem = own ? tidy(text) : positional(names.size());
            String name = stem;
            while ((!own && written.contains(key(name))) || !taken.add(key(name))) {
                name = stem + "_" + (repeats.merge(key(stem), 1, Integer::sum) + 1);
                own = false;
            }
            names.add(name);
        }
        return names;
    }

    /** What two names share if they differ only in letter case, space or the composition of accents. */
    public static String key(String name) {
        return Normalizer.normalize(tidy(name), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    /** The key of the header cell that a column is read from. */
    public static String key(Column column) {
        return key(column.heading());
    }

    /** For each column the index of its cell under a header, or -1. Cells are known by their {@link #of names}. */
    public static int[] positions(List<Column> columns, List<String> header) {
        Map<String, Integer> cells = new HashMap<>();
        of(header).forEach(name -> cells.put(key(name), cells.size()));
        return columns.stream()
                .mapToInt(column -> cells.getOrDefault(key(column), -1))
                .toArray();
    }

    /** For each column the index of its cell without a header: that which each names, as {@code field3}, or else in order. */
    public static int[] positions(List<Column> columns) {
        return columns.stream().allMatch(Names::isPositional)
                ? columns.stream()
                        .mapToInt(column -> Integer.parseInt(key(column).substring("field".length())) - 1)
                        .toArray()
                : IntStream.range(0, columns.size()).toArray();
    }

    /** The name of a column that has none, by its index from 0. */
    static String positional(int index) {
        return "field" + (index + 1);
    }

    static boolean isPositional(Column column) {
        return POSITIONAL.matcher(key(column)).matches();
    }

    private static String tidy(String text) {
        return ExcelText.unwrapped(text.replace('\u00a0', ' ').strip()).strip();
    }
}
