package io.filebus.detect;

import java.util.ArrayList;
import java.util.List;

/**
 * Some bytes as one charset would spell them, judged by what holds in any language: text has few odd symbols, no
 * controls, and words that keep to one script and to the usual letter case.
 *
 * @param words the runs of letters
 * @param oddness what is unlikely apart from the choice of letters, as a negative logarithm of its chance
 */
record Lettering(List<String> words, double oddness) {
    private static final String PUNCTUATION = "’´–—…·\u00a0、。，・「」（）：\u3000،؟׳״־";
    private static final String BESIDE_WORDS = "‘“”„«»¿¡©®™°µºª•";
    private static final String BESIDE_NUMBERS = "£€°§µ±½¼¾×‰²³№¥¢ºª\u00a0–";

    static Lettering of(String text) {
        List<String> words = new ArrayList<>();
        String padded = " " + text + " ";
        double oddness = 0;
        int start = 1;
        for (int i = 1; i < padded.length(); i++) {
            char c = padded.charAt(i);
            if (isLetter(c)) {
                continue;
            }
            if (i > start) {
                String word = padded.substring(start, i);
                boolean byDigit = padded.charAt(start - 1) == '0' || c == '0';
                words.add(word);
                oddness += word.length() == 1 ? loneOddness(word.charAt(0)) + (byDigit ? 2 : 0) : oddness(word);
            }
            oddness += c < '@' ? 0 : oddness(padded.charAt(i - 1), c, padded.charAt(i + 1));
            start = i + 1;
        }
        return new Lettering(words, oddness);
    }

    static boolean isLetter(char c) {
        return (Character.isLetter(c) && "µºªˇˆƒ".indexOf(c) < 0) || Character.getType(c) == Character.NON_SPACING_MARK;
    }

    private static double oddness(char before, char symbol, char after) {
        if (symbol == '\ufffd'
                || Character.isISOControl(symbol)
                || Character.getType(symbol) == Character.PRIVATE_USE) {
            return 25;
        }
        if (symbol == before) {
            return symbol < 0x80 || symbol == '\u00a0' ? 0.5 : 5;
        }
        if (symbol < 0x80 || PUNCTUATION.indexOf(symbol) >= 0) {
            return symbol != '’' ? 6 : isLetter(before) || before == '0' ? 4.5 : 10;
        }
        if (symbol == '¤') {
            // It stands for no currency, and is nearly always the euro sign of another charset.
            return 20;
        }
        if (symbol == '£' && before == ' ' && (after == 'k' || after == 'm')) {
            return 4;
        }
        int letters = (isLetter(before) ? 1 : 0) + (isLetter(after) ? 1 : 0);
        if (BESIDE_NUMBERS.indexOf(symbol) >= 0 && (letters == 0 || before == '0' || after == '0')) {
            return before == '0' || after == '0' ? 4 : 6;
        }
        if (BESIDE_WORDS.indexOf(symbol) >= 0 || (before == 'm' && (symbol == '²' || symbol == '³'))) {
            return letters == 2 ? 12 : 6;
        }
        return (BESIDE_NUMBERS.indexOf(symbol) < 0 ? 12.5 : symbol == '£' || symbol == '€' ? 5 : 9) + 3 * letters;
    }

    /** Few accented letters are words by themselves. */
    private static double loneOddness(char letter) {
        return letter < 0x80 || letter >= 0x3000 || "àèéåøÀØ".indexOf(letter) >= 0 ? 0 : 3;
    }

    private static double oddness(String word) {
        double oddness = 0;
        for (int i = 1; i < word.length(); i++) {
            char before = word.charAt(i - 1);
            char letter = word.charAt(i);
            if (Character.isUpperCase(letter)) {
                oddness += Character.isLowerCase(before) ? 6 : i == 1 ? 0.7 : 0;
            } else if (i > 1 && Character.isUpperCase(before) && Character.isUpperCase(word.charAt(i - 2))) {
                oddness += letter == 'ß' ? 1 : 5;
            }
            if (isLatin(before) != isLatin(letter)) {
                oddness += 4;
            }
        }
        return oddness;
    }

    private static boolean isLatin(char letter) {
        return letter < 0x370 || (letter >= 0x1e00 && letter < 0x1f00);
    }
}
