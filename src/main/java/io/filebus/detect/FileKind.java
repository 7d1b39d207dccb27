package io.filebus.detect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.filebus.format.archive.Archives;
import io.filebus.layout.FormatType;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Files that are known by their first bytes, and that are never a table of text lines. The first that matches holds. */
enum FileKind {
    WORKBOOK(
            "an Excel workbook",
            FormatType.XLSX,
            "\\xd0\\xcf\\x11\\xe0|(?s)PK\\x03\\x04(?=.*?(xl/|opendocument\\.spreadsheet)"
                    + "|(?!.*?(word|ppt)/).*?\\[Content_Types]\\.xml)"),
    ARCHIVE("an archive", FormatType.BINARY, Archives.PACKED.pattern() + "|PK\\x05\\x06|\\x1f\\x8b"),
    DOCUMENT("an office document", FormatType.BINARY, "PK\\x03\\x04"),
    PDF("a PDF document", FormatType.BINARY, "%PDF-"),
    IMAGE("an image", FormatType.BINARY, "\\x89PNG|GIF8[79]a|\\xff\\xd8\\xff|II\\*\\x00|MM\\x00\\*"),
    PARQUET("a Parquet file", FormatType.BINARY, "PAR1\\x15"),
    SQLITE("an SQLite database", FormatType.BINARY, "SQLite format 3\\x00"),
    /** A packet with the session key: for a public key, or for a password. */
    PGP(
            "encrypted with PGP",
            FormatType.BINARY,
            "(?s)[\\x84\\x85\\xc1].{1,2}\\x03.{8}[\\x01\\x02\\x10\\x12\\x19]"
                    + "|[\\x8c\\xc3][\\x0d\\x1e\\x2e\\x4d][\\x04\\x05][\\x02-\\x0d].?\\x03"),
    ARMOURED_PGP("encrypted or signed with PGP", FormatType.TEXT, "\\s*+-----BEGIN PGP (SIGNED )?MESSAGE-----"),
    MT940(
            "an MT940 bank statement",
            FormatType.TEXT,
            "(.{0,200}+[\r\n]++){0,8}?(.{0,200}\\{4:)?:20:.*+[\r\n]++(:21:.*+[\r\n]++)?:25P?:"),
    SWIFT("a SWIFT message", FormatType.TEXT, "\\s*+\\x01?\\{1:[FAL]\\d\\d"),
    EDIFACT(
            "an EDIFACT message",
            FormatType.TEXT,
            "\\s*+(UNA.{6}\\s*+UN[BH]|UNB\\W[A-Z]{4}\\W\\d|UNH\\+\\w++\\+[A-Z]{6}:)"),
    X12("an X12 message (EDI)", FormatType.TEXT, "\\s*+ISA(\\W)0\\d\\1"),
    HL7("an HL7 message", FormatType.TEXT, "\\s*+(MSH|FHS|BHS)\\|\\^~"),
    OFX("an OFX bank statement", FormatType.TEXT, "\\s*+OFXHEADER:"),
    QIF("a QIF bank statement", FormatType.TEXT, "\\s*+!(Type:|Option:|Account[\r\n])"),
    WEB_ARCHIVE(
            "a web archive (MHTML)",
            FormatType.TEXT,
            "(?i)(([\\w-]++:|[ \t]).*+[\r\n]++){1,12}?Content-Type: multipart/related"),
    RTF("an RTF document", FormatType.TEXT, "\\{\\\\rtf"),
    CARDS("a calendar or address book", FormatType.TEXT, "BEGIN:V(CARD|CALENDAR)"),
    XML_SPREADSHEET(
            "an Excel workbook (XML Spreadsheet 2003)",
            FormatType.SPREADSHEETML,
            Markup.PROLOG + "<(\\w++:)?Workbook\\s[^>]*?urn:schemas-microsoft-com:office:spreadsheet"),
    /** Web applications send a part of a page as an Excel file. Its first tag could also be XML's, so it needs cells. */
    HTML_PART(
            "an HTML table",
            FormatType.HTML,
            "(?is)" + Markup.PROLOG
                    + "<(table|meta|style|link|head|title|body|div|span|form|center|font|script|h[1-6]|p|b|br)"
                    + "[\\s/>](?=.*?<tr[\\s>]).*?<t[dh][\\s>]"),
    WEB_PAGE("a web page", FormatType.HTML, "(?i)" + Markup.PROLOG + "<(!DOCTYPE html|html[\\s>])");

    private static final FileKind[] ALL = values();

    private final String description;
    private final FormatType type;
    private final Pattern start;

    FileKind(String description, FormatType type, String start) {
        this.description = description;
        this.type = type;
        this.start = Pattern.compile(start);
    }

    /** Null for any other file. */
    static @Nullable FileKind of(Sample sample) {
        String bytes = new String(sample.bytes(), ISO_8859_1);
        Encodings.Found wide = Encodings.markedOrWide(sample);
        String text = wide == null ? bytes : sample.text(wide.charset());
        for (FileKind kind : ALL) {
            if (kind.start.matcher(kind.isText() ? text : bytes).lookingAt()) {
                return kind;
            }
        }
        return null;
    }

    /** The type that reads it, if only as one value. */
    FormatType type() {
        return type;
    }

    boolean isText() {
        return type.asOneValue() == FormatType.TEXT;
    }

    /** Whether it holds records that Filebus cannot get at. Nobody would expect such a file to load as one value. */
    boolean hidesRecords() {
        return switch (this) {
            case PGP, ARMOURED_PGP, MT940, SWIFT, EDIFACT, X12, HL7, OFX, QIF, WEB_ARCHIVE -> true;
            default -> false;
        };
    }

    /** A sentence without its end. */
    String fileIs() {
        return "The file is " + description;
    }

    /** Enum constants cannot use the enum's own static fields. */
    private static final class Markup {
        static final String PROLOG = "\\s*+(?:(?:<\\?[^>]*+>|<!--(?s:.*?)-->)\\s*+){0,20}+";
    }
}
