package io.filebus.detect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Scanner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Tells the type of a file from its content. */
final class Kinds {
    private static final Pattern XML =
            Pattern.compile("\\s*+<(\\?xml|!--|!DOCTYPE|\\?\\w|[\\p{L}_][\\p{L}\\d_.:-]*+(\\s|/?>))");

    /** XML that ends before its first end tag. A table's headings, such as {@code <DATE>,<TIME>}, start otherwise. */
    private static final Pattern CUT_XML = Pattern.compile("\\s*+<(!--|!DOCTYPE|[\\p{L}_][\\p{L}\\d_.:-]*+"
            + "(\\s++[\\w:.-]++=|>( *+\\R\\s*+)?<([\\p{L}_!?]|\\z)|>?\\s*+\\z|>[\\p{L}\\d].*+\\z))");

    private static final Pattern CELL = Pattern.compile("(?i)<t[dh][\\s>]");
    private static final Pattern META_CHARSET =
            Pattern.compile("(?i)<meta\\s[^>]*?charset\\s*=\\s*[\"']?([a-z][\\w-]*)");

    /** How far into a web page its first table is looked for. */
    private static final int TABLE_SEARCH = 4 << 20;

    private static final Pattern JSON_START = Pattern.compile(
            "\\s*+(\\{\\s*+[\"}]|\\[\\s*+([\\[{\"\\]]|(-?\\d[\\d.eE+-]*+|true|false|null)\\s*+[,\\]]))");

    /** Comments, or the fence of pasted Markdown, which would otherwise make JSON pass for the title of a table. */
    private static final Pattern JSON_PREFACE = Pattern.compile("(\\s*+((//|```).*+|/\\*(?s:.*?)\\*/)){1,50}+");

    private static final int FIRST_VALUES = 20;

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

    /** The type of a file of a known kind, with a note that names it. */
    static FormatType of(FileKind kind, Sample sample, boolean hasColumns, Notes notes) throws IOException {
        FormatType type = kind == FileKind.WEB_PAGE && !hasCells(sample) ? FormatType.TEXT : kind.type();
        if (!type.has(Trait.ONE_VALUE)) {
            notes.add(kind.fileIs() + ".");
        } else if (kind.hidesRecords() && !hasColumns) {
            notes.doubt(kind.fileIs() + ", whose records Filebus does not read. Ask the sender for another format, or"
                    + " set format.type to " + type.word() + " to take the file whole.");
        } else {
            notes.warn(kind.fileIs() + ", and is taken whole.");
        }
        return type;
    }

    private static boolean hasCells(Sample sample) throws IOException {
        Encodings.Found wide = Encodings.markedOrWide(sample);
        try (var page = new Scanner(sample.source().open(), wide == null ? ISO_8859_1 : wide.charset())) {
            return page.findWithinHorizon(CELL, TABLE_SEARCH) != null;
        }
    }

    /** The legacy charset that a web page names. Programs often name a wrong one, so it is only a hint. */
    static @Nullable String metaCharset(Sample sample) {
        Matcher meta = META_CHARSET.matcher(sample.text(ISO_8859_1));
        String name = meta.find() ? meta.group(1) : "UTF-8";
        return name.matches("(?i)UTF.*|UNICODE|(US-)?ASCII") || !Charset.isSupported(name) ? null : name;
    }

    /** Whether a file of no known kind has null bytes or control bytes, outside a table. */
    static boolean isBinary(Sample sample, Format given) {
        return given.encoding() == null && Encodings.isBinary(sample) && !isTable(sample, given);
    }

    /** XML, JSON or JSON Lines; null for anything else. */
    static @Nullable FormatType ofMarkup(String text, Notes notes) {
        if ((XML.matcher(text).lookingAt() && Strings.CS.containsAny(text, "</", "/>", "<?xml"))
                || CUT_XML.matcher(text).lookingAt()) {
            notes.add("The file is XML: it starts with a declaration or an element.");
            return FormatType.XML;
        }
        String json = withoutPreface(text);
        // A JSON text sequence has this separator before each value.
        return ofJson(json.startsWith("\u001e") ? json.replace("\u001e", "") : json, notes);
    }

    static String withoutPreface(String json) {
        Matcher preface = JSON_PREFACE.matcher(json);
        return preface.lookingAt() ? json.substring(preface.end()) : json;
    }

    private static @Nullable FormatType ofJson(String text, Notes notes) {
        if (!JSON_START.matcher(text).lookingAt()) {
            return null;
        }
        int end = firstValueEnd(text);
        String rest = text.substring(end).stripLeading();
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        if (areObjects(lines, "}") || (rest.startsWith(",") && text.startsWith("{") && areObjects(lines, "}", "},"))) {
            notes.add("The file is JSON Lines: most of its lines are an object each.");
            return FormatType.JSONL;
        }
        if (rest.isEmpty()) {
            notes.add("The file is JSON: it is one object or array.");
            return FormatType.JSON;
        }
        if (rest.startsWith("{") || rest.startsWith("[")) {
            if (!StringUtils.containsAny(text.substring(end, text.length() - rest.length()), '\n', '\r')
                    || spansLines(text)) {
                notes.add("The file is JSON: one document follows another, and they do not have a line each.");
                return FormatType.JSON;
            }
            notes.add("The file is JSON Lines: one object or array follows another.");
            return FormatType.JSONL;
        }
        return text.stripLeading().startsWith("{") && ",;\t|".indexOf(rest.charAt(0)) < 0 ? FormatType.JSON : null;
    }

    /** Whether one of the first values is whole, and has several lines. */
    private static boolean spansLines(String text) {
        String rest = text;
        for (int value = 0; value < FIRST_VALUES; value++) {
            int end = valueEnd(rest, 0);
            if (end < 0) {
                return value == 0 && rest.strip().lines().count() > 1;
            }
            if (rest.substring(0, end).strip().lines().count() > 1) {
                return true;
            }
            rest = rest.substring(end);
        }
        return false;
    }

    /** Whether several lines are whole objects, so that a broken first line does not hide what the file is. */
    private static boolean areObjects(List<String> lines, String... ends) {
        long whole = lines.stream()
                .filter(line -> line.startsWith("{") && Strings.CS.endsWithAny(line.stripTrailing(), ends))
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

    /** Where the brackets that open the text close, or its end. */
    private static int firstValueEnd(String text) {
        int end = valueEnd(text, 0);
        return end < 0 ? text.length() : end;
    }

    /** Where the first brackets from that place on close, or -1. */
    static int valueEnd(String text, int from) {
        int depth = 0;
        boolean inString = false;
        for (int i = from; i < text.length(); i++) {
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
        return -1;
    }
}
