package io.filebus.detect;

import io.filebus.layout.Format;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The delimiter, quote and escape that cut a sample best.
 *
 * @param score from 0 to 1, how much the text looks like a table of several columns in this dialect
 */
record Delimiters(DialectTrial trial, double score, String evidence) {
    /** Excel's way to declare the delimiter, on a line of its own. */
    static final Pattern DECLARATION = Pattern.compile("(?i)\"?sep=([^\"\r\n])\"?[,;\t]*(?:\r\n|\r|\n|\\z)");

    private static final List<String> USUAL = List.of(",", ";", "\t", "|");
    private static final List<String> OTHERS = List.of("\u001f", "\u0001", "¦", "│", "^", "~", "§", "#", ":", " ");
    private static final Pattern TIME_OR_ADDRESS = Pattern.compile("(?<!\\d)\\d\\d?:\\d\\d(?!\\d)|://|:\\\\|: ");
    private static final Pattern COMMA_NUMBER =
            Pattern.compile("[-+−(]?(\\d{1,3}(,\\d{3}){1,9}(\\.\\d+)?|\\d[\\d. \u00a0]*(,\\d+)?)[-)]?");

    /** A tab-separated field that starts with words in quotes and goes on. Few programs quote such fields. */
    private static final Pattern QUOTED_WORDS = Pattern.compile("(?m)(^|\t)\"[^\"\t\r\n]++\" *+[^\"\\s]");

    /** What a file must score to be several columns rather than one. */
    private static final double ONE_COLUMN = 0.42;

    private static final double CLOSE = 0.85;

    static Delimiters of(String text, Format given) {
        Matcher declared = DECLARATION.matcher(text);
        String body = declared.lookingAt() ? text.substring(declared.end()) : text;
        if (given.delimiter() != null) {
            return new Delimiters(quoting(body, given.delimiter(), given), 1, "");
        }
        if (declared.lookingAt()) {
            String evidence = "The delimiter is " + Notes.mark(declared.group(1)) + ", as line 1 declares.";
            return new Delimiters(quoting(body, declared.group(1), given), 1, evidence);
        }
        List<Delimiters> tried = new ArrayList<>();
        USUAL.forEach(delimiter -> attempt(text, delimiter, given, tried));
        if (tried.stream().noneMatch(each -> each.score > 0.8)) {
            OTHERS.forEach(delimiter -> attempt(text, delimiter, given, tried));
        }
        tried.sort(Comparator.comparingDouble(Delimiters::score).reversed());
        DialectTrial whole = tried.isEmpty() || tried.getFirst().score < ONE_COLUMN ? quoting(text, "", given) : null;
        if (whole != null && (tried.isEmpty() || tried.getFirst().score <= ONE_COLUMN * whole.tidiness())) {
            return oneColumn(text, given);
        }
        DialectTrial best = widened(text, tried.getFirst().trial, given);
        if (isOneColumnWithCommas(text, best)) {
            return oneColumn(text, given);
        }
        String evidence = "The delimiter is " + Notes.mark(best.delimiter) + ": " + cuts(best);
        if (tried.size() > 1 && tried.get(1).score > CLOSE * tried.getFirst().score) {
            DialectTrial next = tried.get(1).trial;
            evidence += "; " + Notes.mark(next.delimiter) + " is close: " + cuts(next);
        }
        return new Delimiters(best, tried.getFirst().score, evidence + ".");
    }

    /** Fills in what the format leaves out, and says why. */
    Format complete(Format given, Notes notes) {
        if (!evidence.isEmpty()) {
            notes.add(evidence);
        }
        if (given.quote() == null && trial.quoted > 0) {
            notes.add("The quote is " + Notes.mark(trial.quote) + ": it encloses " + Notes.count(trial.quoted, "field")
                    + ".");
        } else if (given.quote() == null && trial.quote.isEmpty()) {
            notes.add("There is no quote: fields start with a double quote that does not enclose them.");
        }
        if (given.escape() == null && trial.escape.equals("\\")) {
            notes.add(
                    "The escape is a backslash: it stands before quotes, delimiters or line breaks inside fields, or in \\N for null.");
        }
        return given.withDelimiter(trial.delimiter).withQuote(trial.quote).withEscape(trial.escape);
    }

