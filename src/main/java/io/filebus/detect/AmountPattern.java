package io.filebus.detect;

import io.filebus.detect.AmountWords.Sides;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The currency, percent sign and words for credit and debit that a column's numbers have, and whether they are proved. */
final class AmountPattern {
    private static final String DIGITS = "#,##0.00";
    private static final String PERCENT = "%";
    private static final int LONGEST = 48;
    private static final Pattern PARTS = Pattern.compile("(\\D*?)((?:(?<!\\p{L})[.,])?\\d(?:[\\d.,'’ ]*\\d)?)(\\D*)");

    /** Before these, nobody writes a decimal comma with three places, or groups thousands with a point. */
    private static final Set<String> WITH_POINT = Set.of("$", "US$", "£", "¥", "￥", "₹", "₩", "円", "元", "원");

    private final boolean typeGiven;
    private @Nullable String unit;
    private boolean unitFirst;
    private boolean unitApart;
    private boolean unitIsLate;
    private @Nullable Sides sides;
    private boolean sideFirst;
    private boolean severalCurrencies;
    private boolean cents;
    private long withUnit;
    private long credits;
    private long debits;

    /** Numbers other than zero that have no word for their side. */
    private long unmarked;

    AmountPattern(boolean typeGiven) {
        this.typeGiven = typeGiven;
    }

    boolean isEmpty() {
        return unit == null && sides == null;
    }

    /** A statement may give its currency in the first row alone. One that only a few later rows have may be a foreign one. */
    boolean mayHaveSeveralCurrencies(long count) {
        return severalCurrencies || (unitIsLate && withUnit * 2 <= count);
    }

    /** Whether the currency shows that a comma before three digits groups thousands. */
    boolean suggestsPoint() {
        return unit != null && WITH_POINT.contains(unit) && (unitFirst || !AmountWords.isSymbol(unit));
    }

    /** Whether it is a currency in which {@code 1.234} may well be a thousand. */
    boolean doubtsPoint() {
        return unit != null && !unit.equals(PERCENT) && !unit.equals("USD") && !suggestsPoint();
    }

    @Nullable
    String pattern() {
        String amount = unit == null
                ? DIGITS
                : unit.equals(PERCENT)
                        ? "0.0%"
                        : unitFirst ? unit + (unitApart ? " " : "") + DIGITS : DIGITS + " " + unit;
        return isEmpty()
                ? null
                : sides == null ? amount : amount + " " + sides.credit() + ";" + amount + " " + sides.debit();
    }

    /**
     * Takes what stands around the digits of a text that the pattern so far does not read. False if that adds nothing.
     *
     * @param before the numbers so far, and {@code nonzero} those of them that are not zero
     */
    boolean learns(String text, long before, long nonzero) {
        Matcher parts = PARTS.matcher(text.length() > LONGEST ? "" : text.replace('\u00a0', ' '));
        boolean hasDigits = parts.matches();
        if (!hasDigits && !text.matches("\\S{1,3} *-|- *\\S{1,3}")) {
            return false;
        }
        String prefix = hasDigits ? parts.group(1) : text.substring(0, text.indexOf('-'));
        String suffix = hasDigits ? parts.group(3).replaceFirst("^[.,][-–—]+", "") : text.substring(prefix.length());
        String newUnit = unit;
        Sides newSides = sides;
        for (String word : AmountWords.in(prefix + " " + suffix)) {
            if (AmountWords.isCurrency(word) || (word.equals(PERCENT) && !typeGiven && before == 0)) {
                severalCurrencies |= hasDigits && unit != null && !word.equals(unit);
                newUnit = Objects.requireNonNullElse(newUnit, word);
            } else {
                // C50.91 and CR1001 are codes.
                newSides = hasDigits && !prefix.endsWith(word) ? sidesWith(word.replaceFirst("\\.$", "")) : null;
                sideFirst |= prefix.contains(word);
                if (newSides == null) {
                    return false;
                }
            }
        }
        boolean learned = !Objects.equals(newUnit, unit) || !Objects.equals(newSides, sides);
        if (unit == null && newUnit != null) {
            unitIsLate = nonzero > 0;
            unitFirst = prefix.contains(newUnit);
            unitApart = Character.isLetter(newUnit.charAt(0))
                    && (prefix.contains(newUnit + " ") || suffix.contains(" " + newUnit));
        }
        unmarked = sides == null ? nonzero : unmarked;
        unit = newUnit;
        sides = newSides;
        return learned;
    }

    /** Counts a text that the pattern has read. */
    void count(char[] text, int from, int to, boolean zero, int places) {
        cents |= places == 2 || places == 3;
        if (sides == null && !typeGiven && !unitIsLate) {
            return;
        }
        String rest = new String(text, from, to - from);
        if (unit != null && rest.contains(unit)) {
            withUnit++;
            rest = rest.replace(unit, "");
        }
        if (sides != null) {
            rest = rest.toLowerCase(Locale.ROOT);
            if (rest.contains(sides.debit().toLowerCase(Locale.ROOT)) && !hasCredit(rest, sides)) {
                debits++;
            } else if (hasCredit(rest, sides)) {
                credits++;
            } else if (!zero) {
                unmarked++;
            }
        }
    }

    private static boolean hasCredit(String text, Sides sides) {
        return text.contains(sides.credit().toLowerCase(Locale.ROOT));
    }

    /** Whether so many numbers bear the pattern out. */
    boolean isProved(long count) {
        boolean money = unit == null || AmountWords.isMoney(unit, unitApart, cents);
        boolean oneCurrency = typeGiven ? unit == null || withUnit * 2 > count : !mayHaveSeveralCurrencies(count);
        return money && oneCurrency && (sides == null || areSidesProved(sides));
    }

    /** 12 DR and CR 1001 may be codes. */
    private boolean areSidesProved(Sides words) {
        boolean both = credits > 0 && debits > 0;
        if (words.credit().length() == 1) {
            return cents && unmarked == 0 && (both || unit != null || (typeGiven && debits == 0));
        }
        return !isSideInDoubt() && (unit != null || (cents ? both || words.arePlain() : both && !sideFirst));
    }

    /** Where only credits are marked, as on a card's statement, they may be the negative ones. */
    boolean isSideInDoubt() {
        return credits > 0 && unmarked > 0;
    }

    /** What a reader should know of the values, to follow "In the column X, "; or null. */
    @Nullable
    String meaning() {
        if (sides != null && debits > 0) {
            return "amounts with " + sides.debit() + " are negative. The column's pattern can turn that round.";
        }
        return PERCENT.equals(unit) ? "percentages are read as fractions: 12.5% is 0.125." : null;
    }

    /** For a column whose side is in doubt. */
    String advice() {
        String credit = Objects.requireNonNull(sides).credit();
        return "only some amounts have " + credit
                + ", which may be plus or minus. Give it the type Decimal and the pattern " + DIGITS + ";" + DIGITS
                + " " + credit + " for minus, or " + pattern() + " for plus.";
    }

    private @Nullable Sides sidesWith(String word) {
        Sides known = sides;
        if (known != null && known.has(word)) {
            return known;
        }
        return AmountWords.sidesWith(word)
                .filter(each -> known == null || (debits == 0 && each.credit().equals(known.credit())))
                .findFirst()
                .orElse(null);
    }
}
