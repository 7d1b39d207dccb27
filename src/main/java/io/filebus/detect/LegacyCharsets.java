package io.filebus.detect;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the charsets older than Unicode by how likely each makes some words. Four things add up, all as natural
 * logarithms of a chance: how common the charset is, how well the words are spelled in one of its languages, what ICU's
 * detector says, and the user's hint.
 */
final class LegacyCharsets {
    private static final String WESTERN = "en fr de es pt it nl da sv fi nb is ca et sq";
    private static final String CENTRAL = "pl cs sk hu sl hr ro de";
    private static final String BALTIC = "lt lv et";
    private static final String CYRILLIC = "ru uk bg sr mk be";

    private static final List<Candidate> CANDIDATES = List.of(
            new Candidate("windows-1252", 0, WESTERN),
            new Candidate("windows-1250", 2, CENTRAL),
            new Candidate("windows-1251", 2.5, CYRILLIC),
            new Candidate("ISO-8859-2", 3.5, CENTRAL),
            new Candidate("ISO-8859-15", 4, WESTERN),
            new Candidate("windows-1254", 4, "tr"),
            new Candidate("windows-1257", 4.5, BALTIC),
            new Candidate("windows-1253", 4, "el"),
            new Candidate("windows-1255", 4, "he"),
            new Candidate("windows-1256", 4, "ar fa fr"),
            new Candidate("windows-31j", 3, "ja"),
            new Candidate("GB18030", 3, "zh"),
            new Candidate("x-windows-949", 3.5, "ko"),
            new Candidate("x-windows-950", 3.5, "zh_Hant"),
            new Candidate("EUC-JP", 4, "ja"),
            new Candidate("x-windows-874", 4, "th"),
            new Candidate("IBM850", 4.5, WESTERN),
            new Candidate("x-MacRoman", 5, WESTERN),
            new Candidate("IBM852", 5.5, CENTRAL),
            new Candidate("IBM866", 5, CYRILLIC),
            new Candidate("KOI8-R", 5, "ru bg"),
            new Candidate("KOI8-U", 6, "uk"),
            new Candidate("ISO-8859-5", 6, CYRILLIC),
            new Candidate("ISO-8859-7", 5, "el"),
            new Candidate("ISO-8859-6", 6, "ar"),
            new Candidate("ISO-8859-13", 6, BALTIC + " pl"),
            new Candidate("ISO-8859-4", 8, BALTIC),
            new Candidate("ISO-8859-16", 8, "ro pl hr sl hu"),
            new Candidate("ISO-8859-3", 9, "mt eo tr"),
            new Candidate("IBM857", 8, "tr"),
            new Candidate("windows-1258", 8, "vi"),
            new Candidate("x-MacCentralEurope", 8, "pl cs sk hu sl " + BALTIC),
            new Candidate("x-MacCyrillic", 8, CYRILLIC));

    /** A charset's languages are listed commonest first. */
    private static final double LATER_LANGUAGE = 0.15;

    private static final double HINT = 20;
    private static final double ICU_CERTAIN = 3;

    /** The share of a file's words that may be in another of the charset's languages, as names are. */
    private static final double BORROWED = 0.1;

    private record Candidate(String charset, double rarity, String languages) {}

    /** A charset with the words as it spells them. The score already counts its rarity against it. */
    record Ranked(Charset charset, String text, double score, double rarity) {
        /** Without the zeros that stand for digits beside them. */
        List<String> words() {
            return List.of(text.replace("0", "").split(" "));
        }
    }

    private LegacyCharsets() {}

    /**
     * The charsets that are worth a look, likeliest first; never none.
     *
     * @param words those with bytes beyond ASCII
     * @param plainWords some of the others, which tell the language
     * @param expected gets no advantage, but the candidates that spell the words as it does are ranked in any case
     */
    static List<Ranked> rank(
            byte[] words, List<String> plainWords, @Nullable Charset hint, @Nullable Charset expected) {
        record Tried(Candidate candidate, Charset charset, String text, Lettering lettering) {}
        String hinted = hint == null ? "" : new String(words, hint);
        String asExpected = expected == null ? "" : new String(words, expected);
        List<Tried> tried = new ArrayList<>();
        for (Candidate candidate : CANDIDATES) {
            if (Charset.isSupported(candidate.charset())) {
                Charset charset = Charset.forName(candidate.charset());
                String text = new String(words, charset);
                tried.add(new Tried(candidate, charset, text, Lettering.of(text)));
            }
        }
        if (hint != null
                && !hinted.contains("\ufffd")
                && tried.stream().noneMatch(t -> t.text().equals(hinted))) {
            // No language is known to judge it by, so the hint stands unless it is plainly odder than the rest.
            double least = tried.stream()
                    .mapToDouble(t -> t.lettering().oddness())
                    .min()
                    .orElse(0);
            if (Lettering.of(hinted).oddness() < least + HINT) {
                return List.of(new Ranked(hint, hinted, 0, 0));
            }
        }
        // Loading a language takes time, so those of a charset that is far behind already are left alone.
        tried.sort(Comparator.comparingDouble(t -> t.lettering().oddness()));
        double cutOff = tried.getFirst().lettering().oddness() + 20 + words.length * 0.15;
        Map<String, Double> votes = icuVotes(words);
        List<Ranked> ranked = new ArrayList<>();
        for (Tried t : tried) {
            boolean preferred = t.text().equals(hinted);
            if (preferred || t.text().equals(asExpected) || t.lettering().oddness() <= cutOff) {
                double score = likelihood(t.lettering().words(), t.candidate().languages(), plainWords)
                        - t.lettering().oddness()
                        - t.candidate().rarity()
                        + votes.getOrDefault(t.text(), 0.0)
                        + (preferred ? HINT : 0);
                ranked.add(new Ranked(
                        preferred && hint != null ? hint : t.charset(),
                        t.text(),
                        score,
                        t.candidate().rarity()));
            }
        }
        ranked.sort(Comparator.comparingDouble(Ranked::score).reversed());
        return ranked;
    }

    /** ICU's confidence by decoded text, since several names often give the same. */
    private static Map<String, Double> icuVotes(byte[] words) {
        Map<String, Double> votes = new HashMap<>();
        for (CharsetMatch match : new CharsetDetector().setText(words).detectAll()) {
            if (Charset.isSupported(match.getName())) {
                String text = new String(words, Charset.forName(match.getName()));
                votes.merge(text, ICU_CERTAIN * match.getConfidence() / 100, Math::max);
            }
        }
        return votes;
    }

    /** How much the words without accents speak for a language. English ones, as in many headers, speak for none. */
    private static double familiarity(Language language, List<String> plainWords) {
        Language english = Language.of("en");
        double lead = plainWords.stream()
                .mapToDouble(word -> language.likelihood(word) - english.likelihood(word))
                .sum();
        return Math.clamp(2 * lead / (plainWords.size() + 3), 0, 6);
    }

    private static double likelihood(List<String> words, String tags, List<String> plainWords) {
        List<Language> languages =
                Arrays.stream(tags.split(" ")).map(Language::of).toList();
        double[] sums = new double[languages.size()];
        Arrays.setAll(sums, i -> familiarity(languages.get(i), plainWords) - i * LATER_LANGUAGE);
        double[] own = new double[languages.size()];
        for (String word : words) {
            Arrays.setAll(own, i -> languages.get(i).likelihood(word));
            double borrowed = Arrays.stream(own).max().orElseThrow() + Math.log(BORROWED / own.length);
            Arrays.setAll(sums, i -> sums[i] + Math.max(own[i], borrowed));
        }
        return Arrays.stream(sums).max().orElseThrow();
    }
}
