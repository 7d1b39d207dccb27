package io.filebus.format.xlsx;

import io.filebus.format.xlsx.Styles.Shown;
import io.filebus.format.xml.XmlEvents;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the styles of an XML Spreadsheet 2003 show a number. */
final class XmlStyles {
    private final Map<String, CellStyle> byId = new HashMap<>();
    private final Map<@Nullable String, CellStyle> byFormat = new HashMap<>();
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
            CellStyle style = style(xml.attribute("Parent"), CellStyle.PLAIN);
            while (xml.nextElement()) {
                if (xml.name().equals("NumberFormat")) {
                    style = byFormat.computeIfAbsent(xml.attribute("Format"), XmlStyles::ofFormat);
                    Styles.checkCount(byFormat.size());
                }
                xml.skip();
            }
            if (id != null && !style.equals(CellStyle.PLAIN)) {
                byId.put(id, style);
                Styles.checkCount(byId.size());
            }
        }
    }

    /** An element without a style has that of its row, column or table. */
    CellStyle style(@Nullable String id, CellStyle inherited) {
        return id == null ? inherited : byId.getOrDefault(id, CellStyle.PLAIN);
    }

    /** Knows the workbook's date system. */
    Styles dates() {
        return dates;
    }

    private static CellStyle ofFormat(@Nullable String format) {
        return switch (format) {
            case "General Date" -> CellStyle.of(Shown.DATE_TIME);
            case "Long Date", "Medium Date", "Short Date" -> CellStyle.of(Shown.DATE);
            case "Long Time", "Medium Time", "Short Time" -> CellStyle.of(Shown.TIME);
            case "General Number", "Currency", "Fixed", "Percent", "Scientific" -> CellStyle.PLAIN;
            case "Euro Currency" -> CellStyle.of("€#,##0.00");
            case "Yes/No", "True/False", "On/Off" -> CellStyle.PLAIN;
            case null, default -> CellStyle.of(format);
        };
    }
}
