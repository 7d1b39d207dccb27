package io.filebus.detect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A text that names a figure about other rows, such as "Grand total". It is never proof by itself.
 *
 * @param rest what else it says, in lower case: "north" in "North total", "energies" in "Total Energies", or ""
 */
record TotalLabel(Kind kind, String rest) {
    enum Kind {
        TOTAL,
        BALANCE,
        /** An opening or closing balance. A payment may be called a balance too, but not that. */
        OPENING,
        CLOSING,
        /** An average, a count or the like. */
        STATISTIC,
        /** Asterisks, with which SAP marks each level of totals. */
        STARS
    }

    private static final Set<String> TOTALS = words(
            "total totals subtotal subtotals grandtotal totale totali subtotale"
                    + " totaal subtotaal eindtotaal totalt totaux totais totales sum summe summen zwischensumme gesamtsumme"
                    + " totalsumme gesamtbetrag totalsumma totalsum delsum totalbelopp totaalbedrag totalul részösszeg összeg välisumma"
                    + " yekun tổng รวม المجموع الإجمالي مجموع कुल підсумок подытог укупно вкупно"
                    + " endsumme gesamt insgesamt ergebnis gesamtergebnis teilergebnis summa delsumma suma somme soma razem"
                    + " ogółem łącznie podsuma celkem součet mezisoučet spolu összesen ukupno skupaj toplam yhteensä ialt kokku"
                    + " kopā viso jumlah σύνολο итого итог всего разом всього усього общо 計 合計 合计 小計 小计 总计 總計 総計 集計 汇总 匯總 합계 소계 총계 요약");
    private static final Set<String> BALANCES = words(
            "balance saldo solde kontostand tagessaldo übertrag forward zůstatek zostatok egyenleg bakiye остаток сальдо залишок");
    private static final Set<String> OPENINGS = words(
            "anfangssaldo eröffnungssaldo anfangsbestand beginsaldo startsaldo alkusaldo nyitóegyenleg 期初余额 期首残高");
    private static final Set<String> CLOSINGS =
            words("endsaldo schlusssaldo endbestand eindsaldo slutsaldo sluttsaldo loppusaldo záróegyenleg 期末余额 期末残高");

    /** Words that make a balance one of those. */
    private static final Set<String> OPENS = words("opening starting beginning previous alter ancien inicial anterior"
            + " iniziale początkowe počáteční ingående inngående nyitó входящий");

    private static final Set<String> CLOSES =
            words("closing ending neuer nouveau créditeur débiteur końcowe konečný" + " utgående záró исходящий");
    private static final Set<String> STATISTICS = words(
            "average avg mean median count minimum maximum durchschnitt mittelwert moyenne średnia promedio records rows datensätze");

    /** Words that go with those, and name nothing. */
    private static final Set<String> MODIFIERS = Stream.of(
                    OPENS,
                    CLOSES,
                    words(
                            "grand sub sous overall page running net all report général general geral generale genel ara"
                                    + " i iš final initial available ledger account carried brought b c f as of at on the end"
                                    + " start period month day daily do dia del du jour statement am per number record row anzahl vom zum au al finale całkowita końcowa"))
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    /** What is summed up. A row may be named so too. */
    private static final Set<String> MEASURES = words(
            "amount value cost costs price sales revenue due paid quantity qty"
                    + " items units weight stock orders transactions hours balance betrag menge umsatz kwota wartość montant");

    /** After these, or a colon, the rest says what is summed up. */
    private static final Set<String> CONNECTIVES = words("for in für pour dla za por para voor по за");

    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");
    private static final Pattern SPACED = Pattern.compile("(\\p{L}( \\p{L}){3,}|\\p{IsHan}(\\h+\\p{IsHan})+)\\W*");
    private static final Pattern COMPOUND = Pattern.compile("(\\p{L}{4,}?)s?(total|summe|summa|totaal)");
    private static final Pattern STARRED = Pattern.compile("\\*+( .*)?");
    private static final int LONGEST = 80;
    private static final char FIRST_IDEOGRAPH = '\u2e80';

