package io.filebus.bus;

import org.jspecify.annotations.Nullable;

/** Text that is written as {@code ="007"}, so that a spreadsheet does not make a number of it. */
public final class ExcelText {
    private ExcelText() {}

    /** The text inside, or null if this is any other formula or none. */
    public static @Nullable String inside(char[] text, int from, int to) {
        if (to - from < 3 || text[from] != '=' || text[from + 1] != '"' || text[to - 1] != '"') {
            return null;
        }
        String inside = new String(text, from + 2, to - from - 3);
        return inside.replace("\"\"", "").contains("\"") ? null : inside.replace("\"\"", "\"");
    }

    /** The text inside, or else the text itself. */
    public static String unwrapped(String text) {
        String inside = text.startsWith("=") ? inside(text.toCharArray(), 0, text.length()) : null;
        return inside == null ? text : inside;
    }
}
