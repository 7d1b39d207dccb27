package io.filebus.format.xlsx;

import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.workbook.Workbook;
import io.filebus.format.xlsx.XmlSheetParts.Part;
import io.filebus.format.xlsx.XmlSheetParts.Place;
import io.filebus.format.xml.Declaration;
import io.filebus.format.xml.XmlEvents;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** A workbook in Excel's "XML Spreadsheet 2003". It is one document, which is read once to find where its sheets are. */
public final class XmlSpreadsheet implements Workbook {
    private final Source source;
    private final Format format;
    private final Map<String, Place> places = new HashMap<>();
    private @Nullable List<Sheet> sheets;
    private @Nullable XmlSheetParts parts;

    public XmlSpreadsheet(Source source, Format format) {
        this.source = source;
        this.format = format;
    }

    public static RecordReader open(Source source, Format format) throws IOException {
        var workbook = new XmlSpreadsheet(unwrapped(source), format);
        String wanted = Workbook.wanted(source, format);
        // Detection has named the sheet, which spares a pass to list them all.
        RecordReader named = wanted == null ? null : workbook.find(wanted);
        return named != null ? named : workbook.rows(workbook.sheet(wanted));
    }

    private static Source unwrapped(Source source) {
        return switch (source) {
            case Source.Start start -> unwrapped(start.whole());
            case Source.Worksheet one -> one.workbook();
            default -> source;
        };
    }

    /** Reads the whole document, and so refuses one that is cut off. */
    @Override
    public List<Sheet> sheets() throws IOException {
        if (sheets == null) {
            try (XmlEvents xml = events()) {
                sheets = list(xml);
            }
        }
        return sheets;
    }

    private List<Sheet> list(XmlEvents xml) throws IOException {
        List<Sheet> found = new ArrayList<>();
        Set<String> names = new HashSet<>();
        xml.nextElement();
        String root = xml.element().getPrefixedName();
        long from = position(xml);
        long line = endLine(xml);
        long head = from;
        long headLine = line;
        var styles = new XmlStyles();
        boolean stylesFirst = true;
        for (; xml.nextElement(); from = position(xml), line = endLine(xml)) {
            if (xml.name().equals("Worksheet")) {
                String name = name(xml, names);
                found.add(new Sheet(name, isHidden(xml), name));
                places.put(name, new Place(from, position(xml), line - headLine));
                continue;
            }
            stylesFirst &= found.isEmpty() || !XmlStyles.areIn(xml.name());
            styles.readOrSkip(xml);
        }
        xml.finish();
        if (found.size() > 1
                && stylesFirst
                && head <= XmlSheetParts.WINDOW
                && XmlSheetParts.canKeep(source, format.charset())) {
            parts = new XmlSheetParts(source, format.charset(), (int) head, root, styles);
        }
        return List.copyOf(found);
    }

    private static long endLine(XmlEvents xml) {
        return xml.element().getLocationInfo().getCurrentLocation().getLineNumber();
    }

    private static long position(XmlEvents xml) throws IOException {
        try {
            return xml.element().getLocationInfo().getEndingByteOffset();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    @Override
    public Source holder(Source whole, Sheet sheet) {
        return parts == null ? whole : new Part(parts, Objects.requireNonNull(places.get(sheet.id())));
    }

    @Override
    public RecordReader rows(Sheet sheet) throws IOException {
        return Objects.requireNonNull(new XmlSpreadsheet(holder(source, sheet), format).find(sheet.id()));
    }

    private @Nullable RecordReader find(String wanted) throws IOException {
        XmlEvents xml = events();
        RecordReader reader = null;
        try {
            XmlStyles styles = source instanceof Part part ? part.all().styles : new XmlStyles();
            Set<String> names = new HashSet<>();
            xml.nextElement();
            while (reader == null && xml.nextElement()) {
                if (xml.name().equals("Worksheet")
                        && (source instanceof Part || name(xml, names).equals(wanted))) {
                    xml.addLines(source instanceof Part part ? part.place().linesBefore() : 0);
                    reader = new XmlSheetReader(xml, styles, format.limitsInForce());
                } else {
                    styles.readOrSkip(xml);
                }
            }
            return reader;
        } finally {
            if (reader == null) {
                xml.close();
            }
        }
    }

    private XmlEvents events() throws IOException {
        return new XmlEvents(Declaration.blanked(source, format.charset()), format.limitsInForce(), "the workbook");
    }

    /** Programs other than Excel may leave a name out, or give it twice. */
    private static String name(XmlEvents xml, Set<String> taken) {
        String name = Objects.requireNonNullElse(xml.attribute("Name"), "Sheet" + (taken.size() + 1));
        while (!taken.add(name)) {
            name += " (" + (taken.size() + 1) + ")";
        }
        return name;
    }

    /** Moves to the end of the worksheet. */
    private static boolean isHidden(XmlEvents xml) throws IOException {
        boolean hidden = false;
        while (xml.nextElement()) {
            if (!xml.name().equals("WorksheetOptions")) {
                xml.skip();
                continue;
            }
            while (xml.nextElement()) {
                boolean visibility = xml.name().equals("Visible");
                xml.cutText(0);
                xml.readText();
                hidden |= visibility && new String(xml.text(), 0, xml.length()).contains("Hidden");
            }
        }
        return hidden;
    }

    @Override
    public void close() {}
}
