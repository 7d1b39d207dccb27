package io.filebus.format.xml;

import com.fasterxml.aalto.stax.OutputFactoryImpl;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Vector;
import io.filebus.format.BlockWriter;
import io.filebus.format.Printing;
import io.filebus.format.ValueText;
import io.filebus.format.tree.Outline;
import io.filebus.format.tree.Outline.Node;
import io.filebus.format.tree.TreeWriter;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** Writes XML in UTF-8, with each node of the row path on a new line, and no node for a value that is null. */
public final class XmlWriter implements TreeWriter.Markup {
    private final OutputStream out;
    private final XMLStreamWriter xml;
    private final Printing[] printings;
    private final int rowLevel;
    private final Node root;
    private final RootCheck rootCheck;
    private final ValueText plain = new ValueText();

    private XmlWriter(OutputStream out, Format format, List<Column> columns, Outline outline) throws IOException {
        this.out = out;
        this.printings = Printing.ofEach(format, columns).toArray(Printing[]::new);
        this.rowLevel = outline.levels().size() - 1;
        this.root = outline.levels().get(1);
        this.rootCheck = new RootCheck(outline, columns.size());
        try {
            this.xml = new OutputFactoryImpl().createXMLStreamWriter(out, "UTF-8");
            xml.writeStartDocument("UTF-8", "1.0");
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    public static BlockWriter open(OutputStream out, Format format, List<Column> columns, Outline outline)
            throws IOException {
        return new TreeWriter(outline, columns, new XmlWriter(out, format, columns, outline));
    }

    /** Why XML cannot hold a text, or null if it can. */
    public static @Nullable String misfit(String text) {
        for (int at = 0; at < text.length(); ) {
            int c = text.codePointAt(at);
            if (!isXmlCharacter(c)) {
                return String.format(Locale.ROOT, "XML cannot hold the character U+%04X, at position %d.", c, at + 1);
            }
            at += Character.charCount(c);
        }
        return null;
    }

    public static boolean isXmlCharacter(int c) {
        return c < ' ' ? c == '\t' || c == '\n' || c == '\r' : c < 0xD800 || (c > 0xDFFF && c != 0xFFFE && c != 0xFFFF);
    }

    @Override
    public boolean hasManyTops() {
        return false;
    }

    @Override
    public void open(Node step, Vector[] vectors, int row) throws IOException {
        if (step.level() == 0) {
            return;
        }
        if (step.level() == root.level()) {
            requireSameRoot(vectors, row);
        }
        try {
            xml.writeCharacters("\n");
            start(step, vectors, row);
            for (Node child : step.children()) {
                if (child.level() >= 0) {
                    return;
                }
                write(child, vectors, row);
            }
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    /** Rows that were checked in separate parts may still differ from each other. */
    private void requireSameRoot(Vector[] vectors, int row) {
        for (int column : root.columns()) {
            String misfit = rootCheck.misfit(column, vectors[column], row);
            if (misfit != null) {
                throw new RefusedException("A value cannot be written: " + misfit + ".");
            }
        }
    }

    @Override
    public void close(Node step, Vector[] vectors, int row) throws IOException {
        if (step.level() == 0) {
            return;
        }
        try {
            if (step.level() < rowLevel) {
                xml.writeCharacters("\n");
                boolean after = false;
                for (Node child : step.children()) {
                    if (after) {
                        write(child, vectors, row);
                    }
                    after |= child.level() >= 0;
                }
            }
            xml.writeEndElement();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private void write(Node node, Vector[] vectors, int row) throws XMLStreamException {
        if (!isAttribute(node) && (node.hasValues(vectors, row) || node.decides())) {
            start(node, vectors, row);
            for (int child = 0; child < node.children().size(); child++) {
                write(node.children().get(child), vectors, row);
            }
            xml.writeEndElement();
        }
    }

    /** Writes an element's start, its attributes and its own text. */
    private void start(Node node, Vector[] vectors, int row) throws XMLStreamException {
        xml.writeStartElement(node.name());
        boolean spaced = false;
        for (int at = 0; at < node.children().size(); at++) {
            Node child = node.children().get(at);
            String value = isAttribute(child) ? text(child, vectors, row) : null;
            if (value != null) {
                xml.writeAttribute(child.name().substring(1), value);
                spaced |= hasSpaceAtEnd(value);
            }
        }
        int column = node.column();
        boolean packed = column >= 0 && vectors[column].isPacked(row) && printings[column].isPlain();
        String value = packed ? null : text(node, vectors, row);
        if (spaced || (value != null && hasSpaceAtEnd(value))) {
            xml.writeAttribute("xml", XMLConstants.XML_NS_URI, "space", "preserve");
        }
        if (packed) {
            int length = plain.spell(vectors[column], row);
            xml.writeCharacters(plain.chars(), 0, length);
        } else if (value != null) {
            xml.writeCharacters(value);
        }
    }

    private @Nullable String text(Node node, Vector[] vectors, int row) {
        int column = node.column();
        if (column < 0 || vectors[column].isNull(row)) {
            return node.constant();
        }
        String text = printings[column].text(vectors[column], row);
        if (misfit(text) != null) {
            throw new RefusedException("Column " + node.name() + ": " + misfit(text));
        }
        return text;
    }

    private static boolean isAttribute(Node node) {
        return node.name().charAt(0) == '@';
    }

    private static boolean hasSpaceAtEnd(String text) {
        return !text.isEmpty() && (text.charAt(0) <= ' ' || text.charAt(text.length() - 1) <= ' ');
    }

    @Override
    public void flush() {}

    @Override
    public void close() throws IOException {
        try (out) {
            xml.writeCharacters("\n");
            xml.close();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }
}
