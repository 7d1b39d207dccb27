package io.filebus.format.xlsx;

import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.workbook.Workbook;
import io.filebus.format.xml.Declaration;
import io.filebus.format.xml.XmlEvents;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A workbook in Excel's "XML Spreadsheet 2003". It is one document, so each sheet is found by reading up to it. */
public final class XmlSpreadsheet implements Workbook {
    private final Source source;
    private final Format format;
    private @Nullable List<Sheet> sheets;

    public XmlSpreadsheet(Source source, Format format) {
        this.source = source;
        this.format = format;
    }

    public static RecordReader open(Source source, Format format) throws IOException {
        var workbook = new XmlSpreadsheet(source, format);
        String wanted = Workbook.wanted(source, format);
        // Detection has named the sheet, which spares a pass to list them all.
        RecordReader named = wanted == null ? null : workbook.find(wanted);
        return named != null ? named : workbook.rows(workbook.sheet(wanted));
    }

    /** Reads the whole document, and so refuses one that is cut off. */
    @Override
    public List<Sheet> sheets() throws IOException {
        if (sheets == null) {
            List<Sheet> found = new ArrayList<>();
            Set<String> names = new HashSet<>();
            try (XmlEvents xml = events()) {
                xml.nextElement();
                while (xml.nextElement()) {
                    if (xml.name().equals("Worksheet")) {
                        String name = name(xml, names);
                        found.add(new Sheet(name, isHidden(xml), name));
                    } else {
                        xml.skip();
                    }
                }
                xml.finish();
            }
            sheets = List.copyOf(found);
        }
        return sheets;
    }

    @Override
    public RecordReader rows(Sheet sheet) throws IOException {
        return Objects.requireNonNull(find(sheet.id()));
    }

    private @Nullable RecordReader find(String wanted) throws IOException {
        XmlEvents xml = events();
        RecordReader reader = null;
        try {
            var styles = new XmlStyles();
            Set<String> names = new HashSet<>();
            xml.nextElement();
            while (reader == null && xml.nextElement()) {
                if (xml.name().equals("Worksheet") && name(xml, names).equals(wanted)) {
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
