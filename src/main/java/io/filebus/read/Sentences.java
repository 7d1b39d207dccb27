package io.filebus.read;

import java.util.List;
import java.util.stream.Collectors;

/** Users' text within messages. */
final class Sentences {
    private static final int LONGEST = 60;
    private static final int MOST_ITEMS = 20;

    private Sentences() {}

    /** In quotes, on one line, and shortened if need be. */
    static String quote(String text) {
        String shown = text.length() <= LONGEST ? text : text.substring(0, text.offsetByCodePoints(LONGEST, -1)) + "…";
        return '"' + shown.replace("\t", "\\t").replace("\r", "\\r").replace("\n", "\\n") + '"';
    }

    static String list(List<String> texts) {
        return texts.stream().limit(MOST_ITEMS).map(Sentences::quote).collect(Collectors.joining(", "))
                + (texts.size() > MOST_ITEMS ? " and " + (texts.size() - MOST_ITEMS) + " more" : "");
    }
}
