package io.filebus.detect;

import io.filebus.format.Sentences;
import java.util.ArrayList;
import java.util.List;

/** What detection has to say of one file, and the wording that it shares. */
final class Notes {

    final List<String> all = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    final List<String> doubts = new ArrayList<>();

    /** The evidence for an answer. */
    void add(String note) {
        all.add(note);
    }

    /** Something that whoever reads the file should know. */
    void warn(String note) {
        add(note);
        warnings.add(note);
    }

    /** An ambiguity that only a setting can settle, so that the file cannot be read as it is. */
    void doubt(String note) {
        warn(note);
        doubts.add(note);
    }

    /** A delimiter, quote or decimal mark. */
    static String mark(String mark) {
        return switch (mark) {
            case "," -> "a comma";
            case ";" -> "a semicolon";
            case "." -> "a point";
            case "\t" -> "a tab";
            case " " -> "a space";
            case "\"" -> "the double quote";
            case "'" -> "the single quote";
            default ->
                mark.length() == 1 && Character.isISOControl(mark.charAt(0))
                        ? "the control character " + (int) mark.charAt(0)
                        : Sentences.quote(mark);
        };
    }

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
