package io.filebus.detect;

import java.util.Currency;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The currencies and the words for credit and debit that stand beside an amount's digits. */
final class AmountWords {
    private static final Pattern YEAR_OR_SCALE = Pattern.compile("(19|20)\\d\\d|000");
    private static final Pattern LATIN = Pattern.compile("[A-Za-z]+");
    private static final Pattern DIGITS = Pattern.compile("[0-9.,'’ \u00a0\u202f]*");
    private static final Pattern SYMBOL = Pattern.compile("[A-Z]{0,3}\\p{Sc}|\\p{Sc}[A-Z]{1,3}");
    private static final Set<String> SHORT_NAMES = Set.of(
            "zł", "Kč", "kr", "kr.", "Kr", "Kr.", "Ft", "lei", "Fr.", "SFr.", "Rs", "Rs.", "Rp", "RM", "TL", "руб",
            "руб.", "грн", "грн.", "лв", "лв.", "円", "元", "원", "Euro");

    /** Other codes may also start part numbers, and need cents and a space beside them. */
    private static final Set<String> PLAIN_CODES = Set.of(
            "EUR", "USD", "GBP", "CHF", "JPY", "CNY", "PLN", "CZK", "HUF", "SEK", "NOK", "DKK", "INR", "KRW", "IDR",
            "VND", "CLP", "ISK");

    /** Codes of currencies that files more often have as units or words. */
    private static final Set<String> MOSTLY_WORDS = Set.of("ALL", "CUP", "KGS", "MTL", "TOP");

    private static final List<Sides> SIDES = List.of(
            new Sides("CR", "DR"),
            new Sides("CR", "DB"),
            new Sides("C", "D"),
            new Sides("H", "S"),
            new Sides("Credit", "Debit"),
            new Sides("Crédit", "Débit"),
            new Sides("CRDT", "DBIT"),
            new Sides("Haben", "Soll"),
            new Sides("Haber", "Debe"),
            new Sides("Avere", "Dare"),
            new Sides("Bij", "Af"),
            new Sides("Ma", "Wn"));

    /** As on a bank statement, a debit is negative. */
    record Sides(String credit, String debit) {
        boolean has(String word) {
            // dB and mA are units.
            return (credit.equalsIgnoreCase(word) || debit.equalsIgnoreCase(word))
                    && (Character.isUpperCase(word.charAt(0))
                            || (word.length() > 1 && StringUtils.isAllLowerCase(word)));
        }

        /** Whether one of the words is enough. 7.50 H may be hours, and 42.50 DB a sound level. */
        boolean arePlain() {
            return debit.equals("DR") || debit.length() > 3;
        }
    }

    /** Loaded when a code is first asked for. */
    private static final class Codes {
        static final Set<String> ALL = Currency.getAvailableCurrencies().stream()
                .map(Currency::getCurrencyCode)
                .filter(code -> !code.startsWith("XX") && !MOSTLY_WORDS.contains(code))
                .collect(Collectors.toUnmodifiableSet());
    }

    private AmountWords() {}

    /** The words between signs, brackets and spaces. */
    static String[] in(String text) {
        return StringUtils.split(text, "-−–—+() \u00a0\u202f");
    }

    static boolean isCurrency(String word) {
        return isPlainCurrency(word)
                || isSymbol(word)
                || (word.length() == 3 && StringUtils.isAllUpperCase(word) && Codes.ALL.contains(word));
    }

    private static boolean isPlainCurrency(String word) {
        return PLAIN_CODES.contains(word) || SHORT_NAMES.contains(word);
    }

    static boolean isSymbol(String word) {
        return SYMBOL.matcher(word).matches();
    }

    /** A currency of Latin letters alone needs two signs of three: it can be nothing else, stands apart, or has cents. */
    static boolean isMoney(String currency, boolean apart, boolean cents) {
        return !LATIN.matcher(currency).matches() || (isPlainCurrency(currency) ? apart || cents : apart && cents);
    }

    static Stream<Sides> sidesWith(String word) {
        return SIDES.stream().filter(each -> each.has(word));
    }

    /**
     * What the words beside the digits say of one text, without its column: -1 for a debit, 1 for any other amount, and 0
     * for a text that is none, such as the code {@code TOP10} or the heading {@code 2026 EUR}.
     */
    static int sign(String text) {
        int from = StringUtils.indexOfAny(text, "0123456789");
        int to = text.length();
        while (to > from && from >= 0 && !Character.isDigit(text.charAt(to - 1))) {
            to--;
        }
        if (from < 0 || !DIGITS.matcher(text).region(from, to).matches()) {
            return 0;
        }
        int mark = Math.max(text.lastIndexOf('.', to - 1), text.lastIndexOf(',', to - 1));
        boolean cents = mark > from && (to - mark == 3 || to - mark == 4);
        String[] words = in(text.substring(0, from) + " " + text.substring(to));
        int sign = words.length > 0 ? 1 : 0;
        for (String word : words) {
            boolean apart = text.contains(word + " ") || text.contains(" " + word);
            if (isCurrency(word) && isMoney(word, apart, cents)) {
                continue;
            }
            String side = StringUtils.stripEnd(word, ".");
            Sides sides = (text.startsWith(word) ? cents && apart : cents || (apart && side.length() > 1))
                    ? sidesWith(side).findFirst().orElse(null)
                    : null;
            if (sides == null) {
                return 0;
            }
            sign = sides.debit().equalsIgnoreCase(side) ? -1 : 1;
        }
        return text.contains(" ")
                        && YEAR_OR_SCALE.matcher(text).region(from, to).matches()
                ? 0
                : sign;
    }
}
