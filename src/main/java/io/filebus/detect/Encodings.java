package io.filebus.detect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.filebus.bus.RefusedException;
import io.filebus.detect.LegacyCharsets.Ranked;
import io.filebus.format.Sentences;
import io.filebus.format.Source;
import io.filebus.format.Text;
import io.filebus.format.xml.Declaration;
import io.filebus.layout.Format;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the charset of a file's text. */
public final class Encodings {
    private static final Charset UTF_32LE = Charset.forName("UTF-32LE");
    private static final Charset UTF_32BE = Charset.forName("UTF-32BE");

    /** In the order to try: the mark of UTF-32LE starts with that of UTF-16LE. */
    private static final List<Charset> UNICODE = List.of(UTF_8, UTF_32LE, UTF_32BE, UTF_16LE, UTF_16BE);

    private static final Pattern PLAIN_WORD =
            Pattern.compile("(?<![A-Za-z\\x80-\\xff])[A-Za-z]{4,20}+(?![A-Za-z\\x80-\\xff])");

    /**
     * A runner-up whose chance is within this natural logarithm of the winner's is named. The margin is wide, as one foreign
     * name can fit a wrong charset far better than the right one.
     */
    private static final double CLOSE = 12;

    /** The lead without which the likeliest charset is not read. A rare charset needs more. */
    private static final double LEAST_LEAD = 2;

    /** The lead over a learned charset, taken as the commonest, that puts it in doubt. */
    private static final double AGAINST_LEARNED = 1;

    /** What a charset rests on. */
    enum Proof {
        /** A byte order mark, or bytes that only a form of Unicode explains. */
        UNICODE,
        /** The likeliest of several. */
        LIKELY,
        /** The likeliest, but not by much. */
        CLOSE,
        /** Only ASCII was seen. */
        NONE
    }

    /** The doubt, if there is one, says why the file cannot be read without a setting. */
    record Found(
            Charset charset,
            Proof proof,
            String evidence,
            @Nullable String doubt) {
        Found(Charset charset, Proof proof, String evidence) {
            this(charset, proof, evidence, null);
        }

        void tell(Notes notes) {
            String note = "The encoding is " + charset.name() + ": " + evidence + ".";
            if (proof == Proof.CLOSE) {
                notes.warn(note);
            } else {
                notes.add(note);
            }
            if (doubt != null) {
                notes.doubt(doubt);
            }
        }
    }

    private Encodings() {}

    /** The form of Unicode that a byte order mark or valid multibyte UTF-8 anywhere in the file proves, or null. */
    public static @Nullable String provenUnicode(Source source) throws IOException {
        Sample sample = Sample.of(source);
        Found wide = markedOrWide(sample);
        if (wide != null) {
            return wide.charset().name();
        }
        return accents(sample, Long.MAX_VALUE).areUtf8() ? UTF_8.name() : null;
    }