    /** Whether the delimiter explains lines better than their padding does. Commas may be those of numbers and names. */
    boolean beatsAlignment() {
        if (trial.delimiter.equals(" ")) {
            return score > 0 && trial.quoted > 0;
        }
        boolean even =
                score > 0 && trial.widths.getFirst() == trial.width && trial.agreeing() >= 0.9 * trial.widths.size();
        return (score > 0 && trial.tidiness() > 0.8)
                || (even && (trial.quoted > 0 || !",:#".contains(trial.delimiter)));
    }

    private static String cuts(DialectTrial trial) {
        return "it cuts " + trial.agreeing() + " of " + Notes.count(trial.widths.size(), "record") + " into "
                + trial.width + " fields";
    }

    private static void attempt(String text, String delimiter, Format given, List<Delimiters> tried) {
        if (text.contains(delimiter)) {
            DialectTrial trial = quoting(text, delimiter, given);
            tried.add(new Delimiters(trial, trial.score() * weight(text, trial), ""));
        }
    }

    /** An unusual delimiter also occurs in ordinary values, so it needs more than agreeing widths. */
    private static double weight(String text, DialectTrial trial) {
        if (USUAL.contains(trial.delimiter) || trial.delimiter.charAt(0) < ' ') {
            return 1;
        }
        boolean even = trial.agreeing() >= 0.9 * trial.widths.size() && trial.widths.size() > 1;
        boolean quotes = trial.quoted > trial.widths.size() / 2 && trial.quoted > 4 * trial.misquoted;
        boolean hasNumbers = trial.numbers >= (trial.widths.size() - 1) * 0.9 && trial.numbers > 0;
        return switch (trial.delimiter) {
            case " " ->
                quotes || (even && trial.quoted > 1 && trial.misquoted == 0)
                        ? 0.8
                        : even
                                        && hasNumbers
                                        && trial.widths.getFirst() == trial.width
                                        && Shapes.of(lastLine(text)) != Shapes.Shape.MOMENT
                                ? 0.6
                                : 0;
            case ":" -> {
                long inValues = TIME_OR_ADDRESS
                        .matcher(text)
                        .results()
                        .limit(trial.fields)
                        .count();
                boolean headed = trial.width > 2
                        && trial.widths.getFirst() == trial.width
                        && trial.widths.size() > 2
                        && text.lines().findFirst().orElse("").chars().noneMatch(c -> c == '/' || Character.isDigit(c));
                yield even && (quotes || headed || inValues * 2 < trial.widths.size()) ? 0.7 : 0;
            }
            default -> even && trial.widths.getFirst() == trial.width ? 0.8 : trial.width > 2 ? 0.6 : 0;
        };
    }

    private static String lastLine(String text) {
        String lines = text.strip();
        return lines.substring(Math.max(lines.lastIndexOf('\n'), lines.lastIndexOf('\r')) + 1);
    }

    /** The trial of a delimiter with the quote and escape that suit it best. */
    private static DialectTrial quoting(String text, String delimiter, Format given) {
        DialectTrial best = escaping(text, delimiter, Objects.requireNonNullElse(given.quote(), "\""), given.escape());
        if (given.quote() != null) {
            return best;
        }
        if (text.indexOf('\'') >= 0) {
            // An apostrophe may start a value, as in 's-Hertogenbosch or '007, so the single quote has to earn its
            // place.
            DialectTrial single = escaping(text, delimiter, "'", given.escape());
            if ((single.quoted > best.quoted || (single.misquoted == 0 && best.misquoted > 0))
                    && single.quoted > 2 * single.misquoted
                    && (single.misquoted == 0 || single.widths.size() * 4 > best.widths.size() * 3 - 8)
                    && (single.score() > best.score() || (single.score() > 0.95 * best.score() && single.quoted > 1))) {
                return single;
            }
        }
        // One open quote is a file cut off or a bad row, which reading reports. Several, and none closed, are data.
        boolean data = best.quoted == 0
                && (best.misquoted > 1
                        || (best.misquoted == 1
                                && delimiter.equals("\t")
                                && QUOTED_WORDS.matcher(text).find()));
        return data ? escaping(text, delimiter, "", given.escape()) : best;
    }

