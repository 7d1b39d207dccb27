package io.filebus.format.html;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;

/** Knows the links to a grid's other pages, such as "1 2 3 ... Next". */
final class Pager {
    private static final Pattern STEP = Pattern.compile(
            "(?iu)[.…<>«»‹›|\\[\\]]++|first|prev|previous|next|last|page|pages:?|erste|zurück|weiter|letzte"
                    + "|premier|précédent|suivant|dernier|primero|anterior|siguiente|último");

    private Pager() {}

    /** Whether the cell has a link, and nothing but steps and page numbers in a run, of which one may be no link. */
    static boolean isIn(Element cell) {
        if (cell.selectFirst("a") == null) {
            return false;
        }
        int words = 0;
        int pages = 0;
        int unlinked = 0;
        int last = 0;
        boolean gap = true;
        for (TextNode node : cell.nodeStream(TextNode.class).toList()) {
            for (String word : words(node)) {
                int page = NumberUtils.toInt(StringUtils.strip(word, "[]"));
                if (page > 0
                        ? page <= last || (!gap && page != last + 1)
                        : !STEP.matcher(word).matches()) {
                    return false;
                }
                words++;
                gap = page <= 0;
                if (page > 0) {
                    pages++;
                    unlinked += isLink(node) ? 0 : 1;
                    last = page;
                }
            }
        }
        // A number that stands alone may be the heading of a group.
        return unlinked <= 1 && (words > 1 || (words == 1 && pages == 0));
    }

    private static List<String> words(TextNode node) {
        return List.of(StringUtils.split(node.text(), " \u00a0"));
    }

    private static boolean isLink(TextNode node) {
        Element parent = node.parent();
        return parent != null && parent.closest("a") != null;
    }
}
