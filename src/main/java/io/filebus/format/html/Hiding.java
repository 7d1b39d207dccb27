package io.filebus.format.html;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/** Which elements a page hides: by an attribute, by their style, or by a plain class rule in the page. */
final class Hiding {
    private static final int MOST_CLASSES = 10_000;
    private static final Pattern HIDES =
            Pattern.compile("(?i)(?<![\\w-])(display\\s*:\\s*none|visibility\\s*:\\s*(hidden|collapse))");
    private static final Pattern SETS = Pattern.compile("(?i)display|visibility");
    private static final Pattern COMMENT = Pattern.compile("(?s)/\\*.*?(\\*/|\\z)|<!--|-->");
    private static final Pattern PIECE = Pattern.compile("([^{}]*+)([{}]|\\z)");
    private static final Pattern CLASS = Pattern.compile("\\.([\\w-]++)");

    /** False where any rule may show the class, or hides it only in some places. */
    private final Map<String, Boolean> classes = new HashMap<>();

    private boolean byExcel;

    /** Takes each element of the page. */
    void learn(Element element) {
        if (element.nameIs("meta")) {
            byExcel |= element.attr("content").matches("(?i)Excel\\.Sheet.*|Microsoft Excel.*");
        } else if (element.nameIs("style") && !element.attr("media").contains("print")) {
            String selectors = "";
            int depth = 0;
            Matcher piece = PIECE.matcher(COMMENT.matcher(element.data()).replaceAll(""));
            while (piece.find() && classes.size() < MOST_CLASSES) {
                if (piece.group(2).equals("{")) {
                    selectors = piece.group(1);
                    depth++;
                } else if (depth-- > 0 && SETS.matcher(piece.group(1)).find()) {
                    learn(selectors, depth == 0 && HIDES.matcher(piece.group(1)).find());
                }
            }
        }
    }

    private void learn(String selectors, boolean hides) {
        for (String selector : selectors.split(",", -1)) {
            for (Matcher name = CLASS.matcher(selector); name.find(); ) {
                classes.merge(name.group(1), hides && selector.strip().equals(name.group()), Boolean::logicalAnd);
            }
        }
    }

    /** What Excel hides is data: filtered rows, and the end of a text that is too long for its column. */
    boolean hides(Element element) {
        if (element.attributesSize() == 0) {
            return false;
        }
        if (byExcel) {
            return element.className().startsWith("msocom");
        }
        String style = element.attr("style");
        return element.hasAttr("hidden")
                || (SETS.matcher(style).find()
                        ? HIDES.matcher(style).find()
                        : !classes.isEmpty()
                                && element.classNames().stream().anyMatch(name -> classes.getOrDefault(name, false)));
    }
}