    /**
     * The encoding that a file shows in place of an expected legacy charset, or null if that may stand.
     *
     * @param stated whether a person gave the charset, which then takes more evidence to doubt and gives way only to Unicode
     * @throws RefusedException if the text speaks against the charset and does not settle another
     */
    public static @Nullable String inPlaceOf(Charset expected, boolean stated, Source source, @Nullable String hint)
            throws IOException {
        Sample sample = Sample.of(source);
        Found wide = markedOrWide(sample);
        if (wide != null) {
            return wide.charset().name();
        }
        Accents accents = accents(sample, Long.MAX_VALUE);
        if (accents.areUtf8()) {
            return UTF_8.name();
        }
        if (accents.isEmpty() || Text.isEbcdic(expected)) {
            return null;
        }
        Charset hinted = hint == null ? null : named(hint);
        boolean chosen = stated || expected.equals(hinted);
        List<Ranked> ranked =
                LegacyCharsets.rank(accents.bytes(), plainWords(sample), chosen ? null : hinted, expected);
        String text = new String(accents.bytes(), expected);
        double own = ranked.stream()
                .filter(one -> one.text().equals(text))
                .mapToDouble(one -> one.score() + one.rarity())
                .max()
                .orElse(hasHighControls(text) ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
        Ranked best = ranked.getFirst();
        if (best.score() - own < (chosen ? CLOSE : AGAINST_LEARNED)
                || Declaration.legacyCharset(source) != null
                || Kinds.isBinary(sample, Format.UNKNOWN)) {
            return null;
        }
        if (!stated && best.score() - own >= CLOSE && closeRunnerUp(ranked).isEmpty()) {
            return best.charset().name();
        }
        throw new RefusedException("The file does not seem to be in " + expected.name() + ". "
                + bothReadings(source, best, new Ranked(expected, text, own, 0))
                + " Set format.encoding to the right one"
                + (chosen ? ". If that is " + expected.name() + ", turn strict on." : "."));
    }

    /** What ISO-8859-1 and its like make of the letters and signs that other charsets have at 80 to 9F. */
    private static boolean hasHighControls(String text) {
        return text.chars().anyMatch(c -> c >= 0x80 && c < 0xa0);
    }

    /** Looks at no more than about {@code limit} bytes. Bytes that are no text at all still get an answer. */
    static Found find(Sample sample, long limit, @Nullable String hint) throws IOException {
        Found wide = markedOrWide(sample);
        if (wide != null) {
            return wide;
        }
        if (isEbcdic(sample.bytes())) {
            boolean hinted = hint != null && Text.isEbcdic(named(hint));
            Charset charset = named(hinted && hint != null ? hint : "IBM037");
            return new Found(charset, Proof.LIKELY, "its spaces, digits and letters are those of EBCDIC");
        }
        Accents accents = accents(sample, limit);
        if (accents.isEmpty()) {
            return new Found(UTF_8, Proof.NONE, "only ASCII was seen, which settles no encoding");
        }
        if (accents.areUtf8()) {
            return new Found(UTF_8, Proof.UNICODE, "its bytes beyond ASCII form UTF-8 characters");
        }
        return legacy(
                sample.source(),
                LegacyCharsets.rank(accents.bytes(), plainWords(sample), hint == null ? null : named(hint), null));
    }

    static Charset named(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new RefusedException(
                    "\"" + name + "\" is not an encoding. Use a Java charset name, such as UTF-8 or windows-1250.", e);
        }
    }

    /** Whether the bytes hold more nulls and other controls than stray into text, and are no wide form of Unicode. */
    static boolean isBinary(Sample sample) {
        byte[] bytes = sample.bytes();
        int end = bytes.length;
        while (end > 0 && bytes[end - 1] == 0) {
            end--;
        }
        int controls = 0;
        int nulls = 0;
        for (int i = 0; i < end; i++) {
            nulls += bytes[i] == 0 ? 1 : 0;
            controls += isControl(bytes[i]) ? 1 : 0;
        }
        boolean stray = nulls == 0 ? controls <= 2 + end / 20 : controls <= Math.min(end / 8, 1 + end / 100);
        return (!stray || (end == 0 && bytes.length > 0)) && markedOrWide(sample) == null && !isEbcdic(bytes);
    }

    /** The controls that text has no use for; the others end lines and files, or separate fields. */
    static boolean isControl(int c) {
        return c == 0 || (c >= 2 && c < '\t') || (c > '\r' && c < 0x1a);
    }

    private static Accents accents(Sample sample, long limit) throws IOException {
        try (InputStream in = sample.source().open()) {
            return Accents.in(in, limit);
        }
    }

    static @Nullable Found markedOrWide(Sample sample) {
        for (Charset charset : UNICODE) {
            if (sample.startsWith("\ufeff".getBytes(charset))) {
                return new Found(charset, Proof.UNICODE, "it starts with that byte order mark");
            }
        }
        byte[] bytes = sample.bytes();
        int[] nulls = new int[2];
        for (int i = 0; i < bytes.length; i++) {
            nulls[i & 1] += bytes[i] == 0 ? 1 : 0;
        }
        if (nulls[0] + nulls[1] > 1) {
            for (Charset charset : List.of(UTF_32LE, UTF_32BE, nulls[1] > nulls[0] ? UTF_16LE : UTF_16BE)) {
                if (isWideText(new String(bytes, charset))) {
                    return new Found(charset, Proof.UNICODE, "its null bytes alternate as in that form of Unicode");
                }
            }
        }
        return null;
    }

