package io.filebus.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.filebus.format.Source;
import io.filebus.format.tree.Utf8;
import io.filebus.format.xml.Declaration;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * Gives each sheet of an XML Spreadsheet as a workbook of its own, in the file's encoding, so that none is found by
 * parsing those before it. Places count the bytes of the document as UTF-8.
 */
final class XmlSheetParts {
    /** Small sheets come from one read of this size, since a packed or recoded file must be read up to any place. */
    static final int WINDOW = 2 << 20;

    /** Where a sheet is, and how many lines are left out before it. */
    record Place(long from, long to, long linesBefore) {}

    /** A workbook with the one sheet and nothing else. */
    record Part(XmlSheetParts all, Place place) implements Source {
        @Override
        public String name() {
            return all.source.name();
        }

        @Override
        public Path file() {
            return all.source.file();
        }

        @Override
        public InputStream open() throws IOException {
            return all.open(place);
        }
    }

    /** Those of the whole workbook, which no part has. */
    final XmlStyles styles;

    private final Source source;
    private final Charset charset;
    private final byte[] mark;
    private final byte[] head;
    private final byte[] end;
    private byte[] window = {};
    private long windowStart;

    /** The head ends with the workbook's start tag, whose name is {@code root}. */
    XmlSheetParts(Source source, Charset charset, int headLength, String root, XmlStyles styles) throws IOException {
        this.styles = styles;
        this.source = source;
        this.charset = charset;
        this.mark = mark(charset).getBytes(UTF_8);
        this.end = ("</" + root + ">").getBytes(UTF_8);
        try (InputStream in = Declaration.blanked(source, charset)) {
            this.head = in.readNBytes(headLength);
        }
    }

    /** An encoding that was guessed from the whole file might not be guessed from a part. */
    static boolean canKeep(Source source, Charset charset) throws IOException {
        return charset.name().startsWith("UTF-")
                || (charset.canEncode() && charset.equals(Declaration.legacyCharset(source)));
    }

    private static String mark(Charset charset) {
        return switch (charset.name()) {
            case "UTF-8", "UTF-16" -> "";
            case "UTF-16LE", "UTF-16BE", "UTF-32", "UTF-32LE", "UTF-32BE" -> "\uFEFF";
            default -> "<?xml version='1.0' encoding='" + charset.name() + "'?>";
        };
    }

    private InputStream open(Place place) throws IOException {
        var utf8 = new SequenceInputStream(Collections.enumeration(List.of(
                new ByteArrayInputStream(mark),
                new ByteArrayInputStream(head),
                sheet(place),
                new ByteArrayInputStream(end))));
        return charset.equals(UTF_8)
                ? utf8
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(utf8, UTF_8))
                        .setCharset(charset)
                        .get();
    }

    private synchronized InputStream sheet(Place place) throws IOException {
        long length = place.to() - place.from();
        if (length > WINDOW) {
            return BoundedInputStream.builder()
                    .setInputStream(from(place))
                    .setMaxCount(length)
                    .get();
        }
        if (place.from() < windowStart || place.to() > windowStart + window.length) {
            try (InputStream in = from(place)) {
                window = in.readNBytes(WINDOW);
                windowStart = place.from();
            }
        }
        return new ByteArrayInputStream(window, (int) (place.from() - windowStart), (int) length);
    }

    private InputStream from(Place place) throws IOException {
        InputStream in = Utf8.open(source, charset);
        try {
            // Only a read passes over a byte order mark.
            in.skipNBytes(place.from() - in.readNBytes(1).length);
            return in;
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }
}
