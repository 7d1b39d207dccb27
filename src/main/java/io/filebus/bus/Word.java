package io.filebus.bus;

import java.util.Locale;

/** An enum constant that users meet as a word, in documents, pages and messages. */
public interface Word {
    String name();

    /** The constant's name in lower camel case: {@code SKIP_DUPLICATES} is {@code skipDuplicates}. */
    default String word() {
        var word = new StringBuilder(name().toLowerCase(Locale.ROOT));
        for (int gap = word.indexOf("_"); gap >= 0; gap = word.indexOf("_")) {
            word.deleteCharAt(gap).setCharAt(gap, Character.toUpperCase(word.charAt(gap)));
        }
        return word.toString();
    }
}