    /** By their hashes, whether a word may be one of the above, may start one or may end one. */
    private static final boolean[] WORDS = new boolean[1 << 14];

    private static final boolean[] STARTS = new boolean[WORDS.length];
    private static final boolean[] ENDS = new boolean[WORDS.length];

    static {
        Stream.of(TOTALS, BALANCES, OPENINGS, CLOSINGS, OPENS, CLOSES, STATISTICS, words("grand sub sous"))
                .flatMap(Set::stream)
                .filter(word -> word.length() > 2)
                .map(String::toCharArray)
                .forEach(word -> {
                    WORDS[hash(word, 0, word.length)] = true;
                    STARTS[hash(word, 0)] = true;
                    ENDS[hash(word, word.length - 3)] = true;
                });
    }

    /** The label that a text is, or null. */
    static @Nullable TotalLabel of(String text) {
        if (text.length() > LONGEST) {
            return null;
        }
        TotalLabel joined = SPACED.matcher(text).matches() ? ofWords(text.replaceAll("\\h", "")) : null;
        TotalLabel worded = joined != null && joined.isAlone() ? joined : ofWords(text);
        return worded == null && STARRED.matcher(text).matches()
                ? new TotalLabel(Kind.STARS, String.join(" ", split(text.toLowerCase(Locale.ROOT))))
                : worded;
    }

    private static @Nullable TotalLabel ofWords(String text) {
        String lower = text.toLowerCase(Locale.ROOT).replace("i alt", "ialt");
        List<String> words = split(lower);
        List<String> rest = new ArrayList<>(words);
        rest.removeIf(word -> MODIFIERS.contains(word) || TOTALS.contains(word));
        List<String> named =
                words.stream().filter(word -> !MODIFIERS.contains(word)).toList();
        if (named.isEmpty()) {
            return null;
        }
        if (TOTALS.contains(named.getFirst()) || TOTALS.contains(named.getLast())) {
            int colon = lower.indexOf(':');
            boolean explained = !rest.isEmpty()
                    && TOTALS.contains(named.getFirst())
                    && (CONNECTIVES.contains(rest.getFirst())
                            || (colon > 0 && colon < lower.lastIndexOf(rest.getFirst())));
            return new TotalLabel(Kind.TOTAL, explained ? "" : String.join(" ", rest));
        }
        String last = named.getLast();
        if (last.length() > 2 && TOTALS.contains(last.substring(last.length() - 2))) {
            return new TotalLabel(Kind.TOTAL, last.substring(0, last.length() - 2));
        }
        Matcher compound = COMPOUND.matcher(last);
        if (named.size() == 1 && compound.matches() && MEASURES.contains(compound.group(1))) {
            return new TotalLabel(Kind.TOTAL, compound.group(1));
        }
        rest.removeIf(word -> Character.isDigit(word.charAt(0)));
        boolean balance = !rest.isEmpty() && BALANCES.containsAll(rest) && !words.equals(List.of("forward"));
        if (balance
                || (rest.size() == 1 && (OPENINGS.contains(rest.getFirst()) || CLOSINGS.contains(rest.getFirst())))) {
            boolean opens = words.stream().anyMatch(word -> OPENS.contains(word) || OPENINGS.contains(word));
            boolean closes = words.stream().anyMatch(word -> CLOSES.contains(word) || CLOSINGS.contains(word));
            return new TotalLabel(opens ? Kind.OPENING : closes ? Kind.CLOSING : Kind.BALANCE, "");
        }
        boolean ofGroup = named.size() > 1 && STATISTICS.contains(last);
        if (rest.size() == 1 && STATISTICS.contains(rest.getFirst())) {
            return new TotalLabel(Kind.STATISTIC, "");
        }
        return ofGroup ? new TotalLabel(Kind.STATISTIC, String.join(" ", named.subList(0, named.size() - 1))) : null;
    }

