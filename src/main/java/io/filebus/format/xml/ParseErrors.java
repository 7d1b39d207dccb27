package io.filebus.format.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.filebus.bus.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.Location;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.Strings;
import org.codehaus.stax2.LocationInfo;
import org.jspecify.annotations.Nullable;

/**
 * Rewords the parser's errors. After a bare {@code &} the parser reads on to the next semicolon, and often reports only
 * the end of the input, so the token that it stopped in is read again.
 */
final class ParseErrors {
    private static final int TOKEN_BYTES = 1 << 20;

    /** Text or a tag, up to an ampersand that starts neither a reference nor one that is cut off. */
    private static final Pattern BARE_AMPERSAND =
            Pattern.compile("(?U)(?!<[!?])<?[^<]*?&(?![#\\w.:-]++;|[#\\w.:-]*+\\z)");

    private static final Pattern ENTITY = Pattern.compile("entity reference \\((&[^;]{1,100};)\\)");

    private final String what;
    private final IOSupplier<InputStream> again;

    /** {@code what} names the document, as in "the file", and {@code again} gives its bytes once more. */
    ParseErrors(String what, IOSupplier<InputStream> again) {
        this.what = what;
        this.again = again;
    }

    /** The parser's place is null if it failed before its first token. */
    RefusedException refusal(XMLStreamException e, @Nullable LocationInfo parser) throws IOException {
        String token = parser == null ? "" : token(parser);
        RefusedException ampersand = parser == null ? null : bareAmpersand(token, parser.getStartLocation());
        if (ampersand != null) {
            return ampersand;
        }
        String message = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        if (parser != null && isEndOfInput(message) && token.startsWith("<!")) {
            String reason = "the comment or CDATA section that starts here is not closed, or is cut off";
            return refusal(parser.getStartLocation(), reason, e);
        }
        return refusal(e.getLocation(), reason(message, token), e);
    }

    /** The refusal for a bare ampersand in the token that the parser is in, or null if that has none. */
    @Nullable
    RefusedException bareAmpersand(LocationInfo parser) throws IOException {
        return bareAmpersand(token(parser), parser.getStartLocation());
    }

    private @Nullable RefusedException bareAmpersand(String token, Location start) {
        Matcher bare = BARE_AMPERSAND.matcher(token);
        if (!bare.lookingAt()) {
            return null;
        }
        List<String> lines = bare.group().lines().toList();
        int column = lines.getLast().length() + (lines.size() == 1 ? start.getColumnNumber() - 1 : 0);
        String place = place(start.getLineNumber() + lines.size() - 1, column);
        return new RefusedException(message(place, "it has a bare &, which must be written as &amp;"));
    }

    /** The text from the start of the parser's token on. */
    private String token(LocationInfo parser) throws IOException {
        try (InputStream in = again.get()) {
            IOUtils.skip(in, Math.max(0, parser.getStartingByteOffset()));
            return new String(in.readNBytes(TOKEN_BYTES), UTF_8);
        }
    }

    private static String reason(String message, String token) {
        Matcher entity = ENTITY.matcher(message);
        boolean named = entity.find();
        if (named || Strings.CS.containsAny(message, "ENTITY_REFERENCE", "entity reference (&", "Unexpanded")) {
            return "it uses " + (named ? "the entity " + entity.group(1) : "an entity such as &name;")
                    + " and Filebus never reads a DTD. Write the characters themselves";
        }
        if (isEndOfInput(message)) {
            return "it ends before its elements are closed, as if cut off";
        }
        if (message.contains("Second root") || message.contains("target: 'xml'")) {
            return "a second document or root element starts here. Send each as a file, or put all in one element";
        }
        if (message.contains("not allowed in attribute value")) {
            return "an attribute lacks its closing quote, or holds a <, which must be written as &lt;";
        }
        return token.matches("(?s)<[\\s\\d=].*") ? "it has a bare <, which must be written as &lt;" : message;
    }

    private static boolean isEndOfInput(String message) {
        return message.contains("nd-of-input") || message.contains("EOF");
    }

    private RefusedException refusal(@Nullable Location at, String reason, XMLStreamException cause) {
        String place = at == null ? "Line 1" : place(at.getLineNumber(), at.getColumnNumber());
        return new RefusedException(message(place, reason), cause);
    }

    private static String place(int line, int column) {
        return "Line " + line + ", column " + column;
    }

    private String message(String place, String reason) {
        return place + ": " + what + " is not well-formed XML: " + reason + ".";
    }
}
