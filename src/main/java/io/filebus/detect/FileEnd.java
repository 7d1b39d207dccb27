package io.filebus.detect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.filebus.format.Source;
import io.filebus.format.html.HtmlPage;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Judges the last bytes of a file, by the format that its first bytes show. */
final class FileEnd {
    private static final int ZIP_END_BYTES = 22;

    /** A zip file's end record may have a comment of 64 KB after it. */
    private static final int TAIL_BYTES = Sample.SIZE + ZIP_END_BYTES;

    /** More than a character or a small number has. */
    private static final int MANY_ZEROS = 4;

    /** Those at the end of a gzip file without content. */
    private static final int GZIP_ZEROS = 9;

    private static final long MOST_UNPACKED = 4 << 20;

    /** With the end-of-file mark of DOS. */
    private static final String LINE_ENDS = "\n\r\u0085\u001a";

    /** What the reader allows after JSON: space, comments and the end-of-file mark of DOS. */
    private static final Pattern JSON_AFTERWORD =
            Pattern.compile("(?<=[\\]}])(\\s++|\u001a|//[^\"\\n\\r]*+|/\\*[^*]*+\\*/)*+\\z");

    private static final int AFTERWORD_LENGTH = 1024;
    private static final Pattern COMMENT = Pattern.compile("<!--.*?-->", Pattern.DOTALL);
    private static final Pattern ELEMENT = Pattern.compile("<([^!?\\s/>][^\\s/>]*+)([^<>]*+>)?");

    private final Sample start;
    private final byte[] tail;

    private FileEnd(Sample start, byte[] tail) {
        this.start = start;
        this.tail = tail;
    }

    static FileEnd of(Path file) throws IOException {
        return of(Sample.of(Source.of(file)));
    }

    /** Whether zeros stand where text is still to come. Of a large entry in an archive, that is not known. */
    static boolean hasGap(Sample start, boolean text) throws IOException {
        Source source = start.source();
        if (!start.isWholeFile() && (source.name().contains("!") || !Files.isRegularFile(source.file()))) {
            return false;
        }
        FileEnd end = of(start);
        if (end.tail.length == 0 || end.tail[end.tail.length - 1] != 0) {
            return false;
        }
        if (!text) {
            return StringUtils.containsOnly(new String(start.bytes(), ISO_8859_1), '\0');
        }
        String last = new String(end.tail, end.charset());
        String written = StringUtils.stripEnd(last, "\0");
        return written.length() < last.length() && !endsLine(written);
    }

    private static FileEnd of(Sample start) throws IOException {
        if (start.isWholeFile()) {
            return new FileEnd(start, start.bytes());
        }
        try (FileChannel channel = FileChannel.open(start.source().file())) {
            // At a multiple of four, where a character of UTF-16 or UTF-32 starts.
            channel.position(Math.max(0, channel.size() - TAIL_BYTES) & ~3L);
            return new FileEnd(start, Channels.newInputStream(channel).readNBytes(TAIL_BYTES + 3));
        }
    }

    Ending judge(@Nullable FormatType stated) throws IOException {
        if (tail.length == 0) {
            return Ending.EMPTY;
        }
        String end = new String(tail, ISO_8859_1);
        int zeros = end.length() - StringUtils.stripEnd(end, "\0").length();

        if (startsWith("PK\3\4") || startsWith("PK\5\6")) {
            return end.lastIndexOf("PK\5\6", end.length() - ZIP_END_BYTES) < 0
                    ? Ending.NO_ZIP_DIRECTORY
                    : Ending.COMPLETE;
        }
        if (startsWith("\u001f\u008b")) {
            return zeros > GZIP_ZEROS ? Ending.ZEROS : isCutGzip() ? Ending.CUT_GZIP : Ending.COMPLETE;
        }
        if (zeros >= Math.min(MANY_ZEROS, tail.length)) {
            return Ending.ZEROS;
        }
        if (startsWith("%PDF-")) {
            return StringUtils.right(end, 1024).contains("%%EOF") ? Ending.COMPLETE : Ending.NO_PDF_END;
        }
        FileKind kind = stated == null || stated.has(Trait.SHEETS) ? FileKind.of(start) : null;
        if (kind != null && kind.isText()) {
            return ofText(kind.type());
        }
        boolean binary = stated == null ? Encodings.isBinary(start) : !stated.has(Trait.ENCODING);
        return binary ? Ending.COMPLETE : ofText(stated);
    }

    private boolean startsWith(String signature) {
        return start.startsWith(signature.getBytes(ISO_8859_1));
    }

    /** Only unpacking tells, so only a small file is asked. */
    private boolean isCutGzip() throws IOException {
        if (!start.isWholeFile()) {
            return false;
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(tail))) {
            IOUtils.skip(in, MOST_UNPACKED);
            return false;
        } catch (EOFException | ZipException e) {
            return true;
        }
    }

    /** Good enough to find brackets, tags and line ends. */
    private Charset charset() {
        Encodings.Found wide = Encodings.markedOrWide(start);
        return wide == null ? UTF_8 : wide.charset();
    }

    private static boolean endsLine(String text) {
        return !text.isEmpty() && LINE_ENDS.indexOf(text.charAt(text.length() - 1)) >= 0;
    }

    private Ending ofText(@Nullable FormatType stated) {
        Charset charset = charset();
        String first = StringUtils.stripStart(new String(start.bytes(), charset), "\ufeff");
        String last = new String(tail, charset);
        if (first.isEmpty()) {
            return Ending.EMPTY;
        }
        if (last.endsWith("\0")) {
            return Ending.ZEROS;
        }
        FormatType type = stated == null ? Kinds.ofMarkup(first, new Notes()) : stated;
        if (type == FormatType.JSON) {
            return closesBracket(first, last) ? Ending.COMPLETE : Ending.NO_BRACKET;
        }
        if (type == FormatType.HTML) {
            return HtmlPage.isClosedBy(last) ? Ending.COMPLETE : Ending.NO_TAG;
        }
        if (type == FormatType.XML || type == FormatType.SPREADSHEETML) {
            return closesTag(first, last) ? Ending.COMPLETE : Ending.NO_TAG;
        }
        return endsLine(last) ? Ending.LINE_END : Ending.NO_LINE_END;
    }

    private boolean closesBracket(String first, String last) {
        String text = Kinds.withoutPreface(first);
        int opening = StringUtils.indexOfAny(text, '[', '{');
        String end = JSON_AFTERWORD
                .matcher(StringUtils.right(last, AFTERWORD_LENGTH))
                .replaceFirst("");
        if (opening < 0 || !end.endsWith(text.charAt(opening) == '[' ? "]" : "}")) {
            return false;
        }
        // Of several values that follow each other, the last must be whole too.
        for (int at = opening; start.isWholeFile() && text.startsWith(text.substring(opening, opening + 1), at); ) {
            at = Kinds.valueEnd(text, at);
            if (at < 0) {
                return false;
            }
            while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
                at++;
            }
        }
        return true;
    }

    private static boolean closesTag(String first, String last) {
        Matcher root = ELEMENT.matcher(COMMENT.matcher(first).replaceAll(""));
        return root.find()
                && (root.group().endsWith("/>")
                        || Pattern.compile("</" + Pattern.quote(root.group(1)) + "\\s*>")
                                .matcher(last)
                                .find());
    }
}
