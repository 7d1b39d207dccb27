package io.filebus.format.xml;

import io.filebus.format.Source;
import io.filebus.format.tree.Cursor;
import io.filebus.layout.Format;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import javax.xml.XMLConstants;
import org.apache.commons.io.function.IOSupplier;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/**
 * Walks XML by local names. The top node has one child, the root element. An element's children are its attributes
 * ({@code @name}), its elements, and last its own text. Attributes that only speak of the schema are left out.
 */
public final class XmlCursor implements Cursor {
    private final XmlEvents xml;

    /** Names and values of the attributes still to be given. */
    private final Deque<String> attributes = new ArrayDeque<>();

    /** By depth, where the element's own text starts in the gathered text. */
    private int[] textStarts = new int[32];

    /** The depth of the outermost open element that asks for its space to be kept, or 0. */
    private int keepsSpaceFrom;

    /** What the parser has already reached, beyond what the cursor has given. */
    private enum Ahead {
        NOTHING,
        CHILD,
        END,
        END_AFTER_TEXT
    }

    private Ahead ahead = Ahead.NOTHING;

    /** Null while the cursor is on an element that it has not looked into. */
    private @Nullable Shape shape;

    private boolean started;
    private int depth;
    private Scalar scalar = Scalar.NULL;
    private char[] chars = {};
    private int offset;
    private int length;

    private XmlCursor(XmlEvents xml) {
        this.xml = xml;
    }

    public static Cursor open(Source source, Format format) throws IOException {
        IOSupplier<InputStream> bytes = () -> Declaration.blanked(source, format.charset());
        return new XmlCursor(new XmlEvents(bytes.get(), format.limitsInForce(), "the file", bytes));
    }

    @Override
    public boolean nextDocument() {
        boolean first = !started;
        started = true;
        shape = Shape.OBJECT;
        return first;
    }

    @Override
    public void endDocument() {}

    @Override
    public @Nullable String nextChild() throws IOException {
        if (!attributes.isEmpty()) {
            String name = attributes.remove();
            char[] value = attributes.remove().toCharArray();
            standOn(value, 0, value.length);
            return name;
        }
        if (ahead == Ahead.NOTHING) {
            lookAhead();
        }
        if (ahead == Ahead.CHILD) {
            ahead = Ahead.NOTHING;
            shape = null;
            return xml.name();
        }
        if (ahead == Ahead.END && standOnOwnText() != Scalar.NULL) {
            ahead = Ahead.END_AFTER_TEXT;
            return TEXT;
        }
        leave();
        return null;
    }

    /** Reads to the next tag. The space that only indents an element's children is dropped. */
    private void lookAhead() throws IOException {
        int before = xml.length();
        ahead = xml.nextElementAfterText() ? Ahead.CHILD : Ahead.END;
        if ((ahead == Ahead.CHILD || shape != null) && firstVisible(xml.text(), before, xml.length()) == xml.length()) {
            xml.cutText(before);
        }
    }

    @Override
    public Shape shape() throws IOException {
        if (shape != null) {
            return shape;
        }
        if (++depth == textStarts.length) {
            textStarts = Arrays.copyOf(textStarts, 2 * depth);
        }
        textStarts[depth] = xml.length();
        gatherAttributes();
        lookAhead();
        if (ahead == Ahead.END && attributes.isEmpty()) {
            standOnOwnText();
            leave();
            return Shape.VALUE;
        }
        shape = ahead == Ahead.CHILD ? Shape.OBJECT : Shape.TAGGED;
        return shape;
    }

    private void gatherAttributes() {
        XMLStreamReader2 element = xml.element();
        for (int i = 0; i < element.getAttributeCount(); i++) {
            String space = element.getAttributeNamespace(i);
            String name = element.getAttributeLocalName(i);
            if (XMLConstants.XML_NS_URI.equals(space) && name.equals("space")) {
                if (keepsSpaceFrom == 0 && element.getAttributeValue(i).equals("preserve")) {
                    keepsSpaceFrom = depth;
                }
            } else if (!XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(space)) {
                attributes.add("@" + name);
                attributes.add(element.getAttributeValue(i));
            }
        }
    }

    private void leave() {
        xml.cutText(textStarts[depth]);
        keepsSpaceFrom = keepsSpaceFrom == depth ? 0 : keepsSpaceFrom;
        depth--;
        ahead = Ahead.NOTHING;
        shape = Shape.VALUE;
    }

    private Scalar standOnOwnText() {
        standOn(xml.text(), textStarts[depth], xml.length());
        return scalar;
    }

    private void standOn(char[] text, int start, int end) {
        int from = start;
        int to = end;
        if (keepsSpaceFrom == 0) {
            from = firstVisible(text, start, end);
            while (to > from && text[to - 1] <= ' ') {
                to--;
            }
        }
        shape = Shape.VALUE;
        scalar = from == to ? Scalar.NULL : keepsSpaceFrom == 0 ? Scalar.TEXT : Scalar.QUOTED;
        chars = text;
        offset = from;
        length = to - from;
    }

    private static int firstVisible(char[] text, int start, int end) {
        int at = start;
        while (at < end && text[at] <= ' ') {
            at++;
        }
        return at;
    }

    @Override
    public void skip() throws IOException {
        if (shape == null) {
            xml.skip();
            shape = Shape.VALUE;
        } else if (shape != Shape.VALUE) {
            attributes.clear();
            xml.skipTo(depth - 1);
            leave();
        }
    }

    @Override
    public boolean nextItem() {
        throw new IllegalStateException("XML has no lists");
    }

    @Override
    public boolean isList() {
        return false;
    }

    @Override
    public long line() {
        return xml.line();
    }

    @Override
    public Scalar scalar() {
        return scalar;
    }

    @Override
    public char[] chars() {
        return chars;
    }

    @Override
    public int offset() {
        return offset;
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public void close() throws IOException {
        xml.close();
    }
}
