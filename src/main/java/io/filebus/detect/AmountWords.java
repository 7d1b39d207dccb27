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
    private static final Pattern SYMBOL = Pattern.compile("[A-Z]{0,3}\\p{Sc}|\\p{Sc}[A-Z]{1,3}");
    private static final Set<String> SHORT_NAMES = Set.of(
            "zł", "Kč", "kr", "kr.", "Kr", "Kr.", "Ft", "lei", "Fr.", "SFr.", "Rs", "Rs.", "Rp", "RM", "TL", "руб",
            "руб.", "грн", "грн.", "лв", "лв.", "円", "元", "원", "Euro");

    /** Other codes are also words and the starts of part numbers, such as ALL, CUP and TOP, and need cents beside them. */
    private static final Set<String> PLAIN_CODES = Set.of(
            "EUR", "USD", "GBP", "CHF", "JPY", "CNY", "PLN", "CZK", "HUF", "SEK", "NOK", "DKK", "INR", "KRW", "IDR",
            "VND", "CLP", "ISK");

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
            return credit.equalsIgnoreCase(word) || debit.equalsIgnoreCase(word);
        }
    }


    /** Loaded when a code is first asked for. */
    private static final class Codes {
        static final Set<String> ALL = Currency.getAvailableCurrencies().stream()
                .map(Currency::getCurrencyCode)
                .filter(code -> !code.startsWith("XX"))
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

    /** Whether it is more than Latin letters, or stands apart and can be nothing else. Any other needs cents beside it. */
    static boolean isMoneyWithoutCents(String currency, boolean apart) {
        return !currency.matches("[A-Za-z]+") || (apart && isPlainCurrency(currency));
    }

    static Stream<Sides> sidesWith(String word) {
        return SIDES.stream()
                .filter(each -> each.has(word) && (word.length() > 1 || Character.isUpperCase(word.charAt(0))));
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
        if (from < 0 || !StringUtils.containsOnly(text.substring(from, to), "0123456789.,'’ \u00a0\u202f")) {
            return 0;
        }
        int mark = Math.max(text.lastIndexOf('.', to - 1), text.lastIndexOf(',', to - 1));
        boolean cents = mark > from && (to - mark == 3 || to - mark == 4);
        String[] words = in(text.substring(0, from) + " " + text.substring(to));
        int sign = words.length > 0 ? 1 : 0;
        for (String word : words) {
            boolean apart = text.contains(word + " ") || text.contains(" " + word);
            if (cents ? isCurrency(word) : (isPlainCurrency(word) || isSymbol(word)) && isMoneyWithoutCents(word, apart)) {
                continue;
            }
            String side = StringUtils.stripEnd(word, ".");
            Sides sides = (cents || (apart && side.length() > 1)) && (apart || !text.startsWith(word)) && !side.isEmpty()
                    ? sidesWith(side).findFirst().orElse(null)
                    : null;
            if (sides == null) {
                return 0;
            }
            sign = sides.debit().equalsIgnoreCase(side) ? -1 : 1;
        }
        return YEAR_OR_SCALE.matcher(text).region(from, to).matches() ? 0 : sign;
    }
}