    /** Any two bytes are some ideograph, so it takes a share of ASCII as well as nothing odd. */
    private static boolean isWideText(String text) {
        long odd = text.codePoints()
                .limit(Math.max(0, text.length() - 1))
                .filter(c -> isControl(c) || c == 0xfffd || !Character.isDefined(c))
                .count();
        long ascii = text.chars().filter(c -> c >= '\t' && c < 0x7f).count();
        return odd <= text.length() / 200 && ascii > 1 && ascii * 50 >= text.length();
    }

    private static boolean isEbcdic(byte[] bytes) {
        int spacesAndDigits = 0;
        int letters = 0;
        for (byte b : bytes) {
            int c = b & 0xff;
            if (c == ' ' || c == '\n' || c == ',' || c == ';') {
                return false;
            }
            spacesAndDigits += c == 0x40 || (c >= 0xf0 && c <= 0xf9) ? 1 : 0;
            letters += c > 0x80 && c < 0xf0 && (c & 0xf) >= 1 && (c & 0xf) <= 9 ? 1 : 0;
        }
        return bytes.length >= 16
                && spacesAndDigits * 3 > bytes.length
                && (spacesAndDigits + letters) * 4 > bytes.length * 3;
    }

    private static List<String> plainWords(Sample sample) {
        return PLAIN_WORD
                .matcher(new String(sample.bytes(), 0, Math.min(sample.bytes().length, 8192), ISO_8859_1))
                .results()
                .map(MatchResult::group)
                .distinct()
                .limit(60)
                .toList();
    }

    private static Found legacy(Source source, List<Ranked> ranked) throws IOException {
        Ranked best = ranked.getFirst();
        String evidence = "it is not UTF-8, and this charset spells the likeliest words, such as "
                + Sentences.quote(best.words().getFirst());
        Ranked other = closeRunnerUp(ranked).orElse(null);
        if (other == null) {
            return new Found(best.charset(), Proof.LIKELY, evidence);
        }
        String setting = "format.encoding or the connection's encoding hint";
        boolean settled = best.score() - other.score() >= Math.max(LEAST_LEAD, 1 + best.rarity());
        return new Found(
                best.charset(),
                Proof.CLOSE,
                evidence + "; " + other.charset().name() + " is close, and reads " + unlikeWord(best, other) + " as "
                        + unlikeWord(other, best) + ". To be sure, set " + setting,
                settled
                        ? null
                        : bothReadings(source, best, other) + " The file does not show which is right. Set " + setting
                                + ".");
    }

    private static Optional<Ranked> closeRunnerUp(List<Ranked> ranked) {
        Ranked best = ranked.getFirst();
        return ranked.stream()
                .filter(other ->
                        best.score() - other.score() < CLOSE && !other.text().equals(best.text()))
                .findFirst();
    }

    private static String bothReadings(Source source, Ranked one, Ranked other) throws IOException {
        return "Line " + firstUnlikeLine(source, one.charset(), other.charset()) + " has " + unlikeWord(one, other)
                + " in " + one.charset().name() + ", and " + unlikeWord(other, one) + " in "
                + other.charset().name() + ".";
    }

    /** The first word that the other charset spells otherwise, in quotes. */
    private static String unlikeWord(Ranked one, Ranked other) {
        List<String> words = one.words();
        List<String> others = other.words();
        int at = 0;
        while (at < Math.min(words.size(), others.size()) - 1 && words.get(at).equals(others.get(at))) {
            at++;
        }
        return Sentences.quote(words.get(at));
    }

    private static long firstUnlikeLine(Source source, Charset one, Charset other) throws IOException {
        try (Reader first = new BufferedReader(new InputStreamReader(source.open(), one));
                Reader second = new BufferedReader(new InputStreamReader(source.open(), other))) {
            long line = 1;
            for (int c, previous = 0; (c = first.read()) >= 0 && c == second.read(); previous = c) {
                line += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
            }
            return line;
        }
    }
}
