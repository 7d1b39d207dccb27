package io.filebus.format.xlsx;

import io.filebus.format.xml.XmlWriter;
import java.util.HexFormat;

/** A workbook spells a character that XML cannot hold as {@code _x000B_}, and the start of such text as {@code _x005F_}. */
final class Escapes {
    private static final int LENGTH = 7;

    private Escapes() {}

    static String decode(String text) {
        char[] chars = text.toCharArray();
        return new String(chars, 0, decode(chars, chars.length));
    }

    /** Decodes in place, and gives the new length. */
    static int decode(char[] text, int length) {
        int to = 0;
        for (int from = 0; from < length; to++) {
            if (isEscape(text, from, length)) {
                text[to] = (char) HexFormat.fromHexDigits(new String(text, from + 2, 4));
                from += LENGTH;
            } else {
                text[to] = text[from++];
            }
        }
        return to;
    }

    /** The text as the content of an XML element. */
    static void encode(String text, StringBuilder xml) {
        for (int at = 0; at < text.length(); ) {
            int c = text.codePointAt(at);
            if (c == '<' || c == '>' || c == '&') {
                xml.append(c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
            } else if (c == '\r' || !XmlWriter.isXmlCharacter(c) || (c == '_' && text.startsWith("x", at + 1))) {
                xml.append("_x")
                        .append(HexFormat.of().withUpperCase().toHexDigits((char) c))
                        .append('_');
            } else {
                xml.appendCodePoint(c);
            }
            at += Character.charCount(c);
        }
    }

    private static boolean isEscape(char[] text, int at, int length) {
        return text[at] == '_'
                && at + LENGTH <= length
                && text[at + 1] == 'x'
                && text[at + 6] == '_'
                && new String(text, at + 2, 4).chars().allMatch(HexFormat::isHexDigit);
    }
}