    /** Whether the characters are a label. For nearly all that are not, this takes a look at six of them. */
    static boolean isIn(char[] text, int start, int end) {
        boolean spaced = end - start > 6 && text[start + 1] == ' ' && text[start + 3] == ' ' && text[start] > ' ';
        if (spaced || (end > start && text[start] == '*')) {
            return of(new String(text, start, end - start).strip()) != null;
        }
        if (end - start < 3) {
            return end - start == 2 && text[start] >= FIRST_IDEOGRAPH && search(text, start, end);
        }
        char first = text[start];
        char last = text[end - 1];
        if (first <= '9' && last <= '9' && Math.min(first, last) >= '0') {
            return false;
        }
        boolean plain = Math.min(first, last) >= 'A' && (first | last) < 0x80;
        return (!plain || STARTS[hash(text, start)] || ENDS[hash(text, end - 3)]) && search(text, start, end);
    }

    private static boolean search(char[] text, int start, int end) {
        int from = start;
        int to = end;
        while (from < to && text[from] < 'A') {
            from++;
        }
        while (from < to && text[to - 1] < 'A') {
            to--;
        }
        boolean likely = (to - from > 2
                        && ((STARTS[hash(text, from)] && startsWithWord(text, from, to))
                                || (ENDS[hash(text, to - 3)] && endsWithWord(text, from, to))))
                || (to - from > 1 && text[to - 1] >= FIRST_IDEOGRAPH && "計计계总總약".indexOf(text[to - 1]) >= 0);
        return likely && end - start <= 4 * LONGEST && of(new String(text, from, to - from)) != null;
    }

    /** Whether it says nothing else, so that it can hardly be a name. */
    boolean isAlone() {
        return rest.isEmpty();
    }

    boolean isOpeningOrClosing() {
        return kind == Kind.OPENING || kind == Kind.CLOSING;
    }

    /** Whether the rest says what is summed up, as in "Total sales". */
    boolean namesMeasure() {
        return MEASURES.containsAll(split(rest));
    }

    /** Whether the rest is that text, as the name of a group is. */
    boolean names(String text) {
        List<String> words = new ArrayList<>(split(text.toLowerCase(Locale.ROOT)));
        words.removeAll(MODIFIERS);
        return !words.isEmpty() && (" " + rest).endsWith(" " + String.join(" ", words));
    }

    private static boolean startsWithWord(char[] text, int from, int to) {
        int end = from;
        while (end < to && text[end] >= 'A') {
            end++;
        }
        return WORDS[hash(text, from, end)];
    }

    private static boolean endsWithWord(char[] text, int from, int to) {
        int start = to;
        while (start > from && text[start - 1] >= 'A') {
            start--;
        }
        return WORDS[hash(text, start, to)];
    }

    /** Of three letters. */
    private static int hash(char[] text, int at) {
        char first = text[at];
        char second = text[at + 1];
        char third = text[at + 2];
        return (first | second | third) < 0x80
                ? ((first | ' ') * 961 + (second | ' ') * 31 + (third | ' ')) & (WORDS.length - 1)
                : hash(text, at, at + 3);
    }

    /** Alike in either letter case. */
    private static int hash(char[] text, int from, int to) {
        int hash = 0;
        for (int at = from; at < to; at++) {
            hash = hash * 31 + fold(text[at]);
        }
        return hash & (WORDS.length - 1);
    }

    private static int fold(char c) {
        return c < 0x80 ? c | ' ' : Character.toLowerCase(c);
    }

    private static List<String> split(String text) {
        return BETWEEN_WORDS.splitAsStream(text).filter(word -> !word.isEmpty()).toList();
    }

    private static Set<String> words(String list) {
        return Set.copyOf(Arrays.asList(list.split(" ")));
    }
}
