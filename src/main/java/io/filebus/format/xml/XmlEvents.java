package io.filebus.format.xml;

import com.fasterxml.aalto.UncheckedStreamException;
import com.fasterxml.aalto.stax.InputFactoryImpl;
import io.filebus.bus.RefusedException;
import io.filebus.format.Limit;
import io.filebus.layout.Limits;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.function.IOSupplier;
import org.codehaus.stax2.XMLInputFactory2;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/**
 * The elements and text of an XML document, within the limits. No DTD is read and no entity but XML's own five is
 * expanded. Malformed XML is a refusal.
 */
public final class XmlEvents implements Closeable {
    /** The most bytes for one character, and room for the parser's reading ahead. */
    private static final int CHARACTER_BYTES = 3;

    private static final int READ_AHEAD = 1 << 16;

    /** The parser holds a character in its segments, and again in the array that joins them. */
    private static final int PARSER_BYTES = 4;

    private final InputStream in;
    private final ParseErrors errors;
    private final Limits limits;
    private final int deepest;
    private final int longestText;
    private final XMLStreamReader2 xml;
    private final Hold parserMemory = Memory.hold();
    private final Hold textMemory = Memory.hold();
    private boolean parsing;
    private long bytesInEvent;
    private long linesLeftOut;
    private int depth;
    private char[] text = new char[256];
    private int length;

    /** Takes over the stream. {@code what} names it in messages, as in "the file". */
    public XmlEvents(InputStream in, Limits limits, String what) throws IOException {
        this(in, limits, what, InputStream::nullInputStream);
    }

    /** {@code again} gives the same bytes once more, to find the cause of a fault in. */
    XmlEvents(InputStream in, Limits limits, String what, IOSupplier<InputStream> again) throws IOException {
        this.in = in;
        this.errors = new ParseErrors(what, again);
        this.limits = limits;
        this.deepest = limits.maxNesting();
        this.longestText = limits.maxFieldSize();
        var factory = new InputFactoryImpl();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        try {
            this.xml = (XMLStreamReader2) factory.createXMLStreamReader(new Watched(in));
            parsing = true;
        } catch (XMLStreamException | RefusedException e) {
            in.close();
            throw e instanceof XMLStreamException malformed ? fault(malformed) : (RefusedException) e;
        }
    }

    /**
     * Moves to the start of the next child of the open element and says true, or to that element's end and says false.
     * Text on the way is passed over.
     */
    public boolean nextElement() throws IOException {
        int event = next();
        while (isText(event)) {
            event = next();
        }
        return event == XMLStreamConstants.START_ELEMENT;
    }

    /** As {@link #nextElement}, but adds the text on the way to {@link #text}. */
    public boolean nextElementAfterText() throws IOException {
        int event = next();
        for (; isText(event); event = next()) {
            addText();
        }
        return event == XMLStreamConstants.START_ELEMENT;
    }

    /** Moves from an element's start to its end, and adds its own text to {@link #text}. */
    public void readText() throws IOException {
        while (nextElementAfterText()) {
            skip();
        }
    }

    /** Reads the rest of the document, so that a fault in it or in its checksum is found. */
    public void finish() throws IOException {
        skipTo(0);
        nextElement();
    }

    /** Moves from an element's start to its end. */
    public void skip() throws IOException {
        skipTo(depth - 1);
    }

    /** Moves on until only so many elements are open. */
    void skipTo(int open) throws IOException {
        while (depth > open) {
            next();
        }
    }

    private static boolean isText(int event) {
        return event == XMLStreamConstants.CHARACTERS
                || event == XMLStreamConstants.CDATA
                || event == XMLStreamConstants.SPACE;
    }

    private int next() throws IOException {
        try {
            while (xml.hasNext()) {
                bytesInEvent = 0;
                int event = xml.next();
                switch (event) {
                    case XMLStreamConstants.START_ELEMENT -> {
                        if (++depth > deepest) {
                            throw Limit.NESTING.exceeded(limits, line());
                        }
                    }
                    case XMLStreamConstants.END_ELEMENT -> depth--;
                    case XMLStreamConstants.COMMENT,
                            XMLStreamConstants.PROCESSING_INSTRUCTION,
                            XMLStreamConstants.DTD -> {
                        continue;
                    }
                    case XMLStreamConstants.ENTITY_REFERENCE ->
                        throw new XMLStreamException("ENTITY_REFERENCE", xml.getLocation());
                    default -> {}
                }
                return event;
            }
            return XMLStreamConstants.END_DOCUMENT;
        } catch (XMLStreamException e) {
            throw fault(e);
        } catch (UncheckedStreamException e) {
            throw fault((XMLStreamException) Objects.requireNonNull(e.getCause()));
        }
    }

    private void addText() {
        int count = xml.getTextLength();
        if (count > longestText - length) {
            throw Limit.FIELD_SIZE.exceeded(limits, line());
        }
        if (length + count > text.length) {
            int capacity = Math.max(length + length / 2, length + count);
            textMemory.need((long) Character.BYTES * capacity);
            text = Arrays.copyOf(text, capacity);
        }
        System.arraycopy(xml.getTextCharacters(), xml.getTextStart(), text, length, count);
        length += count;
    }

    /** The text gathered so far, from index 0 to {@link #length}. */
    public char[] text() {
        return text;
    }

    public int length() {
        return length;
    }

    /** Drops the text from that index on. */
    public void cutText(int newLength) {
        length = newLength;
    }

    /** The element's name without its prefix. */
    public String name() {
        return xml.getLocalName();
    }

    /** The value of the element's attribute of that name, whatever its prefix. */
    public @Nullable String attribute(String name) {
        for (int i = xml.getAttributeCount() - 1; i >= 0; i--) {
            if (xml.getAttributeLocalName(i).equals(name)) {
                return xml.getAttributeValue(i);
            }
        }
        return null;
    }

    /** The parser itself, for what it says of the current element. */
    public XMLStreamReader2 element() {
        return xml;
    }

    public long line() {
        return xml.getLocation().getLineNumber() + linesLeftOut;
    }

    /** For a document that is a part of a file: counts lines that were left out before this place. */
    public void addLines(long count) {
        linesLeftOut += count;
    }

    private RefusedException fault(XMLStreamException e) throws IOException {
        Throwable cause = e.getCause() == null ? e.getNestedException() : e.getCause();
        if (cause instanceof IOException io && !(io instanceof CharConversionException)) {
            throw io;
        }
        return errors.refusal(e, parsing ? xml.getLocationInfo() : null);
    }

    @Override
    public void close() throws IOException {
        parserMemory.close();
        textMemory.close();
        in.close();
    }

    /** The parser holds a whole text or tag in memory, so one that is too long must be stopped as it comes in. */
    private final class Watched extends FilterInputStream {
        Watched(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] into, int offset, int count) throws IOException {
            int read = super.read(into, offset, count);
            bytesInEvent += read;
            if (bytesInEvent > (long) CHARACTER_BYTES * longestText + READ_AHEAD) {
                RefusedException cause = parsing ? errors.bareAmpersand(xml.getLocationInfo()) : null;
                throw cause != null ? cause : Limit.FIELD_SIZE.exceeded(limits, parsing ? line() : 1);
            }
            parserMemory.needAtLeast(PARSER_BYTES * Math.min(bytesInEvent, longestText));
            return read;
        }
    }
}
