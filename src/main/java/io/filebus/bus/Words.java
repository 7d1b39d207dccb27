package io.filebus.bus;

import java.util.List;

/** A few words, found in text whatever their letter case and without making a String of it. */
final class Words {
    static final Words NONE = new Words(List.of());

    private final char[][] words;

    /** A bit for the length of each word, modulo 64, by which most texts are known at once to be none. */
    private final long lengths;

    Words(List<String> words) {
        long bits = 0;
        this.words = new char[words.size()][];
        for (int i = 0; i < this.words.length; i++) {
            char[] word = words.get(i).toCharArray();
            for (int at = 0; at < word.length; at++) {
                word[at] = Character.toLowerCase(word[at]);
            }
            this.words[i] = word;
            bits |= 1L << word.length;
        }
        this.lengths = bits;
    }

    boolean has(char[] text, int from, int to) {
        return (lengths >>> (to - from) & 1) != 0 && find(text, from, to);
    }

    private boolean find(char[] text, int from, int to) {
        for (char[] word : words) {
            if (word.length == to - from && startsAt(word, text, from)) {
                return true;
            }
        }
        return false;
    }

    /** The index of the longest word that the text starts with, or -1. */
    int longest(char[] text, int from, int to) {
        int found = -1;
        for (int i = 0; i < words.length; i++) {
            int length = words[i].length;
            if (length <= to - from && (found < 0 || length > length(found)) && startsAt(words[i], text, from)) {
                found = i;
            }
        }
        return found;
    }

    int length(int word) {
        return words[word].length;
    }

    private static boolean startsAt(char[] word, char[] text, int from) {
        for (int i = 0; i < word.length; i++) {
            if (word[i] != text[from + i] && word[i] != Character.toLowerCase(text[from + i])) {
                return false;
            }
        }
        return true;
    }
}
