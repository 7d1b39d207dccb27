package io.filebus.detect;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Vector;
import io.filebus.detect.TimePatterns.Guess;
import io.filebus.format.Cells;
import io.filebus.format.Sentences;
import io.filebus.format.Typing;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layouts;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the cells of one column come to as dates or times, under each pattern that one of them suggests. */
final class TimeTally {
    private static final int MOST_PATTERNS = 8;
    private static final int LONGEST = 64;
    private static final String DOTTED_CODE = "MM.dd.yy";
    private static final Pattern THREE_PAIRS = Pattern.compile("dd([-/.])MM\\1yy(?!y).*");

    private static final long FIRST_LIKELY_DAY = LocalDate.of(1500, 1, 1).toEpochDay();
    private static final long LAST_LIKELY_DAY = LocalDate.of(2200, 1, 1).toEpochDay();
    private static final int DAY_SECONDS = 86_400;

    /** Days that stand for "always" and "never". */
    private static final Pattern OPEN_END = Pattern.compile(".*(9999|0001|2999|3000|4712).*");

    /** Languages whose month names are tried when English fails. */
    private static final List<String> LANGUAGES = List.of(
            "de", "fr", "es", "it", "pt", "nl", "pl", "cs", "sv", "da", "fi", "tr", "ru", "nb", "hu", "ro", "el", "uk",
            "id");

    /** The column with one pattern. */
    private final class Candidate {
        final Guess guess;
        final Column column;
        final Typing typing;
        final Vector vector;
        long hits;

        Candidate(Guess guess, @Nullable String locale) {
            ColumnType type = Objects.requireNonNullElse(given.type(), guess.type());
            this.guess = guess;
            this.column = given.withType(type).withPattern(guess.pattern()).withLocale(locale);
            this.typing = new Typing(format, column);
            this.vector = new Vector(type, 1);
        }

        boolean reads(Cells cells, int cell) {
            return typing.read(cells, cell, vector, 0);
        }
    }

    long count;

    private final Format format;
    private final Column given;
    private final List<Candidate> candidates = new ArrayList<>();
    private final DatePairs pairs = new DatePairs();
    private @Nullable Example ambiguous;
    private @Nullable String firstMask;
    private boolean mixed;

    /** Whether a date is in a year that records have. Others are codes, or of another calendar such as the Thai one. */
    private boolean likely;

    TimeTally(Format format, Column given) {
        this.format = format;
        this.given = given;
    }

    /** Counts a cell; false if it is not even like a date or time. One that is like a date but is none counts. */
    boolean add(Cells cells, int cell) {
        if (!tries(cells, cell, 0)) {
            String text = cells.text(cell).strip();
            List<Guess> guesses = text.length() > LONGEST ? List.of() : guesses(text);
            if (guesses.isEmpty() || TimePatterns.isZeroDate(text)) {
                return false;
            }
            int known = candidates.size();
            guesses.forEach(guess -> propose(guess, cells, cell));
            tries(cells, cell, known);
            String mask = Shapes.mask(text);
            firstMask = firstMask == null ? mask : firstMask;
            mixed |= !mask.equals(firstMask);
        }
        pairs.add(cells, cell);
        count++;
        return true;
    }

    /** False if the cells are only like dates. */
    boolean areDates() {
        return count == 0 || likely;
    }

    /** Whether no later cell is needed to choose the pattern. */
    boolean isProved() {
        Candidate best = best();
        return best != null && rival(best) == null && !mayBeYearFirst(best);
    }

    /** The column with its type and pattern, or null if its cells are not dates or times of one spelling. */
    @Nullable
    Column column(Notes notes) {
        Candidate best = best();
        if (best == null) {
            return null;
        }
        String pattern = Objects.requireNonNullElse(best.guess.pattern(), "");
        boolean certain = best.guess.type() != ColumnType.TIME && (pattern.isEmpty() || pattern.contains("yyyy"));
        // A few impossible days among real ones are bad rows. Anything less clear is text, which loses nothing.
        boolean badRows =
                certain && ((!mixed && best.hits * 2 >= count) || OddCells.areFew(count - best.hits, best.hits));
        boolean code = !likely || (THREE_PAIRS.matcher(pattern).matches() && CodeHeadings.isForCodes(given));
        if (given.type() == null && (code || (best.hits < count && !badRows))) {
            return null;
        }
        if (mayBeYearFirst(best)) {
            Example example = Objects.requireNonNull(pairs.example());
            notes.doubt("Line " + example.line() + ": " + Sentences.quote(example.text()) + " in the column "
                    + Sentences.quote(given.name())
                    + " may have the day or the year first. Set the column's pattern to " + pattern + " or "
                    + "yy" + pattern.substring(2, 6) + "dd" + pattern.substring(8) + "." + typeAdvice(best));
            return best.column.withPattern(null);
        }
        Candidate rival = rival(best);
        if (rival == null) {
            return best.column;
        }
        String where =
                ambiguous == null ? "" : "Line " + ambiguous.line() + ": " + Sentences.quote(ambiguous.text()) + " in ";
        notes.doubt((where.isEmpty() ? "The " : where + "the ") + "column " + Sentences.quote(given.name())
                + " may have the day or the month first, and the other values do not settle it. Set the column's pattern to "
                + pattern + " or " + rival.guess.pattern() + "." + typeAdvice(best));
        return best.column.withPattern(null);
    }

