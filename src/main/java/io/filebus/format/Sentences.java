package io.filebus.format;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Users' text within messages. */
public final class Sentences {
    private static final int LONGEST = 60;
    private static final int MOST_ITEMS = 20;

    private Sentences() {}

    /** In quotes, on one line, and shortened if need be. */
    public static String quote(String text) {
        String shown = text.length() <= LONGEST ? text : text.substring(0, text.offsetByCodePoints(LONGEST, -1)) + "…";
        var quoted = new StringBuilder("\"");
        for (int at = 0; at < shown.length(); at++) {
            char c = shown.charAt(at);
            switch (c) {
                case '\t' -> quoted.append("\\t");
                case '\r' -> quoted.append("\\r");
                case '\n' -> quoted.append("\\n");
                default ->
                    quoted.append(
                            Character.isISOControl(c) ? "\\u" + HexFormat.of().toHexDigits(c) : c);
            }
        }
        return quoted.append('"').toString();
    }

    public static String list(List<String> texts) {
        return texts.stream().limit(MOST_ITEMS).map(Sentences::quote).collect(Collectors.joining(", "))
                + (texts.size() > MOST_ITEMS ? " and " + (texts.size() - MOST_ITEMS) + " more" : "");
    }
}
