package io.filebus.format.xlsx;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The parts of a written workbook that do not depend on its rows. */
final class Skeleton {
    static final int TEXT_STYLE = 1;
    static final int DATE_STYLE = 2;
    static final int TIME_STYLE = 3;
    static final int DATE_TIME_STYLE = 4;

    private static final int WHOLE_STYLE = 5;
    private static final int MOST_DECIMALS = 15;
    private static final int FIRST_OWN_FORMAT = 163;
    private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
    private static final String MAIN = " xmlns=\"" + SCHEMAS + "spreadsheetml/2006/main\"";
    private static final String LINKS = SCHEMAS + "officeDocument/2006/relationships";

    /** The number format of each style from 1. Style 0 is General. */
    private static final List<String> FORMATS = Stream.concat(
                    Stream.of("@", "yyyy\\-mm\\-dd", "hh:mm:ss", "yyyy\\-mm\\-dd\\ hh:mm:ss", "0"),
                    IntStream.rangeClosed(1, MOST_DECIMALS).mapToObj(decimals -> "0." + "0".repeat(decimals)))
            .toList();

    record Part(String name, String xml) {}

    private Skeleton() {}

    /** The style that shows so many decimals, and never an exponent. */
    static int decimalStyle(int scale) {
        return scale < 0 || scale > MOST_DECIMALS ? 0 : WHOLE_STYLE + scale;
    }

    /** Columns are wide enough for a date and time, which would otherwise show as ####. */
    static String sheetStart(int columns) {
        return "<worksheet" + MAIN + "><cols><col min=\"1\" max=\"" + Math.max(1, columns)
                + "\" width=\"20\" customWidth=\"1\"/></cols><sheetData>";
    }

    /** The style of a column's own number format, by its index among those. */
    static int ownStyle(int index) {
        return FORMATS.size() + 1 + index;
    }

    static List<Part> around(List<String> sheetNames, List<String> ownFormats) {
        int sheets = sheetNames.size();
        String named = IntStream.rangeClosed(1, sheets)
                .mapToObj(sheet -> "<sheet name=\"" + attribute(sheetNames.get(sheet - 1)) + "\" sheetId=\"" + sheet
                        + "\" r:id=\"sheet" + sheet + "\"/>")
                .collect(Collectors.joining());
        return List.of(
                new Part(
                        "[Content_Types].xml",
                        "<Types xmlns=\"" + SCHEMAS + "package/2006/content-types\">"
                                + "<Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
                                + "<Default Extension=\"xml\" ContentType=\"application/xml\"/>"
                                + type("workbook", "sheet.main") + type("styles", "styles")
                                + each(sheets, type("worksheets/sheet$", "worksheet")) + "</Types>"),
                new Part("_rels/.rels", links(link("main", "officeDocument", "xl/workbook"))),
                new Part(
                        "xl/workbook.xml",
                        "<workbook" + MAIN + " xmlns:r=\"" + LINKS + "\"><sheets>" + named + "</sheets></workbook>"),
                new Part(
                        "xl/_rels/workbook.xml.rels",
                        links(link("styles", "styles", "styles")
                                + each(sheets, link("sheet$", "worksheet", "worksheets/sheet$")))),
                new Part("xl/styles.xml", styles(ownFormats)));
    }

    private static String attribute(String text) {
        var xml = new StringBuilder();
        Escapes.encode(text, xml);
        return xml.toString().replace("\"", "&quot;");
    }

    private static String styles(List<String> own) {
        List<String> codes = Stream.concat(FORMATS.stream(), own.stream()).toList();
        var formats = new StringBuilder();
        var styles = new StringBuilder(style(0));
        for (int style = 1; style <= codes.size(); style++) {
            int id = FIRST_OWN_FORMAT + style;
            formats.append("<numFmt numFmtId=\"" + id + "\" formatCode=\"" + attribute(codes.get(style - 1)) + "\"/>");
            styles.append(style(id));
        }
        return "<styleSheet" + MAIN + "><numFmts>" + formats + "</numFmts>"
                + "<fonts><font><sz val=\"11\"/><name val=\"Calibri\"/></font></fonts>"
                + "<fills><fill><patternFill patternType=\"none\"/></fill><fill><patternFill patternType=\"gray125\"/></fill></fills>"
                + "<borders><border/></borders>"
                + "<cellStyleXfs><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/></cellStyleXfs>"
                + "<cellXfs>" + styles + "</cellXfs>"
                + "<cellStyles><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/></cellStyles></styleSheet>";
    }

    private static String style(int format) {
        return "<xf numFmtId=\"" + format
                + "\" fontId=\"0\" fillId=\"0\" borderId=\"0\" xfId=\"0\" applyNumberFormat=\"1\"/>";
    }

    private static String type(String part, String kind) {
        return "<Override PartName=\"/xl/" + part
                + ".xml\" ContentType=\"application/vnd.openxmlformats-officedocument.spreadsheetml." + kind
                + "+xml\"/>";
    }

    private static String links(String links) {
        return "<Relationships xmlns=\"" + SCHEMAS + "package/2006/relationships\">" + links + "</Relationships>";
    }

    private static String link(String id, String kind, String part) {
        return "<Relationship Id=\"" + id + "\" Type=\"" + LINKS + "/" + kind + "\" Target=\"" + part + ".xml\"/>";
    }

    /** The text once for each sheet, with its number in place of {@code $}. */
    private static String each(int sheets, String text) {
        return IntStream.rangeClosed(1, sheets)
                .mapToObj(sheet -> text.replace("$", Integer.toString(sheet)))
                .collect(Collectors.joining());
    }
}
