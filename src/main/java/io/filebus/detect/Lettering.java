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
    private static final String USUAL_SYMBOLS = "£€°’‘“”„–—…©®™«»§µ±²³½¼¾•·ºª×¿¡№¥¢´\u00a0、。，・「」（）：\u3000،؟";
    private static final String INSIDE_WORDS = "’´–—…·\u00a0、。，・「」（）：\u3000";

    static Lettering of(String text) {
        List<String> words = new ArrayList<>();
        double oddness = 0;
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i < text.length() && isLetter(text.charAt(i))) {
                continue;
            }
            if (i > start) {
                words.add(text.substring(start, i));
                oddness += oddness(words.getLast());
            }
            if (i < text.length()) {
                boolean inside = i > start && i + 1 < text.length() && isLetter(text.charAt(i + 1));
                char symbol = text.charAt(i);
                oddness += oddness(symbol) + (inside && symbol >= 0x80 && INSIDE_WORDS.indexOf(symbol) < 0 ? 5 : 0);
            }
            start = i + 1;
        }
        return new Lettering(words, oddness);
    }

    static boolean isLetter(char c) {
        return (Character.isLetter(c) && "µºªˇˆƒ".indexOf(c) < 0) || Character.getType(c) == Character.NON_SPACING_MARK;
    }

    private static double oddness(char symbol) {
        if (symbol < 0x80) {
            return symbol < '@' ? 0 : 6;
        }
        if (symbol == '\ufffd'
                || Character.isISOControl(symbol)
                || Character.getType(symbol) == Character.PRIVATE_USE) {
            return 25;
        }
        return USUAL_SYMBOLS.indexOf(symbol) >= 0 ? 6 : 13;
    }

    private static double oddness(String word) {
        double oddness = 0;
        for (int i = 1; i < word.length(); i++) {
            char before = word.charAt(i - 1);
            char letter = word.charAt(i);
            if (Character.isUpperCase(letter)) {
                oddness += Character.isLowerCase(before) ? 6 : i == 1 ? 1.5 : 0;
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
