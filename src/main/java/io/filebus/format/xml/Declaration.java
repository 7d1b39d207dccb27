package io.filebus.format.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.filebus.bus.RefusedException;
import io.filebus.format.Source;
import io.filebus.format.tree.Utf8;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code <?xml ... ?>} at the start of a document. */
public final class Declaration {
    private static final int HEAD = 1024;
    private static final Pattern WHOLE = Pattern.compile("\\s*<\\?xml\\s[^>]*\\?>");
    private static final Pattern ENCODING = Pattern.compile("encoding\\s*=\\s*[\"']([A-Za-z0-9][\\w.:-]*)[\"']");

    private Declaration() {}

    /**
     * The encoding that the document declares, unless that is ASCII or a form of Unicode. Programs declare those
     * whatever they write, and the bytes show them anyway.
     */
    public static @Nullable Charset legacyCharset(Source source) throws IOException {
        Matcher declaration;
        try (InputStream in = source.open()) {
            declaration = WHOLE.matcher(new String(in.readNBytes(HEAD), ISO_8859_1));
        }
        Matcher encoding = ENCODING.matcher(declaration.lookingAt() ? declaration.group() : "");
        String name = encoding.find() ? encoding.group(1) : "UTF-8";
        if (name.toUpperCase(Locale.ROOT).matches("UTF.*|UNICODE|(US-)?ASCII")) {
            return null;
        }
        if (!Charset.isSupported(name)) {
            throw new RefusedException(
                    "Line 1: the XML declares the encoding " + name + ", which is unknown. Ask for the file in UTF-8.");
        }
        return Charset.forName(name);
    }

    /** The document as UTF-8, with spaces in place of a declaration that may say otherwise. */
    public static InputStream blanked(Source source, Charset charset) throws IOException {
        InputStream in = Utf8.open(source, charset);
        try {
            byte[] head = in.readNBytes(HEAD);
            Matcher declaration = WHOLE.matcher(new String(head, ISO_8859_1));
            for (int at = declaration.lookingAt() ? declaration.end() - 1 : -1; at >= 0; at--) {
                head[at] = (byte) Math.min(head[at] & 0xFF, ' ');
            }
            return new SequenceInputStream(new ByteArrayInputStream(head), in);
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }
}
