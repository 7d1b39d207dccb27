package io.filebus.detect;

import com.ibm.icu.impl.ICUData;
import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.util.LocaleData;
import com.ibm.icu.util.ULocale;
import com.ibm.icu.util.UResourceBundle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How a language spells: its alphabet, and which letter tends to follow which. Both come from ICU's locale data, the
 * pairs from the language's own names for languages, currencies and units. Immutable, and loaded on first use.
 */
final class Language {
    private static final Map<String, Language> LOADED = new ConcurrentHashMap<>();
    private static final List<String> VOCABULARIES =
            List.of(ICUData.ICU_LANG_BASE_NAME, ICUData.ICU_CURR_BASE_NAME, ICUData.ICU_UNIT_BASE_NAME);

    /** An alphabet larger than this is one of syllables or ideographs, of which too few pairs are seen. */
    private static final int ALPHABET = 200;

    private static final double FOREIGN_LETTER = -12;
    private static final double ASCII_LETTER = -4.5;
    private static final int GAP = 0;

    private final UnicodeSet letters;
    private final BitSet common = new BitSet();
    private final char[] alphabet;
    private final double[] single;
    private final double[][] pairs;

    static Language of(String tag) {
        return LOADED.computeIfAbsent(tag, Language::new);
    }

    private Language(String tag) {
        var locale = new ULocale(tag);
        letters = new UnicodeSet(LocaleData.getExemplarSet(locale, 0, LocaleData.ES_STANDARD)).removeAllStrings();
        if (letters.containsSome('a', 'z')) {
            letters.add('a', 'z');
        }
        letters.freeze();
        int size = letters.size() > ALPHABET ? 0 : letters.size();
        alphabet = new char[size];
        for (int i = 0; i < size; i++) {
            alphabet[i] = (char) letters.charAt(i);
        }
        single = new double[size + 1];
        pairs = new double[size + 1][size + 1];
        Set<String> words = new HashSet<>();
        VOCABULARIES.forEach(name -> collect(UResourceBundle.getBundleInstance(name, locale), words));
        if (size > 0) {
            words.forEach(this::count);
            normalise();
        } else {
            words.forEach(word -> word.chars().forEach(common::set));
        }
    }

    /** The natural logarithm of the chance that the language spells a run of letters so, whatever their case. */
    double likelihood(String word) {
        double sum = 0;
        int previous = GAP;
        for (int i = 0; i < word.length(); i++) {
            char letter = Character.toLowerCase(word.charAt(i));
            int index = indexOf(letter);
            if (index > 0) {
                sum += previous < 0 ? single[index] : pairs[previous][index];
            } else {
                sum += letter < 0x80 ? ASCII_LETTER : unpaired(letter);
            }
            previous = index;
        }
        return previous > 0 ? sum + pairs[previous][GAP] : sum - 1.5;
    }

    private double unpaired(char letter) {
        if (!letters.contains(letter)) {
            return alphabet.length == 0 ? FOREIGN_LETTER - 2 : FOREIGN_LETTER;
        }
        return letter >= 'ぁ' && letter <= 'ヿ' ? -5 : common.get(letter) ? -6.5 : -Math.log(letters.size()) - 1;
    }

    /** From 1, or negative for a letter that is not in the alphabet. */
    private int indexOf(char letter) {
        int index = Arrays.binarySearch(alphabet, letter);
        if (index < 0 && (letter == 'ş' || letter == 'ţ')) {
            // Older charsets have Romanian's letters only with a cedilla.
            index = Arrays.binarySearch(alphabet, letter == 'ş' ? 'ș' : 'ț');
        }
        return index < 0 ? -1 : index + 1;
    }

    private static void collect(UResourceBundle bundle, Set<String> words) {
        int type = bundle.getType();
        if (type == UResourceBundle.STRING) {
            String text = bundle.getString();
            int start = 0;
            for (int end = 0; end <= text.length(); end++) {
                if (end == text.length() || !Lettering.isLetter(text.charAt(end))) {
                    if (end - start > 2 && !Character.isUpperCase(text.charAt(end - 1))) {
                        words.add(text.substring(start, end));
                    }
                    start = end + 1;
                }
            }
        } else if (type == UResourceBundle.TABLE || type == UResourceBundle.ARRAY) {
            for (int i = 0; i < bundle.getSize(); i++) {
                collect(bundle.get(i), words);
            }
        }
    }

    private void count(String word) {
        int previous = GAP;
        for (int i = 0; i <= word.length(); i++) {
            int index = i == word.length() ? GAP : indexOf(Character.toLowerCase(word.charAt(i)));
            if (index < 0) {
                return;
            }
            single[index]++;
            pairs[previous][index]++;
            previous = index;
        }
    }

    /** Turns counts into logarithms of chances. Names are not everyday text, so what was not seen stays likely enough. */
    private void normalise() {
        double total = Arrays.stream(single).sum() + 1;
        for (int i = 0; i < single.length; i++) {
            single[i] = 0.92 * single[i] / total + 0.08 / single.length;
        }
        for (double[] next : pairs) {
            double seen = Arrays.stream(next).sum();
            for (int i = 0; i < next.length; i++) {
                next[i] = Math.log(0.9 * (next[i] + 10 * single[i]) / (seen + 10) + 0.1 * single[i]);
            }
        }
        Arrays.setAll(single, i -> Math.log(single[i]));
    }
}
