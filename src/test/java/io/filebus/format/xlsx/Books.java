package io.filebus.format.xlsx;

import io.filebus.format.Samples;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Small workbooks, written as XML so that a test can say exactly what a file stores. */
public final class Books {
    private Books() {}

    /** A workbook with the sheets Sheet1, Sheet2 and so on, each given as its rows, in the writer's styles. */
    public static Map<String, String> parts(String... sheets) {
        Map<String, String> parts = new LinkedHashMap<>();
        Skeleton.around(
                        IntStream.rangeClosed(1, sheets.length)
                                .mapToObj(sheet -> "Sheet" + sheet)
                                .toList(),
                        List.of())
                .forEach(part -> parts.put(part.name(), part.xml()));
        for (int sheet = 0; sheet < sheets.length; sheet++) {
            parts.put(
                    "xl/worksheets/sheet" + (sheet + 1) + ".xml",
                    Skeleton.sheetStart(1) + sheets[sheet] + "</sheetData></worksheet>");
        }
        return parts;
    }

    public static byte[] book(String... sheets) throws IOException {
        return Samples.zip(parts(sheets));
    }

    public static Map<String, String> withStrings(Map<String, String> parts, String items) {
        parts.put("xl/strings.xml", "<sst>" + items + "</sst>");
        return with(
                parts,
                "xl/_rels/workbook.xml.rels",
                "</Rel",
                "<Relationship Id='s' Type='x/sharedStrings' Target='strings.xml'/></Rel");
    }

    public static Map<String, String> with(Map<String, String> parts, String part, String old, String replacement) {
        parts.put(part, parts.get(part).replace(old, replacement));
        return parts;
    }

    /** A row whose cells are numbers where they look so, and else text. */
    public static String row(String... values) {
        var row = new StringBuilder("<row>");
        for (String value : values) {
            row.append(
                    value.matches("[0-9.]*")
                            ? "<c><v>" + value + "</v></c>"
                            : "<c t='inlineStr'><is><t>" + value + "</t></is></c>");
        }
        return row + "</row>";
    }
}
