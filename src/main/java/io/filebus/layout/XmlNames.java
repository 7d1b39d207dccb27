package io.filebus.layout;

import com.fasterxml.aalto.util.XmlChars;

/** The names that XML allows. */
public final class XmlNames {
    private XmlNames() {}

    /** The name with an underscore for what an element's cannot hold. An attribute keeps its {@code @}. */
    public static String legal(String name) {
        if (name.equals("#text")) {
            return name;
        }
        int start = name.length() > 1 && name.charAt(0) == '@' ? 1 : 0;
        var legal = new StringBuilder();
        name.chars().skip(start).forEach(c -> legal.append(isNameCharacter(c) ? (char) c : '_'));
        if (legal.isEmpty() || !XmlChars.is10NameStartChar(legal.charAt(0))) {
            legal.insert(0, '_');
        }
        return name.substring(0, start) + legal;
    }

    private static boolean isNameCharacter(int c) {
        return c != ':' && !Character.isSurrogate((char) c) && XmlChars.is10NameChar(c);
    }
}
