package io.filebus.format.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the usual slips of programs that write XML as text, once the parser has refused a file. The parser reads on
 * past such a slip, and often reports only that it has reached the end.
 */
final class Slips {
    private static final Set<String> ENTITIES = Set.of("amp", "lt", "gt", "quot", "apos");
    private static final int LONGEST_NAME = 200;
    private static final int DEEPEST = 10_000;

    /** What is wrong, and where it starts. */
    record Slip(long line, long column, String reason) {}

    private record Open(String name, long line) {}

    private final BufferedReader in;
    private final Deque<Open> open = new ArrayDeque<>();
    private long line = 1;
    private long column;
    private int current;
    private int lastVisible;

    private Slips(BufferedReader in) {
        this.in = in;
    }

    /** The first slip up to that line, or null. Closes the stream, which is in UTF-8. */
    static @Nullable Slip first(InputStream stream, long lastLine) throws IOException {
        try (var in = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
            var slips = new Slips(in);
            Slip slip = null;
            while (slip == null && slips.line <= lastLine && slips.open.size() < DEEPEST) {
                int c = slips.next();
                slip = c == '&' ? slips.reference() : c == '<' ? slips.markup() : null;
            }
            return slip;
        } catch (EOFException cutOff) {
            return null;
        }
    }

    private @Nullable Slip reference() throws IOException {
        var start = new Slip(line, column, "it has a bare &, which must be written as &amp;");
        next();
        String name = name();
        if (current != ';' || name.isEmpty()) {
            return start;
        }
        return ENTITIES.contains(name) || name.startsWith("#")
                ? null
                : new Slip(
                        start.line(),
                        start.column(),
                        "it uses the entity &" + name
                                + "; and Filebus never reads a DTD. Write the characters themselves");
    }

    private @Nullable Slip markup() throws IOException {
        var start = new Slip(line, column, "it has a bare <, which must be written as &lt;");
        next();
        if (current == '?') {
            return passTo("?>", "instruction", start);
        }
        if (current == '!') {
            next();
            return current == '-'
                    ? passTo("-->", "comment", start)
                    : current == '[' ? passTo("]]>", "CDATA section", start) : doctype();
        }
        if (current == '/') {
            next();
            String name = name();
            Open last = open.poll();
            return last == null || last.name().equals(name)
                    ? null
                    : new Slip(
                            start.line(),
                            start.column(),
                            "the end tag </" + name + "> does not match <" + last.name() + "> from line "
                                    + last.line());
        }
        return Character.isLetter(current) || current == '_' || current > Byte.MAX_VALUE ? tag(start) : start;
    }

    private @Nullable Slip tag(Slip start) throws IOException {
        String name = name();
        int quote = 0;
        int before = 0;
        for (; quote != 0 || current != '>'; next()) {
            before = current;
            Slip slip = current == '&' ? reference() : null;
            if (slip != null) {
                return slip;
            }
            if (current == '<') {
                String reason = quote == 0
                        ? "the tag <" + name + " has no >. A < in text must be written as &lt;"
                        : "an attribute of <" + name
                                + "> lacks its closing quote, or holds a <, which must be written as &lt;";
                return new Slip(start.line(), start.column(), reason);
            }
            quote = current == quote ? 0 : quote == 0 && (current == '"' || current == '\'') ? current : quote;
        }
        if (before != '/') {
            open.push(new Open(name, start.line()));
        }
        return null;
    }

    /** Passes over a declaration, up to its end or to the declarations within it. */
    private @Nullable Slip doctype() throws IOException {
        for (int quote = 0; quote != 0 || (current != '>' && current != '['); next()) {
            quote = current == quote ? 0 : quote == 0 && (current == '"' || current == '\'') ? current : quote;
        }
        return null;
    }

    private @Nullable Slip passTo(String end, String what, Slip start) throws IOException {
        var last = new StringBuilder(" ".repeat(end.length()));
        try {
            while (!end.contentEquals(last)) {
                last.deleteCharAt(0).append((char) next());
            }
            return null;
        } catch (EOFException e) {
            if (lastVisible != '>') {
                throw e;
            }
            return new Slip(start.line(), start.column(), "the " + what + " that starts here has no " + end);
        }
    }

    /** Reads from the current character to the first that no name has. */
    private String name() throws IOException {
        var name = new StringBuilder();
        for (;
                Character.isLetterOrDigit(current) || "_-.:#".indexOf(current) >= 0 || current > Byte.MAX_VALUE;
                next()) {
            if (name.length() < LONGEST_NAME) {
                name.append((char) current);
            }
        }
        return name.toString();
    }

    private int next() throws IOException {
        int before = current;
        current = in.read();
        if (current < 0) {
            throw new EOFException();
        }
        if (current == '\n' || current == '\r') {
            line += before == '\r' && current == '\n' ? 0 : 1;
            column = 0;
        } else {
            column++;
            lastVisible = current > ' ' ? current : lastVisible;
        }
        return current;
    }
}
