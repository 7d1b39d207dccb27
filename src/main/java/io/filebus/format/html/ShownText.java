package io.filebus.format.html;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;

/** A cell's text as a browser shows it. Unlike jsoup's own, it has line breaks and the values of fields. */
final class ShownText implements NodeFilter {
    private static final Set<String> NEVER_SHOWN = Set.of("template", "datalist", "noscript", "script", "style");
    private static final Set<String> NO_VALUE =
            Set.of("hidden", "password", "button", "submit", "reset", "image", "file");
    private static final String LEVEL = "0123456789+-";
    private static final String RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";
    private static final String LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋";
    private static final String TICKED = "[x]";
    private static final String UNTICKED = "[ ]";

    private final Hiding hiding;
    private final StringBuilder text = new StringBuilder();
    private String digits = LEVEL;
    private boolean hasBox;

    ShownText(Hiding hiding) {
        this.hiding = hiding;
    }

    String of(Element cell) {
        text.setLength(0);
        hasBox = false;
        cell.filter(this);
        String shown = text.toString().strip();
        if (hasBox && (shown.equals(TICKED) || shown.equals(UNTICKED))) {
            // The box in a header selects all rows, and is no name.
            return cell.nameIs("th") ? "" : String.valueOf(shown.equals(TICKED));
        }
        return shown;
    }

    @Override
    public FilterResult head(Node node, int depth) {
        if (node instanceof TextNode words) {
            add(digits.equals(LEVEL) ? words.text() : StringUtils.replaceChars(words.text(), LEVEL, digits));
        } else if (depth > 0 && node instanceof Element element) {
            // A table that is folded away has values all the same.
            if (NEVER_SHOWN.contains(element.normalName()) || (hiding.hides(element) && !isOfTable(element))) {
                return FilterResult.SKIP_ENTIRELY;
            }
            switch (element.normalName()) {
                case "input" -> addField(element);
                case "br" -> breakLine();
                case "sup" -> digits = RAISED;
                case "sub" -> digits = LOWERED;
                case "select", "textarea", "pre" -> {
                    separate(element);
                    text.append(
                            element.nameIs("select")
                                    ? chosen(element)
                                    : element.wholeText().replace("\r\n", "\n"));
                    separate(element);
                    return FilterResult.SKIP_ENTIRELY;
                }
                default -> separate(element);
            }
        }
        return FilterResult.CONTINUE;
    }

    @Override
    public FilterResult tail(Node node, int depth) {
        if (node.nameIs("sup") || node.nameIs("sub")) {
            digits = LEVEL;
        } else if (depth > 0 && node instanceof Element element && !element.nameIs("br")) {
            separate(element);
        }
        return FilterResult.CONTINUE;
    }

    private static boolean isOfTable(Element element) {
        return element.selectFirst("td, th") != null;
    }

    private void addField(Element input) {
        String type = input.attr("type").toLowerCase(Locale.ROOT);
        if (type.equals("checkbox") || type.equals("radio")) {
            hasBox = true;
            add(" " + (input.hasAttr("checked") ? TICKED : UNTICKED) + " ");
        } else if (!NO_VALUE.contains(type)) {
            add(" " + input.attr("value") + " ");
        }
    }

    private static String chosen(Element select) {
        List<Element> chosen = select.select("option[selected]");
        if (select.hasAttr("multiple")) {
            return chosen.stream().map(Element::text).collect(Collectors.joining("\n"));
        }
        Element option = chosen.isEmpty() ? select.selectFirst("option:not([disabled])") : chosen.getLast();
        return option == null ? "" : option.text();
    }

    private void separate(Element element) {
        if (HtmlTable.isCell(element) || element.nameIs("select")) {
            add(" ");
        } else if (element.isBlock() && !endsWith('\n')) {
            breakLine();
        }
    }

    private void add(String words) {
        boolean spaceTwice = words.startsWith(" ") && (endsWith(' ') || endsWith('\n'));
        text.append(words, spaceTwice ? 1 : 0, words.length());
    }

    private void breakLine() {
        text.setLength(text.length() - (endsWith(' ') ? 1 : 0));
        text.append('\n');
    }

    private boolean endsWith(char last) {
        return !text.isEmpty() && text.charAt(text.length() - 1) == last;
    }
}
