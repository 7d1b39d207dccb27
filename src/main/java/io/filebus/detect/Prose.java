package io.filebus.detect;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tells running text from a table. */
final class Prose {
    private static final Pattern LOG_LINE = Pattern.compile(".{0,24}?(\\d\\d:\\d\\d:\\d\\d|\\d{4}-\\d\\d-\\d\\d)");
    private static final Pattern GREETING = Pattern.compile("[\\p{L} .]+,");
    private static final int LOG_LINES = 200;
    private static final String SENTENCE_ENDS = ".!?。؟";

    private Prose() {}

    /** Whether lines that no delimiter cuts are sentences, rather than the values of one column under a heading. */
    static boolean is(String text) {
        List<String> lines = filled(text);
        if (lines.stream().allMatch(line -> line.startsWith("\""))) {
            return false;
        }
        boolean headed = lines.size() > 1
                && spaces(lines.getFirst()) < 3
                && lines.getFirst().length() < 30
                && text.lines().limit(2).noneMatch(String::isBlank)
                && text.length() < lines.size() * 100L;
        boolean wordy = spaces(text) >= lines.size() * 4L || text.length() > lines.size() * 60L;
        return isLetter(lines) || (!headed && (wordy || mostly(lines, Prose::isSentence)));
    }

    /** A greeting, whose only comma ends it, and then a sentence. */
    private static boolean isLetter(List<String> lines) {
        return lines.size() > 1 && GREETING.matcher(lines.getFirst()).matches() && isSentence(lines.get(1));
    }

    /** Whether the delimiter of a trial is only the punctuation of sentences. */
    static boolean is(String text, DialectTrial trial) {
        int records = trial.widths.size();
        if (trial.quoted > 0 || trial.tight * 4 >= trial.fields - records || "\t|".contains(trial.delimiter)) {
            return false;
        }
        boolean longFields = spaces(text) > trial.fields * 4L;
        boolean even = records > 1 && trial.agreeing() >= records * 0.8;
        return (even ? longFields && mostly(filled(text), Prose::isSentence) : records > 1 || longFields) && is(text);
    }

    static boolean isLog(String text) {
        List<String> lines = text.lines()
                .filter(line -> !line.isBlank())
                .map(String::strip)
                .limit(LOG_LINES)
                .toList();
        return lines.size() > 1 && mostly(lines, line -> LOG_LINE.matcher(line).lookingAt());
    }

    private static List<String> filled(String text) {
        return text.lines().filter(line -> !line.isBlank()).map(String::strip).toList();
    }

    private static boolean mostly(List<String> lines, Predicate<String> test) {
        return lines.stream().filter(test).count() * 2 > lines.size();
    }

    private static boolean isSentence(String line) {
        return line.length() > 12 && SENTENCE_ENDS.indexOf(line.charAt(line.length() - 1)) >= 0;
    }

    private static long spaces(String text) {
        return text.chars().filter(c -> c == ' ').count();
    }
}
