package io.filebus.detect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the type of a file from its content. */
final class Kinds {
    private static final String OLE2 = "\u00d0\u00cf\u0011\u00e0";
    private static final List<String> SIGNATURES =
            List.of("%PDF-", "\u0089PNG", "GIF8", "\u00ff\u00d8\u00ff", "\u001f\u008b", "PK\3\4", "PK\5\6");
    private static final Pattern XML =
            Pattern.compile("\\s*+<(\\?xml|!--|!DOCTYPE|\\?\\w|[\\p{L}_][\\p{L}\\d_.:-]*+(\\s|/?>))");
    private static final Pattern HTML = Pattern.compile("(?i)\\s*+<(!DOCTYPE html|html[\\s>])");
    private static final Pattern JSON_START = Pattern.compile(
            "\\s*+(\\{\\s*+[\"}]|\\[\\s*+([\\[{\"\\]]|(-?\\d[\\d.eE+-]*+|true|false|null)\\s*+[,\\]]))");

    /** Comments, or the fence of pasted Markdown, which would otherwise make JSON pass for the title of a table. */
    private static final Pattern JSON_PREFACE = Pattern.compile("(\\s*+((//|```).*+|/\\*(?s:.*?)\\*/)){1,50}+");

    private Kinds() {}

    /** The type that the keys of a format leave, or null if they leave several. */
    static @Nullable FormatType implied(Format given, List<Column> columns) {
        if (given.type() != null) {
            return given.type();
        }
        if (given.delimiter() != null) {
            return FormatType.CSV;
        }
        boolean fixed = given.lineWidth() != null
                || given.widthUnit() != null
                || given.recordTypes() != null
                || columns.stream().anyMatch(column -> column.width() != null);
        return fixed ? FormatType.FIXED : null;
    }

    /** The type of a file that is not text, or null if it is text. The workbook reader names the workbooks it cannot read. */
    static @Nullable FormatType ofBytes(Sample sample, Format given, Notes notes) {
        String start = new String(sample.bytes(), 0, Math.min(sample.bytes().length, 8), ISO_8859_1);
        if (start.startsWith(OLE2)
                || (start.startsWith("PK\3\4") && isWorkbook(new String(sample.bytes(), ISO_8859_1)))) {
            notes.add("The file is a workbook: it is packaged as one.");
            return FormatType.XLSX;
        }
        if (SIGNATURES.stream().anyMatch(start::startsWith)
                || (given.encoding() == null && Encodings.isBinary(sample) && !isTable(sample, given))) {
            notes.add("The file is binary: it has a binary format's signature, null bytes or control bytes.");
            return FormatType.BINARY;
        }
        return null;
    }

    /** XML, JSON or JSON Lines, or text for a web page; null for anything else. */
    static @Nullable FormatType ofMarkup(String text, Notes notes) {
        if (HTML.matcher(text).lookingAt()) {
            notes.add("The file is text: it is a web page.");
            return FormatType.TEXT;
        }
        if (XML.matcher(text).lookingAt() && (text.contains("</") || text.contains("/>") || text.contains("<?xml"))) {
            notes.add("The file is XML: it starts with a declaration or an element.");
            return FormatType.XML;
        }
        Matcher preface = JSON_PREFACE.matcher(text);
        return ofJson(preface.lookingAt() ? text.substring(preface.end()) : text, notes);
    }

    private static @Nullable FormatType ofJson(String text, Notes notes) {
        if (!JSON_START.matcher(text).lookingAt()) {
            return null;
        }
        int end = firstValueEnd(text);
        String rest = text.substring(end).stripLeading();
        if (areObjects(text.lines().filter(line -> !line.isBlank()).toList())) {
            notes.add("The file is JSON Lines: most of its lines are an object each.");
            return FormatType.JSONL;
        }
        if (rest.isEmpty()) {
            notes.add("The file is JSON: it is one object or array.");
            return FormatType.JSON;
        }
        if (rest.startsWith("{") || rest.startsWith("[")) {
            if (text.substring(0, end).strip().lines().count() > 1) {
                notes.add("The file is JSON: one document of several lines follows another.");
                return FormatType.JSON;
            }
            notes.add("The file is JSON Lines: one object or array follows another.");
            return FormatType.JSONL;
        }
        return text.stripLeading().startsWith("{") && ",;\t|".indexOf(rest.charAt(0)) < 0 ? FormatType.JSON : null;
    }

    /** Whether several lines are whole objects, so that a broken first line does not hide what the file is. */
    private static boolean areObjects(List<String> lines) {
        long whole = lines.stream()
                .filter(line -> line.startsWith("{") && line.stripTrailing().endsWith("}"))
                .count();
        return whole > 1 && whole * 2 > lines.size();
    }

    /** A table with a stray null, which exports from fixed-width fields leave, is still a table. */
    private static boolean isTable(Sample sample, Format given) {
        String text = sample.text(ISO_8859_1);
        if (text.chars().anyMatch(c -> c != 0 && Encodings.isControl(c))) {
            return false;
        }
        Delimiters delimiters = Delimiters.of(text, given);
        return delimiters.score() > 0.8 && delimiters.trial().agreeing() > 2;
    }

    private static boolean isWorkbook(String bytes) {
        return bytes.contains("xl/")
                || (bytes.contains("[Content_Types].xml") && !bytes.contains("word/") && !bytes.contains("ppt/"))
                || bytes.contains("opendocument.spreadsheet");
    }

    /** Where the brackets that open the text close, or its end. */
    static int firstValueEnd(String text) {
        int depth = 0;
        boolean inString = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (inString) {
                i += c == '\\' ? 1 : 0;
                inString = c != '"';
            } else if (c == '"') {
                inString = true;
            } else if (c == '{' || c == '[') {
                depth++;
            } else if ((c == '}' || c == ']') && --depth == 0) {
                return i + 1;
            }
        }
        return text.length();
    }
}
