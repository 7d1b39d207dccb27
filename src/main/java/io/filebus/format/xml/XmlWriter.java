package io.filebus.format.xml;

import com.fasterxml.aalto.stax.OutputFactoryImpl;
import com.fasterxml.aalto.util.XmlChars;
import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.format.BlockWriter;
import io.filebus.format.ValueText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** Writes {@code <rows>} with a {@code <row>} a line and an element for each value that is not null, in UTF-8. */
public final class XmlWriter implements BlockWriter {
    private final OutputStream out;
    private final XMLStreamWriter xml;
    private final List<String> names;
    private final ValueText text = new ValueText();

    public XmlWriter(OutputStream out, List<BusColumn> columns) throws IOException {
        this.out = out;
        this.names = elementNames(columns);
        try {
            this.xml = new OutputFactoryImpl().createXMLStreamWriter(out, "UTF-8");
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeCharacters("\n");
            xml.writeStartElement("rows");
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    /** Why XML cannot hold a text, or null if it can. Values of the other types always fit. */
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

    /** Each column's name, with an underscore for what an element's name cannot hold, made distinct. */
    private static List<String> elementNames(List<BusColumn> columns) {
        Set<String> taken = new HashSet<>();
        return columns.stream()
                .map(column -> {
                    var legal = new StringBuilder();
                    column.name().chars().forEach(c -> legal.append(isNameCharacter(c) ? (char) c : '_'));
                    if (legal.isEmpty() || !XmlChars.is10NameStartChar(legal.charAt(0))) {
                        legal.insert(0, '_');
                    }
                    String name = legal.toString();
                    for (int number = 2; !taken.add(name); number++) {
                        name = legal + "_" + number;
                    }
                    return name;
                })
                .toList();
    }

    private static boolean isNameCharacter(int c) {
        return c != ':' && !Character.isSurrogate((char) c) && XmlChars.is10NameChar(c);
    }

    @Override
    public void write(Block block) throws IOException {
        try {
            for (int row = 0; row < block.size(); row++) {
                xml.writeCharacters("\n");
                xml.writeStartElement("row");
                for (int column = 0; column < names.size(); column++) {
                    if (!block.vector(column).isNull(row)) {
                        write(names.get(column), block.vector(column), row);
                    }
                }
                xml.writeEndElement();
            }
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private void write(String name, Vector vector, int row) throws XMLStreamException {
        if (!vector.isPacked(row) && vector.object(row) instanceof String value && misfit(value) != null) {
            throw new RefusedException("Column " + name + ": " + misfit(value));
        }
        xml.writeStartElement(name);
        if (vector.isPacked(row)) {
            int length = text.spell(vector, row);
            xml.writeCharacters(text.chars(), 0, length);
        } else {
            String value = Values.text(vector.object(row));
            if (!value.isEmpty() && (value.charAt(0) <= ' ' || value.charAt(value.length() - 1) <= ' ')) {
                xml.writeAttribute("xml", XMLConstants.XML_NS_URI, "space", "preserve");
            }
            xml.writeCharacters(value);
        }
        xml.writeEndElement();
    }

    @Override
    public void close() throws IOException {
        try (out) {
            xml.writeCharacters("\n");
            xml.writeEndElement();
            xml.writeCharacters("\n");
            xml.close();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }
}