    /** A layout with a pattern and no type is faulty. */
    private static String typeAdvice(Candidate best) {
        return " Its type must then be given too: " + Layouts.type(best.column).word() + ".";
    }

    private boolean mayBeYearFirst(Candidate best) {
        String pattern = best.guess.pattern();
        return pattern != null && THREE_PAIRS.matcher(pattern).matches() && pairs.suggestYearFirst();
    }

    private List<Guess> guesses(String text) {
        ColumnType stated = given.type();
        // Nobody writes a date as 10.20.30, and many write an account so.
        List<Guess> guesses = TimePatterns.of(text).stream()
                .filter(guess -> stated != null || !DOTTED_CODE.equals(guess.pattern()))
                .toList();
        return guesses.isEmpty() && stated != null ? TimePatterns.compact(text, stated) : guesses;
    }

    private boolean tries(Cells cells, int cell, int from) {
        Candidate first = null;
        for (int i = from; i < candidates.size(); i++) {
            Candidate candidate = candidates.get(i);
            if (candidate.reads(cells, cell)) {
                candidate.hits++;
                likely = likely
                        || isLikely(candidate.vector)
                        || OPEN_END.matcher(cells.text(cell)).matches();
                if (first == null) {
                    first = candidate;
                } else if (ambiguous == null
                        && first.vector.bits(0) != candidate.vector.bits(0)
                        && isSwapped(first, candidate)) {
                    ambiguous = Example.of(cells, cell);
                }
            }
        }
        return first != null;
    }

    private static boolean isLikely(Vector read) {
        long day = read.type() == ColumnType.DATE ? read.bits(0) : read.bits(0) / DAY_SECONDS;
        return read.type() == ColumnType.TIME || (day >= FIRST_LIKELY_DAY && day < LAST_LIKELY_DAY);
    }

    private void propose(Guess guess, Cells cells, int cell) {
        boolean known =
                candidates.stream().anyMatch(each -> each.guess.equals(guess) && (each.hits == 0 || !isNamed(guess)));
        if (known || candidates.size() >= MOST_PATTERNS) {
            return;
        }
        var candidate = new Candidate(guess, given.locale());
        if (isNamed(guess) && given.locale() == null && !candidate.reads(cells, cell)) {
            // Several languages may share a month's name, so each that reads it stays in the running.
            List<Candidate> foreign = LANGUAGES.stream()
                    .map(language -> new Candidate(guess, language))
                    .filter(each -> each.reads(cells, cell))
                    .toList();
            foreign.forEach(this::enter);
            if (!foreign.isEmpty()) {
                return;
            }
        }
        for (Candidate earlier : List.copyOf(candidates)) {
            Guess both = TimePatterns.joined(earlier.guess, guess);
            if (both != null && earlier.hits > 0) {
                var joined = new Candidate(both, earlier.column.locale());
                joined.hits = earlier.hits;
                candidates.add(joined);
            }
        }
        enter(candidate);
    }

    /** A candidate that reads all that an earlier one does starts with its hits. */
    private void enter(Candidate candidate) {
        for (Candidate earlier : candidates) {
            boolean english = earlier.guess.equals(candidate.guess)
                    && earlier.column.locale() == null
                    && candidate.column.locale() != null;
            boolean isoDate = earlier.guess.equals(new Guess(ColumnType.DATE, null))
                    && (candidate.guess.equals(new Guess(ColumnType.DATE_TIME, null))
                            || "yyyy-M-d".equals(candidate.guess.pattern()));
            if (english || isoDate) {
                candidate.hits = earlier.hits;
                firstMask = null;
            }
        }
        candidates.add(candidate);
    }

    private @Nullable Candidate best() {
        return candidates.stream()
                .filter(each -> each.hits > 0)
                .max(Comparator.comparingLong(each -> each.hits))
                .orElse(null);
    }

    /** The other order of day and month, if it reads as many cells. Nobody puts the month first with dots. */
    private @Nullable Candidate rival(Candidate best) {
        String pattern = best.guess.pattern();
        if (pattern == null || pattern.matches("d+\\..*") || (ambiguous == null && best.hits == count)) {
            return null;
        }
        return candidates.stream()
                .filter(each -> each.hits == best.hits && isSwapped(best, each))
                .findFirst()
                .orElse(null);
    }

    private static boolean isSwapped(Candidate dayFirst, Candidate monthFirst) {
        String one = dayFirst.guess.pattern();
        String other = monthFirst.guess.pattern();
        return one != null && other != null && one.startsWith("d") && other.matches("MM?[^M].*");
    }

    private static boolean isNamed(Guess guess) {
        return guess.pattern() != null && guess.pattern().contains("MMM");
    }
}
