package io.filebus.operator.expression;

import static io.filebus.bus.ColumnType.BOOLEAN;
import static io.filebus.bus.ColumnType.INTEGER;
import static io.filebus.bus.ColumnType.STRING;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Values;
import io.filebus.project.BadValue;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions of text. They count characters, not UTF-16 units, from 1. Regular expressions run in linear time. */
final class TextFunctions {
    private static final int MAX_LENGTH = 32 << 20;
    private static final long MAX_REPEATS = 10_000;
    private static final Pattern REPEAT = Pattern.compile("\\{(?:\\d*,)?(\\d{1,4}),?}");
    private static final List<ColumnType> ONE = List.of(STRING);
    private static final List<ColumnType> TWO = List.of(STRING, STRING);
    private static final List<ColumnType> THREE = List.of(STRING, STRING, STRING);
    private static final List<ColumnType> COUNTED = List.of(STRING, INTEGER);
    private static final List<ColumnType> PADDED = List.of(STRING, INTEGER, STRING);

    private TextFunctions() {}

    static Stream<Signature> all() {
        return Stream.of(
                Signature.of("upper", STRING, ONE, a -> a.text(0).toUpperCase(Locale.ROOT)),
                Signature.of("lower", STRING, ONE, a -> a.text(0).toLowerCase(Locale.ROOT)),
                Signature.of("trim", STRING, ONE, a -> a.text(0).strip()),
                Signature.of("length", INTEGER, ONE, a -> length(a.text(0))),
                Signature.of("contains", BOOLEAN, TWO, a -> a.text(0).contains(a.text(1))),
                Signature.of("startsWith", BOOLEAN, TWO, a -> a.text(0).startsWith(a.text(1))),
                Signature.of("endsWith", BOOLEAN, TWO, a -> a.text(0).endsWith(a.text(1))),
                Signature.of("position", INTEGER, TWO, a -> position(a.text(0), a.text(1))),
                Signature.of("left", STRING, COUNTED, a -> part(a.text(0), 1, a.whole(1))),
                Signature.of(
                        "right",
                        STRING,
                        COUNTED,
                        a -> part(a.text(0), Math.max(1, length(a.text(0)) - a.small(1) + 1), a.whole(1))),
                Signature.of("substring", STRING, COUNTED, a -> part(a.text(0), a.whole(1), Long.MAX_VALUE)),
                Signature.of(
                        "substring",
                        STRING,
                        List.of(STRING, INTEGER, INTEGER),
                        a -> part(a.text(0), a.whole(1), a.whole(2))),
                Signature.of("padLeft", STRING, PADDED, a -> padding(a.text(0), a.small(1), a.text(2)) + a.text(0)),
                Signature.of("padRight", STRING, PADDED, a -> a.text(0) + padding(a.text(0), a.small(1), a.text(2))),
                Signature.of("replace", STRING, THREE, a -> replace(a.text(0), a.text(1), a.text(2))),
                Signature.of(
                        "splitPart",
                        STRING,
                        List.of(STRING, STRING, INTEGER),
                        a -> splitPart(a.text(0), a.text(1), a.whole(2))),
                Signature.of("char", STRING, List.of(INTEGER), a -> Character.toString(a.small(0))),
                regular("matches", BOOLEAN, TWO, (found, a) -> found.matches()),
                regular(
                        "extract",
                        STRING,
                        TWO,
                        (found, a) -> found.find() ? found.group(Math.min(1, found.groupCount())) : null),
                regular("replaceAll", STRING, THREE, (found, a) -> replaceAll(found, a.text(2))));
    }

    /** The values as text, one after another, leaving out nulls. */
    static Term concat(List<Term> terms) {
        return new Term(STRING, (block, row) -> {
            var text = new StringBuilder();
            for (Term term : terms) {
                Object value = term.value(block, row);
                checkLength(text.append(value == null ? "" : Values.text(value)).length());
            }
            return text.toString();
        });
    }

    static String bounded(String text) {
        checkLength(text.length());
        return text;
    }

    private interface Search {
        @Nullable
        Object apply(Matcher matcher, Signature.Arguments arguments);
    }

    private static Signature regular(String name, ColumnType result, List<ColumnType> takes, Search search) {
        return Signature.prepared(name, result, takes, regex -> {
            Pattern pattern = compile(regex);
            return a -> search.apply(pattern.matcher(a.text(0)), a);
        });
    }

    /** RE2/J writes counted repeats out, so nested ones could fill the heap. */
    private static Pattern compile(String regex) {
        long repeats = 1;
        for (Matcher repeat = REPEAT.matcher(regex); repeat.find(); ) {
            boolean ofGroup = repeat.start() > 0 && regex.charAt(repeat.start() - 1) == ')';
            repeats *= ofGroup ? Math.max(1, Long.parseLong(repeat.group(1))) : 1;
            if (repeats * Long.parseLong(repeat.group(1)) > MAX_REPEATS) {
                throw new IllegalArgumentException("its counted repeats are too large");
            }
        }
        return Pattern.compile(regex);
    }

    private static long length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static long position(String text, String sought) {
        int at = text.indexOf(sought);
        return at < 0 ? 0 : text.codePointCount(0, at) + 1L;
    }

    private static String part(String text, long start, long count) {
        if (start < 1 || count < 0) {
            throw new BadValue("characters count from 1, and a length cannot be negative");
        }
        long length = length(text);
        int skipped = (int) Math.min(start - 1, length);
        int from = text.offsetByCodePoints(0, skipped);
        return text.substring(from, text.offsetByCodePoints(from, (int) Math.min(count, length - skipped)));
    }

    private static String padding(String text, int width, String pad) {
        if (length(pad) != 1) {
            throw BadValue.expected("one character to pad with", pad);
        }
        checkLength(width);
        return pad.repeat((int) Math.max(0, width - length(text)));
    }

    private static String replace(String text, String sought, String replacement) {
        if (sought.isEmpty()) {
            return text;
        }
        long length = text.length();
        for (int at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + sought.length())) {
            length += replacement.length() - sought.length();
        }
        checkLength(length);
        return text.replace(sought, replacement);
    }

    private static String replaceAll(Matcher found, String replacement) {
        var text = new StringBuilder();
        while (found.find()) {
            found.appendReplacement(text, replacement);
            checkLength(text.length());
        }
        return found.appendTail(text).toString();
    }

    private static @Nullable String splitPart(String text, String separator, long number) {
        if (number < 1 || separator.isEmpty()) {
            throw new BadValue("parts count from 1, and the separator cannot be empty");
        }
        int from = 0;
        for (long part = 1; part < number; part++) {
            int at = text.indexOf(separator, from);
            if (at < 0) {
                return null;
            }
            from = at + separator.length();
        }
        int to = text.indexOf(separator, from);
        return text.substring(from, to < 0 ? text.length() : to);
    }

    private static void checkLength(long length) {
        if (length > MAX_LENGTH) {
            throw new BadValue("the text would have more than " + MAX_LENGTH + " characters");
        }
    }
}