    private static DialectTrial escaping(String text, String delimiter, String quote, @Nullable String escape) {
        var doubled = new DialectTrial(text, delimiter, quote, escape == null ? quote : escape);
        if (escape != null || text.indexOf('\\') < 0) {
            return doubled;
        }
        var backslash = new DialectTrial(text, delimiter, quote, "\\");
        boolean mendsWidths = backslash.agreeing() == backslash.widths.size()
                && backslash.width >= doubled.width
                && doubled.agreeing() < doubled.widths.size()
                && backslash.misquoted <= doubled.misquoted;
        boolean dump = backslash.misquoted == doubled.misquoted
                && backslash.agreeing() * doubled.widths.size() >= doubled.agreeing() * backslash.widths.size()
                && isDump(text, delimiter, quote);
        return backslash.misquoted < doubled.misquoted || mendsWidths || dump ? backslash : doubled;
    }

    /** Whether the text has {@code \N} for null, as a database's dump does, and each other backslash escapes something. */
    private static boolean isDump(String text, String delimiter, String quote) {
        boolean nulls = false;
        for (int at = text.indexOf('\\'); at >= 0 && at + 1 < text.length(); at = text.indexOf('\\', at + 2)) {
            char next = text.charAt(at + 1);
            if (next == 'N' && (at + 2 == text.length() || ("\r\n" + delimiter).indexOf(text.charAt(at + 2)) >= 0)) {
                nulls |= !delimiter.isEmpty() && text.startsWith(delimiter, at - delimiter.length());
            } else if (("\\\r\n" + delimiter + quote).indexOf(next) < 0) {
                return false;
            }
        }
        return nulls;
    }

    /** Takes in what always comes with the delimiter, as in {@code ||} and {@code ~|~}, or a space before quotes. */
    private static DialectTrial widened(String text, DialectTrial trial, Format given) {
        String mark = trial.delimiter;
        List<String> longer = new ArrayList<>();
        if (trial.tight == 0 && trial.spacedQuotes > 0 && !mark.equals(" ")) {
            longer.add(mark + " ");
        }
        if (!",;\t ".contains(mark)) {
            longer.addAll(
                    List.of(mark.repeat(3), mark.repeat(2), "~|~", "|~|", "^|^", "|^|", "*|*", "#|#", "~|", "|~"));
        }
        for (String delimiter : longer) {
            if (delimiter.contains(mark) && text.contains(delimiter)) {
                DialectTrial wide = quoting(text, delimiter, given);
                long marks = delimiter.chars().filter(c -> c == mark.charAt(0)).count();
                if (wide.agreeing() >= trial.agreeing() && (wide.width - 1) * marks == trial.width - 1) {
                    return wide;
                }
            }
        }
        return trial;
    }

    /** A heading without a comma above values such as {@code 2,50} or {@code Smith, Ann}. */
    private static boolean isOneColumnWithCommas(String text, DialectTrial trial) {
        if (!trial.delimiter.equals(",") || trial.widths.getFirst() > 1 || trial.quoted > 0) {
            return false;
        }
        List<String> values = text.strip().lines().skip(1).limit(200).toList();
        boolean prose = trial.tight == 0
                && trial.numbers == 0
                && trial.width == 2
                && !values.getFirst().isBlank();
        return prose
                || values.stream()
                        .allMatch(line -> line.isBlank()
                                || COMMA_NUMBER.matcher(line.strip()).matches());
    }

    /** Takes a delimiter that cuts nothing. */
    private static Delimiters oneColumn(String text, Format given) {
        DialectTrial trial = quoting(text, USUAL.getFirst(), given);
        for (String delimiter : List.of(";", "\t", "|", "\u001f")) {
            if (trial.width > 1) {
                trial = quoting(text, delimiter, given);
            }
        }
        return new Delimiters(trial, 0, "There is one column: no delimiter cuts the lines alike.");
    }
}
