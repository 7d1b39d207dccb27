package io.filebus.format.xlsx;

import io.filebus.format.xlsx.Styles.Shown;
import io.filebus.format.xml.XmlEvents;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which styles of an XML Spreadsheet 2003 show a date or time. */
final class XmlStyles {
    private final Map<String, Shown> byId = new HashMap<>();
    private Styles dates = new Styles(false);

    static boolean areIn(String element) {
        return element.equals("Styles") || element.equals("ExcelWorkbook");
    }

    /** Moves to the end of a child of the workbook. */
    void readOrSkip(XmlEvents xml) throws IOException {
        if (!areIn(xml.name())) {
            xml.skip();
            return;
        }
        while (xml.nextElement()) {
            if (xml.name().equals("Date1904")) {
                dates = new Styles(true);
            }
            String id = xml.attribute("ID");
            Shown shown = shownBy(xml.attribute("Parent"), Shown.NUMBER);
            while (xml.nextElement()) {
                shown = xml.name().equals("NumberFormat") ? shownByFormat(xml.attribute("Format")) : shown;
                xml.skip();
            }
            if (id != null && shown != Shown.NUMBER) {
                byId.put(id, shown);
                Styles.checkCount(byId.size());
            }
        }
    }

    /** What a style shows. An element without one has that of its row, column or table. */
    Shown shownBy(@Nullable String id, Shown inherited) {
        return id == null ? inherited : byId.getOrDefault(id, Shown.NUMBER);
    }

    /** Knows the workbook's date system. */
    Styles dates() {
        return dates;
    }

    private static Shown shownByFormat(@Nullable String format) {
        return switch (format) {
            case "General Date" -> Shown.DATE_TIME;
            case "Long Date", "Medium Date", "Short Date" -> Shown.DATE;
            case "Long Time", "Medium Time", "Short Time" -> Shown.TIME;
            case "General Number", "Currency", "Euro Currency", "Fixed", "Percent", "Scientific" -> Shown.NUMBER;
            case "Yes/No", "True/False", "On/Off" -> Shown.NUMBER;
            case null, default -> Styles.shownBy(format);
        };
    }
}
